#include "runner/toolchain/survey.h"

#include <string.h>

#include "gen/suite.h"

/* Each constant starts with a mark, which finds it in the object file and shows the byte order, and
 * the number of its first item. Two words for each item follow: a size and a place. Then comes a
 * record for each bit-field, with only that field set; its place is the item's. */
enum { WORD_MARK, WORD_FIRST, HEAD_WORDS, ITEM_WORDS = 2, WORD_BYTES = 8 };
#define MARK 0xc7055ca11d1a9e3bULL

/* As the libraries' `#define sa_handler __handler.sa_handler` shows, a member may be a macro. */
void undefine_names(GString *out, const char *path)
{
    for (size_t length = 0; *path != '\0'; path += MAX(length, 1)) {
        length = strcspn(path, ".[]");
        if (length == 0 || *path == '0' ||
            (length == strlen("defined") && g_str_has_prefix(path, "defined")))
            continue;
        g_string_append_len(g_string_append(out, "#undef "), path, (gssize)length);
        g_string_append_c(out, '\n');
    }
}

static bool is_bit_field(const Item *item)
{
    return item->member != NULL && item->member->form == MEMBER_BIT_FIELD;
}

static unsigned constant_end(const Survey *survey, unsigned first)
{
    return MIN(first + survey->items_per_constant, survey->count);
}

static void emit_constant(GString *out, const Survey *survey, const bool *includes, unsigned first)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) members = g_string_new(NULL), words = g_string_new(NULL),
                       records = g_string_new(NULL);
    const char *offset_of = survey->is_gnu ? "__builtin_offsetof(" : "offsetof(";
    /* Where this is size_t, no number needs a conversion, which is a twentieth of the cost. */
    const char *word = survey->is_gnu ? "__UINT64_TYPE__" : "unsigned long long";
    const char *number = arena_number(arena, first),
               *name = JOIN(arena, "crosscall_", CASE_MARK, number);
    unsigned count = 0;

    for (unsigned i = first; i < constant_end(survey, first); i++) {
        const Item *item = &survey->items[i];
        const char *type = item->spelling, *path = item->member ? item->member->path : "";

        if (!includes[i])
            continue;
        count++;
        undefine_names(out, path);
        if (item->member == NULL) {
            APPEND(words, ",sizeof(", type, "),", survey->align_of, "(", type, ")");
        } else if (is_bit_field(item)) {
            const char *record = JOIN(arena, "crosscall_", arena_number(arena, i));

            APPEND(members, type, " ", record, ";");
            APPEND(words, ",sizeof(", type, "),", offset_of, "struct ", name, ",", record, ")");
            APPEND(records, ",{.", path, "=-1}");
        } else if (item->member->form == MEMBER_FLEXIBLE) {
            APPEND(words, ",0,", offset_of, type, ",", path, ")");
        } else {
            APPEND(words, ",sizeof(((", type, "*)0)->", path, "),", offset_of, type, ",", path,
                   ")");
        }
    }
    if (count > 0)
        g_string_append_printf(
            out,
            "#line 1 \"" CASE_MARK
            "%s\"\nconst struct %s {%s crosscall_words[%u];%s} %s = {{" G_STRINGIFY(
                MARK) ",%s%s}%s};\n",
            number, name, word, HEAD_WORDS + ITEM_WORDS * count, members->str, name, number,
            words->str, records->str);
}

void survey_emit(GString *out, const bool *includes, const void *context)
{
    const Survey *survey = context;

    APPEND(out, survey->preamble, survey->is_gnu ? "" : "#include <stddef.h>\n",
           "const int crosscall_surveyed = 1;\n");
    for (unsigned first = 0; first < survey->count; first = constant_end(survey, first))
        emit_constant(out, survey, includes, first);
}

static uint64_t word_at(const uint8_t *record, size_t word, bool is_big_endian)
{
    uint64_t value = 0;

    memcpy(&value, record + word * WORD_BYTES, WORD_BYTES);
    return is_big_endian ? GUINT64_FROM_BE(value) : GUINT64_FROM_LE(value);
}

/* Bits are numbered in the order in which bit-fields are allocated. */
static Extent bits_set(const uint8_t *image, uint64_t size_bytes, bool is_big_endian)
{
    Extent extent = {false};

    for (uint64_t byte = 0; byte < size_bytes; byte++) {
        for (unsigned bit = 0; bit < 8 && image[byte] != 0; bit++) {
            if (!(image[byte] >> (is_big_endian ? 7 - bit : bit) & 1))
                continue;
            if (!extent.is_known)
                extent = (Extent){.is_known = true, .offset_bits = 8 * byte + bit};
            extent.size_bits = 8 * byte + bit + 1 - extent.offset_bits;
        }
    }
    return extent;
}

/* `size` is what the file holds from the constant on. */
static void read_constant(const Survey *survey, const bool *includes, const uint8_t *constant,
                          size_t size, bool is_big)
{
    uint64_t first = word_at(constant, WORD_FIRST, is_big);
    size_t word = HEAD_WORDS;

    for (uint64_t i = first; first < survey->count && i < constant_end(survey, (unsigned)first);
         i++) {
        if (!includes[i] || (word + ITEM_WORDS) * WORD_BYTES > size)
            continue;
        const Item *item = &survey->items[i];
        uint64_t bytes = word_at(constant, word, is_big),
                 place = word_at(constant, word + 1, is_big);

        word += ITEM_WORDS;
        if (item->member == NULL)
            *item->extent = (Extent){true, NULL, 0, 8 * bytes, place};
        else if (!is_bit_field(item))
            *item->extent = (Extent){true, NULL, 8 * place, 8 * bytes};
        else if (place <= size && bytes <= size - place)
            *item->extent = bits_set(constant + place, bytes, is_big);
    }
}

void survey_read(const Survey *survey, const bool *includes, const char *object, size_t size)
{
    const char *end = object + size;

    for (int is_big = false; is_big <= true; is_big++) {
        uint64_t mark = is_big ? GUINT64_TO_BE(MARK) : GUINT64_TO_LE(MARK);

        for (const char *at = object;
             (at = memmem(at, (size_t)(end - at), &mark, WORD_BYTES)) != NULL &&
             end - at >= (ptrdiff_t)HEAD_WORDS * WORD_BYTES;
             at += WORD_BYTES)
            read_constant(survey, includes, (const uint8_t *)at, (size_t)(end - at), is_big);
    }
}
