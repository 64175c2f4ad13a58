#include "data/summary.h"

#include <stdlib.h>

#include "data/number.h"

/* Sums are long doubles, in which the squares of the largest doubles still fit. */
ml_summary ml_summarise(const ml_dataset *data, size_t column)
{
    ml_summary summary = {.whole = true};
    long double sum = 0, squares = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double value = ml_dataset_value(data, row, column);
        if (isnan(value))
            continue;
        if (summary.count++ == 0)
            summary.least = summary.most = value;
        summary.least = ML_MIN(summary.least, value);
        summary.most = ML_MAX(summary.most, value);
        summary.whole = summary.whole && value == floor(value);
        sum += value;
    }
    summary.mean = summary.least;
    if (summary.least == summary.most)
        return summary;
    long double mean = sum / summary.count;
    for (size_t row = 0; row < data->rows; row++) {
        double value = ml_dataset_value(data, row, column);
        if (!isnan(value))
            squares += (value - mean) * (value - mean);
    }
    summary.mean = (double)mean;
    summary.deviation = (double)sqrtl(squares / summary.count);
    return summary;
}

static ml_status sorted_values(const ml_dataset *data, size_t column, double **values,
                               size_t *count)
{
    double *sorted = *values = ml_malloc(data->alloc, data->rows, sizeof *sorted);
    if (!sorted)
        return ML_NO_MEMORY;
    *count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        sorted[*count] = ml_dataset_value(data, row, column);
        *count += !isnan(sorted[*count]);
    }
    qsort(sorted, *count, sizeof *sorted, ml_number_compare);
    return ML_OK;
}

static size_t drop_repeats(double *sorted, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || sorted[i] != sorted[kept - 1])
            sorted[kept++] = sorted[i];
    return kept;
}

/* Most targets have a few values, which are found without sorting the column. */
static bool find_few(const ml_dataset *data, size_t column, double *few, size_t most, size_t *count)
{
    *count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        double value = ml_dataset_value(data, row, column);
        size_t equal = isnan(value);
        for (size_t i = 0; i < *count; i++)
            equal += few[i] == value;
        if (!equal && *count == most)
            return false;
        if (!equal)
            few[(*count)++] = value;
    }
    qsort(few, *count, sizeof *few, ml_number_compare);
    return true;
}

ml_status ml_distinct_values(const ml_dataset *data, size_t column, double **values, size_t *count)
{
    enum { FEW = 64 };
    *values = ml_malloc(data->alloc, FEW, sizeof **values);
    if (!*values)
        return ML_NO_MEMORY;
    if (find_few(data, column, *values, FEW, count))
        return ML_OK;
    ml_free(data->alloc, *values);
    ML_TRY(sorted_values(data, column, values, count));
    *count = drop_repeats(*values, *count);
    return ML_OK;
}
