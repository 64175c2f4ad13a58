/* Windows that slide over images, which are [image][y][x][channel]: convolution and pooling. */
#ifndef ML_NEURAL_SLIDING_H
#define ML_NEURAL_SLIDING_H
#include "core/core.h"

enum { ML_MOST_VALUES = 1 << 23 }; /* that one layer takes or gives, for one example */

/* Channels vary fastest. A list of n numbers is {1, 1, n}, and a sequence runs down the height. */
typedef struct {
    size_t height, width, channels;
} ml_shape;

static inline size_t ml_shape_size(ml_shape shape)
{
    return shape.height * shape.width * shape.channels;
}

typedef struct {
    size_t size, stride, padding;
} ml_window;

typedef struct {
    ml_shape in, out;
    ml_window down, across;
} ml_sliding;

/* Each sets `out` from the rest. An error's text goes on from a subject: "has a 5×5 window...". */
ml_status ml_shape_convolution(ml_sliding *sliding, size_t filters, ml_error *error);
/* A pooling has no padding. */
ml_status ml_shape_pooling(ml_sliding *sliding, ml_error *error);

typedef struct {
    ml_sliding sliding;
    size_t images, most_images; /* the scratch is laid out for the most */
    const float *in;
    const float *weights; /* [y][x][channel][filter] */
    const float *biases;  /* [filter], or NULL */
    float *scratch;       /* lasts from the way forward to the way back */
} ml_convolution;

/* In floats. Offsets are 32 bits: this, and all the images together, must stay below 2^31. */
size_t ml_convolution_scratch(const ml_convolution *job);

/* Sets up a scratch of zeroes, once for any number of calls. */
void ml_convolution_prepare(const ml_convolution *job);

void ml_convolve(const ml_convolution *job, float *out);

/* `transposed` is the weights as [filter][y][x][channel]; it and `in_delta` may both be NULL.
 * The biases' gradient is ml_sum_rows of `out_delta`. */
void ml_convolve_backward(const ml_convolution *job, const float *transposed,
                          const float *out_delta, float *in_delta, float *gradient);

typedef struct {
    ml_sliding sliding;
    size_t images;
    bool greatest; /* or else the mean */
    const float *in;
    float *out;
} ml_pooling;

void ml_pool_windows(const ml_pooling *job);
void ml_pool_windows_backward(const ml_pooling *job, const float *out_delta, float *in_delta);

#endif
