#include "learn/linear.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "learn/points.h"

enum { BLOCK_ROWS = 64, MOST_SWEEPS = 60 };

typedef enum { FOLDING, ROTATING, DESCENDING, DONE } phase;

struct ml_linear {
    ml_alloc *alloc;
    const ml_encoder *encoder;
    const ml_match *training;
    ml_linear_settings settings;
    phase phase;
    size_t side; /* the terms and then the target */
    size_t next, sweeps;
    bool rotated;
    double unit; /* the largest target: they are divided by it, so that no square overflows */
    /* All by columns of `side` numbers, but the block, whose columns are BLOCK_ROWS long. */
    double *triangle, *rotating, *turns, *block;
    double *features, *weights, *residuals, *history;
    size_t history_capacity;
    ml_linear_fit fit;
};

void ml_terms_expand(const ml_term *terms, size_t count, const double *features, double *out,
                     size_t stride)
{
    out[0] = 1;
    for (size_t i = 1; i < count; i++)
        out[i * stride] = out[terms[i].parent * stride] * features[terms[i].feature];
}

static void fold_block(ml_linear *run)
{
    size_t side = run->side, rows = ML_MIN(BLOCK_ROWS, run->training->data->rows - run->next);
    for (size_t i = 0; i < rows; i++, run->next++) {
        ml_encode_rows_doubles(run->encoder, run->training, NULL, run->next, 1, run->features);
        ml_terms_expand(run->settings.terms, side - 1, run->features, run->block + i, BLOCK_ROWS);
        run->block[(side - 1) * BLOCK_ROWS + i] =
            ml_match_target(run->training, run->next) / run->unit;
    }
    for (size_t column = 0; column < side; column++) {
        const double *below = run->block + column * BLOCK_ROWS;
        double *diagonal = &run->triangle[column * side + column],
               squares = ml_dot(below, below, rows);
        if (squares < DBL_MIN / DBL_EPSILON)
            continue;
        double length = -copysign(sqrt(*diagonal * *diagonal + squares), *diagonal);
        double head = *diagonal - length, scale = 2 / (head * head + squares);
        *diagonal = length;
        for (size_t other = column + 1; other < side; other++) {
            double *top = &run->triangle[other * side + column],
                   *rest = run->block + other * BLOCK_ROWS;
            double along = scale * (head * *top + ml_dot(below, rest, rows));
            *top -= along * head;
            ml_add_scaled(rest, below, -along, rows);
        }
    }
}

/* Without the triangle's first row, what is left is the problem with every mean taken out. */
static void begin_rotating(ml_linear *run)
{
    memcpy(run->rotating, run->triangle, run->side * run->side * sizeof(double));
    for (size_t column = 0; column < run->side; column++) {
        run->rotating[column * run->side] = 0;
        run->turns[column * run->side + column] = 1;
    }
    run->phase = ROTATING;
    run->next = 1;
}

ML_VECTORISED static void rotate(double *restrict a, double *restrict b, double cosine, double sine,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double first = a[i];
        a[i] = cosine * first - sine * b[i];
        b[i] = sine * first + cosine * b[i];
    }
}

/* Columns this short, against the longest, are rounding noise. */
static double noise_floor(const ml_linear *run)
{
    double longest = 0, share = DBL_EPSILON * (double)ML_MAX(run->side, 1000);
    for (size_t column = 0; column + 1 < run->side; column++) {
        const double *at = run->triangle + column * run->side;
        longest = fmax(longest, ml_dot(at, at, column + 1));
    }
    return longest * share * share;
}

/* One-sided Jacobi: makes the next column square to each later one. */
static void rotate_column(ml_linear *run, double noise)
{
    size_t side = run->side, first = run->next++;
    double *a = run->rotating + first * side;
    for (size_t second = first + 1; second + 1 < side; second++) {
        double *b = run->rotating + second * side;
        double aa = ml_dot(a, a, side), bb = ml_dot(b, b, side), ab = ml_dot(a, b, side);
        if (fmin(aa, bb) <= noise * 1e-4 || fabs(ab) <= 1e-14 * sqrt(aa) * sqrt(bb))
            continue;
        double ratio = (bb - aa) / (2 * ab);
        double tangent = copysign(1, ratio) / (fabs(ratio) + hypot(1, ratio));
        double cosine = 1 / hypot(1, tangent);
        rotate(a, b, cosine, cosine * tangent, side);
        rotate(run->turns + first * side, run->turns + second * side, cosine, cosine * tangent,
               side);
        run->rotated = true;
    }
}

static void finish(ml_linear *run)
{
    for (size_t i = 0; i + 1 < run->side; i++)
        run->weights[i] *= run->unit;
    run->phase = DONE;
}

