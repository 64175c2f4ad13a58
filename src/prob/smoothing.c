#include "prob/smoothing.h"

/* With a total of this size, the terms below ML_TINY add nothing to a count. */
static const double LEAST_ROBUST_TOTAL = 1e-80;

ml_status ml_hmm_smoothing_open(ml_hmm_smoothing *self, const ml_hmm *hmm, ml_chance *beliefs,
                                ml_arena *arena)
{
    *self = (ml_hmm_smoothing){.hmm = hmm, .beliefs = beliefs};
    ML_TAKE(arena, self->message, hmm->width);
    ML_TAKE(arena, self->weighted, hmm->width);
    ML_TAKE(arena, self->scratch, hmm->width);
    ML_TAKE(arena, self->shown, 2 * hmm->width);
    return arena->status;
}

void ml_hmm_smoothing_begin(ml_hmm_smoothing *self, ml_hmm_sequence seen, bool smooths)
{
    self->seen = seen;
    self->smooths = smooths;
    self->filtered = self->smoothed = 0;
    self->log_probability = 0;
}

static const double *emissions_at(const ml_hmm_smoothing *self, size_t step)
{
    return self->hmm->emissions + self->seen.symbols[step] * self->hmm->width;
}

static ml_field shown_vector(const ml_hmm_smoothing *self, const char *name,
                             const ml_chance *vector, size_t slot)
{
    double *values = ml_hmm_values(self->hmm, vector, self->shown + slot * self->hmm->width);
    return ML_NUMBERS(name, values, self->hmm->states);
}

static ml_status go_forward(ml_hmm_smoothing *self)
{
    const ml_hmm *hmm = self->hmm;
    size_t step = self->filtered;
    ml_chance *belief = self->beliefs + step * hmm->width;
    const ml_chance *predicted = step == 0 ? hmm->start : self->scratch;
    if (step > 0)
        ml_hmm_propagate(hmm, belief - hmm->width, hmm->transitions, self->scratch);
    ml_hmm_multiply(hmm, predicted, emissions_at(self, step), belief);
    ml_chance likelihood = ml_hmm_normalise(hmm, belief);
    if (likelihood == 0)
        return ML_INVALID;
    if (self->seen.symbols[step] < hmm->symbols)
        self->log_probability += ml_chance_log(likelihood);
    self->filtered++;
    return ML_TRACE(self->trace, "forward", ML_INTEGER("step", step + 1),
                    shown_vector(self, "predicted", predicted, 0),
                    shown_vector(self, "belief", belief, 1),
                    ML_NUMBER("likelihood", ml_chance_value(likelihood)));
}

/* Adds the outer product of the vectors, leaving out their logarithms. */
ML_VECTORISED static void add_transition_pairs(const ml_hmm *hmm, const ml_chance *before,
                                               const ml_chance *after, double scale, double *pairs)
{
    const size_t width = hmm->width, states = hmm->states;
    ML_HMM_EACH_STRIP(at, count, width, {
        ml_hmm_lanes scaled[ML_HMM_STRIP];
        for (size_t g = 0; g < count; g++) {
            ml_hmm_lanes entries = ML_HMM_AT(after + at + g * ML_HMM_LANES);
            scaled[g] = (ml_hmm_lanes)((ml_hmm_mask)(entries > 0) & (ml_hmm_mask)entries) * scale;
        }
        for (size_t i = 0; i < states; i++) {
            ml_hmm_lanes *row = (ml_hmm_lanes *)(pairs + i * width + at);
            double factor = before[i];
            if (factor <= 0)
                continue;
            for (size_t g = 0; g < count; g++)
                row[g] += factor * scaled[g];
        }
    })
}

/* The chance of going from i to j is filtered[i] * transition[i][j] * weighted[j] / total. */
static void count_transitions(const ml_hmm_smoothing *self, const ml_chance *filtered,
                              ml_chance total)
{
    const ml_hmm *hmm = self->hmm;
    if (total >= LEAST_ROBUST_TOTAL) {
        add_transition_pairs(hmm, filtered, self->weighted, 1 / total, self->counts->pairs);
        return;
    }
    for (size_t i = 0; i < hmm->states; i++) {
        for (size_t j = 0; j < hmm->states; j++) {
            size_t place = i * hmm->width + j;
            ml_chance term = ml_chance_product(hmm->transitions[place], filtered[i]);
            term = ml_chance_product(term, self->weighted[j]);
            if (term != 0)
                self->counts->transitions[place] += ml_chance_value(ml_chance_ratio(term, total));
        }
    }
}

static void count_states(const ml_hmm *hmm, const ml_chance *belief, double *counts)
{
    for (size_t i = 0; i < hmm->states; i++)
        counts[i] += ml_chance_value(belief[i]);
}

static ml_status go_backward(ml_hmm_smoothing *self)
{
    const ml_hmm *hmm = self->hmm;
    size_t step = self->seen.length - ++self->smoothed;
    ml_chance *belief = self->beliefs + step * hmm->width;
    if (self->smoothed == 1) {
        for (size_t i = 0; i < hmm->states; i++)
            self->message[i] = 1 / (double)hmm->states;
    } else {
        ml_hmm_multiply(hmm, self->message, emissions_at(self, step + 1), self->weighted);
        ml_hmm_propagate(hmm, self->weighted, hmm->arrivals, self->message);
        ml_hmm_multiply(hmm, belief, self->message, self->scratch);
        ml_chance total = ml_hmm_normalise(hmm, self->scratch);
        ml_hmm_normalise(hmm, self->message);
        if (self->counts)
            count_transitions(self, belief, total);
        for (size_t i = 0; i < hmm->width; i++)
            belief[i] = self->scratch[i];
    }
    if (self->counts) {
        count_states(hmm, belief, self->counts->emissions + self->seen.symbols[step] * hmm->width);
        if (step == 0)
            count_states(hmm, belief, self->counts->start);
    }
    return ML_TRACE(self->trace, "backward", ML_INTEGER("step", step + 1),
                    shown_vector(self, "message", self->message, 0),
                    shown_vector(self, "belief", belief, 1));
}

ml_status ml_hmm_smoothing_step(ml_hmm_smoothing *self, size_t budget)
{
    size_t length = self->seen.length;
    for (; budget > 0 && self->filtered < length; budget--)
        ML_TRY(go_forward(self));
    for (; budget > 0 && self->smooths && self->smoothed < length; budget--)
        ML_TRY(go_backward(self));
    return (self->smooths ? self->smoothed : self->filtered) < length ? ML_PAUSED : ML_OK;
}
