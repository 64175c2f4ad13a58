/* Logistic regression for two classes, and softmax regression for more. It minimises the mean
 * cross-entropy, plus half of each squared weight times its penalty. The intercepts go free. */
#ifndef ML_LOGISTIC_H
#define ML_LOGISTIC_H
#include "core/pool.h"
#include "data/encoder.h"
#include "text/bags.h"

typedef struct {
    size_t classes; /* 2 or more, and each has a row */
    const uint32_t *labels;
    const double *row_weights; /* or NULL */
    const ml_bags *bags;       /* or NULL. Their terms are features too, after the encoder's */
    const double *penalties;   /* for each feature */
    double tolerance;          /* it has converged when no slope is steeper */
    size_t most_iterations;
} ml_logistic_settings;

typedef struct {
    /* Each class's weights and then its intercept. Of two classes, only the second has any. */
    const double *weights;
    double objective;
    size_t passes; /* that lowered the objective, and the first */
    bool converged;
} ml_logistic_fit;

typedef struct ml_logistic ml_logistic;

/* The encoder must standardise. The arguments must outlive it. On failure, free *out all the same.
 */
ml_status ml_logistic_new(ml_alloc *alloc, const ml_encoder *encoder, const ml_match *training,
                          ml_logistic_settings settings, ml_pool *pool, ml_logistic **out);
/* It also pauses after each iteration. */
ml_status ml_logistic_step(ml_logistic *logistic, size_t budget);
/* Makes it finish with the best weights so far. */
void ml_logistic_hurry(ml_logistic *logistic);
ml_logistic_fit ml_logistic_result(const ml_logistic *logistic);
void ml_logistic_free(ml_logistic *logistic);

#endif
