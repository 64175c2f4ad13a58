#include "data/correlation.h"

#include <string.h>

#include "data/statistics.h"

/* A complete column is standardised once, for all of its pairs. */
struct ml_correlated {
    double *values; /* by rank: the place of each among the column's different values */
    double *unit;   /* NULL when a value is missing */
    bool varies;
};

/* Gives the values a mean of 0 and a length of 1. False when they are all the same. */
ML_VECTORISED static bool standardise_values(double *values, size_t count)
{
    double least = INFINITY, most = -INFINITY, sum = 0, squares = 0;
#pragma omp simd reduction(min : least) reduction(max : most)
    for (size_t i = 0; i < count; i++) {
        least = ML_MIN(least, values[i]);
        most = ML_MAX(most, values[i]);
    }
    /* From the middle and in units of the range, no square overflows. */
    double middle = least / 2 + most / 2, range = fmax(most - middle, middle - least);
    if (!(least < most))
        return false;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        values[i] = (values[i] - middle) / range;
        sum += values[i];
    }
    double mean = sum / (double)count;
#pragma omp simd reduction(+ : squares)
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    double scale = 1 / sqrt(squares);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) * scale;
    return true;
}

ML_VECTORISED static double cosine_of_units(const double *a, const double *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return fmax(-1, fmin(sum, 1));
}

/* Turns places into ranks among these rows alone. Equal values get the mean of their ranks. */
static void rank_places(const ml_correlations *self, double *places, size_t count)
{
    uint32_t *below = self->tallies;
    memset(below, 0, (self->data->rows + 2) * sizeof *below);
    for (size_t i = 0; i < count; i++)
        below[(size_t)places[i] + 1]++;
    for (size_t place = 0; place <= self->data->rows; place++)
        below[place + 1] += below[place];
    for (size_t i = 0; i < count; i++)
        places[i] = ((double)below[(size_t)places[i]] + below[(size_t)places[i] + 1]) / 2;
}

static bool make_unit(const ml_correlations *self, double *values, size_t count)
{
    if (self->by_rank)
        rank_places(self, values, count);
    return standardise_values(values, count);
}

static ml_status find_places(const ml_correlations *self, size_t column, double *values)
{
    ml_groups groups = {.alloc = self->alloc};
    ml_status status = ml_groups_find(&groups, self->data, &(ml_key){column}, 1);
    for (size_t row = 0; status == ML_OK && row < groups.rows; row++)
        if (!isnan(values[row]))
            values[row] = groups.of_row[row];
    ml_groups_free(&groups);
    return status;
}

static ml_status prepare_column(const ml_correlations *self, size_t column)
{
    struct ml_correlated *out = &self->columns[column];
    size_t rows = self->data->rows, known = 0;
    out->values = ml_malloc(self->alloc, rows, sizeof *out->values);
    if (!out->values)
        return ML_NO_MEMORY;
    for (size_t row = 0; row < rows; row++) {
        out->values[row] = ml_numeric_value(self->data, row, column);
        known += !isnan(out->values[row]);
    }
    /* Booleans are places already, in whatever order their levels were declared. */
    if (self->by_rank && self->data->columns[column].type != ML_COLUMN_CATEGORY)
        ML_TRY(find_places(self, column, out->values));
    if (known < rows)
        return ML_OK;
    out->unit = ml_malloc(self->alloc, rows, sizeof *out->unit);
    if (!out->unit)
        return ML_NO_MEMORY;
    memcpy(out->unit, out->values, rows * sizeof *out->unit);
    out->varies = make_unit(self, out->unit, rows);
    return ML_OK;
}

static double correlate(const ml_correlations *self, const struct ml_correlated *a,
                        const struct ml_correlated *b)
{
    size_t rows = self->data->rows, count = 0;
    if (a->unit && b->unit)
        return a->varies && b->varies ? cosine_of_units(a->unit, b->unit, rows) : NAN;
    double *x = self->pair, *y = x + rows;
    for (size_t row = 0; row < rows; row++) {
        x[count] = a->values[row];
        y[count] = b->values[row];
        count += !isunordered(a->values[row], b->values[row]);
    }
    bool vary = make_unit(self, x, count) && make_unit(self, y, count);
    return vary ? cosine_of_units(x, y, count) : NAN;
}

static ml_status begin(ml_correlations *self)
{
    size_t count = self->data->column_count, rows = self->data->rows;
    self->columns = ml_calloc(self->alloc, count, sizeof *self->columns);
    self->matrix = ml_malloc(self->alloc, count, count * sizeof *self->matrix);
    self->pair = ml_malloc(self->alloc, rows, 2 * sizeof *self->pair);
    self->tallies = ml_malloc(self->alloc, rows + 2, sizeof *self->tallies);
    if (!self->columns || !self->matrix || !self->pair || !self->tallies)
        return ML_NO_MEMORY;
    self->count = count;
    return ML_OK;
}

ml_status ml_correlations_step(ml_correlations *self, size_t budget)
{
    if (!self->columns)
        ML_TRY(begin(self));
    for (; budget > 0 && self->first < self->count; budget--) {
        size_t first = self->first, second = self->second++;
        if (second == 0)
            ML_TRY(prepare_column(self, first));
        double value = correlate(self, &self->columns[first], &self->columns[second]);
        if (second == first) {
            value = round(value);
            self->first++;
            self->second = 0;
        }
        self->matrix[first * self->count + second] = value;
        self->matrix[second * self->count + first] = value;
    }
    return self->first < self->count ? ML_PAUSED : ML_OK;
}

void ml_correlations_free(ml_correlations *self)
{
    for (size_t c = 0; c < self->count; c++) {
        ml_free(self->alloc, self->columns[c].values);
        ml_free(self->alloc, self->columns[c].unit);
    }
    ml_free(self->alloc, self->columns);
    ml_free(self->alloc, self->matrix);
    ml_free(self->alloc, self->pair);
    ml_free(self->alloc, self->tallies);
}
