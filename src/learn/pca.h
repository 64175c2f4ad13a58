/* Principal components: the eigenvectors of the points' covariance matrix. With fewer rows than
 * features they are found from the smaller matrix of the products between the rows. */
#ifndef ML_PCA_H
#define ML_PCA_H
#include "core/pool.h"
#include "learn/points.h"

/* Of the smaller of the numbers of rows and of features. */
enum { ML_PCA_LARGEST_SIDE = 5000 };

typedef struct {
    size_t count; /* from 1 to the smaller of the numbers of rows and of features */
    double share; /* when above 0, only as many as explain more than this share of the variance */
    const double *row_weights; /* or NULL */
} ml_pca_settings;

typedef struct {
    size_t count;
    size_t rows; /* that it learned from: all, unless it was hurried */
    const double *mean;
    const double *directions; /* count × width; the largest entry of each is positive */
    const double *variances;  /* those of a sample, the largest first */
    double total_variance;
} ml_components;

typedef struct ml_pca ml_pca;

/* The arguments must outlive it. On failure, free *out all the same. */
ml_status ml_pca_new(ml_alloc *alloc, const ml_points *points, ml_pca_settings settings,
                     ml_pool *pool, ml_pca **out);
/* ML_INVALID when the variance is too large for a number. */
ml_status ml_pca_step(ml_pca *pca, size_t budget);
/* Makes it finish with the rows that it has read, once they are more than the features. */
void ml_pca_hurry(ml_pca *pca);
const ml_components *ml_pca_result(const ml_pca *pca);
void ml_pca_free(ml_pca *pca);

#endif
