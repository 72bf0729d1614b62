/* Before anything else is checked, tries again what was found before. */
#pragma once

#include "runner/triage/triage.h"

typedef struct {
    const TargetRun *baseline; /* its findings are known, or fixed; may be NULL */
    const TargetRun *earlier; /* the output folder's are still new, unless they pass; may be NULL */
    FeatureSet allowed;       /* earlier ones with other features are left alone */
} Precedents;

/* `triage` is NULL if nothing is to be reduced. */
bool replay(Ledger *ledger, Triage *triage, Precedents precedents, GError **error);

/* Whether `replay` takes an earlier finding. The others are to be checked like any input. */
bool is_replayed(const Ledger *ledger, const Finding *earlier);
