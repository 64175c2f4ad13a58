/* What the two kinds of boosting report as they go. */
#ifndef ML_TREE_ROUNDS_H
#define ML_TREE_ROUNDS_H
#include "core/core.h"

typedef struct {
    size_t number; /* from 1 */
    /* AdaBoost */
    double error, vote;
    const double *weights;     /* that the round's tree learned from; they add up to 1 */
    const double *predictions; /* its class for each row */
    double accuracy;           /* of all the trees so far, on the training rows */
    /* Gradient boosting: the mean log loss or squared error. NaN without validation rows. */
    double loss, validation_loss;
} ml_round;

typedef struct {
    void *user;
    bool (*on_round)(void *user, const ml_round *round); /* true stops the training */
} ml_round_listener;

#endif
