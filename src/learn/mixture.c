#include "learn/mixture.h"

#include <float.h>
#include <string.h>

#include "core/cholesky.h"
#include "core/denormals.h"
#include "core/lanes.h"
#include "core/wide.h"
#include "learn/panel.h"
#include "learn/row_sums.h"

/* A block of rows is held by features, so that each instruction works on several rows. */
enum { BLOCK_ROWS = 192, STRIP = 32, ROUGH_STRIP = 64, TASK_WORK = 1 << 24 };
static const double LOG_TWO_PI = 1.8378770664093454836, LEAST_VARIANCE = 1e-100;
static const double FAINTEST = -80; /* the logarithm of a responsibility that counts as none */

/* A rough pass works on each block in floats, which is twice as quick, and adds the blocks up in
 * doubles. It is used for many rows, while a round gains far more than that rounding costs. Unless
 * a fit is cut short, its last pass is never rough. */
enum { LEAST_ROUGH_ROWS = 10000 };
static const double LEAST_ROUGH_GAIN = 1e-4, MOST_MAGNIFIED = 1000, ROUGH_RANGE = 1e10;

typedef enum { EXPECTING, MAXIMISING, FACTORING, DONE } phase;

struct ml_mixture {
    ml_alloc *alloc;
    const ml_points *points;
    ml_mixture_settings settings;
    phase phase;
    size_t next; /* the component to factor */
    double total_weight;
    double *parameters, *densities, *factor;
    bool is_rough;          /* this pass */
    float *rough_densities; /* their means are taken from the first component's */
    uint32_t *labels;
    /* For each component, the rows' products about its mean, with the constant 1 as a last feature;
     * or, for a diagonal, their squares and then that last row. Then the log-likelihood. */
    ml_row_sums pass;
    size_t sums_size; /* of one component */
    ml_mixture_fit fit;
};

typedef struct {
    size_t first, rows;
    size_t padded;           /* whole strips; the rows beyond `rows` weigh nothing */
    ml_panel points, scaled; /* a vector for each feature; `scaled` has the constant's too */
    ml_panel rough_points;   /* floats, also taken from the first component's mean */
    double *shares;          /* k × BLOCK_ROWS: log densities, and then responsibilities */
    double *scratch;
} block;

void ml_mixture_log_densities(ml_mixture_shape shape, const double *densities, const double *point,
                              double *out, double *scratch)
{
    size_t width = shape.width;
    for (size_t c = 0; c < shape.k; c++, densities += ml_component_size(shape)) {
        const double *mean = densities + 1, *whitener = mean + width;
        double squares = 0;
        for (size_t i = 0; i < width; i++)
            scratch[i] = point[i] - mean[i];
        for (size_t i = 0; i < width; i++) {
            double normal = shape.diagonal ? whitener[i] * scratch[i]
                                           : ml_dot(whitener + i * width, scratch, i + 1);
            squares += normal * normal;
        }
        out[c] = densities[0] - squares / 2;
    }
}

#define EACH_OF(i, count) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < (count); (i)++)

/* ml_mixture_log_densities, for one component and a block. It takes four vectors of rows at a time,
 * and three lines of the triangle, whose upper half is zeroes. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LOG_DENSITIES(name, item, lanes, points, HOLD)                                      \
    static void name(ml_mixture_shape shape, const item *density, const block *at, item *out)      \
    {                                                                                              \
        size_t width = shape.width, vectors = at->padded * sizeof(item) / sizeof(lanes);           \
        static const item NO_LINE[3] = {0};                                                        \
        const item *mean = density + 1, *whitener = mean + width;                                  \
        lanes *offsets = (lanes *)at->scaled.at;                                                   \
        for (size_t first = 0; first < vectors; first += 4) {                                      \
            lanes squares[4] = {{0}};                                                              \
            for (size_t i = 0; i < width; i++) {                                                   \
                const lanes *values = (lanes *)ml_panel_vector(&at->points, i) + first;            \
                item centre = mean[i];                                                             \
                EACH_OF(v, 4) offsets[4 * i + v] = values[v] - centre;                             \
            }                                                                                      \
            for (size_t i = 0; shape.diagonal && i < width; i++)                                   \
                EACH_OF(v, 4) squares[v] += SQUARE(offsets[4 * i + v] * whitener[i]);              \
            for (size_t end = shape.diagonal ? 0 : width; end > 0; end -= ML_MIN(end, 3)) {        \
                const item *lines[3];                                                              \
                lanes normals[3][4] = {{{0}}};                                                     \
                EACH_OF(i, 3) lines[i] = i < end ? whitener + (end - 1 - i) * width : NO_LINE;     \
                for (size_t j = 0; j < end; j++)                                                   \
                    EACH_OF(v, 4)                                                                  \
                    {                                                                              \
                        lanes offset = offsets[4 * j + v];                                         \
                        HOLD(offset);                                                              \
                        EACH_OF(i, 3) normals[i][v] += lines[i][j] * offset;                       \
                    }                                                                              \
                EACH_OF(i, 3) EACH_OF(v, 4) squares[v] += SQUARE(normals[i][v]);                   \
            }                                                                                      \
            EACH_OF(v, 4)((lanes *)out)[first + v] = density[0] - squares[v] / 2;                  \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define SQUARE(x) ((x) * (x))

/* clang-format off */
ML_VECTORISED DEFINE_LOG_DENSITIES(block_log_densities, double, ml_four, points, (void))
ML_VECTORISED DEFINE_LOG_DENSITIES(rough_log_densities, float, ml_loose_lanes, rough_points, (void))
#ifdef ML_WIDE
typedef float wide_lanes __attribute__((vector_size(64), aligned(4), may_alias));
ML_WIDE DEFINE_LOG_DENSITIES(wide_log_densities, double, ml_eight, points, ML_HOLD)
ML_WIDE DEFINE_LOG_DENSITIES(wide_rough_log_densities, float, wide_lanes, rough_points, ML_HOLD)
#endif
/* clang-format on */

