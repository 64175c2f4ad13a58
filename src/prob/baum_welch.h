/* Baum-Welch: each round smooths the sequences, and sets every row to its expected counts.
 *
 * Events: "round", with the `round` and the `log_probability` of the sequences after so many
 * rounds. Round 0 is the model that it starts from. */
#ifndef ML_PROB_BAUM_WELCH_H
#define ML_PROB_BAUM_WELCH_H
#include "prob/smoothing.h"

typedef struct {
    /* The caller sets these. */
    ml_hmm *hmm; /* it is changed in place, and is whole between steps */
    const ml_hmm_sequence *sequences;
    size_t sequence_count; /* at least 1 */
    uint64_t most_rounds;
    double tolerance;   /* a round that gains less than this in log probability is the last */
    double pseudocount; /* added to each entry that is not 0 */
    const ml_trace *trace;

    uint64_t rounds;
    bool has_converged;
    size_t sequence; /* the one that is being smoothed */
    ml_hmm_smoothing smoothing;
    ml_hmm_counts counts;
    double log_probability, previous;
} ml_hmm_baum_welch;

ml_status ml_hmm_baum_welch_begin(ml_hmm_baum_welch *self, ml_arena *arena);

/* ML_INVALID when a symbol is impossible: `sequence` and `smoothing` tell which. */
ml_status ml_hmm_baum_welch_step(ml_hmm_baum_welch *self, size_t budget);

#endif
