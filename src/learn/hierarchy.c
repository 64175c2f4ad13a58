#include "learn/hierarchy.h"

#include <stdlib.h>
#include <string.h>

/* Ward's updates multiply a square by the number of rows, which must leave it finite. */
static const double LARGEST_SQUARE = 1e290;
enum { LOOK_AHEAD = 24 };

struct ml_hierarchy {
    ml_alloc *alloc;
    const ml_points *points;
    ml_linkage linkage;
    /* The lower triangle; for Ward's linkage, the squares. A cluster goes by its last row. */
    double *distances;
    size_t measured; /* rows of it */
    uint32_t *sizes, *clusters, *chain;
    size_t cluster_count, chain_length;
    ml_merge *merges;
};

static double *distance_at(const ml_hierarchy *run, size_t a, size_t b)
{
    size_t later = ML_MAX(a, b);
    return run->distances + later * (later - 1) / 2 + ML_MIN(a, b);
}

static ml_status measure_row(ml_hierarchy *run)
{
    const ml_points *points = run->points;
    size_t row = run->measured++, width = points->width;
    for (size_t other = 0; other < row; other++) {
        double squared = points->numbers
                             ? ml_squared_distance(points->numbers + row * width,
                                                   points->numbers + other * width, width, INFINITY)
                             : ml_squared_pixels(points->pixels + row * width,
                                                 points->pixels + other * width, width, INFINITY) /
                                   (255.0 * 255);
        if (!(squared < LARGEST_SQUARE))
            return ML_INVALID;
        *distance_at(run, row, other) = run->linkage == ML_WARD ? squared : sqrt(squared);
    }
    return ML_OK;
}

/* Half of a cluster's distances lie far apart in memory. */
static void fetch_ahead(const ml_hierarchy *run, size_t cluster, size_t place)
{
    if (place + LOOK_AHEAD < run->cluster_count)
        __builtin_prefetch(distance_at(run, cluster, run->clusters[place + LOOK_AHEAD]));
}

static double joined_distance(const ml_hierarchy *run, size_t a, size_t b, size_t other)
{
    double to_a = *distance_at(run, a, other), to_b = *distance_at(run, b, other);
    double in_a = run->sizes[a], in_b = run->sizes[b], in_other = run->sizes[other];
    if (run->linkage == ML_SINGLE)
        return ML_MIN(to_a, to_b);
    if (run->linkage == ML_COMPLETE)
        return ML_MAX(to_a, to_b);
    if (run->linkage == ML_AVERAGE)
        return (in_a * to_a + in_b * to_b) / (in_a + in_b);
    return ((in_a + in_other) * to_a + (in_b + in_other) * to_b -
            in_other * *distance_at(run, a, b)) /
           (in_a + in_b + in_other);
}

static void merge(ml_hierarchy *run, uint32_t gone, uint32_t kept)
{
    double distance = *distance_at(run, gone, kept);
    uint32_t order = (uint32_t)(run->points->rows - run->cluster_count);
    run->merges[order] =
        (ml_merge){gone, kept, order, run->linkage == ML_WARD ? sqrt(distance) : distance};
    size_t count = 0;
    for (size_t place = 0; place < run->cluster_count; place++) {
        uint32_t other = run->clusters[place];
        fetch_ahead(run, gone, place);
        fetch_ahead(run, kept, place);
        if (other != gone && other != kept) {
            /* Rounding must not put a later merge below this one. */
            double joined = joined_distance(run, gone, kept, other);
            *distance_at(run, kept, other) = ML_MAX(joined, distance);
        }
        if (other != gone)
            run->clusters[count++] = other;
    }
    run->cluster_count = count;
    run->sizes[kept] += run->sizes[gone];
}

/* Two clusters that are each other's nearest can be joined at once. A tie goes to the cluster
 * before in the chain, so that it never runs in a circle. */
static void follow_chain(ml_hierarchy *run)
{
    if (run->chain_length == 0)
        run->chain[run->chain_length++] = run->clusters[0];
    uint32_t last = run->chain[run->chain_length - 1];
    uint32_t before = run->chain_length > 1 ? run->chain[run->chain_length - 2] : last;
    uint32_t nearest = before;
    double least = before != last ? *distance_at(run, last, before) : INFINITY;
    for (size_t place = 0; place < run->cluster_count; place++) {
        uint32_t other = run->clusters[place];
        fetch_ahead(run, last, place);
        if (other != last && *distance_at(run, last, other) < least)
            nearest = other, least = *distance_at(run, last, other);
    }
    if (nearest != before && run->chain_length < run->cluster_count) {
        run->chain[run->chain_length++] = nearest;
        return;
    }
    run->chain_length -= 2;
    merge(run, ML_MIN(last, before), ML_MAX(last, before));
}

static int by_height(const void *first, const void *second)
{
    const ml_merge *a = first, *b = second;
    return a->height != b->height ? (a->height > b->height) * 2 - 1 : (a->order > b->order) * 2 - 1;
}

ml_status ml_hierarchy_step(ml_hierarchy *run, size_t budget)
{
    for (; budget > 0 && run->cluster_count > 1; budget--) {
        if (run->measured < run->points->rows)
            ML_TRY(measure_row(run));
        else
            follow_chain(run);
    }
    if (run->cluster_count > 1)
        return ML_PAUSED;
    qsort(run->merges, run->points->rows - 1, sizeof *run->merges, by_height);
    return ML_OK;
}

ml_status ml_hierarchy_new(ml_alloc *alloc, const ml_points *points, ml_linkage linkage,
                           ml_hierarchy **out)
{
    size_t rows = points->rows;
    ml_hierarchy *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_hierarchy){alloc, points, linkage, .cluster_count = rows};
    if (rows > ML_HIERARCHY_MOST_ROWS)
        return ML_LIMIT;
    run->distances = ml_malloc(alloc, rows * (rows - 1) / 2 + rows, sizeof *run->distances);
    run->sizes = ml_malloc(alloc, rows, 3 * sizeof(uint32_t));
    run->merges = ml_malloc(alloc, rows, sizeof *run->merges);
    if (!run->distances || !run->sizes || !run->merges)
        return ML_NO_MEMORY;
    run->clusters = run->sizes + rows;
    run->chain = run->clusters + rows;
    for (uint32_t row = 0; row < rows; row++)
        run->sizes[row] = 1, run->clusters[row] = row;
    return ML_OK;
}

const ml_merge *ml_hierarchy_result(const ml_hierarchy *run)
{
    return run->merges;
}

void ml_hierarchy_free(ml_hierarchy *run)
{
    if (!run)
        return;
    ml_free(run->alloc, run->distances);
    ml_free(run->alloc, run->sizes);
    ml_free(run->alloc, run->merges);
    ml_free(run->alloc, run);
}
