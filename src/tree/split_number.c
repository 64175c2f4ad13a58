/* The exact best threshold: put the rows in order of rank, then move them left one by one. */
#include <string.h>

#include "core/sort.h"
#include "tree/split.h"

/* C4.5 asks each side for a tenth of the rows of an average class, but for no more than 25. */
static const double C45_SIDE_SHARE = 0.1, C45_LARGEST_SIDE = 25;

enum { CELLS_PER_ROW = 3, CACHE_LINE_WEIGHTS = 8 };

typedef struct {
    const uint64_t *items; /* keyed by rank, ascending, with no missing values */
    size_t count;
    uint32_t first_rank;    /* what a key of 0 stands for */
    int64_t *left, *totals; /* for each label */
    int64_t weight;         /* in all */
    int64_t least, most;    /* that the left side may have */
    double sum;
    /* Found: the cut after items[best], and how many there were to choose from. */
    size_t best, cuts;
    int64_t best_left;
    double drop; /* in impurity times weight */
} sweep;

ML_SPECIALISED double weight_log(const double *table, bool packed, int64_t weight)
{
    if (packed)
        return table[weight];
    if (table && weight % ML_WHOLE_ROW == 0)
        return table[weight >> ML_WEIGHT_BITS] * (double)ML_WHOLE_ROW;
    return weight > 0 ? (double)weight * log2(ml_weight_in_rows(weight)) : 0;
}

/* The score of whole rows of two classes, `a` and `b` on the left and `c` and `d` on the right. */
ML_SPECIALISED double score_of_two(const double *table, ml_tree_criterion criterion, int64_t a,
                                   int64_t b, int64_t c, int64_t d)
{
    if (criterion == ML_TREE_ENTROPY)
        return (table[a] + table[b] - table[a + b]) + (table[c] + table[d] - table[c + d]);
    double lefts = (double)(a + b), rights = (double)(c + d);
    return ((double)(a * a + b * b) * rights + (double)(c * c + d * d) * lefts) / (lefts * rights);
}

/* A running sum of squares keeps the rounding of its largest terms, which would swamp a side of a
 * few light rows. So it is summed afresh whenever that side has shrunk by this factor. */
enum { SHRINKAGE = 16 };

static double squares_on_right(const sweep *s, size_t classes)
{
    double sum = 0;
    for (size_t c = 0; c < classes; c++)
        sum += (double)(s->totals[c] - s->left[c]) * (double)(s->totals[c] - s->left[c]);
    return sum;
}

/* Each criterion is a sum over classes, which a row changes in one term only. `score` is minus the
 * impurity times the weight of both sides, less a constant. */
ML_SPECIALISED void run_sweep(sweep *s, const ml_node_rows *node, const double *table,
                              ml_tree_criterion criterion, bool packed, bool two_classes)
{
    const uint64_t *items = s->items;
    int64_t *left = s->left, total = s->weight, least = s->least, moved = 0, seconds = 0;
    int64_t leeway = s->most - least, afresh_below = total / SHRINKAGE;
    const int64_t *restrict totals = s->totals;
    double on_left = 0, on_right = s->sum, unsplit;
    if (criterion == ML_TREE_GINI)
        on_right = squares_on_right(s, node->classes);
    if (criterion == ML_TREE_ENTROPY)
        unsplit = -weight_log(table, packed, total);
    else
        unsplit = (criterion == ML_TREE_GINI ? on_right : on_right * on_right) / (double)total;

    if (two_classes && criterion == ML_TREE_ENTROPY)
        unsplit += table[totals[0]] + table[totals[1]];

    double bar = -INFINITY, margin = node->tie * (double)total;
    size_t cuts = 0;
    for (size_t i = 0, last = s->count - 1; i < last; i++) {
        ml_outcome row = ml_outcome_of(node, packed, (uint32_t)items[i]);
        moved += row.weight;
        double score, lefts = (double)moved, rights = (double)(total - moved);
        if (criterion == ML_TREE_VARIANCE) {
            on_left += row.sum;
            on_right -= row.sum;
            score = (on_left * on_left * rights + on_right * on_right * lefts) / (lefts * rights);
        } else if (two_classes) {
            seconds += row.weight & -(int64_t)row.label;
            int64_t firsts = moved - seconds;
            score = score_of_two(table, criterion, firsts, seconds, totals[0] - firsts,
                                 totals[1] - seconds);
        } else {
            int64_t here = left[row.label], there = totals[row.label] - here;
            left[row.label] = here + row.weight;
            if (criterion == ML_TREE_GINI) {
                on_left += (double)row.weight * (double)(2 * here + row.weight);
                on_right -= (double)row.weight * (double)(2 * there - row.weight);
                if (!packed && total - moved < afresh_below) {
                    on_right = squares_on_right(s, node->classes);
                    afresh_below = (total - moved) / SHRINKAGE;
                }
                score = (on_left * rights + on_right * lefts) / (lefts * rights);
            } else {
                on_left += (weight_log(table, packed, here + row.weight) -
                            weight_log(table, packed, here)) +
                           (weight_log(table, packed, there - row.weight) -
                            weight_log(table, packed, there));
                score = on_left - (weight_log(table, packed, moved) +
                                   weight_log(table, packed, total - moved));
            }
        }
        bool open = (ml_key_of(items[i]) != ml_key_of(items[i + 1])) &
                    ((uint64_t)(moved - least) <= (uint64_t)leeway);
        cuts += open;
        if (__builtin_expect((open & (score > bar)), 0)) {
            bar = score + margin;
            s->best = i;
            s->best_left = moved;
        }
    }
    s->cuts = cuts;
    s->drop = bar - margin - unsplit;
}

