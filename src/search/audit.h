/* What an audit finds out about a heuristic. */
#ifndef ML_SEARCH_AUDIT_H
#define ML_SEARCH_AUDIT_H
#include "search/search.h"

/* The states are lent by the search. */
typedef struct {
    uint64_t overestimates;
    struct {
        ml_state state;
        double h, cost; /* of the cheapest plan from there */
    } overestimate;     /* the one nearest to a goal */

    uint64_t drops; /* steps along which h falls by more than the cost */
    struct {
        ml_state state, action, next;
        double h, next_h, cost;
    } drop; /* the first */
} ml_audit;

/* Judges the states that were expanded. A fault is real even when the search was cut short.
 * Calls the rules, and is done once. */
ml_status ml_search_audit(ml_search *search, ml_audit *out);

#endif
