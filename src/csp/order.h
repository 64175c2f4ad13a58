/* Which variable to assign next. Ties go to the one that is listed first. */
#ifndef ML_CSP_ORDER_H
#define ML_CSP_ORDER_H
#include "csp/state.h"

typedef enum {
    ML_CSP_LISTED,
    ML_CSP_MRV,        /* the fewest values left */
    ML_CSP_DEGREE,     /* the most unassigned neighbours */
    ML_CSP_MRV_DEGREE, /* the one, and then the other */
    ML_CSP_WEIGHTED,   /* the fewest values left for the failures that it has had a part in */
} ml_csp_order;

typedef struct {
    const ml_csp_state *state;
    ml_csp_order order;
    bool skips_fixed; /* a variable with one value left is never chosen */
    bool *assigned;
    uint32_t *degrees;
    uint64_t *visits, visit; /* by variable: when it was last counted as a neighbour */
    float *weights;
    /* With many variables, a tournament: node n holds the better of nodes 2n and 2n + 1. */
    uint32_t *winners, leaves;
    uint64_t *ranks; /* by variable, as the tournament last saw them */
    size_t seen;     /* changes on the trail that it has seen */
} ml_csp_chooser;

/* `chooser` starts from zeroes, and is freed even when this fails. */
ml_status ml_csp_chooser_open(ml_csp_chooser *chooser, const ml_csp_state *state,
                              ml_csp_order order, bool skips_fixed);
void ml_csp_chooser_free(ml_csp_chooser *chooser);

/* ML_CSP_NONE when no variable is left. */
uint32_t ml_csp_choose(ml_csp_chooser *chooser);

void ml_csp_set_assigned(ml_csp_chooser *chooser, uint32_t variable, bool assigned);
/* The variable had a part in a failure. */
void ml_csp_blame(ml_csp_chooser *chooser, uint32_t variable);
/* The state has just been undone from a trail of this size, whose changes are still in place. */
void ml_csp_chooser_undo(ml_csp_chooser *chooser, size_t size_before);

#endif
