#include "data/statistics.h"

#include <string.h>

/* Sums are long doubles, in which the squares of the largest doubles still fit. */
static long double sum_of(const double *values, size_t count)
{
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* Measuring from the first value gives equal values a variance of exactly 0. */
static long double variance_of(const double *values, size_t count)
{
    long double shift = 0, squares = 0, first = values[0];
    for (size_t i = 0; i < count; i++)
        shift += values[i] - first;
    shift /= count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - first - shift) * (values[i] - first - shift);
    return squares / (count - 1);
}

/* Moves the values that are below the pivot, or also those equal to it, to the front. Swapping at
 * every step leaves no branch to mispredict. */
static size_t partition(double *values, size_t count, double pivot, bool with_equals)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_equals ? value <= pivot : value < pivot;
    }
    return front;
}

/* Quickselect: it leaves no greater value before that place, and no smaller one after it. */
static double select_value(double *values, size_t count, size_t place, ml_random *random)
{
    while (count > 1) {
        double pivot = values[ml_random_below(random, count)];
        size_t front = partition(values, count, pivot, false);
        if (place < front) {
            count = front;
            continue;
        }
        if (front == 0) {
            front = partition(values, count, pivot, true);
            if (place < front)
                return pivot;
        }
        values += front;
        count -= front;
        place -= front;
    }
    return values[0];
}

static double quantile_of(double *values, size_t count, double share, ml_random *random)
{
    double position = share * (double)(count - 1);
    size_t place = (size_t)position;
    double below = select_value(values, count, place, random), above = INFINITY;
    double part = position - (double)place;
    if (part == 0)
        return below;
    for (size_t i = place + 1; i < count; i++)
        above = ML_MIN(above, values[i]);
    return below == above ? below : below * (1 - part) + above * part;
}

static double figure_of(double *values, size_t count, ml_statistic statistic, ml_random *random)
{
    if (statistic.kind == ML_STATISTIC_SUM)
        return (double)sum_of(values, count);
    if (count == 0)
        return NAN;
    if (statistic.kind == ML_STATISTIC_MEAN)
        return (double)(sum_of(values, count) / count);
    if (statistic.kind == ML_STATISTIC_QUANTILE)
        return quantile_of(values, count, statistic.share, random);
    if (count == 1)
        return NAN;
    long double variance = variance_of(values, count);
    return (double)(statistic.kind == ML_STATISTIC_VARIANCE ? variance : sqrtl(variance));
}

static ml_status compute_figures(const ml_dataset *data, const ml_groups *groups,
                                 ml_statistic statistic, double *figures)
{
    double *values = ml_malloc(groups->alloc, groups->rows, sizeof *values);
    uint32_t *ends = ml_malloc(groups->alloc, groups->count, sizeof *ends);
    ml_status status = values && ends ? ML_OK : ML_NO_MEMORY;
    if (status == ML_OK) {
        memcpy(ends, groups->starts, groups->count * sizeof *ends);
        for (size_t row = 0; row < groups->rows; row++) {
            double value = ml_numeric_value(data, row, statistic.column);
            if (!isnan(value))
                values[ends[groups->of_row[row]]++] = value;
        }
    }
    ml_random random = ml_random_seeded(0, 0); /* no result depends on it */
    for (uint32_t group = 0; status == ML_OK && group < groups->count; group++) {
        uint32_t start = groups->starts[group];
        figures[group] = figure_of(values + start, ends[group] - start, statistic, &random);
        if (isinf(figures[group]))
            status = ML_LIMIT;
    }
    ml_free(groups->alloc, values);
    ml_free(groups->alloc, ends);
    return status;
}

static void count_rows(const ml_dataset *data, const ml_groups *groups, ml_statistic statistic,
                       double *figures)
{
    bool wants_missing = statistic.kind == ML_STATISTIC_MISSING;
    for (uint32_t group = 0; group < groups->count; group++)
        figures[group] = groups->starts[group + 1] - groups->starts[group];
    for (size_t row = 0; statistic.kind != ML_STATISTIC_ROWS && row < groups->rows; row++)
        if ((bool)isnan(ml_dataset_value(data, row, statistic.column)) != wants_missing)
            figures[groups->of_row[row]]--;
}