static void end_rotating(ml_linear *run, double noise)
{
    size_t side = run->side, count = side - 1;
    const double *target = run->rotating + count * side;
    double largest = 0;
    run->fit.rank = 1;
    for (size_t column = 1; column < count; column++) {
        const double *at = run->rotating + column * side;
        double squared = ml_dot(at, at, side);
        run->fit.rank += squared > noise;
        if (squared > noise && !run->settings.epochs)
            ml_add_scaled(run->weights, run->turns + column * side,
                          ml_dot(at, target, side) / (squared + run->settings.ridge), count);
        largest = fmax(largest, squared);
    }
    double constant = run->triangle[count * side], of_means = 0;
    for (size_t column = 0; column < count; column++) {
        constant -= run->triangle[column * side] * run->weights[column];
        of_means += run->triangle[column * side] * run->triangle[column * side];
    }
    if (run->settings.epochs) {
        double steepest =
            (largest + of_means + run->settings.ridge) / (double)run->training->data->rows;
        run->fit.rate = run->settings.rate > 0 ? run->settings.rate : 1 / steepest;
        run->phase = DESCENDING;
    } else {
        run->weights[0] = constant / run->triangle[0];
        run->fit.converged = true;
        finish(run);
    }
}

/* Leaves the errors in `residuals`, and gives the sum of their squares. */
static double measure(ml_linear *run)
{
    size_t side = run->side;
    memcpy(run->residuals, run->triangle + (side - 1) * side, side * sizeof(double));
    for (size_t column = 0; column + 1 < side; column++)
        ml_add_scaled(run->residuals, run->triangle + column * side, -run->weights[column],
                      column + 1);
    return ml_dot(run->residuals, run->residuals, side);
}

/* One step down half the mean squared error. */
static ml_status descend(ml_linear *run)
{
    ml_linear_fit *fit = &run->fit;
    ML_TRY(ML_RESERVE(run->alloc, run->history, run->history_capacity, fit->epochs + 1));
    double rows = (double)run->training->data->rows, largest_change = 0;
    measure(run);
    for (size_t column = 0; column + 1 < run->side; column++) {
        double pull = ml_dot(run->triangle + column * run->side, run->residuals, column + 1) -
                      (column ? run->settings.ridge * run->weights[column] : 0);
        run->weights[column] += fit->rate * pull / rows;
        largest_change = fmax(largest_change, fabs(pull) / rows);
    }
    double error = measure(run) / rows; /* with no weights, it is at most 1 */
    fit->history = run->history;
    run->history[fit->epochs++] = error * run->unit * run->unit;
    fit->diverged = !(error < 1e3);
    fit->converged = largest_change < 1e-10;
    if (fit->diverged || fit->converged || fit->epochs == run->settings.epochs)
        finish(run);
    return ML_OK;
}

ml_status ml_linear_step(ml_linear *run, size_t budget)
{
    for (; budget > 0 && run->phase != DONE; budget--) {
        if (run->phase == FOLDING) {
            fold_block(run);
            if (run->next == run->training->data->rows)
                begin_rotating(run);
        } else if (run->phase == DESCENDING) {
            ML_TRY(descend(run));
        } else if (run->next + 1 < run->side) {
            rotate_column(run, noise_floor(run));
        } else if (run->rotated && ++run->sweeps < MOST_SWEEPS) {
            run->rotated = false;
            run->next = 1;
        } else {
            end_rotating(run, noise_floor(run));
        }
    }
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

ml_status ml_linear_new(ml_alloc *alloc, const ml_encoder *encoder, const ml_match *training,
                        ml_linear_settings settings, ml_linear **out)
{
    size_t side = settings.count + 1, square = side * side;
    ml_linear *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_linear){alloc, encoder, training, settings, .side = side};
    run->triangle =
        ml_calloc(alloc, 3 * square + (BLOCK_ROWS + 2) * side + encoder->width, sizeof(double));
    if (!run->triangle)
        return ML_NO_MEMORY;
    run->rotating = run->triangle + square;
    run->turns = run->rotating + square;
    run->block = run->turns + square;
    run->fit.weights = run->weights = run->block + BLOCK_ROWS * side;
    run->residuals = run->weights + side;
    run->features = run->residuals + side;
    double largest = 0;
    for (size_t row = 0; row < training->data->rows; row++)
        largest = fmax(largest, fabs(ml_match_target(training, row)));
    run->unit = largest > 0 ? largest : 1;
    return ML_OK;
}

const ml_linear_fit *ml_linear_result(const ml_linear *linear)
{
    return &linear->fit;
}

void ml_linear_free(ml_linear *linear)
{
    if (!linear)
        return;
    ml_free(linear->alloc, linear->triangle);
    ml_free(linear->alloc, linear->history);
    ml_free(linear->alloc, linear);
}
