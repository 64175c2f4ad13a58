/* Rousseeuw's silhouettes, by Euclidean distance. Rows are measured in a random order, each against
 * all the rows, so those that are done are always a fair sample. */
#ifndef ML_SILHOUETTE_H
#define ML_SILHOUETTE_H
#include "core/pool.h"
#include "learn/points.h"

typedef struct ml_silhouettes ml_silhouettes;

/* Measures `sample` rows, or all when they are fewer. There is at least one row, and each label is
 * below their number. Borrows the points, the labels and the pool. Free `*out` after a failure too.
 */
ml_status ml_silhouettes_new(ml_alloc *alloc, const ml_points *points, const uint32_t *labels,
                             size_t sample, ml_random random, ml_pool *pool, ml_silhouettes **out);

ml_status ml_silhouettes_step(ml_silhouettes *self, size_t budget);

double ml_silhouettes_share_done(const ml_silhouettes *self);

/* False for a row that has not been measured. */
bool ml_silhouette_of(const ml_silhouettes *self, size_t row, double *value);

/* Accepts NULL. */
void ml_silhouettes_free(ml_silhouettes *self);

#endif