ML_VECTORISED static void find_cut(sweep *s, const ml_node_rows *node,
                                   const ml_tree_context *context)
{
    ml_tree_criterion criterion = context->settings.criterion;
    const double *table = context->n_log_n;
    bool two = node->packed && node->classes == 2 && node->weight <= INT32_MAX;
    if (criterion == ML_TREE_VARIANCE)
        run_sweep(s, node, table, ML_TREE_VARIANCE, false, false);
    else if (criterion == ML_TREE_GINI && two)
        run_sweep(s, node, table, ML_TREE_GINI, true, true);
    else if (criterion == ML_TREE_GINI && node->packed)
        run_sweep(s, node, table, ML_TREE_GINI, true, false);
    else if (criterion == ML_TREE_GINI)
        run_sweep(s, node, table, ML_TREE_GINI, false, false);
    else if (two)
        run_sweep(s, node, table, ML_TREE_ENTROPY, true, true);
    else if (node->packed)
        run_sweep(s, node, table, ML_TREE_ENTROPY, true, false);
    else
        run_sweep(s, node, table, ML_TREE_ENTROPY, false, false);
}

static void sort_rows(sweep *s, const ml_node_rows *node, const ml_ranks *ranks, uint64_t *items)
{
    const uint32_t *rows = node->places, *payloads = node->payloads;
    size_t count = s->count = node->count;
    if (ranks->narrow)
        for (size_t i = 0; i < count; i++)
            items[i] = ml_keyed(ranks->narrow[rows[i]], payloads[i]);
    else
        for (size_t i = 0; i < count; i++)
            items[i] = ml_keyed(ranks->wide[rows[i]], payloads[i]);
    s->items = ml_sort_keyed(items, items + count, count, ranks->largest);
}

/* Writes an item for each label that has some weight. One more item's room may be written to. */
static inline uint64_t *put_merged(uint64_t *item, uint32_t rank, const uint32_t *weights,
                                   size_t classes)
{
    for (uint32_t label = 0; label < classes; label++) {
        uint32_t weight = weights[label];
        for (; __builtin_expect(weight > ML_HEAVIEST_PAYLOAD, 0); weight -= ML_HEAVIEST_PAYLOAD)
            *item++ = ml_keyed(rank, (uint32_t)ML_HEAVIEST_PAYLOAD << ML_LABEL_BITS | label);
        *item = ml_keyed(rank, weight << ML_LABEL_BITS | label);
        item += weight > 0;
    }
    return item;
}

/* With many rows and few ranks, all rows of one rank and class become one heavy item. */
static void merge_rows(sweep *s, const ml_node_rows *node, const ml_ranks *ranks,
                       ml_split_scratch *scratch)
{
    uint32_t *restrict cells = scratch->cells;
    size_t classes = node->classes;
    for (size_t i = 0, count = node->count; i < count; i++) {
        ml_outcome row = ml_outcome_of(node, true, node->payloads[i]);
        cells[ml_rank_at(ranks, node->places[i]) * classes + row.label] += (uint32_t)row.weight;
    }
    uint64_t *item = scratch->items;
    for (uint32_t rank = 0; rank <= ranks->largest; rank++)
        item = put_merged(item, rank, cells + rank * classes, classes);
    memset(cells, 0, ((size_t)ranks->largest + 1) * classes * sizeof *cells);
    s->items = scratch->items;
    s->count = (size_t)(item - scratch->items);
}

/* The rows on each side of the window are merged under the rank next to it. That rank may not be
 * theirs, but the screen has shown that a cut beside them then loses. Keys count from that rank. */
static void sort_window(sweep *s, const ml_node_rows *node, ml_ranks ranks, const ml_window *window,
                        uint64_t *items)
{
    const uint32_t *places = node->places, *payloads = node->payloads;
    uint32_t low = window->low, span = window->high - low;
    uint64_t *inside = put_merged(items, 0, window->below, node->classes), *item = inside;
    for (size_t i = 0, count = node->count; i < count; i++) {
        uint32_t offset = ml_rank_at(&ranks, places[i]) - low;
        *item = ml_keyed(offset + 1, payloads[i]);
        item += offset <= span;
    }
    size_t count = (size_t)(item - inside);
    const uint64_t *sorted = ml_sort_keyed(inside, item, count, span + 1);
    if (sorted != inside)
        memcpy(inside, sorted, count * sizeof *sorted);
    s->items = items;
    s->count = (size_t)(put_merged(item, span + 2, window->above, node->classes) - items);
    s->first_rank = low - 1;
}

