#include "prob/stationary.h"

ml_status ml_hmm_stationary_begin(ml_hmm_stationary *self, ml_hmm *chain, ml_arena *arena)
{
    *self = (ml_hmm_stationary){.chain = chain, .left = chain->states};
    ML_TAKE(arena, self->shares, chain->states);
    ML_TAKE(arena, self->leaving, chain->states);
    ML_TAKE(arena, self->class_of, chain->states);
    return arena->status;
}

ML_VECTORISED static void add_multiple_of_row(double *restrict to, const double *from,
                                              double factor, size_t count)
{
#pragma omp simd
    for (size_t j = 0; j < count; j++)
        to[j] += factor * from[j];
}

/* Whatever would enter the state goes straight to where it would leave for. What entered is kept in
 * the state's row of `arrivals`. A state that cannot leave stays, and stands for its class. */
static void take_out(ml_hmm_stationary *self, size_t state)
{
    const ml_hmm *chain = self->chain;
    size_t states = chain->states, width = chain->width;
    double *exits = chain->transitions + state * width, leaving = 0;
    exits[state] = 0;
    for (size_t to = 0; to < states; to++)
        leaving += exits[to];
    self->leaving[state] = leaving;
    if (leaving == 0)
        return;
    for (size_t to = 0; to < states; to++)
        exits[to] /= leaving;
    for (size_t from = 0; from <= state; from++) {
        double *row = from < state ? chain->transitions + from * width : chain->start;
        double entering = row[state];
        chain->arrivals[state * width + from] = entering;
        row[state] = 0;
        if (entering > 0)
            add_multiple_of_row(row, exits, entering, self->classes > 0 ? states : state);
    }
}

/* Puts a state back: as much flows out of it as flows in. Its class keeps its total share. */
static void put_back(const ml_hmm_stationary *self, size_t state)
{
    const double *arrivals = self->chain->arrivals + state * self->chain->width;
    double *shares = self->shares, inflow = 0;
    for (size_t from = 0; from < state; from++) {
        if (shares[from] * arrivals[from] > 0) {
            inflow += shares[from] * arrivals[from];
            self->class_of[state] = self->class_of[from];
        }
    }
    if (inflow == 0)
        return;
    double whole = self->chain->start[self->class_of[state]];
    double outflow = whole * self->leaving[state], kept = outflow / (outflow + inflow);
    for (size_t other = 0; other < state; other++)
        shares[other] *= self->class_of[other] == self->class_of[state] ? kept : 1;
    shares[state] = whole * (inflow / (outflow + inflow));
}

ml_status ml_hmm_stationary_step(ml_hmm_stationary *self, size_t budget)
{
    for (; budget > 0 && self->left > 0; budget--) {
        take_out(self, --self->left);
        self->classes += self->leaving[self->left] == 0;
    }
    if (self->left > 0)
        return ML_PAUSED;
    for (size_t state = 0; state < self->chain->states; state++) {
        self->class_of[state] = state;
        self->shares[state] = self->chain->start[state];
        if (self->leaving[state] > 0)
            put_back(self, state);
    }
    return ML_OK;
}
