#include "tree/ranks.h"

#include <string.h>

#include "core/sort.h"

enum { BYTE_VALUES = 256, SIGNIFICANT_DIGITS = 15, LARGEST_EXACT_POWER = 22 };

static ml_status rank_numbers(ml_alloc *alloc, const ml_tree_examples *examples,
                              const double *numbers, uint64_t *items, ml_ranks *out)
{
    size_t rows = examples->rows, known = 0;
    for (uint32_t row = 0; row < rows; row++)
        if (!isnan(numbers[row]) && ml_tree_has_target(examples, row))
            items[known++] = ml_number_item(numbers[row], row);
    uint64_t *sorted = ml_sort_numbers(numbers, items, items + rows, known);
    double *values = (double *)(sorted == items ? items + rows : items), last = NAN;
    for (size_t i = 0; i < known; i++) {
        double value = numbers[(uint32_t)sorted[i]];
        out->distinct += value != last;
        memcpy(&values[out->distinct - 1], &value, sizeof value);
        sorted[i] = ml_keyed(out->distinct - 1, (uint32_t)sorted[i]);
        last = value;
    }
    out->largest = known < rows ? out->distinct : out->distinct - 1;
    out->values = ml_malloc(alloc, out->distinct, sizeof(double));
    if (out->largest < BYTE_VALUES)
        out->narrow = ml_malloc(alloc, rows, sizeof(uint8_t));
    else
        out->wide = ml_malloc(alloc, rows, sizeof(uint32_t));
    if (!out->values || !(out->narrow || out->wide))
        return ML_NO_MEMORY;
    memcpy(out->values, values, out->distinct * sizeof(double));
    if (out->narrow) {
        memset(out->narrow, (int)out->largest, rows);
        for (size_t i = 0; i < known; i++)
            out->narrow[(uint32_t)sorted[i]] = (uint8_t)ml_key_of(sorted[i]);
    } else {
        for (size_t row = 0; row < rows; row++)
            out->wide[row] = out->largest;
        for (size_t i = 0; i < known; i++)
            out->wide[(uint32_t)sorted[i]] = ml_key_of(sorted[i]);
    }
    return ML_OK;
}

/* A pixel's byte serves as its rank. */
static ml_status rank_pixels(ml_alloc *alloc, const ml_tree_column *column, size_t rows,
                             ml_ranks *out)
{
    out->distinct = BYTE_VALUES;
    out->largest = BYTE_VALUES - 1;
    out->values = ml_malloc(alloc, BYTE_VALUES, sizeof(double));
    out->narrow = ml_malloc(alloc, rows, sizeof(uint8_t));
    if (!out->values || !out->narrow)
        return ML_NO_MEMORY;
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        out->values[byte] = byte / 255.0;
    uint8_t *restrict ranks = out->narrow;
    for (size_t row = 0; row < rows; row++)
        ranks[row] = column->pixels[row * column->stride];
    return ML_OK;
}

ml_status ml_ranks_make(ml_alloc *alloc, const ml_tree_examples *examples, size_t column,
                        ml_ranks *out)
{
    const ml_tree_column *source = &examples->columns[column];
    if (source->pixels)
        return rank_pixels(alloc, source, examples->rows, out);
    if (!source->numbers)
        return ML_OK;
    uint64_t *items = ml_malloc(alloc, examples->rows, 2 * sizeof *items);
    ml_status status =
        items ? rank_numbers(alloc, examples, source->numbers, items, out) : ML_NO_MEMORY;
    ml_free(alloc, items);
    return status;
}

/* Halfway from 5.1 to 5.2 is 5.15 as people write it, not the number next to that. */
static double to_decimals(double value, double magnitude)
{
    double decimals = SIGNIFICANT_DIGITS - 1 - floor(log10(magnitude));
    if (!(decimals >= 0 && decimals <= LARGEST_EXACT_POWER))
        return value;
    double scale = pow(10, decimals);
    return nearbyint(value * scale) / scale + 0.0;
}

double ml_threshold_between(double below, double above)
{
    double middle = below / 2 + above / 2; /* their sum may overflow */
    double tidy = to_decimals(middle, fmax(fabs(below), fabs(above)));
    if (below < tidy && tidy < above)
        return tidy;
    return below <= middle && middle < above ? middle : below;
}

double ml_ranks_threshold(const ml_ranks *ranks, uint32_t low, uint32_t high, bool halfway)
{
    double middle = ml_threshold_between(ranks->values[low], ranks->values[high]);
    if (halfway)
        return middle;
    while (high - low > 1) {
        uint32_t between = low + (high - low) / 2;
        if (ranks->values[between] <= middle)
            low = between;
        else
            high = between;
    }
    return ranks->values[low];
}

void ml_ranks_free(ml_alloc *alloc, ml_ranks *ranks)
{
    ml_free(alloc, ranks->values);
    ml_free(alloc, ranks->narrow);
    ml_free(alloc, ranks->wide);
}
