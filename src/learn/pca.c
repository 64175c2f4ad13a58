#include "learn/pca.h"

#include <string.h>

#include "learn/eigen.h"
#include "learn/panel.h"

/* The products are added up over blocks of rows, or of features. A task takes a band of the block's
 * vectors, which stays in the second cache. */
enum { BLOCK_BYTES = 4096, BAND = 96, ROWS_TRANSPOSED = 32 };

typedef enum { ADDING, DECOMPOSING, DIRECTING, DONE } phase;

struct ml_pca {
    ml_alloc *alloc;
    const ml_points *points;
    ml_pca_settings settings;
    ml_pool *pool;
    phase phase;
    bool by_rows; /* the matrix has the products between the rows */
    size_t side;  /* of the matrix */
    size_t next, end;
    size_t block_depth;
    ml_panel block;
    double total_weight;
    double *matrix, *room;
    double *origin; /* taken from each point first, so that no digits are lost */
    double *sums;   /* of the points, from there */
    double *scratch, *directions, *variances;
    ml_eigen eigen;
    ml_components result;
};

static double weight_of(const ml_pca *run, size_t row)
{
    return run->settings.row_weights ? run->settings.row_weights[row] : 1;
}

/* Gives each feature a vector of the next rows' pixels. */
static void transpose_pixels(ml_pca *run, size_t rows)
{
    size_t width = run->points->width;
    const uint8_t *pixels = run->points->pixels + run->next * width;
    for (size_t first = 0; first < rows; first += ROWS_TRANSPOSED) {
        size_t count = ML_MIN(ROWS_TRANSPOSED, rows - first);
        for (size_t feature = 0; feature < width; feature++) {
            int16_t *out = (int16_t *)ml_panel_vector(&run->block, feature) + first;
            int sum = 0;
#pragma GCC unroll 8
            for (size_t i = 0; i < count; i++)
                sum += out[i] = pixels[(first + i) * width + feature];
            run->scratch[feature] += sum;
        }
    }
    for (size_t feature = 0; feature < width; feature++)
        run->sums[feature] = run->scratch[feature] / 255;
    run->total_weight += (double)rows;
}

static void transpose_numbers(ml_pca *run, size_t rows)
{
    for (size_t i = 0; i < rows; i++) {
        const double *point = ml_point(run->points, run->next + i, run->scratch);
        double weight = weight_of(run, run->next + i), root = sqrt(weight);
        for (size_t feature = 0; feature < run->points->width; feature++) {
            double offset = point[feature] - run->origin[feature];
            ((double *)ml_panel_vector(&run->block, feature))[i] = root * offset;
            run->sums[feature] += weight * offset;
        }
        run->total_weight += weight;
    }
}

/* Gives each row a vector of its next features. */
static void cut_rows(ml_pca *run, size_t features)
{
    const ml_points *points = run->points;
    for (size_t row = 0; row < points->rows; row++) {
        double *out = ml_panel_vector(&run->block, row), root = sqrt(weight_of(run, row));
        for (size_t i = 0; i < features; i++)
            out[i] =
                root * (ml_point_value(points, row, run->next + i) - run->origin[run->next + i]);
    }
}

static void add_band(void *self, size_t task, int worker)
{
    (void)worker;
    const ml_pca *run = self;
    size_t first = task * BAND, below = run->side - first;
    ml_panel rows = ml_panel_part(run->block, first, below);
    ml_panel band = ml_panel_part(run->block, first, ML_MIN(BAND, below));
    ml_panel_products(&rows, &band, true, run->matrix + first * run->side + first, run->side);
}

static void add_block(ml_pca *run)
{
    size_t depth = ML_MIN(run->block_depth, run->end - run->next);
    run->block = ml_panel_in(run->room, run->side, depth, run->block.pixels);
    if (depth < run->block.depth)
        memset(run->block.at, 0, run->side * run->block.step);
    if (run->by_rows)
        cut_rows(run, depth);
    else if (run->block.pixels)
        transpose_pixels(run, depth);
    else
        transpose_numbers(run, depth);
    ml_pool_run(run->side > BAND ? run->pool : NULL, (run->side - 1) / BAND + 1, add_band, run);
    run->next += depth;
}

static ml_status begin_decomposing(ml_pca *run)
{
    size_t side = run->side, rows = run->by_rows ? side : run->next;
    double divisor = run->total_weight * (rows > 1 ? 1 - 1 / (double)rows : 1);
    for (size_t i = 0; i < side; i++) {
        double *row = run->matrix + i * side;
        if (!run->by_rows)
            ml_add_scaled(row, run->sums, -run->sums[i] / run->total_weight, i + 1);
        for (size_t j = 0; j <= i; j++)
            row[j] /= divisor;
        run->result.total_variance += row[i];
    }
    if (!isfinite(run->result.total_variance))
        return ML_INVALID;
    ml_add_scaled(run->origin, run->sums, 1 / run->total_weight, run->points->width);
    run->result.rows = rows;
    run->eigen =
        (ml_eigen){run->alloc, run->matrix, side, run->settings.count, run->settings.share};
    run->phase = DECOMPOSING;
    return ml_eigen_init(&run->eigen);
}

static ml_status begin_directing(ml_pca *run)
{
    size_t count = run->result.count = run->eigen.count, width = run->points->width;
    run->directions = ml_calloc(run->alloc, count, (width + 1) * sizeof(double));
    if (!run->directions)
        return ML_NO_MEMORY;
    run->result.directions = run->directions;
    run->result.variances = run->variances = run->directions + count * width;
    run->next = 0;
    run->phase = DIRECTING;
    return ML_OK;
}

