/* Backtracking search, as in Russell and Norvig. It goes on from each solution to the next.
 *
 * An assignment gives a variable a value that breaks no constraint with the earlier ones, and a
 * backtrack takes one back. Events: assign, reject, prune, fail, backtrack, restart, solution. */
#ifndef ML_CSP_SEARCH_H
#define ML_CSP_SEARCH_H
#include "csp/inference.h"
#include "csp/order.h"

typedef struct {
    ml_csp_inference inference;
    ml_csp_order order;
    bool least_constraining; /* values are tried in that order, and not as listed */
    uint64_t most_assignments;
    const ml_trace *trace; /* may be NULL */
} ml_csp_options;

typedef struct {
    uint64_t assignments, backtracks, restarts, solutions;
    bool is_exhausted;
} ml_csp_report;

typedef struct ml_csp_search ml_csp_search;

/* The model must outlive the search. */
ml_status ml_csp_search_new(ml_csp_model *model, const ml_csp_options *options,
                            ml_csp_search **out);
/* Gives ML_OK once it has found `solutions` in all, or there are no more, and ML_LIMIT at the cap
 * on assignments. After any status but ML_OK and ML_PAUSED the search cannot go on. */
ml_status ml_csp_search_step(ml_csp_search *search, size_t budget, uint64_t solutions);
const ml_csp_report *ml_csp_search_report(const ml_csp_search *search);
/* The place of a variable's value, when a step has ended at a solution. */
uint32_t ml_csp_search_value(const ml_csp_search *search, uint32_t variable);
/* Accepts NULL. */
void ml_csp_search_free(ml_csp_search *search);

#endif
