#include "learn/silhouette.h"

/* A task measures a group of rows against one block of all the rows after another, so that each
 * block is read from memory once. */
enum { BLOCK = 32, GROUP = 16 };

struct ml_silhouettes {
    ml_alloc *alloc;
    ml_points points;
    const uint32_t *labels;
    ml_pool *pool;
    size_t clusters, sample, done;
    uint32_t *order;  /* in which the rows are measured */
    uint32_t *sorted; /* the rows, cluster by cluster */
    uint32_t *ends;   /* of each cluster, in `sorted` */
    double *blocks;   /* the sorted rows' numbers; within a block, column by column */
    double *sums;     /* for each worker, row of its group, and cluster */
    double *values;
    bool *measured;
};

ML_VECTORISED static void distances_to_block(const double *restrict point,
                                             const double *restrict block, size_t width,
                                             double *restrict distances)
{
    double squares[BLOCK] = {0};
    for (size_t column = 0; column < width; column++, block += BLOCK) {
#pragma GCC unroll 32
        for (size_t i = 0; i < BLOCK; i++)
            squares[i] += (block[i] - point[column]) * (block[i] - point[column]);
    }
#pragma omp simd
    for (size_t i = 0; i < BLOCK; i++)
        distances[i] = sqrt(squares[i]);
}

/* Adds a row's distances from the block that starts at `first` to the sums of their clusters. */
static void add_block(const ml_silhouettes *self, size_t row, size_t first, double *sums)
{
    size_t width = self->points.width, count = ML_MIN(BLOCK, self->points.rows - first);
    const uint8_t *pixels = self->points.pixels;
    double distances[BLOCK] = {0};
    if (pixels)
        for (size_t i = 0; i < count; i++)
            distances[i] = sqrt(ml_squared_pixels(
                pixels + row * width, pixels + self->sorted[first + i] * width, width, INFINITY));
    else
        distances_to_block(self->points.numbers + row * width, self->blocks + first * width, width,
                           distances);
    for (size_t from = 0, to; from < count; from = to) {
        uint32_t cluster = self->labels[self->sorted[first + from]];
        to = ML_MIN(count, self->ends[cluster] - first);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = from; i < to; i++)
            sum += distances[i];
        sums[cluster] += sum;
    }
}

static size_t size_of(const ml_silhouettes *self, size_t cluster)
{
    return self->ends[cluster] - (cluster > 0 ? self->ends[cluster - 1] : 0);
}

static double silhouette(const ml_silhouettes *self, size_t own, const double *sums)
{
    double nearest = INFINITY;
    for (size_t cluster = 0; cluster < self->clusters; cluster++)
        if (cluster != own && size_of(self, cluster) > 0)
            nearest = fmin(nearest, sums[cluster] / (double)size_of(self, cluster));
    if (size_of(self, own) == 1)
        return 0;
    double inside = sums[own] / (double)(size_of(self, own) - 1), larger = fmax(inside, nearest);
    return larger > 0 ? (nearest - inside) / larger : 0;
}

static void measure_group(void *user, size_t task, int worker)
{
    const ml_silhouettes *self = user;
    size_t start = self->done + task * GROUP, count = ML_MIN(GROUP, self->sample - start);
    const uint32_t *rows = self->order + start;
    double *sums = self->sums + (size_t)worker * GROUP * self->clusters;
    for (size_t i = 0; i < count * self->clusters; i++)
        sums[i] = 0;
    for (size_t first = 0; first < self->points.rows; first += BLOCK)
        for (size_t i = 0; i < count; i++)
            add_block(self, rows[i], first, sums + i * self->clusters);
    for (size_t i = 0; i < count; i++) {
        self->values[rows[i]] = silhouette(self, self->labels[rows[i]], sums + i * self->clusters);
        self->measured[rows[i]] = true;
    }
}

static void sort_by_cluster(ml_silhouettes *self)
{
    size_t rows = self->points.rows, width = self->points.width;
    for (size_t row = 0; row < rows; row++)
        self->ends[self->labels[row]]++;
    for (uint32_t cluster = 0, start = 0; cluster < self->clusters; cluster++) {
        uint32_t size = self->ends[cluster];
        self->ends[cluster] = start;
        start += size;
    }
    for (uint32_t row = 0; row < rows; row++) {
        size_t place = self->ends[self->labels[row]]++;
        self->sorted[place] = row;
        for (size_t column = 0; self->points.numbers && column < width; column++)
            self->blocks[(place / BLOCK * width + column) * BLOCK + place % BLOCK] =
                self->points.numbers[row * width + column];
    }
}

ml_status ml_silhouettes_new(ml_alloc *alloc, const ml_points *points, const uint32_t *labels,
                             size_t sample, ml_random random, ml_pool *pool, ml_silhouettes **out)
{
    ml_silhouettes *self = *out = ml_calloc(alloc, 1, sizeof *self);
    if (!self)
        return ML_NO_MEMORY;
    size_t rows = points->rows;
    *self = (ml_silhouettes){alloc, *points, labels, pool, .sample = ML_MIN(sample, rows)};
    for (size_t row = 0; row < rows; row++)
        self->clusters = ML_MAX(self->clusters, (size_t)labels[row] + 1);
    self->order = ml_malloc(alloc, rows, sizeof *self->order);
    self->sorted = ml_malloc(alloc, rows, sizeof *self->sorted);
    self->ends = ml_calloc(alloc, self->clusters, sizeof *self->ends);
    self->blocks = ml_calloc_aligned(alloc, points->numbers ? rows + BLOCK : 0,
                                     points->width * sizeof *self->blocks);
    self->sums = ml_malloc(alloc, self->clusters,
                           (size_t)ml_pool_threads(pool) * GROUP * sizeof *self->sums);
    self->values = ml_malloc(alloc, rows, sizeof *self->values);
    self->measured = ml_calloc(alloc, rows, sizeof *self->measured);
    if (!self->order || !self->sorted || !self->ends || !self->blocks || !self->sums ||
        !self->values || !self->measured)
        return ML_NO_MEMORY;
    for (uint32_t row = 0; row < rows; row++)
        self->order[row] = row;
    ml_random_shuffle(&random, self->order, rows);
    sort_by_cluster(self);
    return ML_OK;
}

ml_status ml_silhouettes_step(ml_silhouettes *self, size_t budget)
{
    size_t left = (self->sample - self->done + GROUP - 1) / GROUP;
    size_t tasks = ML_MIN(left, ML_MIN(budget, left) * (size_t)ml_pool_threads(self->pool));
    ml_pool_run(self->pool, tasks, measure_group, self);
    self->done = ML_MIN(self->sample, self->done + tasks * GROUP);
    return tasks < left ? ML_PAUSED : ML_OK;
}

double ml_silhouettes_share_done(const ml_silhouettes *self)
{
    return (double)self->done / (double)self->sample;
}

bool ml_silhouette_of(const ml_silhouettes *self, size_t row, double *value)
{
    *value = self->measured[row] ? self->values[row] : 0;
    return self->measured[row];
}

void ml_silhouettes_free(ml_silhouettes *self)
{
    if (!self)
        return;
    void *parts[] = {self->order, self->sorted, self->ends,    self->blocks,
                     self->sums,  self->values, self->measured};
    for (size_t i = 0; i < ML_COUNT(parts); i++)
        ml_free(self->alloc, parts[i]);
    ml_free(self->alloc, self);
}
