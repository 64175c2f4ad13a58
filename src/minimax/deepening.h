/* Iterative deepening: which pass a search makes next.
 *
 * A search for a proof does not ask for the value. It asks of each side in turn whether it can
 * force a win within the horizon, which takes far fewer nodes. */
#ifndef ML_MINIMAX_DEEPENING_H
#define ML_MINIMAX_DEEPENING_H
#include "minimax/pvs.h"

/* The passes that ask one question. */
typedef struct {
    int horizon, stride;
    uint64_t earlier_costs[2]; /* in nodes, the latest first */
    bool is_answered;          /* the side can never force a win */
} ml_series;

/* Start from zeroes, the first three fields of `search`, and `seeks_proof`. */
typedef struct {
    ml_pvs search;
    bool seeks_proof;

    uint64_t cost, spent; /* the nodes of the last pass, and of all */
    bool has_value;       /* the last pass gave a value and a line, and not only a bound */
    bool is_at_its_end;   /* the last pass sought the value at the last horizon */

    ml_series values, wins[2]; /* the wins are player 1's, and the other side's */
    ml_series *series;         /* of the pass in hand */
    uint64_t began_at;
} ml_deepening;

/* Begins a pass, to be continued with ml_pvs_step. */
ml_status ml_deepening_begin(ml_deepening *self, int last_horizon);

/* Takes in the outcome of the pass. */
void ml_deepening_end(ml_deepening *self, int last_horizon);

#endif
