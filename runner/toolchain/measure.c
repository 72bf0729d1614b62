#include "runner/toolchain/measure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runner/toolchain/sift.h"

/* Each question is one object that starts with these words. The mark finds it in the object file,
 * and shows the byte order. A bit-field's is followed by its record, with only that field set. */
enum { WORD_MARK, WORD_ITEM, WORD_SIZE, WORD_PLACE, WORD_COUNT, WORD_BYTES = 8 };
#define MARK UINT64_C(0xc7055ca11d1a9e3b)

typedef struct {
    const Entity *type;
    const OutlineMember *member; /* NULL for the whole */
    Extent *extent;
} Item;

typedef struct {
    const char *preamble;
    const char *offset_of, *align_of;
    const Item *items;
    unsigned count;
} Survey;

/* As the libraries' `#define sa_handler __handler.sa_handler` shows, a member may be a macro. */
static void undefine_names(GString *out, const char *path)
{
    g_auto(GStrv) names = g_strsplit_set(path, ".[]", 0);

    for (char **name = names; *name != NULL; name++)
        if (**name != '\0' && **name != '0' && !g_str_equal(*name, "defined"))
            g_string_append_printf(out, "#undef %s\n", *name);
}

static void emit_item(GString *out, const Survey *survey, unsigned index)
{
    const OutlineMember *member = survey->items[index].member;
    const char *type = survey->items[index].type->spelling;
    g_autofree char *name = g_strdup_printf("crosscall_" CASE_MARK "%u", index);
    g_autofree char *head = g_strdup_printf("{0x%" PRIx64 "ULL, %u", MARK, index);

    if (member != NULL)
        undefine_names(out, member->path);
    g_string_append_printf(out, "#line 1 \"" CASE_MARK "%u\"\n", index);
    if (member != NULL && member->form == MEMBER_BIT_FIELD) {
        g_string_append_printf(
            out,
            "const struct %s { unsigned long long crosscall_head[%d]; %s crosscall_value; } %s = "
            "{%s, sizeof(%s), %s(struct %s, crosscall_value)}, {.%s = -1}};\n",
            name, WORD_COUNT, type, name, head, type, survey->offset_of, name, member->path);
        return;
    }
    g_string_append_printf(out, "const unsigned long long %s[] = %s, ", name, head);
    if (member == NULL)
        g_string_append_printf(out, "sizeof(%s), %s(%s)};\n", type, survey->align_of, type);
    else if (member->form == MEMBER_FLEXIBLE)
        g_string_append_printf(out, "0, %s(%s, %s)};\n", survey->offset_of, type, member->path);
    else
        g_string_append_printf(out, "sizeof(((%s *)0)->%s), %s(%s, %s)};\n", type, member->path,
                               survey->offset_of, type, member->path);
}

static void emit_survey(GString *out, const bool *includes, const void *context)
{
    const Survey *survey = context;

    g_string_append(out, survey->preamble);
    for (unsigned i = 0; i < survey->count; i++)
        if (includes[i])
            emit_item(out, survey, i);
}

/* The source lies in another folder than ours. What is no file here is a standard header. */
static void emit_include(GString *out, const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    bool is_here = !g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS);

    g_string_append_printf(out, "#include \"%s%s%s\"\n", is_here ? folder : "", is_here ? "/" : "",
                           path);
}

/* -D goes into the source, so that it also reaches a command that is run as written, and yields to
 * the side's own. */
static const char *preamble_of(Arena *arena, const Side *side, const Outline *outline)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (const char *const *flag = outline->flags; *flag != NULL; flag++) {
        if (!g_str_has_prefix(*flag, "-D"))
            continue;
        const char *macro = *flag + strlen("-D"), *value = strchr(macro, '=');

        g_string_append_printf(text, "#ifndef %.*s\n#define %.*s %s\n#endif\n",
                               (int)strcspn(macro, "=("), macro, (int)strcspn(macro, "="), macro,
                               value ? value + 1 : "1");
    }
    for (const char *const *flag = outline->flags; *flag != NULL; flag++)
        if (g_str_has_prefix(*flag, "-include"))
            emit_include(text, *flag + strlen("-include"));
    emit_include(text, outline->path);
    return arena_printf(arena, "%s%sconst int crosscall_surveyed = 1;\n", text->str,
                        side_syntax(side) == SYNTAX_GNU ? "" : "#include <stddef.h>\n");
}

static Side with_flags(Arena *arena, const Side *side, const char *const *flags)
{
    g_autoptr(Words) words = words_new(side->words);
    Side amended = *side;

    for (; *flags != NULL && !side->is_template; flags++)
        if (g_str_has_prefix(*flags, "-I"))
            WORDS_ADD(words, *flags);
    /* The object must hold the numbers themselves. */
    if (side_syntax(side) == SYNTAX_GNU)
        WORDS_ADD(words, "-fno-lto");
    amended.words = ARENA_DUP(arena, const char *, words->pdata, words->len + 1);
    return amended;
}

/* The two operators differ on some scalars and vectors, so all sides must use the same one. */
static const char *align_operator(const Platform *platform)
{
    for (unsigned i = 0; i < platform->compiler_count; i++)
        if (platform->sides[i].family == FAMILY_UNKNOWN)
            return "_Alignof";
    return "__alignof__";
}

/* A header takes long to compile and may lack hundreds of types on one side, so the items that
 * errors point at are taken out without a trial of each. False if there is none. */
