#ifndef ML_NEURAL_DROPOUT_H
#define ML_NEURAL_DROPOUT_H
#include "core/core.h"

/* Silences the share `rate` of the values, which is below 1, and scales up the rest. The choice is
 * a hash of the place and the noise, so the same call serves the way back. */
void ml_drop(const float *from, float *to, size_t count, float rate, uint32_t noise);

#endif
