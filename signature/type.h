/* C types as they were written. They are immutable, may share parts, and have no sizes:
 * those belong to a target. Qualifiers and what a pointer points to do not affect a call,
 * so they are not kept. */
#pragma once

#include "signature/arena.h"
#include "signature/feature.h"

/* From the simplest on: a reduction prefers the earlier ones. */
typedef enum {
    SCALAR_LONG,
    SCALAR_DOUBLE,
    SCALAR_INT,
    SCALAR_FLOAT,
    SCALAR_CHAR,
    SCALAR_SHORT,
    SCALAR_SIGNED_CHAR,
    SCALAR_UNSIGNED_CHAR,
    SCALAR_UNSIGNED_SHORT,
    SCALAR_UNSIGNED_INT,
    SCALAR_UNSIGNED_LONG,
    SCALAR_LONG_LONG,
    SCALAR_UNSIGNED_LONG_LONG,
    SCALAR_POINTER,
    SCALAR_FUNCTION_POINTER,
    SCALAR_BOOL,
    SCALAR_LONG_DOUBLE,
    SCALAR_INT128,
    SCALAR_UNSIGNED_INT128,
    SCALAR_FLOAT16,
    SCALAR_FLOAT128,
    SCALAR_BF16,
    SCALAR_FP16,
    SCALAR_COUNT
} Scalar;

typedef enum {
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_BITINT, /* `count` bits */
    TYPE_ENUM,   /* `element` is its fixed underlying type, if it has one */
    TYPE_COMPLEX,
    TYPE_VECTOR,     /* vector_size: `count` bytes */
    TYPE_EXT_VECTOR, /* ext_vector_type: `count` lanes */
    TYPE_ARRAY,      /* `count` elements */
    TYPE_ALIGNED,    /* a typedef of `element` that raises or lowers its alignment */
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ATOMIC,
} TypeKind;

/* Compilers read these spellings of a member's alignment differently. */
typedef enum { ALIGN_ATTRIBUTE, ALIGN_ALIGNAS, ALIGN_AFTER_STAR } AlignSpelling;

typedef struct Type Type;

typedef struct {
    const Type *type;
    const char *name; /* the user's, or NULL */
    bool is_unnamed;  /* an unnamed bit-field, or an anonymous struct or union */
    bool is_bit_field;
    bool is_packed;
    unsigned width_bits;
    unsigned align_bytes; /* 0 if none was written */
    AlignSpelling align_spelling;
} Member;

struct Type {
    TypeKind kind;
    Scalar scalar;
    const char *name; /* the user's, or NULL */
    const Type *element;
    const Member *members;
    unsigned member_count;
    unsigned count;
    unsigned align_bytes; /* of an aligned typedef, record or enum; 0 if none was written */
    unsigned pack_bytes;  /* the #pragma pack in force, or 0 */
    int64_t lowest;       /* an enum's range, widened to include 0 */
    uint64_t highest;
    bool is_unsigned; /* a _BitInt */
    bool is_flexible; /* an array */
    bool is_packed;
    bool is_ms_struct;
    bool is_transparent;
    FeatureSet features; /* of the whole tree; set by type_new */
};

extern const Type VOID_TYPE;

const Type *type_scalar(Scalar scalar);
const char *scalar_spelling(Scalar scalar);
/* Copies `draft` and its members array, but not the types that they refer to. */
const Type *type_new(Arena *arena, Type draft);
/* A deep copy. `copies` maps the types already copied, which stay shared. */
const Type *type_copy(Arena *arena, const Type *type, GHashTable *copies);

bool type_is_scalar(const Type *type, Scalar scalar);
/* _Bool, or an enum of it. */
bool type_is_boolean(const Type *type);
bool type_is_record(const Type *type);
bool type_is_vector(const Type *type);
bool type_is_floating(const Type *type);
bool type_is_pointer(const Type *type);
/* _Bool, enums and _BitInt included. */
bool type_is_integer(const Type *type);
/* Plain char is left to the target, and counts as signed here. */
bool type_is_unsigned(const Type *type);
/* Without aligned typedefs around it. */
const Type *type_unaligned(const Type *type);
/* Without aligned typedefs and _Atomic around it. */
const Type *type_bare(const Type *type);
/* What a variadic argument of this type is passed as. */
const Type *type_promoted(const Type *type);

/* Whether the member's own members count as the record's. */
bool member_is_anonymous(const Type *record, const Member *member);

/* A member that can be named: the record's own, or one of an anonymous member. */
typedef struct Field {
    const Type *owner; /* the record that declares it */
    unsigned index;    /* among the owner's members */
    const Member *member;
    const struct Field *via; /* the anonymous member that holds it, or NULL */
} Field;

typedef struct {
    const Field *items;
    unsigned count;
} Fields;

/* In the order of declaration. */
Fields record_fields(Arena *arena, const Type *record);