static void leave_out_missing(sweep *s, const ml_node_rows *node, uint32_t missing)
{
    while (s->count > 0 && ml_key_of(s->items[s->count - 1]) == missing) {
        ml_outcome row = ml_outcome_of(node, node->packed, (uint32_t)s->items[--s->count]);
        s->weight -= row.weight;
        if (node->classes)
            s->totals[row.label] -= row.weight;
        else
            s->sum -= row.sum;
    }
}

static double least_side(const ml_tree_context *context, double known)
{
    double least = context->settings.min_leaf;
    if (context->settings.method != ML_TREE_C45)
        return least;
    double share = C45_SIDE_SHARE * known / (double)context->shape->classes;
    return fmax(least, fmin(share, C45_LARGEST_SIDE));
}

/* The weight of the fewest items at one end that make up `min_leaf` rows. */
static int64_t weight_of_end(const ml_tree_context *context, const ml_node_rows *node,
                             const sweep *s, bool from_right)
{
    int64_t weight = 0;
    double rows = 0;
    for (size_t i = 0; i < s->count && rows < context->settings.min_leaf - ML_WEIGHT_SLACK; i++) {
        uint32_t payload = (uint32_t)s->items[from_right ? s->count - 1 - i : i];
        weight += node->outcomes[payload].weight;
        rows += ml_copies_of(context, node->rows[payload], node->outcomes[payload].weight);
    }
    return weight;
}

/* Sets the weights that the left side may have. False when there are none. */
static bool limit_sides(const ml_tree_context *context, const ml_node_rows *node, sweep *s)
{
    if (ml_counts_rows(context)) {
        s->least = weight_of_end(context, node, s, false);
        s->most = s->weight - weight_of_end(context, node, s, true);
        return s->count > 0 && s->least <= s->most;
    }
    double known = (double)s->weight * node->unit;
    double least = least_side(context, known) - ML_WEIGHT_SLACK;
    if (2 * least > known)
        return false;
    s->least = (int64_t)ceil(least / node->unit);
    s->most = s->weight - s->least;
    return s->least <= s->most;
}

/* C4.5 charges a threshold the bits that it takes to say which one it is (Quinlan, 1996). */
static void charge_for_threshold(const sweep *s, const ml_node_rows *node, ml_split *split)
{
    double all = (double)node->weight;
    split->gain -= log2((double)s->cuts) / (all * node->unit);
    split->information = -ml_x_log_x((double)s->best_left / all) -
                         ml_x_log_x((double)(s->weight - s->best_left) / all) -
                         ml_x_log_x((double)(node->weight - s->weight) / all);
    if (split->gain <= node->tie)
        split->kind = ML_SPLIT_NONE;
}

ml_status ml_split_number(const ml_tree_context *context, const ml_node_rows *node,
                          const ml_window *window, ml_split_scratch *scratch, ml_split *split)
{
    const ml_ranks *ranks = &node->ranks[split->column];
    if (ranks->distinct < 2)
        return ML_OK;
    size_t classes = node->classes, cells = ((size_t)ranks->largest + 1) * classes;
    ML_TRY(ML_RESERVE(scratch->alloc, scratch->items, scratch->items_capacity, 2 * node->count));
    /* The padding keeps two threads' counters off one cache line. */
    ML_TRY(ML_RESERVE(scratch->alloc, scratch->weights, scratch->weights_capacity,
                      2 * (classes + CACHE_LINE_WEIGHTS)));
    sweep s = {.left = scratch->weights + CACHE_LINE_WEIGHTS,
               .totals = scratch->weights + CACHE_LINE_WEIGHTS + classes,
               .weight = node->weight,
               .sum = node->sum};
    for (size_t c = 0; c < classes; c++) {
        s.left[c] = 0;
        s.totals[c] = node->totals[c];
    }
    bool has_few_ranks = node->packed && cells <= CELLS_PER_ROW * node->count;
    if (window->narrowed && !(has_few_ranks && window->high - window->low > ranks->largest / 2)) {
        sort_window(&s, node, *ranks, window, scratch->items);
    } else if (has_few_ranks) {
        ML_TRY(ml_split_reserve_cells(scratch, cells));
        merge_rows(&s, node, ranks, scratch);
    } else {
        sort_rows(&s, node, ranks, scratch->items);
    }
    if (ranks->largest == ranks->distinct)
        leave_out_missing(&s, node, ranks->distinct);

    if (!limit_sides(context, node, &s) || ml_key_of(s.items[0]) == ml_key_of(s.items[s.count - 1]))
        return ML_OK;
    find_cut(&s, node, context);
    if (s.cuts == 0)
        return ML_OK;
    split->kind = ML_SPLIT_FOUND;
    split->low = s.first_rank + ml_key_of(s.items[s.best]);
    split->high = s.first_rank + ml_key_of(s.items[s.best + 1]);
    split->gain = s.drop / (double)node->weight;
    if (context->settings.method == ML_TREE_C45)
        charge_for_threshold(&s, node, split);
    return ML_OK;
}
