/* Signatures as bytes. One walk both writes and reads them, so the two cannot drift apart. */
#include "gen/call/draft.h"
#include "gen/call/valid.h"

/* Far above anything generated, and low enough that no size overflows. */
enum { MAX_DEPTH = 8, MAX_PARTS = 32, MAX_NUMBER = 512, MAX_TYPE_BYTES = 4096 };

typedef struct {
    Code *written; /* NULL when reading */
    const Code *read;
    size_t at;
    Arena *arena;
    Layouts *layouts;
    bool has_failed;
} Coder;

static uint8_t code_byte(Coder *coder, uint8_t byte)
{
    coder->has_failed |= coder->at >= (coder->written ? MAX_CODE_BYTES : coder->read->size);
    if (coder->has_failed)
        return 0;
    if (coder->written == NULL)
        return coder->read->bytes[coder->at++];
    return coder->written->bytes[coder->at++] = byte;
}

/* Writes `number` or reads one, seven bits to a byte, and returns it. */
static uint64_t code_number(Coder *coder, uint64_t number, uint64_t most)
{
    uint64_t coded = 0;

    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = code_byte(coder, (number >> shift & 0x7f) | (number >> shift > 0x7f ? 0x80 : 0));
        coded |= (uint64_t)(byte & 0x7f) << shift;
    }
    coder->has_failed |= coded > most;
    return coder->has_failed ? 0 : coded;
}

#define CODE(coder, field, most) ((field) = code_number((coder), (field), (most)))

static void code_alignment(Coder *coder, unsigned *bytes)
{
    CODE(coder, *bytes, MAX_NUMBER);
    coder->has_failed |= (*bytes & (*bytes - 1)) != 0;
}

static const Type *code_type(Coder *coder, const Type *type, unsigned depth);

static void code_member(Coder *coder, Member *member, unsigned depth)
{
    member->type = code_type(coder, member->type, depth);
    CODE(coder, member->is_unnamed, 1);
    CODE(coder, member->is_packed, 1);
    if (CODE(coder, member->is_bit_field, 1))
        CODE(coder, member->width_bits, MAX_NUMBER);
    code_alignment(coder, &member->align_bytes);
    if (member->align_bytes > 0)
        CODE(coder, member->align_spelling, ALIGN_AFTER_STAR);
}

static void code_record(Coder *coder, Type *record, Member *members, unsigned depth)
{
    CODE(coder, record->is_ms_struct, 1);
    CODE(coder, record->is_transparent, 1);
    code_alignment(coder, &record->pack_bytes);
    CODE(coder, record->member_count, MAX_PARTS);
    for (unsigned i = 0; i < record->member_count; i++) {
        members[i] = coder->written ? record->members[i] : (Member){NULL};
        code_member(coder, &members[i], depth);
    }
    record->members = members;
}

static void code_enum(Coder *coder, Type *type)
{
    type->lowest = (int64_t)-code_number(coder, -(uint64_t)type->lowest, INT64_MAX);
    CODE(coder, type->highest, INT64_MAX);
    if (code_number(coder, type->element != NULL, 1)) {
        type->element = code_type(coder, type->element, MAX_DEPTH);
        coder->has_failed |= type->element->kind != TYPE_SCALAR || !type_is_integer(type->element);
    }
}

static void code_parts(Coder *coder, Type *type, Member *members, unsigned depth)
{
    bool is_tagged = type_is_record(type) || type->kind == TYPE_ENUM;

    if (is_tagged)
        CODE(coder, type->is_packed, 1);
    if (is_tagged || type->kind == TYPE_ALIGNED)
        code_alignment(coder, &type->align_bytes);
    if (type->kind == TYPE_BITINT || type->kind == TYPE_ARRAY || type_is_vector(type))
        CODE(coder, type->count, MAX_NUMBER);
    if (type->kind == TYPE_ARRAY)
        CODE(coder, type->is_flexible, type->count == 0);
    coder->has_failed |= type->kind == TYPE_ALIGNED && type->align_bytes == 0;

    if (type_is_record(type))
        code_record(coder, type, members, depth);
    else if (type->kind == TYPE_ENUM)
        code_enum(coder, type);
    else if (type->kind == TYPE_BITINT)
        CODE(coder, type->is_unsigned, 1);
    else
        type->element = code_type(coder, type->element, depth);
}

/* After a failure it gives some type, so that the walk can end without checks at each step. */
static const Type *code_type(Coder *coder, const Type *type, unsigned depth)
{
    Member members[MAX_PARTS];
    Type draft = type ? *type : VOID_TYPE;

    CODE(coder, draft.kind, depth < MAX_DEPTH ? TYPE_ATOMIC : TYPE_SCALAR);
    coder->has_failed |= draft.kind == TYPE_VOID && depth > 0;
    if (draft.kind == TYPE_VOID && !coder->has_failed)
        return &VOID_TYPE;
    if (draft.kind <= TYPE_SCALAR)
        return type_scalar(CODE(coder, draft.scalar, SCALAR_COUNT - 1));
    code_parts(coder, &draft, members, depth + 1);
    if (coder->written == NULL && !coder->has_failed) {
        type = type_new(coder->arena, draft);
        coder->has_failed = !type_is_valid(coder->layouts, type) ||
                            layout_size(coder->layouts, type) > MAX_TYPE_BYTES;
    }
    return coder->has_failed ? type_scalar(SCALAR_INT) : type;
}

static void code_draft(Coder *coder, Draft *draft)
{
    CODE(coder, draft->count, G_N_ELEMENTS(draft->types));
    CODE(coder, draft->first_variadic, draft->count);
    CODE(coder, draft->form, FORM_COUNT - 1);
    CODE(coder, draft->convention, CONVENTION_COUNT - 1);
    coder->has_failed |= draft->count == 0 || draft->first_variadic == FIRST_ARGUMENT;
    for (unsigned i = 0; i < draft->count; i++)
        draft->types[i] = code_type(coder, draft->types[i], 0);
}

bool call_encode(const Case *subject, Code *code)
{
    Draft draft = draft_of(signature_of(subject));
    Coder coder = {.written = code};

    code_draft(&coder, &draft);
    code->size = coder.at;
    return !coder.has_failed;
}

const Case *call_decode(Arena *arena, const Target *target, const Code *code, const char *name)
{
    g_autoptr(Layouts) layouts = layouts_new(target);
    Coder coder = {.read = code, .arena = arena, .layouts = layouts};
    Draft draft = {.count = 0};

    code_draft(&coder, &draft);
    coder.has_failed |= !target_has_convention(target, draft.convention);
    return coder.has_failed ? NULL : case_of(draft_finish(arena, &draft, name));
}
