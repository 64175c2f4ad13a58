/* The forward-backward algorithm. Its first half is filtering.
 *
 * Events: "forward", with the `step` from 1, the `predicted` belief before its symbol, the `belief`
 * after it, and the symbol's `likelihood`; and "backward", with the `step`, the `message` from the
 * later symbols, scaled to add up to 1, and the smoothed `belief`. */
#ifndef ML_PROB_SMOOTHING_H
#define ML_PROB_SMOOTHING_H
#include "prob/hmm.h"

/* How often each entry of a model is expected to be used. They are laid out as the model is. */
typedef struct {
    double *start, *transitions, *emissions;
    double *pairs; /* more transitions, each still to be multiplied by its chance */
} ml_hmm_counts;

typedef struct {
    const ml_hmm *hmm;
    ml_hmm_sequence seen;
    bool smooths;
    const ml_trace *trace; /* may be NULL */
    ml_hmm_counts *counts; /* may be NULL; the backward half adds to them */
    ml_chance *beliefs;    /* the caller's room for a vector at each step */
    size_t filtered, smoothed;
    double log_probability; /* of the steps that are filtered */

    ml_chance *message, *weighted, *scratch;
    double *shown;
} ml_hmm_smoothing;

ml_status ml_hmm_smoothing_open(ml_hmm_smoothing *self, const ml_hmm *hmm, ml_chance *beliefs,
                                ml_arena *arena);

/* Starts on a sequence, or on another. */
void ml_hmm_smoothing_begin(ml_hmm_smoothing *self, ml_hmm_sequence seen, bool smooths);

/* ML_INVALID when the symbol after those `filtered` is impossible. */
ml_status ml_hmm_smoothing_step(ml_hmm_smoothing *self, size_t budget);

#endif
