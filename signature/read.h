/* Reads function declarations from C, with libclang. */
#pragma once

#include "signature/outline.h"
#include "signature/signature.h"

#define UNKNOWN_CONVENTION "its calling convention is not one that crosscall knows on this target"

typedef struct {
    const char *path; /* a file, or just a name for `text` */
    const char *text; /* NULL to read the file */
    const char *triple;
    const char *const *flags; /* -I and -D; NULL-terminated, or NULL */
    const char *only;         /* a glob of names, or NULL for what is the header's own */
    /* Also takes callback types: a typedef under its name, and a member or parameter whose type
     * is written in place as OWNER.NAME. Their signatures are named OWNER_NAME. */
    bool takes_callbacks;
    /* The files named with it, in order; NULL-terminated. If it does not stand alone, it is read
     * after the usual standard headers and those before it. NULL for no second try. */
    const char *const *named;
    /* `path` is the last of `named`, and stands for all: they are read as one unit, in order. That
     * fails if they conflict, or if one hides another by having the same include guard. */
    bool is_joint;
    GHashTable *covered; /* unless NULL, gets the real paths of the own files, and frees them */
    Outline *outline;    /* is filled in, unless it is NULL */
    bool varies_forms;   /* of the functions that have no mark, unless there is only one */
} Source;

typedef struct {
    const char *name;
    const Signature *signature; /* NULL if it cannot be tested */
    const char *reason;         /* why not */
    bool has_form;              /* by a mark */
} Declaration;

/* Appends to `declarations`, in the order of the source. */
bool read_declarations(Arena *arena, const Source *source, GArray *declarations, GError **error);
