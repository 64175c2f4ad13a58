#include "tree/histogram.h"

#include "core/sort.h"
#include "tree/split.h"

/* A side with less Hessian than this would take a wild step. */
static const double LEAST_HESSIAN = 1e-3;
/* Added to a level's Hessian, it keeps rare levels away from the two ends of the order. */
static const double LEVEL_SMOOTHING = 10;
/* Scores that are closer than this share are equal. */
static const double TIE = 1e-12;

enum { ROWS_AHEAD = 32 };

ML_SPECIALISED void add_rows(const ml_bins *bins, const ml_band *band, const ml_sums *of_row,
                             const uint32_t *rows, size_t count, ml_sums *histogram, size_t width)
{
    ml_sums *cells[ML_WIDEST_BAND];
    for (size_t c = 0; c < width; c++)
        cells[c] = histogram + bins->columns[band->first_column + c].first_cell;
    const uint8_t *bytes = band->bytes;
    for (size_t i = 0; i < count; i++) {
        size_t row = rows ? rows[i] : i;
        if (rows && i + ROWS_AHEAD < count) {
            __builtin_prefetch(&of_row[rows[i + ROWS_AHEAD]]);
            __builtin_prefetch(&bytes[rows[i + ROWS_AHEAD] * width]);
        }
        ml_sums sums = of_row[row];
#pragma GCC unroll 16
        for (size_t c = 0; c < width; c++)
            cells[c][bytes[row * width + c]] += sums;
    }
}

#define ADD_ROWS_OF_WIDTH(width)                                                                   \
    case width:                                                                                    \
        if (rows)                                                                                  \
            add_rows(bins, band, of_row, rows, count, histogram, width);                           \
        else                                                                                       \
            add_rows(bins, band, of_row, NULL, count, histogram, width);                           \
        break

ML_VECTORISED void ml_histogram_add(const ml_bins *bins, const ml_band *band, const ml_sums *of_row,
                                    const uint32_t *rows, size_t count, ml_sums *histogram)
{
    switch (band->width) {
        ADD_ROWS_OF_WIDTH(1);
        ADD_ROWS_OF_WIDTH(2);
        ADD_ROWS_OF_WIDTH(3);
        ADD_ROWS_OF_WIDTH(4);
        ADD_ROWS_OF_WIDTH(5);
        ADD_ROWS_OF_WIDTH(6);
        ADD_ROWS_OF_WIDTH(7);
        ADD_ROWS_OF_WIDTH(8);
        ADD_ROWS_OF_WIDTH(9);
    default:
        ADD_ROWS_OF_WIDTH(ML_WIDEST_BAND);
    }
}

/* A side's score is its gradient squared, over its Hessian and the penalty. `bar` is what both
 * sides' must pass. */
typedef struct {
    ml_sums_format format;
    ml_sums total;
    double bar;
    ml_bin_split best;
} search;

/* Moves the cells to the left one by one, and says whether that found a better split. */
ML_SPECIALISED bool try_cuts(search *s, const ml_sums *cells, size_t count, ml_sums start)
{
    const ml_sums_format format = s->format;
    int64_t most_rows = ml_sums_rows(&format, s->total) - format.min_leaf;
    double all_gradient = (double)s->total[0], bar = s->bar;
    double all_hessian = ml_sums_hessian(&format, s->total);
    ml_sums left = start;
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        left += cells[i];
        int64_t rows = ml_sums_rows(&format, left);
        if (rows < format.min_leaf)
            continue;
        if (rows > most_rows)
            break;
        double g = (double)left[0], other_g = all_gradient - g;
        double h = ml_sums_hessian(&format, left), other_h = all_hessian - h;
        double under = h + format.penalty, other_under = other_h + format.penalty;
        double score = g * g * other_under + other_g * other_g * under, both = under * other_under;
        if (__builtin_expect(score > bar * both, 0) && ML_MIN(h, other_h) >= LEAST_HESSIAN) {
            bar = score / both * (1 + TIE);
            taken = i + 1;
            s->best.left = left;
        }
    }
    if (taken > 0)
        s->best.taken = (uint32_t)taken;
    s->bar = bar;
    return taken > 0;
}

size_t ml_order_levels(const ml_binned_column *column, const ml_sums_format *format,
                       const ml_sums *histogram, uint8_t order[ML_MOST_BINS + 1])
{
    const ml_sums *cells = histogram + column->first_cell;
    uint64_t items[2 * (ML_MOST_BINS + 1)];
    double steps[ML_MOST_BINS + 1];
    size_t count = 0;
    for (uint32_t bin = 0; bin <= column->count; bin++) {
        if (cells[bin][1] == 0)
            continue;
        steps[bin] =
            (double)cells[bin][0] / (ml_sums_hessian(format, cells[bin]) + LEVEL_SMOOTHING);
        items[count++] = ml_number_item(steps[bin], bin);
    }
    const uint64_t *sorted = ml_sort_numbers(steps, items, items + count, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint8_t)sorted[i];
    return count;
}

ML_VECTORISED ml_bin_split ml_histogram_split(const ml_bins *bins, size_t column,
                                              const ml_sums_format *format,
                                              const ml_sums *histogram, ml_sums total)
{
    const ml_binned_column *binned = &bins->columns[column];
    const ml_sums *cells = histogram + binned->first_cell;
    double gradient = (double)total[0];
    double unsplit = gradient * gradient / (ml_sums_hessian(format, total) + format->penalty);
    search s = {*format, total, unsplit * (1 + TIE), {.column = (uint32_t)column}};
    if (bins->shape->levels[column]) {
        uint8_t order[ML_MOST_BINS + 1];
        ml_sums ordered[ML_MOST_BINS + 1];
        size_t count = ml_order_levels(binned, format, histogram, order);
        for (size_t i = 0; i < count; i++)
            ordered[i] = cells[order[i]];
        try_cuts(&s, ordered, count, (ml_sums){0});
    } else {
        try_cuts(&s, cells, binned->count, (ml_sums){0});
        if (cells[binned->count][1] != 0) {
            /* Missing values alone on the left would be a split that has been tried. */
            size_t first = 0;
            while (cells[first][1] == 0)
                first++;
            s.best.missing_left =
                try_cuts(&s, cells + first, binned->count - first, cells[binned->count]);
            s.best.taken += s.best.missing_left ? (uint32_t)first : 0;
        }
    }
    if (s.best.taken > 0)
        s.best.gain = (s.bar - unsplit) * format->gradient_unit * format->gradient_unit;
    return s.best;
}