/* Turns the log densities into responsibilities times weights, and gives the log-likelihood. */
ML_INLINE double share_out(const ml_mixture *run, const block *at)
{
    size_t k = run->settings.k, rows = at->padded;
    double tops[BLOCK_ROWS] = {0}, totals[BLOCK_ROWS] = {0}, likelihood = 0;
    float powers[BLOCK_ROWS];
    uint32_t bests[BLOCK_ROWS] = {0};
    for (size_t row = 0; row < rows; row++)
        tops[row] = -INFINITY;
    for (size_t c = 0; c < k; c++) {
        const double *shares = at->shares + c * BLOCK_ROWS;
        for (size_t row = 0; row < rows; row++)
            tops[row] = shares[row] > tops[row] ? shares[row] : tops[row];
    }
    for (uint32_t c = (uint32_t)k; c-- > 0;)
        for (size_t row = 0; row < rows; row++)
            bests[row] = at->shares[c * BLOCK_ROWS + row] == tops[row] ? c : bests[row];
    for (size_t c = 0; c < k; c++) {
        double *shares = at->shares + c * BLOCK_ROWS;
        for (size_t row = 0; row < rows; row++)
            powers[row] = (float)(shares[row] - tops[row]);
        for (size_t row = 0; row < rows; row += ML_LANES) {
            ml_lanes logs = ML_LOAD(powers + row);
            ML_STORE(powers + row, ML_WHERE(logs > (float)FAINTEST, ML_EXP_OF(logs)));
        }
        for (size_t row = 0; run->settings.by_nearest && row < rows; row++)
            powers[row] = bests[row] == c;
        for (size_t row = 0; row < rows; row++)
            totals[row] += shares[row] = powers[row];
    }
    for (size_t row = 0; row < at->rows; row++) {
        double weight = run->settings.row_weights ? run->settings.row_weights[at->first + row] : 1;
        run->labels[at->first + row] = bests[row];
        likelihood += weight * (tops[row] + log(totals[row]));
        totals[row] = weight / totals[row];
    }
    memset(totals + at->rows, 0, (rows - at->rows) * sizeof *totals);
    for (size_t c = 0; c < k; c++)
        for (size_t row = 0; row < rows; row++)
            at->shares[c * BLOCK_ROWS + row] *= totals[row];
    return likelihood;
}

ML_INLINE void add_component(const ml_mixture *run, const block *at, size_t c, double *sums)
{
    size_t width = run->points->width, rows = at->padded;
    const double *mean = run->parameters + c * ml_component_size(run->fit.shape) + 1;
    double *restrict roots = ml_panel_vector(&at->scaled, width);
    for (size_t row = 0; row < rows; row++)
        roots[row] = sqrt(at->shares[c * BLOCK_ROWS + row]);
    for (size_t i = 0; i < width; i++) {
        const double *values = ml_panel_vector(&at->points, i), centre = mean[i];
        double *scaled = ml_panel_vector(&at->scaled, i);
#pragma omp simd
        for (size_t row = 0; row < rows; row++)
            scaled[row] = roots[row] * (values[row] - centre);
    }
    if (!run->fit.shape.diagonal)
        ml_panel_products(&at->scaled, &at->scaled, true, sums, width + 1);
    for (size_t i = 0; run->fit.shape.diagonal && i <= width; i++) {
        const double *scaled = ml_panel_vector(&at->scaled, i);
        sums[i] += ml_dot(scaled, scaled, rows);
        sums[width + 1 + i] += ml_dot(scaled, roots, rows);
    }
}

