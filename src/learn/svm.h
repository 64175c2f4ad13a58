/* Support vector machines with soft margins. Each pair of classes has a contest of its own, in the
 * order (0, 1), (0, 2) ... (1, 2) ..., whose score is above 0 for the second class. */
#ifndef ML_SVM_H
#define ML_SVM_H
#include "learn/calibration.h"
#include "learn/kernel.h"

enum { ML_SVM_MOST_CLASSES = 1000 };

static inline size_t ml_svm_contests(size_t classes)
{
    return classes * (classes - 1) / 2;
}

static inline size_t ml_svm_contest(size_t classes, size_t own, size_t other)
{
    size_t first = ML_MIN(own, other);
    return ml_svm_contests(classes) - ml_svm_contests(classes - first) + ML_MAX(own, other) -
           first - 1;
}

/* Which of a row's classes - 1 coefficients is that of its contest with another class. */
static inline size_t ml_svm_opponent(size_t own, size_t other)
{
    return other - (other > own);
}

typedef struct {
    ml_kernel kernel;
    size_t classes; /* each has a row */
    const uint32_t *labels;
    const double *row_weights; /* or NULL */
    double cost;               /* of a row's unit of intrusion into the margin, times its weight */
    double tolerance;
    size_t most_moves; /* in a contest */
    bool calibrate;    /* find only the sigmoids, from the scores of rows that were held out */
} ml_svm_settings;

typedef struct {
    const uint32_t *order;      /* the rows, class by class */
    const double *coefficients; /* (classes - 1) × rows, in that order */
    const double *biases;
    const double *margins; /* their whole widths, in the kernel's space */
    const ml_sigmoid *sigmoids;
    size_t contests, moves; /* that are done */
    bool converged;
} ml_svm_fit;

typedef struct ml_svm ml_svm;

/* The arguments must outlive it. On failure, free *out all the same. */
ml_status ml_svm_new(ml_alloc *alloc, const ml_points *points, ml_svm_settings settings,
                     ml_pool *pool, ml_svm **out);
/* ML_INVALID when a kernel value is too large. */
ml_status ml_svm_step(ml_svm *svm, size_t budget);
/* Leaves each contest that is not done one small round. */
void ml_svm_hurry(ml_svm *svm);
const ml_svm_fit *ml_svm_result(const ml_svm *svm);
void ml_svm_free(ml_svm *svm);

/* Each class's votes, and less than a third of a vote for its total score, which breaks ties. Of
 * two classes, each has just its score. Gives the winner. */
size_t ml_svm_vote(const double *scores, size_t classes, double *out);

#endif
