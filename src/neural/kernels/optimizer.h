/* Moves weights against their gradient: SGD with momentum, and Adam. */
#ifndef ML_NEURAL_OPTIMIZER_H
#define ML_NEURAL_OPTIMIZER_H
#include "core/core.h"

/* The shares of its means and of its mean squares that Adam keeps at each update. */
#define ML_ADAM_BETA_1 0.9
#define ML_ADAM_BETA_2 0.999

typedef enum { ML_SGD, ML_ADAM } ml_optimizer;

typedef struct {
    ml_optimizer optimizer;
    double momentum; /* of SGD */
    double decay;    /* each update shrinks the weights, but not the biases, by rate * decay */
    double clip;     /* the greatest length of the whole gradient; 0 for any */
} ml_update_rule;

/* What is the same for all the weights of one update. */
typedef struct {
    ml_optimizer optimizer;
    float momentum, scale, shrink, step, epsilon;
} ml_descent;

/* `update` counts from 1. Only clipping reads `square_length`, which is the whole gradient's. */
ml_descent ml_descent_of(ml_update_rule rule, double rate, uint64_t update, double square_length);

/* Changes weights[count], of which the first `decaying` decay. The moments `means` and `squares`
 * start at 0, and SGD leaves the second alone. */
void ml_descend(const ml_descent *descent, const float *gradient, size_t count, size_t decaying,
                float *weights, float *means, float *squares);

double ml_square_length(const float *values, size_t count);

#endif
