/* Min-conflicts. Each variable in turn takes a value with the fewest conflicts; then each step
 * gives a random conflicted variable such a value. Ties are broken at random.
 *
 * A conflict is a broken sum or test, or a pair that should differ and does not.
 * Events: assign, for the first values, and move. */
#ifndef ML_CSP_REPAIR_H
#define ML_CSP_REPAIR_H
#include "csp/state.h"

typedef struct {
    uint64_t most_steps;
    double noise;            /* the chance that a step takes any value instead */
    const uint32_t *initial; /* NULL, or by variable: a place, or ML_CSP_NONE. It is copied. */
    ml_random random;
    const ml_trace *trace; /* may be NULL */
} ml_csp_repair_options;

/* Who has a slot of an all-different. */
typedef struct {
    uint32_t count;
    uint32_t variables; /* their exclusive or, which names the only one */
} ml_csp_holders;

typedef struct {
    ml_csp_model *model;
    ml_csp_repair_options options;
    uint64_t steps, conflicts;
    uint32_t placed; /* variables that have had their first value */
    uint32_t *bits;  /* by variable: its value, or ML_CSP_NONE */

    uint32_t *initial;
    uint32_t *suspects, suspect_count; /* every conflicted variable, and some that were */
    bool *is_suspect;
    ml_csp_holders *holders;
    size_t *first_holder; /* by constraint */
    uint32_t *tuple;
    int64_t fuel;
} ml_csp_repair;

/* `repair` starts from zeroes, and is freed even when this fails. No domain may be empty. */
ml_status ml_csp_repair_open(ml_csp_repair *repair, ml_csp_model *model,
                             const ml_csp_repair_options *options);
/* Gives ML_OK at a solution, and ML_LIMIT at the cap on steps. */
ml_status ml_csp_repair_step(ml_csp_repair *repair, size_t budget);
void ml_csp_repair_free(ml_csp_repair *repair);

#endif
