/* A case of the dispatch suite. Each language tests the parts that it has, and ignores the rest. */
#pragma once

#include "gen/suite.h"

enum { MAX_CLASSES = 8, MAX_METHODS = 4, MAX_PARAMETERS = 10, MAX_GUARDS = 6, MAX_ELEMENTS = 7 };

/* From the plainest on. Every compiler passes these alike. */
typedef enum {
    SORT_VOID, /* only a result */
    SORT_INT,
    SORT_LONG,
    SORT_DOUBLE,
    SORT_FLOAT,
    SORT_PAIR,   /* a record that fits in registers */
    SORT_BIG,    /* one that does not */
    SORT_OWNER,  /* in C++, with a destructor */
    SORT_OBJECT, /* in C++, with a copy constructor too */
    SORT_THIS,   /* only a result, and only in C++: a covariant pointer to the object */
    SORT_COUNT
} Sort;

typedef struct {
    const char *name;
    unsigned leaf_count; /* a record's are its members a, b and c */
    FeatureSet features;
} SortFacts;

extern const SortFacts SORTS[SORT_COUNT];

/* Bit N stands for class N. */
typedef unsigned ClassSet;

typedef struct {
    unsigned parent; /* an earlier class; class 0 is the root */
    bool is_virtual; /* C++: the parent is a virtual base */
    bool is_mixed;   /* C++: another polymorphic base comes before the parent */
} Class;

typedef struct {
    Sort result, parameters[MAX_PARAMETERS];
    unsigned parameter_count;
    ClassSet definers; /* the first introduces it, and the others override it */
    bool is_nopass;    /* Fortran */
    unsigned pass_at;  /* Fortran: how many parameters come before the passed object */
} Method;

typedef enum { GUARD_TYPE_IS, GUARD_CLASS_IS, GUARD_DEFAULT } GuardKind;

typedef struct {
    GuardKind kind;
    unsigned type; /* 0 for the default */
} Guard;

/* The callee makes an object of each class that extends `view`. The caller sees it as a `view`,
 * calls every method and selects on its type. */
typedef struct {
    const char *name;
    Class classes[MAX_CLASSES];
    unsigned class_count, view;
    Method methods[MAX_METHODS];
    unsigned method_count;
    Guard guards[MAX_GUARDS]; /* Fortran */
    unsigned guard_count;
    unsigned element_count; /* C++: of an array that the callee makes and the caller deletes */
} Hierarchy;

static inline const Hierarchy *hierarchy_of(const Case *subject)
{
    return (const Hierarchy *)subject;
}

static inline bool is_record(Sort sort)
{
    return SORTS[sort].features & HAS(STRUCTS);
}

static inline bool defines(const Method *method, unsigned type)
{
    return method->definers >> type & 1;
}

static inline unsigned introducer(const Method *method)
{
    return (unsigned)__builtin_ctz(method->definers);
}

const Case *hierarchy_case(Arena *arena, const Hierarchy *hierarchy);
/* A class extends itself. */
bool extends(const Hierarchy *hierarchy, unsigned type, unsigned ancestor);
/* Whether both languages take it. */
bool hierarchy_is_valid(const Hierarchy *hierarchy);
FeatureSet method_features(const Method *method);
void remove_method(Hierarchy *hierarchy, unsigned index);