/* Equal values have equal ranks, so `tallies`, which stays zeroed, can count them. */
static uint32_t tally_group(const ml_dataset *data, const uint32_t *rows, size_t count,
                            size_t column, const uint32_t *ranks, uint32_t *tallies, uint32_t *mode)
{
    uint32_t distinct = 0, most = 0;
    *mode = ML_NO_ROW;
    for (size_t i = 0; i < count; i++) {
        if (isnan(ml_dataset_value(data, rows[i], column)))
            continue;
        uint32_t rank = ranks[rows[i]], tally = ++tallies[rank];
        distinct += tally == 1;
        if (tally > most || (tally == most && rank < ranks[*mode])) {
            most = tally;
            *mode = rows[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        tallies[ranks[rows[i]]] = 0;
    return distinct;
}

/* Gives each group the count of its different values, or a row with its commonest. */
static ml_status tally_values(const ml_dataset *data, const ml_groups *groups, size_t column,
                              const ml_groups *values, double *distinct, uint32_t *modes)
{
    uint32_t *tallies = ml_calloc(groups->alloc, values->count, sizeof *tallies);
    if (!tallies)
        return ML_NO_MEMORY;
    for (uint32_t group = 0; group < groups->count; group++) {
        uint32_t start = groups->starts[group], size = groups->starts[group + 1] - start, mode;
        uint32_t count =
            tally_group(data, groups->order + start, size, column, values->of_row, tallies, &mode);
        if (distinct)
            distinct[group] = count;
        if (modes)
            modes[group] = mode;
    }
    ml_free(groups->alloc, tallies);
    return ML_OK;
}

/* Categories are compared by their `ranks`, and numbers, which have none, as they are. */
static void pick_rows(const ml_dataset *data, const ml_groups *groups, ml_statistic statistic,
                      const uint32_t *ranks, uint32_t *picked)
{
    ml_statistic_kind kind = statistic.kind;
    for (uint32_t group = 0; group < groups->count; group++)
        picked[group] = ML_NO_ROW;
    for (uint32_t row = 0; row < groups->rows; row++) {
        double value = ml_dataset_value(data, row, statistic.column);
        uint32_t *best = &picked[groups->of_row[row]];
        if (isnan(value))
            continue;
        if (*best == ML_NO_ROW || kind == ML_STATISTIC_LAST) {
            *best = row;
        } else if (kind != ML_STATISTIC_FIRST) {
            double rise = ranks ? (double)ranks[row] - ranks[*best]
                                : value - ml_dataset_value(data, *best, statistic.column);
            if (kind == ML_STATISTIC_MIN ? rise < 0 : rise > 0)
                *best = row;
        }
    }
}

static ml_status begin_numbers(const ml_groups *groups, const ml_column *from, ml_column *out)
{
    out->type = ML_COLUMN_NUMBER;
    ML_TRY(ml_text_copy(groups->alloc, from->name, strlen(from->name), &out->name));
    return ml_column_make_cells(groups->alloc, out, groups->count);
}

static ml_status copy_picked(const ml_dataset *data, const ml_groups *groups, size_t column,
                             const uint32_t *picked, ml_column *out)
{
    const ml_column *from = &data->columns[column];
    if (from->type != ML_COLUMN_PIXEL)
        return ml_column_subset(groups->alloc, from, picked, groups->count, out);
    ML_TRY(begin_numbers(groups, from, out));
    for (uint32_t group = 0; group < groups->count; group++)
        out->numbers[group] =
            picked[group] == ML_NO_ROW ? NAN : ml_dataset_value(data, picked[group], column);
    return ML_OK;
}

static ml_status pick_values(const ml_dataset *data, const ml_groups *groups,
                             ml_statistic statistic, const ml_groups *values, ml_column *out)
{
    uint32_t *picked = ml_malloc(groups->alloc, groups->count, sizeof *picked);
    if (!picked)
        return ML_NO_MEMORY;
    ml_status status = ML_OK;
    if (statistic.kind == ML_STATISTIC_MODE)
        status = tally_values(data, groups, statistic.column, values, NULL, picked);
    else
        pick_rows(data, groups, statistic, values->of_row, picked);
    if (status == ML_OK)
        status = copy_picked(data, groups, statistic.column, picked, out);
    ml_free(groups->alloc, picked);
    return status;
}

/* `values` is for the groups of the column's own values, which some statistics need. */
static ml_status fill_column(const ml_dataset *data, const ml_groups *groups,
                             ml_statistic statistic, ml_groups *values, ml_column *out)
{
    const ml_column *from = &data->columns[statistic.column];
    ml_statistic_kind kind = statistic.kind;
    bool is_extreme = kind == ML_STATISTIC_MIN || kind == ML_STATISTIC_MAX;
    if (kind == ML_STATISTIC_DISTINCT || kind == ML_STATISTIC_MODE ||
        (is_extreme && from->type == ML_COLUMN_CATEGORY))
        ML_TRY(ml_groups_find(values, data, &(ml_key){statistic.column}, 1));
    if (kind >= ML_STATISTIC_FIRST && kind <= ML_STATISTIC_MODE)
        return pick_values(data, groups, statistic, values, out);
    ML_TRY(begin_numbers(groups, from, out));
    if (kind == ML_STATISTIC_DISTINCT)
        return tally_values(data, groups, statistic.column, values, out->numbers, NULL);
    if (kind >= ML_STATISTIC_SUM)
        return ml_is_numeric(from) ? compute_figures(data, groups, statistic, out->numbers)
                                   : ML_INVALID;
    count_rows(data, groups, statistic, out->numbers);
    return ML_OK;
}

ml_status ml_statistic_column(const ml_dataset *data, const ml_groups *groups,
                              ml_statistic statistic, ml_column *out)
{
    ml_groups values = {.alloc = groups->alloc};
    ml_status status = fill_column(data, groups, statistic, &values, out);
    ml_groups_free(&values);
    return status;
}
