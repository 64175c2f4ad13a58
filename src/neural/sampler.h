/* Continues a stream: the net reads a beginning, and then its own guesses. */
#ifndef ML_NEURAL_SAMPLER_H
#define ML_NEURAL_SAMPLER_H
#include "neural/batch.h"

/* Fill in the first part, and leave the rest zeroed. */
typedef struct {
    const ml_net *net; /* its targets are of the size of its inputs */
    float *items;      /* [total][input size]; the first `given`, at least one, are set */
    size_t given, total;
    /* Of classes: 0 takes the likeliest, and 1 draws by the probabilities. Class 0, which stands
     * for the unknown, is never drawn. */
    double temperature;
    ml_random random;

    size_t read;
    size_t window, cached; /* with a context: where the window starts, and how much of it is read */
    ml_batch *batch;
    float *chances;
} ml_sampler;

ml_status ml_sampler_start(ml_sampler *sampler);

/* Reads at most `budget` items; ML_PAUSED means call again. */
ml_status ml_sampler_step(ml_sampler *sampler, size_t budget);

void ml_sampler_free(ml_sampler *sampler, ml_alloc *alloc);

#endif
