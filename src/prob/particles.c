#include "prob/particles.h"

#include <string.h>

enum { MOVES_IN_A_UNIT = 512 };

ml_status ml_hmm_particles_begin(ml_hmm_particles *self, ml_arena *arena)
{
    const ml_hmm *hmm = self->hmm;
    size_t states = hmm->states;
    ML_TAKE(arena, self->totals, ((uint64_t)states + 1) * states);
    ML_TAKE(arena, self->shares, states);
    ML_TAKE(arena, self->waiting, states + 1);
    ML_TAKE(arena, self->moved, states);
    ML_TRY(arena->status);
    for (size_t row = 0; row <= states; row++) {
        const double *chances = row < states ? hmm->transitions + row * hmm->width : hmm->start;
        ml_running_totals(chances, states, self->totals + row * states);
    }
    self->waiting[states] = self->count;
    return ML_OK;
}

/* Gives whether all have moved. */
static bool move_some(ml_hmm_particles *self)
{
    uint32_t states = (uint32_t)self->hmm->states;
    ml_random random = self->random; /* so that it stays in registers */
    for (int64_t allowed = MOVES_IN_A_UNIT; allowed > 0 && self->source <= states;) {
        const double *totals = self->totals + self->source * states;
        int64_t moving = ML_MIN(allowed, self->waiting[self->source]);
        for (int64_t i = 0; i < moving; i++)
            self->moved[ml_pick(totals, states, ml_random_unit(&random))]++;
        allowed -= moving;
        self->waiting[self->source] -= moving;
        if (self->waiting[self->source] == 0)
            self->source++;
    }
    self->random = random;
    return self->source > states;
}

/* Evenly spaced pointers, from one random start, pick the new particles. */
static void resample(ml_hmm_particles *self, const double *belief)
{
    double start = ml_random_unit(&self->random), count = (double)self->count;
    int64_t before = 0;
    ml_running_totals(belief, self->hmm->states, self->shares);
    for (size_t state = 0; state < self->hmm->states; state++) {
        int64_t through = (int64_t)fmin(self->shares[state] * count + start, count);
        self->waiting[state] = through - before;
        before = through;
    }
}

static ml_status observe(ml_hmm_particles *self)
{
    const ml_hmm *hmm = self->hmm;
    size_t states = hmm->states;
    const double *emissions = hmm->emissions + self->seen.symbols[self->filtered] * hmm->width;
    double *belief = self->beliefs + self->filtered * hmm->width;
    for (size_t state = 0; state < states; state++)
        belief[state] = (double)self->moved[state] * emissions[state];
    double weight = ml_chances_normalise(belief, states);
    if (weight == 0) { /* start again, from every state alike */
        memcpy(belief, emissions, states * sizeof *belief);
        if (ml_chances_normalise(belief, states) == 0)
            return ML_INVALID;
        self->restarts++;
    }
    self->log_probability += log(weight) - log((double)self->count);
    resample(self, belief);
    self->filtered++;
    ML_TRY(ML_TRACE(self->trace, "particles", ML_INTEGER("step", self->filtered),
                    ML_INTEGERS("moved", self->moved, states), ML_NUMBERS("belief", belief, states),
                    ML_INTEGERS("resampled", self->waiting, states),
                    ML_BOOLEAN("restarted", weight == 0)));
    memset(self->moved, 0, states * sizeof *self->moved);
    self->source = 0;
    return ML_OK;
}

ml_status ml_hmm_particles_step(ml_hmm_particles *self, size_t budget)
{
    for (; budget > 0 && self->filtered < self->seen.length; budget--) {
        if (move_some(self))
            ML_TRY(observe(self));
    }
    return self->filtered < self->seen.length ? ML_PAUSED : ML_OK;
}
