#include "runner/toolchain/measure.h"

#include <stdlib.h>

#include "runner/toolchain/sift.h"
#include "signature/print.h"

enum { ITEMS_PER_CONSTANT = 256 };

static void add_rejection(Arena *arena, Measures *measures, const char *path, const char *reason)
{
    Rejection **end = &measures->rejections;

    while (*end != NULL)
        end = &(*end)->next;
    *end = ARENA_DUP(arena, Rejection, (&(Rejection){path, reason}), 1);
}

Side side_for_header(Arena *arena, const Side *side, const Outline *outline)
{
    g_autoptr(Words) words = words_new(side->words);
    Side amended = *side;

    for (const char *const *flag = outline->flags; *flag != NULL && !side->is_template; flag++)
        if (g_str_has_prefix(*flag, "-I"))
            WORDS_ADD(words, *flag);
    /* The object must hold the numbers themselves. */
    if (side->family->syntax == SYNTAX_GNU)
        WORDS_ADD(words, "-fno-lto");
    amended.words = ARENA_DUP(arena, const char *, words->pdata, words->len + 1);
    return amended;
}

const char *align_operator(const Platform *platform)
{
    for (unsigned i = 0; i < platform->compiler_count; i++)
        if (platform->sides[i].family == &UNKNOWN_FAMILY)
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

static bool try_preamble(const Sift *sift, Compilation *compilation, GError **error)
{
    return sift_try(sift, ARENA_NEW(sift->arena, bool, sift->count), compilation, error);
}

/* Takes the files that the side rejects out of the preamble. A file may need any before it, so
 * each trial is of all up to some point. */
static bool drop_files(const Sift *sift, Survey *survey, Measures *measures, GError **error)
{
    const Outline *outline = survey->header;
    g_autoptr(Words) files = preamble_files(outline);

    for (unsigned done = 0, step = files->len; done < files->len;) {
        Compilation compilation = {COMPILED};

        step = CLAMP(step, 1, files->len - done);
        survey->preamble = preamble_of(sift->arena, outline, measures->rejections, done + step);
        if (!try_preamble(sift, &compilation, error))
            return false;
        if (compilation.verdict == COMPILED) {
            done += step;
            step *= 2;
        } else if (step > 1) {
            step /= 2;
        } else {
            add_rejection(
                sift->arena, measures, files->pdata[done++],
                arena_printf(sift->arena, "it rejects the header: %s", compilation.message));
        }
    }
    survey->preamble = preamble_of(sift->arena, outline, measures->rejections, ALL_FILES);
    /* Their types need no word of their own, nor do any that were wanted only for their sake. */
    bool is_lost = !outline->is_joint && is_rejected(measures->rejections, outline->path);

    for (unsigned i = 0; i < survey->count; i++)
        if (is_lost || is_rejected(measures->rejections, survey->items[i].type->location.file))
            sift->includes[i] = false;
    return true;
}

/* Leaves `sift->output` NULL if nothing can be measured. */
static bool compile_survey(Sift *sift, Survey *survey, Measures *measures, GError **error)
{
    Compilation compilation = {COMPILED}, alone = {COMPILED};

    sift->output = sift_output_path(sift);
    if (!sift_try(sift, sift->includes, &compilation, error))
        return false;
    if (compilation.verdict == COMPILED)
        return true;
    survey->items_per_constant = 1;
    if (survey->header != NULL ? !drop_files(sift, survey, measures, error)
                               : !try_preamble(sift, &alone, error))
        return false;
    if (alone.verdict != COMPILED) {
        sift->output = NULL;
        return true;
    }
    if (!sift_try(sift, sift->includes, &compilation, error))
        return false;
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
    if (sift->output == NULL && survey->header != NULL)
        add_rejection(sift->arena, measures, survey->header->path, compilation.message);
    return true;
}

static void read_object(const Sift *sift, const Survey *survey)
{
    g_autofree char *object = NULL;
    size_t size = 0;

    if (g_file_get_contents(sift->output, &object, &size, NULL))
        survey_read(survey, sift->includes, object, size);
    for (unsigned i = 0; i < survey->count; i++)
        if (sift->includes[i] && !survey->items[i].extent->is_known)
            survey->items[i].extent->reason = "its object file does not hold the answer";
}

/* What one side is asked about one header. */
typedef struct {
    Arena *arena;
    const Platform *platform;
    Side side;
    const Outline *outline;
} Inquiry;

/* Measures each entity that has a spelling: in `print`, or in the header if that is NULL. */
static bool take_survey(const Inquiry *inquiry, const char *print, const char *const *spellings,
                        Measures *measures, GError **error)
{
    Arena *arena = inquiry->arena;
    const Outline *outline = inquiry->outline;
    const Platform *platform = inquiry->platform;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_auto(Folder) folder = {NULL};

    measures->extents = ARENA_NEW(arena, Extent *, outline->count + 1);
    for (unsigned i = 0; i < outline->count; i++) {
        const Entity *type = outline->entities[i];
        Extent *extents = measures->extents[i] = ARENA_NEW(arena, Extent, type->member_count + 1);
        FeatureSet missing = type->type ? type->type->features & ~inquiry->side.accepted : 0;

        /* It may ignore an attribute without a word, and so measure another type. */
        if (missing != 0)
            extents->reason = arena_printf(arena, "%s is not supported",
                                           feature_title(features_commonest(missing)));
        for (unsigned n = 0; spellings[i] != NULL && missing == 0 && n <= type->member_count; n++) {
            Item item = {type, spellings[i], n > 0 ? &type->members[n - 1] : NULL, &extents[n]};

            g_array_append_val(items, item);
        }
    }
    if (items->len == 0)
        return true;
    Survey survey = {print ? print : preamble_of(arena, outline, measures->rejections, ALL_FILES),
                     print ? NULL : outline,
                     inquiry->side.family->syntax == SYNTAX_GNU,
                     align_operator(platform),
                     (const Item *)(void *)items->data,
                     items->len,
                     inquiry->side.family == &UNKNOWN_FAMILY ? 1 : ITEMS_PER_CONSTANT};
    Sift sift = {platform->host, arena,     &inquiry->side,
                 &folder,        "layouts", survey.count,
                 survey_emit,    &survey,   ARENA_NEW(arena, bool, survey.count)};

    for (unsigned i = 0; i < survey.count; i++)
        sift.includes[i] = true;
    if (!host_make_folder(platform->host, &folder, error) ||
        !compile_survey(&sift, &survey, measures, error))
        return false;
    if (sift.output != NULL)
        read_object(&sift, &survey);
    return true;
}

/* In all that both know. */
static bool are_alike(const Entity *type, const Extent *a, const Extent *b)
{
    for (unsigned n = 0; n <= type->member_count; n++)
        if (a[n].is_known && b[n].is_known &&
            (a[n].offset_bits != b[n].offset_bits || a[n].size_bits != b[n].size_bits ||
             a[n].align_bytes != b[n].align_bytes))
            return false;
    return true;
}

static bool is_as_read(const Entity *type, const Extent *extents)
{
    g_autofree Extent *read = g_new(Extent, type->member_count + 1);

    for (unsigned n = 0; n <= type->member_count; n++) {
        Reading reading = n > 0 ? type->members[n - 1].reading : type->reading;

        read[n] = (Extent){true, NULL, reading.offset_bits, reading.size_bits,
                           n > 0 ? 0 : reading.align_bytes};
    }
    return are_alike(type, extents, read);
}

/* A side that departs from libclang's reading does so by its flags, which act on our print too, or
 * by its macros, which do not. Only such types are printed and compiled: usually none. */
static bool judge_prints(const Inquiry *inquiry, Measures *measures, GError **error)
{
    const Outline *outline = inquiry->outline;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Printer) printer = printer_new(text, NAMES_USERS);
    g_autofree const char **spellings = g_new0(const char *, outline->count + 1);
    Measures printed = {NULL};

    for (unsigned i = 0; i < outline->count; i++) {
        const Entity *type = outline->entities[i];

        if (type->type == NULL || !measures->extents[i]->is_known)
            continue;
        if (is_as_read(type, measures->extents[i]))
            measures->prints[i] = PRINT_IS_TRUE;
        else
            spellings[i] = printer_type(printer, type->type);
    }
    if (!take_survey(inquiry, text->str, spellings, &printed, error))
        return false;
    for (unsigned i = 0; i < outline->count; i++)
        if (printed.extents[i]->is_known)
            measures->prints[i] =
                are_alike(outline->entities[i], measures->extents[i], printed.extents[i])
                    ? PRINT_IS_TRUE
                    : PRINT_IS_FALSE;
    return true;
}

