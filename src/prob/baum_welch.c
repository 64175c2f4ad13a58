#include "prob/baum_welch.h"

#include <string.h>

static void begin_sequence(ml_hmm_baum_welch *self, size_t sequence)
{
    /* After the last round, only the probability is wanted. */
    bool smooths = self->rounds < self->most_rounds;
    self->sequence = sequence;
    ml_hmm_smoothing_begin(&self->smoothing, self->sequences[sequence], smooths);
}

ml_status ml_hmm_baum_welch_begin(ml_hmm_baum_welch *self, ml_arena *arena)
{
    const ml_hmm *hmm = self->hmm;
    uint64_t longest = 0, width = hmm->width;
    ml_chance *beliefs;
    for (size_t s = 0; s < self->sequence_count; s++)
        longest = ML_MAX(longest, self->sequences[s].length);
    ML_TAKE(arena, beliefs, longest * width);
    ML_TAKE(arena, self->counts.start, width);
    ML_TAKE(arena, self->counts.transitions, hmm->states * width);
    ML_TAKE(arena, self->counts.pairs, hmm->states * width);
    ML_TAKE(arena, self->counts.emissions, (hmm->symbols + 1) * width);
    ML_TRY(ml_hmm_smoothing_open(&self->smoothing, hmm, beliefs, arena));
    self->smoothing.counts = &self->counts;
    begin_sequence(self, 0);
    return ML_OK;
}

/* Sets a distribution to its counts, and clears those. One with no counts stays as it was. */
static void set_to_counts(double *chances, double *counts, size_t length, size_t stride,
                          double pseudocount)
{
    double total = 0;
    for (size_t i = 0; i < length * stride; i += stride) {
        counts[i] += chances[i] > 0 ? pseudocount : 0;
        total += counts[i];
    }
    for (size_t i = 0; i < length * stride; i += stride) {
        /* A chance that fades for ever would at last be slow to work with, and then 0 anyway. */
        if (total > 0)
            chances[i] = counts[i] / total < ML_TINY * ML_TINY ? 0 : counts[i] / total;
        counts[i] = 0;
    }
}

static void update_model(ml_hmm_baum_welch *self)
{
    ml_hmm *hmm = self->hmm;
    const ml_hmm_counts *counts = &self->counts;
    size_t width = hmm->width, size = hmm->states * width;
    for (size_t i = 0; i < size; i++)
        counts->transitions[i] += counts->pairs[i] * hmm->transitions[i];
    memset(counts->pairs, 0, size * sizeof *counts->pairs);
    set_to_counts(hmm->start, counts->start, hmm->states, 1, self->pseudocount);
    for (size_t state = 0; state < hmm->states; state++) {
        set_to_counts(hmm->transitions + state * width, counts->transitions + state * width,
                      hmm->states, 1, self->pseudocount);
        set_to_counts(hmm->emissions + state, counts->emissions + state, hmm->symbols, width,
                      self->pseudocount);
    }
    ml_hmm_complete(hmm);
}

static ml_status end_round(ml_hmm_baum_welch *self)
{
    double gain = self->log_probability - self->previous;
    self->has_converged = self->rounds > 0 && fabs(gain) < self->tolerance;
    ML_TRY(ML_TRACE(self->trace, "round", ML_INTEGER("round", self->rounds),
                    ML_NUMBER("log_probability", self->log_probability)));
    if (self->has_converged || self->rounds == self->most_rounds)
        return ML_OK;
    update_model(self);
    self->rounds++;
    self->previous = self->log_probability;
    self->log_probability = 0;
    begin_sequence(self, 0);
    return ML_PAUSED;
}

ml_status ml_hmm_baum_welch_step(ml_hmm_baum_welch *self, size_t budget)
{
    ml_hmm_smoothing *smoothing = &self->smoothing;
    while (budget > 0) {
        size_t before = smoothing->filtered + smoothing->smoothed;
        ML_TRY(ml_hmm_smoothing_step(smoothing, budget));
        budget -= ML_MAX(smoothing->filtered + smoothing->smoothed - before, 1);
        self->log_probability += smoothing->log_probability;
        if (self->sequence + 1 < self->sequence_count) {
            begin_sequence(self, self->sequence + 1);
            continue;
        }
        ml_status status = end_round(self);
        if (status != ML_PAUSED)
            return status;
    }
    return ML_PAUSED;
}