/* add_component in floats, for a whole covariance matrix. */
ML_INLINE void add_rough_component(const ml_mixture *run, const block *at, size_t c, double *sums)
{
    size_t width = run->points->width, rows = at->padded;
    const float *mean = run->rough_densities + c * ml_component_size(run->fit.shape) + 1;
    ml_panel panel = ml_panel_in((double *)at->scaled.at, width + 1, rows / 2, false);
    float *restrict roots = ml_panel_vector(&panel, width);
    for (size_t row = 0; row < rows; row++)
        roots[row] = sqrtf((float)at->shares[c * BLOCK_ROWS + row]);
    for (size_t i = 0; i < width; i++) {
        const float *values = ml_panel_vector(&at->rough_points, i), centre = mean[i];
        float *scaled = ml_panel_vector(&panel, i);
#pragma omp simd
        for (size_t row = 0; row < rows; row++)
            scaled[row] = roots[row] * (values[row] - centre);
    }
    ml_panel_float_products(&panel, &panel, true, sums, width + 1);
}

ML_INLINE void find_densities(const ml_mixture *run, const block *at, size_t c)
{
    ml_mixture_shape shape = run->fit.shape;
    size_t start = c * ml_component_size(shape);
    double *out = at->shares + c * BLOCK_ROWS;
    if (!run->is_rough) {
        ML_WIDEST(block_log_densities, wide_log_densities)(shape, run->densities + start, at, out);
        return;
    }
    float found[BLOCK_ROWS] = {0};
    const float *density = run->rough_densities + start;
    ML_WIDEST(rough_log_densities, wide_rough_log_densities)(shape, density, at, found);
    double peak = run->densities[start];
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        out[row] = peak + found[row];
}

ML_INLINE void add_block(const ml_mixture *run, const block *at, double *sums)
{
    ml_mixture_shape shape = run->fit.shape;
    for (size_t c = 0; c < shape.k; c++)
        find_densities(run, at, c);
    sums[shape.k * run->sums_size] += share_out(run, at);
    bool is_last = !run->settings.by_nearest && run->fit.passes >= run->settings.most_iterations;
    for (size_t c = 0; !is_last && c < shape.k; c++) {
        if (run->is_rough)
            add_rough_component(run, at, c, sums + c * run->sums_size);
        else
            add_component(run, at, c, sums + c * run->sums_size);
    }
}

ML_VECTORISED static void add_mixture_block(const ml_mixture *run, const block *at, double *sums)
{
    add_block(run, at, sums);
}

#ifdef ML_WIDE
ML_WIDE static void add_wide_block(const ml_mixture *run, const block *at, double *sums)
{
    add_block(run, at, sums);
}
#endif

static size_t panel_size(const ml_mixture *run)
{
    return ml_panel_size(run->points->width + 1, BLOCK_ROWS);
}

/* Turns the block's rows into a vector for each feature. The last row fills the padding. */
static void load_block(const ml_mixture *run, const block *at)
{
    size_t width = run->points->width;
    const double *origin = run->densities + 1;
    for (size_t row = 0; row < at->padded; row++) {
        const double *point =
            ml_point(run->points, at->first + ML_MIN(row, at->rows - 1), at->scratch);
        for (size_t i = 0; run->is_rough && i < width; i++)
            ((float *)ml_panel_vector(&at->rough_points, i))[row] = (float)(point[i] - origin[i]);
        for (size_t i = 0; !run->is_rough && i < width; i++)
            ((double *)ml_panel_vector(&at->points, i))[row] = point[i];
    }
}

static void add_rows(void *self, size_t first, size_t end, double *sums, double *room)
{
    const ml_mixture *run = self;
    size_t width = run->points->width, strip = run->is_rough ? ROUGH_STRIP : STRIP;
    unsigned mode = ml_flush_denormals();
    for (; first < end; first += BLOCK_ROWS) {
        block at = {first, ML_MIN(BLOCK_ROWS, end - first), .shares = room + 3 * panel_size(run)};
        at.padded = (at.rows + strip - 1) / strip * strip;
        at.points = ml_panel_in(room, width, at.padded, false);
        at.scaled = ml_panel_in(room + panel_size(run), width + 1, at.padded, false);
        at.rough_points = ml_panel_in(room + 2 * panel_size(run), width, at.padded / 2, false);
        at.scratch = at.shares + run->settings.k * BLOCK_ROWS;
        load_block(run, &at);
        ML_WIDEST(add_mixture_block, add_wide_block)(run, &at, sums);
    }
    ml_restore_denormals(mode);
}

