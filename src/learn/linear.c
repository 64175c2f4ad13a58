#include "learn/linear.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "learn/points.h"
#include "learn/solver.h"

enum { BLOCK_ROWS = 64, POWER_ROUNDS = 30 };
static const double NOISE_SHARE = 1e-14, MOST_ROUNDING = 1e-7, LASSO_TOLERANCE = 1e-9;

typedef enum { FOLDING, SOLVING, DESCENDING, SHRINKING, DONE } phase;

struct ml_linear {
    ml_alloc *alloc;
    const ml_encoder *encoder;
    const ml_match *training;
    ml_linear_settings settings;
    phase phase;
    size_t side;         /* the terms and then the target */
    size_t next;         /* the row to fold in */
    double total_weight; /* of the rows so far */
    ml_solver solver;
    double cost; /* what descent lowers: the mean squared error, and the ridge's price */
    /* Targets are taken less the origin, which keeps their digits, and in the unit, so that no
     * square overflows. Descent starts from weights of 0, and so has no origin. */
    double origin, unit;
    /* All by columns of `side` numbers, but the block, whose columns are BLOCK_ROWS long. */
    double *triangle, *block;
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
            (ml_match_target(run->training, run->next) - run->origin) / run->unit;
        double weight = run->settings.row_weights ? run->settings.row_weights[run->next] : 1;
        run->total_weight += weight;
        for (size_t column = 0; weight != 1 && column < side; column++)
            run->block[column * BLOCK_ROWS + i] *= sqrt(weight);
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

static const double *column_at(const ml_linear *run, size_t column)
{
    return run->triangle + column * run->side;
}

static double squared_length(const ml_linear *run, size_t column)
{
    return ml_dot(column_at(run, column), column_at(run, column), column + 1);
}

/* How much of a feature may be rounding: more when its column varies only in its last digits. */
static double rounding_share(const ml_linear *run)
{
    double roundings = (double)ML_MAX(run->side, 1000);
    for (size_t i = 0; i < run->encoder->width; i++) {
        const ml_feature *feature = &run->encoder->features[i];
        roundings = fmax(roundings, 8 * fabs(feature->center / feature->spread));
    }
    return fmin(DBL_EPSILON * roundings, MOST_ROUNDING);
}

/* Without the triangle's first row and column, what is left is the problem with every mean taken
 * out. Columns that are very short against the longest are rounding noise. */
static void begin_solving(ml_linear *run)
{
    size_t count = run->solver.count;
    double longest = 0, share = rounding_share(run);
    for (size_t column = 0; column <= count; column++) {
        memcpy(run->solver.columns + column * count, column_at(run, column + 1) + 1,
               count * sizeof(double));
        longest = fmax(longest, squared_length(run, column));
    }
    run->solver.noise = longest * share * share;
    run->fit.rows = run->next;
    run->phase = run->settings.lasso > 0 ? SHRINKING : SOLVING;
    memcpy(run->residuals, column_at(run, count + 1), run->side * sizeof(double));
}

/* A weight that adds only rounding noise to the predictions is 0. */
static void finish(ml_linear *run)
{
    double noise = NOISE_SHARE * sqrt(squared_length(run, run->side - 1));
    for (size_t i = 0; i + 1 < run->side; i++) {
        bool is_noise = fabs(run->weights[i]) * sqrt(squared_length(run, i)) < noise;
        run->weights[i] = is_noise ? 0 : run->weights[i] * run->unit;
    }
    run->phase = DONE;
}

/* The error's greatest curvature, by the power method. Descent is stable up to twice its inverse,
 * so a rough figure does. */
static double steepest_curvature(ml_linear *run)
{
    size_t count = run->side - 1;
    double *direction = run->block, *image = run->residuals, stretch = 1;
    for (size_t i = 0; i < count; i++)
        direction[i] = sin((double)i + 1); /* unlike any direction that data has */
    for (int round = 0; round < POWER_ROUNDS; round++) {
        memset(image, 0, count * sizeof *image);
        for (size_t i = 0; i < count; i++)
            ml_add_scaled(image, column_at(run, i), direction[i] / stretch, i + 1);
        for (size_t i = 0; i < count; i++)
            direction[i] = ml_dot(column_at(run, i), image, i + 1);
        stretch = sqrt(ml_dot(direction, direction, count));
    }
    return (stretch + run->settings.ridge) / run->total_weight;
}

/* Finds the constant that goes with the other weights. */
static void finish_with_constant(ml_linear *run)
{
    size_t count = run->side - 1;
    double constant = *column_at(run, count);
    for (size_t column = 1; column < count; column++)
        constant -= *column_at(run, column) * run->weights[column];
    run->weights[0] = constant / run->triangle[0] + run->origin / run->unit;
    finish(run);
}

/* One sweep of coordinate descent, on the triangle with every mean taken out. */
static void shrink(ml_linear *run)
{
    double threshold = run->settings.lasso / run->unit * run->total_weight, largest_change = 0;
    for (size_t column = 1; column + 1 < run->side; column++) {
        const double *term = column_at(run, column) + 1;
        double squares = ml_dot(term, term, column), old = run->weights[column];
        if (squares <= run->solver.noise)
            continue;
        double pull = ml_dot(term, run->residuals + 1, column) + squares * old;
        double size = fmax(fabs(pull) - threshold, 0) / (squares + run->settings.ridge);
        run->weights[column] = copysign(size, pull);
        if (run->weights[column] != old)
            ml_add_scaled(run->residuals + 1, term, old - run->weights[column], column);
        largest_change = fmax(largest_change, fabs(run->weights[column] - old) * sqrt(squares));
    }
    run->fit.converged = largest_change < LASSO_TOLERANCE * sqrt(run->total_weight);
    if (++run->fit.epochs == run->settings.epochs || run->fit.converged)
        finish_with_constant(run);
}

static void end_solving(ml_linear *run)
{
    size_t count = run->side - 1;
    run->fit.rank = run->solver.rank + 1;
    if (run->settings.epochs) {
        run->fit.rate = run->settings.rate > 0 ? run->settings.rate : 1 / steepest_curvature(run);
        run->cost = squared_length(run, count) / run->total_weight;
        run->phase = DESCENDING;
        return;
    }
    memcpy(run->weights + 1, run->solver.weights, (count - 1) * sizeof(double));
    run->fit.converged = true;
    finish_with_constant(run);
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
    double rows = run->total_weight, largest_change = 0;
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
    double price = run->settings.ridge * ml_dot(run->weights + 1, run->weights + 1, run->side - 2);
    /* At any rate that converges, the cost falls at every step. */
    fit->diverged = !(error + price / rows <= run->cost + 1e-12);
    run->cost = error + price / rows;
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
                begin_solving(run);
        } else if (run->phase == DESCENDING) {
            ML_TRY(descend(run));
        } else if (run->phase == SHRINKING) {
            shrink(run);
        } else if (ml_solver_step(&run->solver)) {
            end_solving(run);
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
        ml_calloc(alloc, square + (BLOCK_ROWS + 2) * side + encoder->width, sizeof(double));
    if (!run->triangle)
        return ML_NO_MEMORY;
    run->block = run->triangle + square;
    run->fit.weights = run->weights = run->block + BLOCK_ROWS * side;
    run->residuals = run->weights + side;
    run->features = run->residuals + side;
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < training->data->rows; row++) {
        least = fmin(least, ml_match_target(training, row));
        most = fmax(most, ml_match_target(training, row));
    }
    run->origin = settings.epochs && !(settings.lasso > 0) ? 0 : least / 2 + most / 2;
    double largest = fmax(fabs(least - run->origin), fabs(most - run->origin));
    run->unit = largest > 0 ? largest : 1;
    return ml_solver_init(alloc, &run->solver, settings.count - 1, settings.ridge);
}

void ml_linear_hurry(ml_linear *run)
{
    if (run->phase == FOLDING && run->next > 0)
        begin_solving(run);
    if (run->settings.epochs)
        run->settings.epochs = run->fit.epochs + 1;
}

const ml_linear_fit *ml_linear_result(const ml_linear *linear)
{
    return &linear->fit;
}

void ml_linear_free(ml_linear *linear)
{
    if (!linear)
        return;
    ml_solver_free(linear->alloc, &linear->solver);
    ml_free(linear->alloc, linear->triangle);
    ml_free(linear->alloc, linear->history);
    ml_free(linear->alloc, linear);
}
