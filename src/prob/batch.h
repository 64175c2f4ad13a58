/* Draws a batch of samples from a network, one variable at a time, parents first. */
#ifndef ML_PROB_BATCH_H
#define ML_PROB_BATCH_H
#include "prob/network.h"

enum { ML_BN_BATCH = 128 };

typedef struct {
    const ml_bn_query *query;
    ml_random random;
    /* Evidence is drawn like the rest, and a sample that differs weighs 0. Otherwise evidence is
     * fixed, and a sample weighs its likelihood. */
    bool rejects;
    int32_t *values; /* variable v of sample s is at v * ML_BN_BATCH + s */
    ml_chance weights[ML_BN_BATCH];
} ml_bn_batch;

ml_status ml_bn_batch_open(ml_bn_batch *self, const ml_bn_query *query, bool rejects, uint64_t seed,
                           ml_arena *arena);

/* Fills the relevant variables. */
void ml_bn_batch_draw(ml_bn_batch *self);

#endif
