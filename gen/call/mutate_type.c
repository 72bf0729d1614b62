/* One random edit of a type. */
#include <string.h>

#include "gen/call/generator.h"

enum { MAX_MEMBERS = 5 };

static const Type *any_part(Generator *generator, const Type *type)
{
    unsigned choice = random_below(&generator->random, type->member_count + 1);

    if (choice < type->member_count)
        return any_part(generator, type->members[choice].type);
    return type->element != NULL && random_chance(&generator->random, 50)
               ? any_part(generator, type->element)
               : type;
}

static const Type *in_record(Generator *generator, Type head, const Member *members, unsigned count)
{
    head.members = members;
    head.member_count = count;
    return generator_accept(generator, head);
}

static const Type *plain_member(Generator *generator)
{
    static const Scalar PLAIN[] = {SCALAR_CHAR,  SCALAR_SHORT, SCALAR_INT,   SCALAR_LONG,
                                   SCALAR_FLOAT, SCALAR_FLOAT, SCALAR_DOUBLE};

    bool is_half = generator->allowed & HAS(FLOAT16) && random_chance(&generator->random, 10);

    return type_scalar(is_half ? SCALAR_FLOAT16 : RANDOM_PICK(&generator->random, PLAIN));
}

static unsigned any_alignment(Generator *generator, unsigned least_bytes)
{
    return least_bytes << random_below(&generator->random, 3);
}

static const Type *wrap(Generator *generator, const Type *type, const Type *donor)
{
    Random *random = &generator->random;
    Member members[] = {{.type = type}, {.type = type}};
    Type head = random_chance(random, 50)
                    ? generate_record_head(generator)
                    : (Type){.kind = random_chance(random, 35) ? TYPE_UNION : TYPE_STRUCT};

    switch (random_below(random, 9)) {
    case 0:
        members[0].type = generate_array(generator, type, 32);
        /* fall through */
    case 1:
        return in_record(generator, head, members, 1);
    case 2:
        return generate_qualified(generator, type);
    case 3: /* at an offset that it would not choose */
        members[0].type = plain_member(generator);
        return in_record(generator, (Type){.kind = TYPE_STRUCT, .is_packed = true}, members, 2);
    case 4: /* with much padding after it */
        members[0].type = plain_member(generator);
        head.align_bytes = any_alignment(generator, 8);
        return in_record(generator, head, members, 2);
    case 5:
    case 6:
        members[random_below(random, 2)].type = plain_member(generator);
        return in_record(generator, head, members, 2);
    default:
        members[random_below(random, 2)] =
            donor ? (Member){.type = any_part(generator, donor)} : generate_member(generator, NULL);
        return in_record(generator, head, members, 2);
    }
}

static const Type *realigned(Generator *generator, const Type *type)
{
    const Type *changed = generator_accept(
        generator, (Type){.kind = TYPE_ALIGNED,
                          .element = type,
                          .align_bytes = any_alignment(
                              generator, random_chance(&generator->random, 50) ? 1 : 8)});

    return changed ? changed : type;
}

static Member any_bit_field(Generator *generator, const Type *type)
{
    Random *random = &generator->random;
    Member member = {.type = type_is_integer(type) ? type : type_scalar(SCALAR_INT),
                     .is_bit_field = true,
                     .is_unnamed = random_chance(random, 30)};

    unsigned bits = layout_value_bits(generator->layouts, member.type);

    member.width_bits = random_chance(random, 25) ? bits >> random_below(random, 3)
                                                  : random_between(random, 1, bits);
    if (member.is_unnamed && random_chance(random, 35))
        member.width_bits = 0;
    if (random_chance(random, 15))
        member.type = realigned(generator, member.type);
    member.align_bytes = random_chance(random, 30) ? any_alignment(generator, 1) : 0;
    return member;
}

/* One attribute more or less, on the record or on one of its members. */
static void edit_attribute(Generator *generator, Type *head, Member *member)
{
    switch (random_below(&generator->random, 9)) {
    case 0:
        head->is_packed = !head->is_packed;
        break;
    case 1:
        head->align_bytes = head->align_bytes ? 0 : any_alignment(generator, 8);
        break;
    case 2:
        head->kind = head->kind == TYPE_UNION ? TYPE_STRUCT : TYPE_UNION;
        break;
    case 3:
    case 4:
        *member = any_bit_field(generator, member->type);
        break;
    case 5:
        head->is_ms_struct = !head->is_ms_struct;
        break;
    case 6:
        member->type = realigned(generator, member->type);
        break;
    default:
        member->align_bytes = any_alignment(
            generator, member->is_bit_field && random_chance(&generator->random, 60) ? 1 : 8);
        member->align_spelling = ALIGN_ATTRIBUTE;
    }
}

static const Type *edit_record(Generator *generator, const Type *record, const Type *donor)
{
    Member members[MAX_MEMBERS + 1] = {{NULL}};
    unsigned count = MIN(record->member_count, MAX_MEMBERS);
    unsigned at = random_below(&generator->random, count);
    unsigned edit = count > 0 ? random_below(&generator->random, 16) : 0;

    for (unsigned i = 0; i < count; i++)
        members[i] = record->members[i];
    Member chosen = members[at];
    Type head = *record;

    switch (edit) {
    case 0:
        at = random_below(&generator->random, count + 1);
        memmove(members + at + 1, members + at, (count++ - at) * sizeof *members);
        members[at] = random_chance(&generator->random, 50)
                          ? generate_member(generator, NULL)
                          : (Member){.type = plain_member(generator)};
        break;
    case 1:
        memmove(members + at + 1, members + at, (count++ - at) * sizeof *members);
        break;
    case 2:
        memmove(members + at, members + at + 1, (--count - at) * sizeof *members);
        break;
    case 3:
        members[at] = members[0];
        members[0] = chosen;
        break;
    case 4:
        members[at] = generate_member(generator, NULL);
        break;
    case 5:
        members[at] = generate_member(generator, chosen.type);
        break;
    case 6:
        head = generate_record_head(generator);
        break;
    case 7:
    case 8:
    case 9:
    case 10:
    case 11:
    case 12:
        edit_attribute(generator, &head, &members[at]);
        break;
    default:
        members[at].type = mutate_type(generator, chosen.type, donor);
        members[at].is_unnamed &= chosen.is_bit_field;
        if (members[at].type == NULL)
            return NULL;
    }
    return in_record(generator, head, members, count);
}

static const Type *edit_element(Generator *generator, const Type *type, const Type *donor)
{
    Type draft = *type;

    draft.element = mutate_type(generator, type->element, donor);
    return draft.element ? generator_accept(generator, draft) : NULL;
}

const Type *mutate_type(Generator *generator, const Type *type, const Type *donor)
{
    Random *random = &generator->random;

    if (type_is_record(type) && random_chance(random, 65))
        return edit_record(generator, type, donor);
    if (type->element != NULL && type->kind != TYPE_ENUM && random_chance(random, 45))
        return edit_element(generator, type, donor);
    if (type_is_record(type) || random_chance(random, 55))
        return wrap(generator, type, donor);
    if (type->kind > TYPE_SCALAR && random_chance(random, 30))
        return any_part(generator, type);
    return donor ? any_part(generator, donor) : generate_leaf(generator, false);
}
