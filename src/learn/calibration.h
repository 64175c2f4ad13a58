/* Probabilities from the scores of contests between two classes. */
#ifndef ML_LEARN_CALIBRATION_H
#define ML_LEARN_CALIBRATION_H
#include "core/core.h"

/* The second class has the probability 1 / (1 + exp(-(slope × score + offset))). */
typedef struct {
    double slope, offset;
} ml_sigmoid;

/* Platt's fit (1999). The first `negatives` of the scores are those of the first class. */
ml_sigmoid ml_sigmoid_fit(const double *scores, const double *weights, size_t count,
                          size_t negatives);

/* The probabilities that best agree with every contest: the second method of Wu, Lin and Weng
 * (2004). The contests are in the order (0, 1), (0, 2) ... (1, 2) ...; `scratch` holds classes². */
void ml_couple_contests(const ml_sigmoid *sigmoids, const double *scores, size_t classes,
                        double *out, double *scratch);

/* Where others are likelier than the winner, gives it and the likeliest of them their mean. */
void ml_favour_winner(double *probabilities, size_t classes, size_t winner);

#endif