static double *variance_at(const ml_mixture *run, double *component, size_t i)
{
    size_t width = run->points->width;
    return component + 1 + width + (run->fit.shape.diagonal ? i : i * width + i);
}

/* A component that no row belongs to stays where it is. */
static void maximise_component(const ml_mixture *run, double *component, const double *sums)
{
    size_t width = run->points->width, side = width + 1;
    const double *offsets = sums + run->sums_size - side;
    double weight = offsets[width], *mean = component + 1, *covariance = mean + width, spread = 0;
    component[0] = weight / run->total_weight;
    if (!(weight > 0))
        return;
    for (size_t i = 0; i < width; i++) {
        double move = offsets[i] / weight;
        mean[i] += move;
        for (size_t j = 0; !run->fit.shape.diagonal && j < i; j++)
            covariance[i * width + j] = covariance[j * width + i] =
                (sums[i * side + j] - move * offsets[j]) / weight;
        double squares = sums[run->fit.shape.diagonal ? i : i * side + i];
        spread += *variance_at(run, component, i) =
            fmax(squares - move * offsets[i], 0) / weight + run->settings.ridge;
    }
    for (size_t i = 0; run->settings.covariance == ML_SPHERICAL && i < width; i++)
        covariance[i] = spread / (double)width;
}

static void maximise(ml_mixture *run)
{
    size_t k = run->settings.k, size = ml_component_size(run->fit.shape);
    size_t start = 1 + run->points->width, count = size - start;
    for (size_t c = 0; c < k; c++)
        maximise_component(run, run->parameters + c * size, run->pass.totals + c * run->sums_size);
    if (run->settings.covariance == ML_TIED) {
        memset(run->factor, 0, count * sizeof(double));
        for (size_t c = 0; c < k; c++)
            ml_add_scaled(run->factor, run->parameters + c * size + start,
                          run->parameters[c * size], count);
        for (size_t c = 0; c < k; c++)
            memcpy(run->parameters + c * size + start, run->factor, count * sizeof(double));
    }
    run->settings.by_nearest = false;
    run->phase = FACTORING;
}

/* Copies a component's density to floats. False when they cannot hold it, or when its whitener
 * would magnify their rounding too much, as it does for columns that follow from others. */
static bool copy_to_floats(ml_mixture *run, size_t c)
{
    size_t width = run->points->width, size = ml_component_size(run->fit.shape);
    const double *density = run->densities + c * size, *whitener = density + 1 + width;
    float *rough = run->rough_densities + c * size;
    double *reaches = run->factor; /* how far its rows lie from the origin */
    for (size_t i = 0; i < width; i++) {
        double mean = density[1 + i] - run->densities[1 + i];
        reaches[i] = fabs(mean) + sqrt(*variance_at(run, run->parameters + c * size, i));
        if (!(reaches[i] < ROUGH_RANGE && reaches[i] > 1 / ROUGH_RANGE))
            return false;
        double magnified = 0;
        for (size_t j = 0; j <= i; j++) {
            magnified += fabs(whitener[i * width + j]) * reaches[j];
            rough[1 + width + i * width + j] = (float)whitener[i * width + j];
        }
        if (!(magnified < MOST_MAGNIFIED))
            return false;
        rough[1 + i] = (float)mean;
    }
    return true;
}

static void factor_component(ml_mixture *run)
{
    size_t width = run->points->width, size = ml_component_size(run->fit.shape);
    const double *component = run->parameters + run->next * size;
    const double *covariance = component + 1 + width;
    double *density = run->densities + run->next * size, *whitener = density + 1 + width;
    memcpy(density, component, (1 + width) * sizeof *density);
    if (!run->fit.shape.diagonal) {
        ml_cholesky(memcpy(run->factor, covariance, width * width * sizeof(double)), width);
        ml_cholesky_invert(run->factor, width, whitener);
    }
    for (size_t i = 0; run->fit.shape.diagonal && i < width; i++)
        whitener[i] = 1 / sqrt(fmax(covariance[i], LEAST_VARIANCE));
    density[0] = log(component[0]) - (double)width * LOG_TWO_PI / 2;
    for (size_t i = 0; i < width; i++)
        density[0] += log(*variance_at(run, density, i));
    run->is_rough = run->is_rough && copy_to_floats(run, run->next);
    run->next = (run->next + 1) % run->settings.k;
    if (run->next == 0)
        run->phase = EXPECTING;
}

