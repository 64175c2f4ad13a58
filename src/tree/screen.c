/* Rules a column out without sorting it. Its rows are counted into a few bins of neighbouring
 * ranks, which bounds the gain of every cut. Nothing that could win is ruled out. */
#include <string.h>

#include "tree/sort.h"
#include "tree/split.h"

/* Neighbouring rows often fall in one cell and would wait for each other, so they take turns among
 * several tables. */
enum { TABLES = 4, MOST_CELLS = 1024, MOST_CLASSES = 28, FEWEST_ROWS = 24 };

/* Far above rounding and ties, so the order in which threads raise the bar changes nothing. */
static const double SAFETY = 1e-7;

typedef struct {
    size_t bins, classes;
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

/* The score is convex in what each class has on the left, so in a bin it peaks at a corner. */
ML_SPECIALISED bool two_classes_reach(const histogram *h, const double *table,
                                      const int64_t *totals, double bar)
{
    int64_t a = 0, b = 0;
    bool reaches = false;
    for (const uint32_t *bin = h->cells; bin < h->cells + 2 * h->bins && !reaches; bin += 2) {
        if (bin > h->cells)
            reaches = (score_cut(table, totals, a + bin[0], b) >= bar) |
                      (score_cut(table, totals, a, b + bin[1]) >= bar);
        a += bin[0];
        b += bin[1];
        reaches |= score_cut(table, totals, a, b) >= bar;
    }
    return reaches;
}

/* More rows never raise a side's score, so no cut in a bin beats leaving that bin out. */
ML_SPECIALISED bool many_classes_reach(const histogram *h, const double *table,
                                       const int64_t *totals, double bar)
{
    size_t classes = h->classes;
    int64_t left[MOST_CLASSES], right[MOST_CLASSES];
    for (size_t c = 0; c < classes; c++) {
        left[c] = h->cells[c];
        right[c] = totals[c] - h->cells[c];
    }
    for (size_t bin = 1; bin < h->bins; bin++) {
        const uint32_t *cells = h->cells + bin * classes;
        double before = score(table, left, classes);
        for (size_t c = 0; c < classes; c++) {
            left[c] += cells[c];
            right[c] -= cells[c];
        }
        if (before + score(table, right, classes) >= bar)
            return true;
    }
    return false;
}

ML_SPECIALISED bool reaches(const histogram *h, const ml_node_rows *node, const double *table,
                            double gain)
{
    double bar = score(table, node->totals, h->classes) + (gain - SAFETY) * (double)node->weight;
    return h->classes == 2 ? two_classes_reach(h, table, node->totals, bar)
                           : many_classes_reach(h, table, node->totals, bar);
}

ML_VECTORISED bool ml_split_may_reach(const ml_tree_ground *ground, const ml_node_rows *node,
                                      size_t column, double gain)
{
    const ml_ranks *ranks = &node->ranks[column];
    if (gain <= SAFETY || !node->packed || node->classes > MOST_CLASSES ||
        node->count < FEWEST_ROWS || ranks->largest == ranks->distinct)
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
    if (ranks->narrow)
        count_rows(&h, node, (ml_ranks){.narrow = ranks->narrow}, shift);
    else
        count_rows(&h, node, (ml_ranks){.wide = ranks->wide}, shift);
    return ground->n_log_n ? reaches(&h, node, ground->n_log_n, gain)
                           : reaches(&h, node, NULL, gain);
}
