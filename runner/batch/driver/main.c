/* usage: PROGRAM check FIRST END [CALLER CALLEE]   the cases from FIRST up to END
 *        PROGRAM observe FIRST END */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner/batch/driver/driver.h"

/* The engine speaks for one variant of the ABI, and so judges only the sides of that variant. */
static bool are_paired(const Side *a, const Side *b, const Case *subject)
{
    return takes_part(a, subject) && takes_part(b, subject) &&
           (a->variant == b->variant || !(a->is_engine || b->is_engine));
}

/* Marks the pairs that fail, and leaves out those that are marked. True if none does. */
static bool check_pairs(const Plan *plan, const Case *subject, char *const *pair, unsigned rounds,
                        bool *fails)
{
    bool all_pass = true;

    for (unsigned i = 0; i < plan->side_count * plan->side_count; i++) {
        unsigned caller = i / plan->side_count, callee = i % plan->side_count;

        if (!fails[i] && are_paired(&plan->sides[caller], &plan->sides[callee], subject) &&
            (pair[0] == NULL ||
             (strtoul(pair[0], NULL, 10) == caller && strtoul(pair[1], NULL, 10) == callee)))
            fails[i] = !check_pair(plan, subject, caller, callee, rounds);
        all_pass &= !fails[i];
    }
    return all_pass;
}

/* A misplaced bit is right by luck one time in four. Once a pair fails, the others get more
 * rounds, since baselines and --against rely on just which pairs fail. */
static void check_case(const Plan *plan, const Case *subject, char *const *pair)
{
    bool fails[plan->side_count * plan->side_count];

    memset(fails, false, sizeof fails);
    if (!check_pairs(plan, subject, pair, ROUNDS, fails))
        check_pairs(plan, subject, pair, 8 * ROUNDS, fails);
}

static void observe_case(const Plan *plan, const Case *subject)
{
    for (unsigned side = 0; side < plan->side_count; side++) {
        if (takes_part(&plan->sides[side], subject)) {
            print_facts(plan, subject, side);
#ifdef CROSSCALL_ENGINE
            if (makes_calls(&plan->sides[side], subject))
                print_places(plan, subject, side);
#endif
        }
    }
}

int main(int argc, char **argv)
{
    static Plan plan;

    if (argc != 4 && argc != 6)
        return EXIT_FAILURE;
    unsigned long end = strtoul(argv[3], NULL, 10);

    plan = read_plan();
    prepare_calls();
    puts("ready");
    for (unsigned long i = strtoul(argv[2], NULL, 10); i < end && i < plan.case_count; i++) {
        if (strcmp(argv[1], "observe") == 0)
            observe_case(&plan, &plan.cases[i]);
        else
            check_case(&plan, &plan.cases[i], argv + 4);
        /* If the process dies, crosscall learns from this which case did it. */
        printf("done %lu\n", i);
        if (fflush(stdout) != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