static ml_status end_pass(ml_mixture *run)
{
    ml_mixture_fit *fit = &run->fit;
    double likelihood = run->pass.totals[run->pass.size - 1] / run->total_weight;
    if (!isfinite(likelihood))
        return ML_INVALID;
    run->phase = MAXIMISING;
    if (run->settings.by_nearest)
        return ML_PAUSED;
    double gain = fit->passes++ > 0 ? fabs(likelihood - fit->log_likelihood) : 0;
    fit->converged = fit->passes > 1 && gain < run->settings.tolerance && !run->is_rough;
    fit->log_likelihood = likelihood;
    run->is_rough = run->rough_densities && fit->passes < run->settings.most_iterations &&
                    gain > fmax(LEAST_ROUGH_GAIN, 2 * run->settings.tolerance);
    if (fit->converged || fit->passes > run->settings.most_iterations)
        run->phase = DONE;
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

ml_status ml_mixture_step(ml_mixture *run, size_t budget)
{
    for (; budget > 0 && run->phase != DONE; budget--) {
        if (run->phase == MAXIMISING)
            maximise(run);
        else if (run->phase == FACTORING)
            factor_component(run);
        else if (ml_row_sums_step(&run->pass))
            return end_pass(run);
    }
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

ml_status ml_mixture_new(ml_alloc *alloc, const ml_points *points, ml_mixture_settings settings,
                         ml_pool *pool, ml_mixture **out)
{
    size_t k = settings.k, width = points->width;
    ml_mixture_shape shape = {k, width, settings.covariance >= ML_DIAGONAL_ONLY};
    ml_mixture *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_mixture){alloc, points, settings, FACTORING};
    if (k == 0 || (!shape.diagonal && width > ML_WIDEST_COVARIANCE))
        return ML_LIMIT;
    size_t size = ml_component_size(shape);
    run->parameters = ml_calloc(alloc, 2 * k + 1, size * sizeof(double));
    run->labels = ml_calloc(alloc, points->rows, sizeof *run->labels);
    if (!run->parameters || !run->labels)
        return ML_NO_MEMORY;
    /* A row of little weight may lie too far from every component for a float. */
    if (points->rows >= LEAST_ROUGH_ROWS && !shape.diagonal && !settings.row_weights) {
        run->rough_densities = ml_calloc(alloc, k, size * sizeof(float));
        if (!run->rough_densities)
            return ML_NO_MEMORY;
    }
    run->densities = run->parameters + k * size;
    run->factor = run->densities + k * size;
    run->fit = (ml_mixture_fit){shape, run->parameters, run->densities, run->labels};
    for (size_t c = 0; c < k; c++) {
        double *component = run->parameters + c * size;
        component[0] = 1 / (double)k;
        memcpy(component + 1, settings.means + c * width, width * sizeof(double));
        for (size_t i = 0; i < width; i++)
            *variance_at(run, component, i) = 1;
    }
    for (size_t row = 0; row < points->rows; row++)
        run->total_weight += settings.row_weights ? settings.row_weights[row] : 1;
    run->sums_size = (width + 1) * (shape.diagonal ? 2 : width + 1);
    run->pass = (ml_row_sums){
        pool,
        add_rows,
        run,
        points->rows,
        .task_rows = (TASK_WORK / BLOCK_ROWS / (k * (run->sums_size + 64)) + 1) * BLOCK_ROWS,
        .size = k * run->sums_size + 1,
        .room_size = 3 * panel_size(run) + k * BLOCK_ROWS + width};
    return ml_row_sums_init(alloc, &run->pass);
}

void ml_mixture_hurry(ml_mixture *run)
{
    run->settings.most_iterations = 0;
    if (run->phase == MAXIMISING && !run->settings.by_nearest)
        run->phase = DONE;
}

const ml_mixture_fit *ml_mixture_result(const ml_mixture *run)
{
    return &run->fit;
}

void ml_mixture_free(ml_mixture *run)
{
    if (!run)
        return;
    ml_row_sums_free(run->alloc, &run->pass);
    ml_free(run->alloc, run->parameters);
    ml_free(run->alloc, run->rough_densities);
    ml_free(run->alloc, run->labels);
    ml_free(run->alloc, run);
}