bool measure_header(Arena *arena, const Platform *platform, const Side *side,
                    const Outline *outline, Measures *measures, GError **error)
{
    Inquiry inquiry = {arena, platform, side_for_header(arena, side, outline), outline};
    g_autofree const char **spellings = g_new0(const char *, outline->count + 1);

    *measures = (Measures){.prints = ARENA_NEW(arena, PrintTruth, outline->count + 1)};
    for (unsigned i = 0; side->family->language == LANGUAGE_C && i < outline->count; i++)
        spellings[i] = outline->entities[i]->spelling;
    return take_survey(&inquiry, NULL, spellings, measures, error) &&
           judge_prints(&inquiry, measures, error);
}

static bool is_as_engine(Arena *arena, Layouts *layouts, const Entity *record,
                         const Extent *extents)
{
    const Layout *layout = layout_of(layouts, record->type);
    Fields fields = record_fields(arena, record->type);
    bool is_alike =
        extents->is_known && layout->silence == NULL && fields.count == record->member_count &&
        extents->size_bits == 8 * layout->size_bytes && extents->align_bytes == layout->align_bytes;

    for (unsigned i = 0; is_alike && i < fields.count; i++) {
        const Member *member = fields.items[i].member;
        const Extent *extent = &extents[i + 1];

        is_alike =
            extent->is_known && g_strcmp0(member->name, record->members[i].path) == 0 &&
            extent->offset_bits == layout_field_offset_bits(layouts, &fields.items[i]) &&
            extent->size_bits == (member->is_bit_field ? member->width_bits
                                                       : 8 * layout_size(layouts, member->type));
    }
    return is_alike;
}

void measures_confirm(const Measures *measures, const Outline *outline, Layouts *layouts,
                      GHashTable *types)
{
    g_autoptr(Arena) arena = arena_new();

    for (unsigned i = 0; i < outline->count; i++) {
        const Entity *type = outline->entities[i];

        if (measures->prints[i] == PRINT_IS_TRUE && type_is_record(type->type) &&
            is_as_engine(arena, layouts, type, measures->extents[i]))
            g_hash_table_add(types, (void *)type->type);
    }
}
