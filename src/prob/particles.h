/* A particle filter: move each particle, weigh it by the symbol, and resample. Particles in one
 * state are alike, so they are kept as a count for each state. Resampling is systematic.
 *
 * Events: "particles", with the `step` from 1, the counts when they have `moved`, the weighted
 * `belief`, the counts that are `resampled`, and whether the particles were `restarted`. */
#ifndef ML_PROB_PARTICLES_H
#define ML_PROB_PARTICLES_H
#include "prob/hmm.h"

typedef struct {
    /* The caller sets these. */
    const ml_hmm *hmm;
    ml_hmm_sequence seen;
    int64_t count;
    ml_random random;
    const ml_trace *trace;
    double *beliefs; /* room for a vector at each step */

    size_t filtered;
    double log_probability; /* an estimate, which is -infinity after a restart */
    uint64_t restarts;      /* how often no particle could explain a symbol */
    double *totals;         /* the running totals of each row of transitions, and of the start */
    double *shares;         /* those of the belief */
    int64_t *waiting, *moved;
    size_t source; /* the row of `totals` whose particles are moving */
} ml_hmm_particles;

ml_status ml_hmm_particles_begin(ml_hmm_particles *self, ml_arena *arena);

/* ML_INVALID when no state at all gives the symbol after those `filtered`. */
ml_status ml_hmm_particles_step(ml_hmm_particles *self, size_t budget);

#endif
