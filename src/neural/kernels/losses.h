/* Each loss gives its sum over the items, and fills `deltas` with its slopes times `scale`. */
#ifndef ML_NEURAL_LOSSES_H
#define ML_NEURAL_LOSSES_H
#include "core/core.h"

/* Half the squared error. `deltas` may be `targets`, here and for the next two. */
double ml_squared_error(const float *outputs, const float *targets, size_t count, float scale,
                        float *deltas);

/* Half the squared error up to an error of `bend`, and a straight line beyond. */
double ml_huber_error(const float *outputs, const float *targets, size_t count, float bend,
                      float scale, float *deltas);

/* Cross-entropy of independent units. It turns their sums into probabilities, in place, and the
 * slopes are by the sums. */
double ml_sigmoid_entropy(float *sums, const float *targets, size_t count, float scale,
                          float *deltas);

/* The same for one softmax over sums[width]. Its target is targets[width] or, where that is NULL,
 * the class, counted from 0. */
double ml_softmax_entropy(float *sums, size_t width, const float *targets, size_t class,
                          float scale, float *deltas);

#endif
