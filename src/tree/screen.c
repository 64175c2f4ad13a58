/* Narrows the search for a threshold before anything is sorted. The rows are counted into a few
 * bins of neighbouring ranks, which bounds the gain of every cut. Nothing that could win is left
 * out. */
#include <string.h>

#include "core/sort.h"
#include "tree/split.h"

/* Neighbouring rows often fall in one cell and would wait for each other, so they take turns among
 * several tables. */
enum { TABLES = 4, MOST_CELLS = 1024, MOST_BINS = 257, FEWEST_ROWS = 24 };

/* Far above rounding and ties, so the order in which threads raise the bar changes nothing. */
static const double SAFETY = 1e-7;

typedef struct {
    size_t bins, classes;
    int64_t least, most; /* the weight that the left side may have */
    double bar;          /* a score that some cut has */
    double bounds[MOST_BINS];
    uint32_t cells[MOST_CELLS * TABLES]; /* [table][bin][label] */
} histogram;

/* The least value, which in sparse data is most of them, has bin 0 to itself. */
ML_SPECIALISED void count_rows(histogram *h, const ml_node_rows *node, ml_ranks ranks, int shift)
{
    size_t classes = h->classes, size = h->bins * classes, count = node->count, i = 0;
    size_t up = ((size_t)1 << shift) - 1;
    const uint32_t *places = node->places, *payloads = node->payloads;
    uint32_t *restrict cells = h->cells;
    size_t tables = count > size ? TABLES : 1;
    memset(cells, 0, tables * size * sizeof *cells);
    for (; tables > 1 && i + TABLES <= count; i += TABLES) {
        for (size_t table = 0; table < TABLES; table++) {
            ml_outcome row = ml_outcome_of(node, true, payloads[i + table]);
            size_t bin = (ml_rank_at(&ranks, places[i + table]) + up) >> shift;
            (cells + table * size)[bin * classes + row.label] += (uint32_t)row.weight;
        }
    }
    for (; i < count; i++) {
        ml_outcome row = ml_outcome_of(node, true, payloads[i]);
        size_t bin = (ml_rank_at(&ranks, places[i]) + up) >> shift;
        cells[bin * classes + row.label] += (uint32_t)row.weight;
    }
    for (size_t table = 1; table < tables; table++)
        for (size_t cell = 0; cell < size; cell++)
            cells[cell] += cells[table * size + cell];
}

/* Minus the impurity times the weight of some rows. `table` is NULL for Gini's index. */
ML_SPECIALISED double score(const double *table, const int64_t *weights, size_t classes)
{
    int64_t weight = 0;
    double sum = 0;
    for (size_t c = 0; c < classes; c++) {
        weight += weights[c];
        sum += table ? table[weights[c]] : (double)weights[c] * (double)weights[c];
    }
    return table ? sum - table[weight] : sum / (double)ML_MAX(weight, 1) - (double)weight;
}

ML_SPECIALISED double score_cut(const double *table, const int64_t *totals, int64_t a, int64_t b)
{
    return score(table, (int64_t[]){a, b}, 2) +
           score(table, (int64_t[]){totals[0] - a, totals[1] - b}, 2);
}

/* Notes the cut after a bin, which has `moved` on its left. */
static inline void note_cut(histogram *h, int64_t moved, double cut_score)
{
    bool allowed = (moved >= h->least) & (moved <= h->most);
    h->bar = allowed && cut_score > h->bar ? cut_score : h->bar;
}

/* The score is convex in what each class has on the left, so in a bin it peaks at a corner. */
ML_SPECIALISED void bound_two_classes(histogram *h, const double *table, const int64_t *totals)
{
    int64_t a = h->cells[0], b = h->cells[1];
    double before = score_cut(table, totals, a, b);
    note_cut(h, a + b, before);
    for (size_t bin = 1; bin < h->bins; bin++) {
        int64_t more_a = a + h->cells[2 * bin], more_b = b + h->cells[2 * bin + 1];
        double after = score_cut(table, totals, more_a, more_b);
        double one = score_cut(table, totals, more_a, b),
               other = score_cut(table, totals, a, more_b);
        h->bounds[bin] = ML_MAX(ML_MAX(before, after), ML_MAX(one, other));
        note_cut(h, more_a + more_b, after);
        a = more_a;
        b = more_b;
        before = after;
    }
}