/* Makes it a unit vector at right angles to the earlier ones. False when little was left of it. */
static bool orthonormalise(const ml_pca *run, double *direction)
{
    size_t width = run->points->width;
    double before = ml_dot(direction, direction, width);
    for (const double *earlier = run->directions; earlier < direction; earlier += width)
        ml_add_scaled(direction, earlier, -ml_dot(direction, earlier, width), width);
    double after = ml_dot(direction, direction, width), scale = 1 / sqrt(after);
    for (size_t i = 0; i < width; i++)
        direction[i] *= scale;
    return after * (double)(2 * width) > before;
}

/* An eigenvector of the rows' products says how much of each row the direction has. Where no
 * variance is left, any direction at right angles to the others will do. */
static void mix_rows(ml_pca *run, double *direction)
{
    size_t width = run->points->width;
    for (size_t row = 0; row < run->side; row++) {
        double share = run->eigen.vectors[row * run->eigen.count + run->next] *
                       sqrt(weight_of(run, row) / run->total_weight);
        const double *point = ml_point(run->points, row, run->scratch);
        for (size_t i = 0; i < width; i++)
            direction[i] += share * (point[i] - run->origin[i]);
    }
    for (size_t axis = 0; !orthonormalise(run, direction) && axis < width; axis++) {
        memset(direction, 0, width * sizeof *direction);
        direction[(run->next + axis) % width] = 1;
    }
}

static void find_direction(ml_pca *run)
{
    size_t width = run->points->width, largest = 0;
    double *direction = run->directions + run->next * width;
    if (run->by_rows)
        mix_rows(run, direction);
    for (size_t i = 0; !run->by_rows && i < width; i++)
        direction[i] = run->eigen.vectors[i * run->eigen.count + run->next];
    /* Entries that differ only by rounding count as equal, so every machine picks the same. */
    for (size_t i = 1; i < width; i++)
        largest = fabs(direction[i]) > fabs(direction[largest]) + 1e-9 ? i : largest;
    double sign = copysign(1, direction[largest]);
    for (size_t i = 0; i < width; i++)
        direction[i] = direction[i] * sign + 0.0;
    run->variances[run->next] = fmax(run->eigen.values[run->next].value, 0);
    if (++run->next == run->result.count)
        run->phase = DONE;
}

ml_status ml_pca_step(ml_pca *run, size_t budget)
{
    for (; budget > 0 && run->phase != DONE; budget--) {
        if (run->phase == ADDING && run->next < run->end) {
            add_block(run);
        } else if (run->phase == ADDING) {
            ML_TRY(begin_decomposing(run));
        } else if (run->phase == DIRECTING) {
            find_direction(run);
        } else {
            ml_status status = ml_eigen_step(&run->eigen);
            if (status != ML_PAUSED)
                ML_TRY(status == ML_OK ? begin_directing(run) : status);
        }
    }
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

/* The running mean, which is exact for a constant column. */
static void find_origin(ml_pca *run)
{
    double total = 0;
    for (size_t row = 0; row < run->points->rows; row++) {
        const double *point = ml_point(run->points, row, run->scratch);
        total += weight_of(run, row);
        double share = weight_of(run, row) / total;
        for (size_t i = 0; i < run->points->width; i++)
            run->origin[i] += share * (point[i] - run->origin[i]);
    }
    run->total_weight = run->by_rows ? total : 0;
}

ml_status ml_pca_new(ml_alloc *alloc, const ml_points *points, ml_pca_settings settings,
                     ml_pool *pool, ml_pca **out)
{
    size_t width = points->width, side = ML_MIN(points->rows, width);
    ml_pca *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_pca){alloc, points, settings, pool, .by_rows = points->rows < width, .side = side};
    if (side > ML_PCA_LARGEST_SIDE)
        return ML_LIMIT;
    run->end = ML_MAX(points->rows, width);
    run->block.pixels = points->pixels && !run->by_rows && !settings.row_weights;
    run->block_depth = BLOCK_BYTES / (run->block.pixels ? sizeof(int16_t) : sizeof(double));
    run->matrix = ml_calloc(alloc, side, side * sizeof(double));
    run->room = ml_malloc(
        alloc, ml_panel_size(side, ML_MIN(run->end, BLOCK_BYTES / sizeof(double))), sizeof(double));
    run->result.mean = run->origin = ml_calloc(alloc, width, 3 * sizeof(double));
    if (!run->matrix || !run->room || !run->origin)
        return ML_NO_MEMORY;
    run->sums = run->origin + width;
    run->scratch = run->sums + width;
    if (!run->block.pixels)
        find_origin(run);
    return ML_OK;
}

void ml_pca_hurry(ml_pca *run)
{
    if (run->phase == ADDING && !run->by_rows)
        run->end = ML_MIN(run->end, ML_MAX(run->next, run->side + 1));
}

const ml_components *ml_pca_result(const ml_pca *run)
{
    return &run->result;
}

void ml_pca_free(ml_pca *run)
{
    if (!run)
        return;
    if (run->eigen.alloc)
        ml_eigen_free(&run->eigen);
    ml_free(run->alloc, run->matrix);
    ml_free(run->alloc, run->room);
    ml_free(run->alloc, run->origin);
    ml_free(run->alloc, run->directions);
    ml_free(run->alloc, run);
}
