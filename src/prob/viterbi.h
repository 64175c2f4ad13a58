/* The Viterbi algorithm, in logarithms.
 *
 * Events: "best", with the `step` from 1, the `scores` of the best path to each state, as natural
 * logarithms, and after the first step the state that each of those paths comes `from`. */
#ifndef ML_PROB_VITERBI_H
#define ML_PROB_VITERBI_H
#include "prob/hmm.h"

typedef struct {
    ml_hmm logs; /* the model, with the logarithm of each chance */
    ml_hmm_sequence seen;
    const ml_trace *trace;
    /* A vector for each step. Keeping these costs less time than finding every state's best
     * predecessor, of which the path needs only one. */
    double *scores;
    size_t scored, traced;
    uint32_t *path;
    double log_probability; /* of the path and the symbols together */
    int64_t *listed;
} ml_hmm_viterbi;

ml_status ml_hmm_viterbi_begin(ml_hmm_viterbi *self, const ml_hmm *hmm, ml_hmm_sequence seen,
                               const ml_trace *trace, ml_arena *arena);

/* ML_INVALID when the symbol after those `scored` is impossible. */
ml_status ml_hmm_viterbi_step(ml_hmm_viterbi *self, size_t budget);

#endif
