#include "runner/triage/residue.h"

/* The lead without its suspects, all but `kept` if that is one. */
static const Case *residue(Lead *lead, const Cause *kept, Stripping how)
{
    const Case *subject = lead->subject;

    for (unsigned i = 0; i < lead->suspects->len; i++) {
        const Case *less = lead->suspects->pdata[i] == kept
                               ? NULL
                               : cause_strip(lead->suspects->pdata[i], lead->arena, subject, how);

        subject = less ? less : subject;
    }
    return subject;
}

/* Two residues look for other causes: one keeps the other values' places, the other the rest of
 * the suspect values. With several suspects, each is also left in alone, to see which show. */
enum { RESIDUES = 2 };

void residues_propose(Lead *lead, GArray *requests)
{
    for (unsigned i = 0; i < RESIDUES + (lead->suspects->len > 1 ? lead->suspects->len : 0); i++) {
        const Cause *kept = i < RESIDUES ? NULL : lead->suspects->pdata[i - RESIDUES];
        Request request = {residue(lead, kept, i == 1 ? STRIP_LEAST : STRIP_WHOLE), ALL_SIDES,
                           DEPTH_SCREEN};

        g_array_append_val(requests, request);
    }
}

static bool fails_more(const Outcome *outcome, const Outcome *other)
{
    for (const Failure *failure = outcome->failures;
         failure < outcome->failures + outcome->failure_count; failure++) {
        const Failure *twin = outcome_failure(other, failure->caller, failure->callee);

        if (twin == NULL || twin->symptom != failure->symptom ||
            !g_str_equal(twin->detail, failure->detail))
            return true;
    }
    return false;
}

void residues_digest(const Lead *lead, const Request *requests, const Outcome *outcomes,
                     GPtrArray *shown, GPtrArray *leads)
{
    const Cause *first = lead->suspects->pdata[0];
    Origin origin = lead->origin;

    for (unsigned i = RESIDUES; i < lead->request_count; i++)
        if (fails_more(&outcomes[i], &outcomes[0]))
            g_ptr_array_add(shown, lead->suspects->pdata[i - RESIDUES]);
    if (shown->len == 0 && fails_more(&lead->outcome, &outcomes[0]))
        g_ptr_array_add(shown, (void *)first);
    origin.generation++;
    for (unsigned i = 0; i < RESIDUES; i++) {
        Outcome own = lead_inherited(lead, &outcomes[i]);

        if (own.failure_count > 0 && (i == 0 || fails_more(&own, &outcomes[0])))
            g_ptr_array_add(leads,
                            lead_new(first->checker->suite, origin, requests[i].subject, &own));
    }
}
