/* The share of its time that a Markov chain spends in each state, in the long run. This is the
 * state reduction of Grassmann, Taksar and Heyman, which never subtracts and so stays accurate.
 * It also serves a chain that cycles, and one that can end in several closed classes of states. */
#ifndef ML_PROB_STATIONARY_H
#define ML_PROB_STATIONARY_H
#include "prob/hmm.h"

typedef struct {
    ml_hmm *chain;  /* its start and transitions are used up */
    double *shares; /* the answer */
    size_t classes; /* closed ones; with more than one, the answer depends on the start */

    size_t left;     /* the states that are still to be taken out */
    double *leaving; /* each state's chance of leaving when it was; 0 for one that had to stay */
    size_t *class_of;
} ml_hmm_stationary;

ml_status ml_hmm_stationary_begin(ml_hmm_stationary *self, ml_hmm *chain, ml_arena *arena);

ml_status ml_hmm_stationary_step(ml_hmm_stationary *self, size_t budget);

#endif
