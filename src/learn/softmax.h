/* Probabilities from scores, in double precision. */
#ifndef ML_LEARN_SOFTMAX_H
#define ML_LEARN_SOFTMAX_H
#include <stddef.h>

/* Turns scores into probabilities, in place. Gives the logarithm of the sum of their exponentials,
 * and in `best` the place of the highest; of equals, the first. */
double ml_softmax_doubles(double *scores, size_t count, size_t *best);

#endif