static bool drop_refused(const Sift *sift, const Survey *survey, const char *log)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(CASE_MARK "([0-9]+):[0-9:]+ error: (.{1,200})", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool has_dropped = false;

    for (g_regex_match(pattern, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1),
                        *message = g_match_info_fetch(match, 2);
        unsigned long index = strtoul(number, NULL, 10);

        if (index >= survey->count || !sift->includes[index])
            continue;
        const Item *item = &survey->items[index];

        item->extent->reason = arena_valid_text(sift->arena, message);
        for (unsigned i = 0; i <= (item->member ? 0 : item->type->member_count); i++)
            sift->includes[index + i] = false;
        has_dropped = true;
    }
    return has_dropped;
}

static bool compile_survey(Sift *sift, const Survey *survey, Measures *measures, GError **error)
{
    Compilation compilation = {COMPILED}, alone = {COMPILED};

    sift->output = sift_output_path(sift);
    if (!sift_try(sift, sift->includes, &compilation, error))
        return false;
    if (compilation.verdict == COMPILED)
        return true;
    if (!sift_try(sift, ARENA_NEW(sift->arena, bool, survey->count), &alone, error))
        return false;
    if (alone.verdict != COMPILED) {
        measures->rejection = arena_printf(sift->arena, "it rejects the header: %s", alone.message);
        return true;
    }
    while (compilation.verdict != COMPILED && drop_refused(sift, survey, compilation.log))
        if (!sift_try(sift, sift->includes, &compilation, error))
            return false;
    if (compilation.verdict == COMPILED)
        return true;
    if (!sift_compile(sift, error))
        return false;
    for (unsigned i = 0; i < survey->count; i++)
        if (sift->culprits[i].verdict != COMPILED)
            survey->items[i].extent->reason = sift->culprits[i].message;
    if (sift->output == NULL)
        measures->rejection = compilation.message;
    return true;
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

static void read_answers(const Survey *survey, const uint8_t *object, size_t size)
{
    for (size_t at = 0; at + (size_t)WORD_COUNT * WORD_BYTES <= size; at++) {
        const uint8_t *record = object + at;
        bool is_big = word_at(record, WORD_MARK, true) == MARK;

        if (word_at(record, WORD_MARK, is_big) != MARK ||
            word_at(record, WORD_ITEM, is_big) >= survey->count)
            continue;
        const Item *item = &survey->items[word_at(record, WORD_ITEM, is_big)];
        uint64_t bytes = word_at(record, WORD_SIZE, is_big),
                 place = word_at(record, WORD_PLACE, is_big);

        if (item->member == NULL)
            *item->extent = (Extent){true, NULL, 0, 8 * bytes, place};
        else if (item->member->form != MEMBER_BIT_FIELD)
            *item->extent = (Extent){true, NULL, 8 * place, 8 * bytes};
        else if (place <= size - at && bytes <= size - at - place)
            *item->extent = bits_set(record + place, bytes, is_big);
    }
}

static bool read_object(const Platform *platform, const Sift *sift, const Survey *survey,
                        GError **error)
{
    const char *path = sift->output;
    g_autofree char *object = NULL;
    g_autoptr(GError) unreadable = NULL;
    size_t size = 0;

    if (g_str_has_suffix(path, ".s")) {
        g_autoptr(Words) command = words_new(platform->link);
        Child child = {0};

        path = folder_path(sift->arena, sift->folder, "layouts.o");
        if (!host_run(sift->host, sift->arena,
                      words_argv(WORDS_ADD(command, "-c", sift->output, "-o", path)), &child,
                      error))
            return false;
    }
    if (g_file_get_contents(path, &object, &size, &unreadable))
        read_answers(survey, (const uint8_t *)object, size);
    for (unsigned i = 0; i < survey->count; i++)
        if (sift->includes[i] && !survey->items[i].extent->is_known)
            survey->items[i].extent->reason = "its object file does not hold the answer";
    return true;
}

bool measure_header(Arena *arena, const Platform *platform, const Side *side,
                    const Outline *outline, Measures *measures, GError **error)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_auto(Folder) folder = {NULL};

    *measures = (Measures){NULL, ARENA_NEW(arena, Extent *, outline->count + 1)};
    for (unsigned i = 0; i < outline->count; i++) {
        const Entity *type = outline->entities[i];
        Extent *extents = measures->extents[i] = ARENA_NEW(arena, Extent, type->member_count + 1);
        FeatureSet missing = type->features & ~side->accepted;

        /* It may ignore an attribute without a word, and so measure another type. */
        if (missing != 0)
            extents->reason = arena_printf(arena, "%s is not supported",
                                           feature_title(features_commonest(missing)));
        for (unsigned n = 0; type->spelling != NULL && missing == 0 && n <= type->member_count;
             n++) {
            Item item = {type, n > 0 ? &type->members[n - 1] : NULL, &extents[n]};

            g_array_append_val(items, item);
        }
    }
    if (items->len == 0)
        return true;
    Side amended = with_flags(arena, side, outline->flags);
    Survey survey = {preamble_of(arena, side, outline),
                     side_syntax(side) == SYNTAX_GNU ? "__builtin_offsetof" : "offsetof",
                     align_operator(platform), (const Item *)(void *)items->data, items->len};
    Sift sift = {platform->host, arena,     &amended,
                 &folder,        "layouts", survey.count,
                 emit_survey,    &survey,   ARENA_NEW(arena, bool, survey.count)};

    for (unsigned i = 0; i < survey.count; i++)
        sift.includes[i] = true;
    return host_make_folder(platform->host, &folder, error) &&
           compile_survey(&sift, &survey, measures, error) &&
           (measures->rejection != NULL || read_object(platform, &sift, &survey, error));
}