/* More rows never raise a side's score, so no cut in a bin beats leaving that bin out. */
ML_SPECIALISED void bound_many_classes(histogram *h, const double *table, const int64_t *totals)
{
    size_t classes = h->classes;
    int64_t left[ML_MOST_SCREENED_CLASSES], right[ML_MOST_SCREENED_CLASSES], moved = 0;
    for (size_t c = 0; c < classes; c++) {
        left[c] = 0;
        right[c] = totals[c];
    }
    double on_left = 0;
    for (size_t bin = 0; bin < h->bins; bin++) {
        const uint32_t *cells = h->cells + bin * classes;
        for (size_t c = 0; c < classes; c++) {
            left[c] += cells[c];
            right[c] -= cells[c];
            moved += cells[c];
        }
        double on_right = score(table, right, classes);
        h->bounds[bin] = on_left + on_right;
        on_left = score(table, left, classes);
        note_cut(h, moved, on_left + on_right);
    }
}

ML_SPECIALISED void find_bounds(histogram *h, const ml_node_rows *node, const double *table,
                                double gain)
{
    h->bar = score(table, node->totals, h->classes) + gain * (double)node->weight;
    if (h->classes == 2)
        bound_two_classes(h, table, node->totals);
    else
        bound_many_classes(h, table, node->totals);
    h->bar -= SAFETY * (double)node->weight;
}

/* Bin 0 holds one rank, so it has no cut inside. */
static bool find_window(const histogram *h, int shift, ml_window *window)
{
    size_t first = 1, last = h->bins - 1;
    while (first <= last && h->bounds[first] < h->bar)
        first++;
    if (first > last)
        return false;
    while (h->bounds[last] < h->bar)
        last--;
    window->narrowed = true;
    window->low = (uint32_t)((first - 1) << shift) + 1;
    window->high = (uint32_t)ML_MIN(last << shift, UINT32_MAX - 1);
    for (size_t c = 0; c < h->classes; c++) {
        window->below[c] = window->above[c] = 0;
        for (size_t bin = 0; bin < first; bin++)
            window->below[c] += h->cells[bin * h->classes + c];
        for (size_t bin = last + 1; bin < h->bins; bin++)
            window->above[c] += h->cells[bin * h->classes + c];
    }
    return true;
}

ML_VECTORISED bool ml_split_screen(const ml_tree_context *context, const ml_node_rows *node,
                                   size_t column, double gain, ml_window *window)
{
    const ml_ranks *ranks = &node->ranks[column];
    if (!node->packed || node->classes > ML_MOST_SCREENED_CLASSES || node->count < FEWEST_ROWS ||
        ranks->largest == ranks->distinct)
        return true;
    /* The bound for two classes is tight enough once a bin holds the square root of the rows. */
    int rows_bits = ml_bit_length(node->count);
    int bits = node->classes == 2 ? ML_MIN(rows_bits / 2 + 1, 8) : ML_MIN(rows_bits / 3 + 1, 5);
    int shift = ml_bit_length(ranks->largest) - bits;
    if (shift <= 0)
        return true;
    histogram h;
    h.classes = node->classes;
    h.bins = (((size_t)ranks->largest - 1) >> shift) + 2;
    h.least = (int64_t)ML_MIN(ceil(context->settings.min_leaf), (double)node->weight);
    h.most = node->weight - h.least;
    if (ranks->narrow)
        count_rows(&h, node, (ml_ranks){.narrow = ranks->narrow}, shift);
    else
        count_rows(&h, node, (ml_ranks){.wide = ranks->wide}, shift);
    if (context->n_log_n)
        find_bounds(&h, node, context->n_log_n, gain);
    else
        find_bounds(&h, node, NULL, gain);
    return find_window(&h, shift, window);
}
