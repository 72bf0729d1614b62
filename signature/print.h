/* Types and signatures as C, one declaration a line. */
#pragma once

#include "signature/signature.h"

typedef enum {
    NAMES_OURS,  /* cannot collide with anything */
    NAMES_USERS, /* where there are any */
} Naming;

typedef struct Printer Printer;

/* Definitions and prototypes are appended to `out`. */
Printer *printer_new(GString *out, Naming naming);
void printer_free(Printer *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printer, printer_free)

/* Appends the definitions that are still missing, and returns text that names the type in a
 * declaration or cast. Types that are written alike share one definition. */
const char *printer_type(Printer *printer, const Type *type);
/* "long a0", "void *a0", "T1 a0[2]". */
const char *printer_declaration(Printer *printer, const Type *type, const char *declarator);
/* "long declarator(int a0, ...)", with the named arguments only. */
const char *printer_function(Printer *printer, const Signature *signature, const char *declarator);
/* Appends the prototype, and the companions that give its variadic arguments and its form. */
void printer_signature(Printer *printer, const Signature *signature);
/* Drops what is remembered about Type objects, so that their arena can go. */
void printer_forget_types(Printer *printer);
/* From here on every type is defined afresh, under a name that was not used before. */
void printer_forget_definitions(Printer *printer);

/* The name of item `index` of record_fields. */
const char *print_field_name(Arena *arena, Naming naming, const Member *member, unsigned index);
/* The user's name for a value, or "result", "a0", "a1" and so on. */
const char *print_value_name(Arena *arena, Naming naming, const Signature *signature,
                             unsigned value);
/* A text that two signatures share if they differ in nothing but names. The caller frees it. */
char *print_nameless(const Signature *signature);
/* A header that declares just this function. The caller frees it. */
char *print_header(const Signature *signature);
