/* Agglomerative clustering, by chains of nearest neighbours. It keeps every distance, and updates
 * them by the formulas of Lance and Williams, so time and memory grow with the rows' square. */
#ifndef ML_HIERARCHY_H
#define ML_HIERARCHY_H
#include "learn/points.h"

enum { ML_HIERARCHY_MOST_ROWS = 20000 };

typedef enum { ML_WARD, ML_SINGLE, ML_COMPLETE, ML_AVERAGE } ml_linkage;

/* It joins the clusters that hold these two rows. */
typedef struct {
    uint32_t first, second;
    uint32_t order; /* in which it was found */
    double height;
} ml_merge;

typedef struct ml_hierarchy ml_hierarchy;

/* The points must outlive it. On failure, free *out all the same. */
ml_status ml_hierarchy_new(ml_alloc *alloc, const ml_points *points, ml_linkage linkage,
                           ml_hierarchy **out);
/* ML_INVALID when a distance is too large for a number. */
ml_status ml_hierarchy_step(ml_hierarchy *hierarchy, size_t budget);
/* Once it is done: one fewer than the rows, the lowest first. */
const ml_merge *ml_hierarchy_result(const ml_hierarchy *hierarchy);
void ml_hierarchy_free(ml_hierarchy *hierarchy);

#endif
