/* The output functions of units, and their slopes. */
#ifndef ML_NEURAL_ACTIVATION_H
#define ML_NEURAL_ACTIVATION_H
#include "core/core.h"

typedef enum { ML_LINEAR, ML_RELU, ML_LEAKY_RELU, ML_SIGMOID, ML_TANH, ML_SOFTMAX } ml_activation;

/* By activation, and then NULL. */
extern const char *const ml_activation_names[];

/* In place, on values[rows][width]. Softmax works along each row. */
void ml_activate(ml_activation activation, float *values, size_t rows, size_t width);

/* Turns the loss's slopes by the outputs into its slopes by the units' sums, in place. */
void ml_activate_backward(ml_activation activation, const float *outputs, float *deltas,
                          size_t rows, size_t width);

/* In place. Gives the log of the sum of e^value as the sum of `*greatest` and the log of the
 * result, so that neither overflows. */
float ml_softmax(float *values, size_t width, float *greatest);

#endif
