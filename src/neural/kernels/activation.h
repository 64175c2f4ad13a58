/* The output functions of units, and their slopes.
 *
 * The files of this folder work on plain arrays, for the layers of a net and for tensors alike.
 * They allocate nothing and use no threads. A delta is the loss's slope by a value, and a kernel
 * overwrites the deltas and gradients that it gives. No size is 0. */
#ifndef ML_NEURAL_ACTIVATION_H
#define ML_NEURAL_ACTIVATION_H
#include "core/core.h"

typedef enum {
    ML_LINEAR,
    ML_RELU,
    ML_LEAKY_RELU,
    ML_SIGMOID,
    ML_TANH,
    ML_SOFTMAX,
    ML_GELU,
} ml_activation;

/* By activation, and then NULL. */
extern const char *const ml_activation_names[];

/* In place, on values[rows][width]. Softmax works along each row. */
void ml_activate(ml_activation activation, float *values, size_t rows, size_t width);

/* The exact GELU, in place. Its slopes cannot be told from its outputs, so it gives them too,
 * unless `slopes` is NULL. */
void ml_gelu(float *values, float *slopes, size_t count);

/* Turns the loss's slopes by the outputs into its slopes by the units' sums, in place.
 * For GELU, `outputs` stands for the slopes that ml_gelu gave. */
void ml_activate_backward(ml_activation activation, const float *outputs, float *deltas,
                          size_t rows, size_t width);

/* In place. Gives the log of the sum of e^value as the sum of `*greatest` and the log of the
 * result, so that neither overflows. */
float ml_softmax(float *values, size_t width, float *greatest);

#endif
