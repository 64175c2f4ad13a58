/* Where a net's examples come from. */
#ifndef ML_NEURAL_EXAMPLES_H
#define ML_NEURAL_EXAMPLES_H
#include "core/core.h"

typedef struct ml_examples ml_examples;
typedef struct ml_own_loss ml_own_loss;

struct ml_own_loss {
    /* Gives the mean loss of outputs[count][net->outputs], and fills `deltas` with its slopes.
     * `targets` has the same shape: a class is a 1 among zeroes. It runs on the caller's thread,
     * and may longjmp. */
    double (*judge)(const ml_own_loss *self, const float *outputs, const float *targets,
                    size_t count, float *deltas);
};

struct ml_examples {
    size_t count; /* fits a uint32_t */
    /* In a stream the examples follow each other, and a row is `steps` of them from the one named.
     * Past the end, its targets are NaN. Elsewhere `steps` is 1. */
    bool stream;
    /* Fills inputs[count][steps][input size], and the targets likewise unless they are NULL.
     * Called from many threads. */
    void (*fetch)(const ml_examples *self, const uint32_t *rows, size_t count, size_t steps,
                  float *inputs, float *targets);
    const ml_own_loss *loss; /* NULL for the net's */
};

/* One example's inputs, of which all but these are 0. */
typedef struct {
    size_t count;
    uint32_t *places; /* ascending */
    float *values;
} ml_sparse_inputs;

/* Examples that stand in two arrays, which the caller keeps. */
typedef struct {
    ml_examples examples;
    const float *inputs, *targets;
    size_t input_size, target_size;
} ml_arrays;

ml_arrays ml_arrays_of(size_t count, const float *inputs, size_t input_size, const float *targets,
                       size_t target_size);

/* In items[count][size], each item is the target of the one before. */
ml_arrays ml_stream_of(size_t count, const float *items, size_t size);

#endif
