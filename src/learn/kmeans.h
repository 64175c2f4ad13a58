/* Lloyd's k-means, from a k-means++ or a random start. Bounds on each row's distances skip most of
 * the work, and change no result. */
#ifndef ML_KMEANS_H
#define ML_KMEANS_H
#include "core/pool.h"
#include "learn/points.h"

typedef struct ml_kmeans ml_kmeans;

typedef struct {
    size_t k, most_iterations; /* k is from 1 to the number of rows */
    bool spread;               /* k-means++ */
    const double *start;       /* k × width, or NULL */
    ml_random random;
    const double *row_weights; /* or NULL */
} ml_kmeans_settings;

/* Valid once the last step has been made. */
typedef struct {
    const double *centres; /* k × width */
    const uint32_t *labels;
    size_t iterations;
    bool converged;
    double inertia;
} ml_clusters;

/* The points and the pool must outlive it. On failure, free *out all the same. */
ml_status ml_kmeans_new(ml_alloc *alloc, const ml_points *points, ml_kmeans_settings settings,
                        ml_pool *pool, ml_kmeans **out);
ml_status ml_kmeans_step(ml_kmeans *kmeans, size_t budget);
/* Makes the iteration under way the last. */
void ml_kmeans_hurry(ml_kmeans *kmeans);
ml_clusters ml_kmeans_result(const ml_kmeans *kmeans);
void ml_kmeans_free(ml_kmeans *kmeans);

#endif
