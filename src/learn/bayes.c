#include "learn/bayes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/number.h"
#include "data/summary.h"
#include "learn/softmax.h"

enum { MEAN, DEVIATION, LOG_DEVIATION, NUMBER_ROOM };
enum { SAMPLE_ROWS = 256 };
/* A class whose rows all agree must not rule out every other value. The least deviation is this
 * share of the column's spread; pixels, which are often blank in a class, get a fixed one. */
static const double LEAST_SHARE = 1e-3, PIXEL_DEVIATION = 0.1;
/* A deviation this many times the typical distance from the median is the work of outliers. */
static const double WIDEST_SPREAD = 10;

size_t ml_bayes_room(const ml_column *input)
{
    return input->type == ML_COLUMN_CATEGORY ? input->level_count : NUMBER_ROOM;
}

size_t ml_bayes_block(const ml_schema *schema)
{
    size_t block = 1;
    for (size_t input = 0; input < schema->input_count; input++)
        block += ml_bayes_room(&schema->inputs[input]);
    return block;
}

typedef struct {
    const ml_match *rows;
    size_t input, classes, block;
    double *cells;  /* the input's part of the first class's block */
    double *counts; /* of each class's rows that have a value */
    const double *row_weights;
} column_fit;

static double weight_of_row(const column_fit *from, size_t row)
{
    return from->row_weights ? from->row_weights[row] : 1;
}

static bool has_rows(const column_fit *from, size_t level)
{
    for (size_t label = 0; label < from->classes; label++)
        if (from->cells[label * from->block + level] > 0)
            return true;
    return false;
}

static void learn_levels(const column_fit *from, double smoothing)
{
    size_t levels = from->rows->schema->inputs[from->input].level_count, seen = 0;
    for (size_t row = 0; row < from->rows->data->rows; row++) {
        double code = ml_match_value(from->rows, row, from->input);
        size_t label = (size_t)ml_match_target(from->rows, row);
        if (code >= 0) {
            from->cells[label * from->block + (size_t)code] += weight_of_row(from, row);
            from->counts[label] += weight_of_row(from, row);
        }
    }
    for (size_t level = 0; level < levels; level++)
        seen += has_rows(from, level);
    for (size_t level = 0; level < levels; level++) {
        if (!has_rows(from, level))
            continue;
        for (size_t label = 0; label < from->classes; label++) {
            double *cell = &from->cells[label * from->block + level];
            double all = from->counts[label] + smoothing * (double)seen;
            *cell = log(all > 0 ? (*cell + smoothing) / all : 1 / (double)seen);
        }
    }
}

/* Sorts the numbers. */
static double median(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, ml_number_compare);
    return numbers[(count - 1) / 2];
}

/* The median distance from the median, among the values that differ from it, in evenly spaced
 * rows. Infinity when none does. */
static double typical_distance(const column_fit *from)
{
    double sample[SAMPLE_ROWS];
    size_t rows = from->rows->data->rows, taken = ML_MIN(rows, SAMPLE_ROWS), count = 0, apart = 0;
    for (size_t i = 0; i < taken; i++) {
        sample[count] = ml_match_value(from->rows, (uint64_t)i * rows / taken, from->input);
        count += !isnan(sample[count]);
    }
    double middle = count ? median(sample, count) : 0;
    for (size_t i = 0; i < count; i++)
        if (sample[i] != middle)
            sample[apart++] = fabs(sample[i] - middle);
    return apart ? median(sample, apart) : INFINITY;
}

/* Welford's sums, in units of the whole column's deviation so that no square overflows. */
static void learn_numbers(const column_fit *from)
{
    ml_summary whole = ml_summarise(from->rows->data, from->rows->links[from->input].column);
    if (!(whole.deviation > 0))
        return;
    for (size_t row = 0; row < from->rows->data->rows; row++) {
        double value = ml_match_value(from->rows, row, from->input) / whole.deviation;
        size_t label = (size_t)ml_match_target(from->rows, row);
        double *cell = from->cells + label * from->block, off = value - cell[MEAN];
        if (!isnan(value)) {
            double weight = weight_of_row(from, row);
            from->counts[label] += weight;
            cell[MEAN] += weight * off / from->counts[label];
            cell[DEVIATION] += weight * off * (value - cell[MEAN]);
        }
    }
    bool is_pixel = from->rows->schema->inputs[from->input].type == ML_COLUMN_PIXEL;
    double least = is_pixel ? PIXEL_DEVIATION : LEAST_SHARE * whole.deviation;
    bool is_robust = is_pixel; /* the robust floor is lower, so it is found only when it matters */
    for (size_t label = 0; label < from->classes; label++) {
        double *cell = from->cells + label * from->block, count = from->counts[label];
        cell[MEAN] = count ? cell[MEAN] * whole.deviation : whole.mean;
        double deviation = whole.deviation * (count ? sqrt(fmax(cell[DEVIATION], 0) / count) : 1);
        if (deviation < least && !is_robust) {
            least = fmin(least, LEAST_SHARE * WIDEST_SPREAD * typical_distance(from));
            is_robust = true;
        }
        cell[DEVIATION] = fmax(least, deviation);
        cell[LOG_DEVIATION] = log(cell[DEVIATION]);
    }
}

void ml_bayes_learn(const ml_match *training, const double *row_weights, size_t input,
                    size_t offset, double smoothing, double *table, double *scratch)
{
    const ml_schema *schema = training->schema;
    column_fit from = {
        training, input,      ml_schema_classes(schema), ml_bayes_block(schema), table + offset,
        scratch,  row_weights};
    memset(scratch, 0, from.classes * sizeof *scratch);
    if (input == schema->input_count) {
        double total = 0;
        for (size_t row = 0; row < training->data->rows; row++) {
            scratch[(size_t)ml_match_target(training, row)] += weight_of_row(&from, row);
            total += weight_of_row(&from, row);
        }
        for (size_t label = 0; label < from.classes; label++)
            table[label * from.block] = log(scratch[label] / total);
    } else if (schema->inputs[input].type == ML_COLUMN_CATEGORY) {
        learn_levels(&from, smoothing);
    } else {
        learn_numbers(&from);
    }
}

static double log_likelihood(const ml_schema *schema, const double *cell, const double *values)
{
    double sum = *cell++;
    for (size_t input = 0; input < schema->input_count; input++) {
        double value = values[input];
        if (schema->inputs[input].type == ML_COLUMN_CATEGORY) {
            sum += value >= 0 ? cell[(size_t)value] : 0;
        } else if (!isnan(value) && cell[DEVIATION] > 0) {
            double off = (value - cell[MEAN]) / cell[DEVIATION];
            sum -= off * off / 2 + cell[LOG_DEVIATION];
        }
        cell += ml_bayes_room(&schema->inputs[input]);
    }
    return sum;
}

size_t ml_bayes_answer(const ml_schema *schema, const double *table, size_t block,
                       const double *values, double *out)
{
    size_t classes = ml_schema_classes(schema), best;
    bool is_possible = false;
    for (size_t label = 0; label < classes; label++) {
        out[label] = log_likelihood(schema, table + label * block, values);
        is_possible = is_possible || isfinite(out[label]);
    }
    /* When the row is impossible in every class, the priors decide. */
    for (size_t label = 0; !is_possible && label < classes; label++)
        out[label] = table[label * block];
    ml_softmax_doubles(out, classes, &best);
    return best;
}
