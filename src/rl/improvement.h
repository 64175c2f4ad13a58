/* Policy iteration: evaluate a policy, improve it, and repeat until nothing is better.
 *
 * With no discount, Bellman's equation has wrong solutions too, so only policies that end are
 * tried. Going round for ever at no cost counts as a way to stop, for 0. Any other loop that is
 * worth taking for ever has rewards with no sum. */
#ifndef ML_RL_IMPROVEMENT_H
#define ML_RL_IMPROVEMENT_H
#include "rl/evaluation.h"

typedef enum {
    ML_IMPROVING,
    ML_CHECKING_LOOPS, /* the best policy that ends has been found */
    ML_OPTIMAL,
    ML_NO_SUM, /* in some state the rewards grow, fall or swing for ever */
} ml_improvement_stage;

/* Start from zeroes. Callers read up to `evaluation`. */
typedef struct {
    ml_world *world;
    ml_improvement_stage stage;
    uint64_t rounds;
    size_t changed; /* the states to which the last round gave a new choice */
    ml_evaluation evaluation;
    ml_graph graph;
    double accuracy;
    uint32_t *policy, *earlier_policy;
    ml_precise *earlier_values;
    ml_precise *rewards; /* the expected one of each choice */
    bool *marked;        /* of each choice: whether it can be taken for ever at no cost */
    bool *may_stop;      /* of each state: whether it has such a choice */
    bool *is_slight;     /* of each state: whether rounded rewards could explain its last gain */
    bool all_slight;
} ml_improvement;

/* Begins from the world's policy, q and values. With no discount, where that policy never ends, a
 * choice within `slack` of the best q is preferred. Close it also after a failure. */
ml_status ml_improvement_open(ml_improvement *improvement, ml_world *world, double tolerance,
                              double slack);
void ml_improvement_close(ml_improvement *improvement);

/* Does the work of a few sweeps, while the stage is one of the first two. Each round leaves a
 * policy's values and the improved policy in the world. ML_INVALID when the values overflow. */
ml_status ml_improvement_step(ml_improvement *improvement);

#endif
