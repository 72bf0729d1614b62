/* Seeded properties of the generator and of the shrinker. */
#include "gen/call/call.h"
#include "gen/call/order.h"
#include "gen/call/valid.h"
#include "signature/print.h"
#include "tests/support/engine.h"

enum { SEED = 20, MANY = 6000, SOME = 1500, FEW = 120 };

static const Signature *generate(Arena *arena, const Target *target, FeatureSet allowed,
                                 unsigned index)
{
    return signature_of(call_generate(arena, target, allowed, SEED, index));
}

static FeatureSet features_used(const Target *target, FeatureSet allowed)
{
    g_autoptr(Arena) arena = arena_new();
    FeatureSet used = 0;

    for (unsigned i = 0; i < MANY; i++)
        used |= signature_features(generate(arena, target, allowed, i));
    return used;
}

TEST(every_allowed_feature_is_used_and_no_other)
{
    FeatureSet narrowed =
        features_of_dialect(DIALECT_ISO) & ~(HAS(VARARGS) | HAS(LONG_DOUBLE) | HAS(UNIONS));

    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        for (Dialect dialect = DIALECT_ISO; dialect <= DIALECT_ALL; dialect++)
            assert_int_equal(features_used(*target, features_of_dialect(dialect)),
                             features_of_dialect(dialect) & ~(*target)->lacks);
        assert_int_equal(features_used(*target, narrowed), narrowed);
    }
}

/* Reading drops the attribute where clang would ignore it. */
TEST(what_is_printed_reads_back_the_same)
{
    FeatureSet allowed = features_of_dialect(DIALECT_ALL) & ~HAS(TRANSPARENT_UNIONS);

    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GString) header = g_string_new(NULL);
        g_autoptr(Printer) printer = printer_new(header, NAMES_OURS);
        g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(Declaration));

        for (unsigned i = 0; i < SOME; i++)
            printer_signature(printer, generate(arena, *target, allowed, i));
        assert_true(read_declarations(arena, &(Source){"test.h", header->str, (*target)->triple},
                                      read, NULL));
        assert_int_equal(read->len, SOME);
        for (unsigned i = 0; i < SOME; i++) {
            const Case *again = call_with_canonical_names(
                arena, case_of(g_array_index(read, Declaration, i).signature));
            g_autofree char *before = CALL_SUITE.print(
                call_with_canonical_names(arena, case_of(generate(arena, *target, allowed, i))));
            g_autofree char *after = CALL_SUITE.print(again);

            assert_string_equal(before, after);
        }
    }
}

TEST(standard_c_is_silent_only_for_reasons_in_the_documents)
{
    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        for (unsigned i = 0; i < MANY && (*target)->abi != NULL; i++) {
            g_autoptr(Arena) arena = arena_new();
            const Signature *signature =
                generate(arena, *target, features_of_dialect(DIALECT_ISO), i);
            const char *silence =
                CALL_SUITE.silence((Scope){*target, (*target)->variants}, case_of(signature))
                    .on_call;

            const char *reasons =
                g_str_equal((*target)->name, "riscv64")
                    ? "_Atomic|unnamed bit-field|flexible array member|struct of one real"
                    : "_Atomic|unnamed bit-field|array with no elements|another member of a union";

            if (silence != NULL && !g_regex_match_simple(reasons, silence, 0, 0))
                fail_msg("%s: %s", CALL_SUITE.print(case_of(signature)), silence);
        }
    }
}

TEST(every_shrink_is_valid_and_simpler)
{
    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        for (unsigned i = 0; i < FEW; i++) {
            g_autoptr(Arena) arena = arena_new();
            g_autoptr(Layouts) layouts = layouts_new(*target);
            g_autoptr(GPtrArray) smaller = g_ptr_array_new();
            const Signature *signature =
                generate(arena, *target, features_of_dialect(DIALECT_ALL), 16 * i);
            const char *key = signature_key(arena, signature);

            call_shrink(arena, (Scope){*target, (*target)->variants}, case_of(signature),
                        SYMPTOM_VALUE, smaller);
            assert_true(smaller->len > 0 || signature_features(signature) == 0);
            for (unsigned n = 0; n < smaller->len; n++) {
                assert_true(signature_is_valid(layouts, smaller->pdata[n]));
                assert_true(strcmp(signature_key(arena, smaller->pdata[n]), key) < 0);
            }
        }
    }
}

TEST(a_case_survives_its_encoding)
{
    for (const Target *const *target = TARGETS; *target != NULL; target++) {
        g_autoptr(Arena) arena = arena_new();
        unsigned encoded = 0;

        for (unsigned i = 0; i < SOME; i++) {
            const Signature *signature =
                generate(arena, *target, features_of_dialect(DIALECT_ALL), i);
            Code code = {0};

            if (!call_encode(case_of(signature), &code))
                continue;
            encoded++;
            assert_string_equal(
                signature_key(arena, signature_of(call_decode(arena, *target, &code, "f"))),
                signature_key(arena, signature));
        }
        assert_true(encoded > SOME * 9 / 10);
    }
}

TEST(mutants_are_valid_and_reach_every_allowed_feature)
{
    FeatureSet sets[] = {
        features_of_dialect(DIALECT_ALL), features_of_dialect(DIALECT_ISO),
        features_of_dialect(DIALECT_ISO) &
            ~(HAS(FLOATS) | HAS(LONG_DOUBLE) | HAS(COMPLEX) | HAS(UNIONS) | HAS(VARARGS))};

    for (size_t set = 0; set < G_N_ELEMENTS(sets); set++) {
        g_autoptr(Arena) arena = arena_new();
        const Target *target = TARGETS[0];
        const Case *parent = NULL, *donor = NULL;
        FeatureSet used = 0;

        for (unsigned i = 0; i < 5 * MANY; i++) {
            const Case *mutant =
                call_mutate(arena, target, sets[set], random_stream(SEED, i), parent, donor);
            Code code = {0};

            if (mutant == NULL || !call_encode(mutant, &code))
                continue;
            /* Decoding checks every part. */
            assert_non_null(call_decode(arena, target, &code, "f"));
            used |= signature_features(signature_of(mutant));
            donor = i % 3 ? donor : parent;
            parent = mutant;
        }
        assert_int_equal(used, sets[set] & ~target->lacks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allowed_feature_is_used_and_no_other),
        cmocka_unit_test(what_is_printed_reads_back_the_same),
        cmocka_unit_test(standard_c_is_silent_only_for_reasons_in_the_documents),
        cmocka_unit_test(every_shrink_is_valid_and_simpler),
        cmocka_unit_test(a_case_survives_its_encoding),
        cmocka_unit_test(mutants_are_valid_and_reach_every_allowed_feature),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
