/* Splits on a category: a branch for each level, or the best two groups of levels. */
#include <stdlib.h>
#include <string.h>

#include "tree/split.h"

/* Every way to part this many levels is tried. More are ordered by this many classes in turn. */
enum { MOST_LEVELS_TO_COMBINE = 12, MOST_ORDERS = 10 };

/* The table's lines: three working ones, then one for each level that is present. A line is a
 * weight in rows, followed by the weight of each class or by the sum of the outcomes. Where
 * ml_counts_rows holds, the rows themselves come last. */
enum { KNOWN, LEFT, RIGHT, FIRST_LEVEL };

typedef struct {
    const ml_tree_context *context;
    ml_split_scratch *scratch;
    size_t width, present;
    double margin, best; /* of scores */
    size_t scored;       /* the cells after the weight */
    size_t rows_cell;    /* the one that `min_leaf` is held to */
} tally;

static double *line(const tally *t, size_t index)
{
    return t->scratch->table + index * t->width;
}

static void add_line(const tally *t, size_t to, size_t from, double sign)
{
    for (size_t i = 0; i < t->width; i++)
        line(t, to)[i] += sign * line(t, from)[i];
}

/* Minus the impurity times the weight, less a term that no split changes. */
static double score(const tally *t, size_t index)
{
    const double *cells = line(t, index);
    bool entropy = t->context->settings.criterion == ML_TREE_ENTROPY;
    double sum = 0;
    for (size_t i = 1; i <= t->scored; i++)
        sum += entropy ? ml_x_log_x(cells[i]) : cells[i] * cells[i];
    return entropy ? sum - ml_x_log_x(cells[0]) : sum / cells[0];
}

static bool is_heavy_enough(const tally *t, size_t index)
{
    return line(t, index)[t->rows_cell] >= t->context->settings.min_leaf - ML_WEIGHT_SLACK;
}

/* While it runs, `cells` holds the line of each level. */
static ml_status tally_levels(tally *t, const ml_node_rows *node, size_t column)
{
    ml_split_scratch *scratch = t->scratch;
    size_t levels = t->context->shape->levels[column], most = ML_MIN(levels, node->count);
    ML_TRY(ml_split_reserve_cells(scratch, levels));
    ML_TRY(ML_RESERVE(scratch->alloc, scratch->levels, scratch->levels_capacity, most));
    ML_TRY(ML_RESERVE(scratch->alloc, scratch->groups, scratch->groups_capacity, most));
    ML_TRY(ML_RESERVE(scratch->alloc, scratch->table, scratch->table_capacity,
                      (FIRST_LEVEL + most) * t->width));
    memset(scratch->table, 0, (FIRST_LEVEL + most) * t->width * sizeof(double));
    const ml_tree_column *source = &t->context->examples->columns[column];
    for (size_t i = 0; i < node->count; i++) {
        double value = ml_tree_value(source, node->rows[i]);
        if (!(value >= 0))
            continue;
        uint32_t level = (uint32_t)value;
        if (scratch->cells[level] == 0) {
            scratch->levels[t->present].level = level;
            scratch->cells[level] = (uint32_t)(FIRST_LEVEL + t->present++);
        }
        ml_outcome row = ml_outcome_of(node, node->packed, node->payloads[i]);
        double *cells = line(t, scratch->cells[level]), weight = (double)row.weight * node->unit;
        cells[0] += weight;
        if (t->rows_cell)
            cells[t->rows_cell] += ml_copies_of(t->context, node->rows[i], row.weight);
        if (node->classes)
            cells[1 + row.label] += weight;
        else
            cells[1] += row.sum * node->unit;
    }
    for (size_t i = 0; i < t->present; i++) {
        scratch->cells[scratch->levels[i].level] = 0;
        scratch->levels[i].line = (uint32_t)(FIRST_LEVEL + i);
        add_line(t, KNOWN, FIRST_LEVEL + i, 1);
    }
    return ML_OK;
}

static void split_by_level(tally *t, double all, ml_split *split)
{
    size_t heavy = 0;
    t->best = 0;
    split->information = -ml_x_log_x(1 - line(t, KNOWN)[0] / all);
    for (size_t i = FIRST_LEVEL; i < FIRST_LEVEL + t->present; i++) {
        heavy += is_heavy_enough(t, i);
        t->best += score(t, i);
        split->information -= ml_x_log_x(line(t, i)[0] / all);
    }
    split->kind = heavy >= 2 ? ML_SPLIT_FOUND : ML_SPLIT_LOPSIDED;
}

static void empty_left(const tally *t)
{
    memset(line(t, LEFT), 0, t->width * sizeof(double));
    memcpy(line(t, RIGHT), line(t, KNOWN), t->width * sizeof(double));
}

/* Moves a level to the left, or back for a sign of -1. Says whether the split is the best yet. */
static bool move_improves(tally *t, size_t index, double sign)
{
    t->scratch->effort += t->width;
    add_line(t, LEFT, t->scratch->levels[index].line, sign);
    add_line(t, RIGHT, t->scratch->levels[index].line, -sign);
    if (!is_heavy_enough(t, LEFT) || !is_heavy_enough(t, RIGHT))
        return false;
    double both = score(t, LEFT) + score(t, RIGHT);
    if (both <= t->best + t->margin)
        return false;
    t->best = both;
    return true;
}

/* A Gray code moves one level at a time. The last level stays on the right. */
static void try_all_groups(tally *t)
{
    uint32_t left = 0, best = 0;
    empty_left(t);
    for (uint32_t step = 1; step < 1U << (t->present - 1); step++) {
        int index = __builtin_ctz(step);
        left ^= 1U << index;
        if (move_improves(t, (size_t)index, left >> index & 1 ? 1 : -1))
            best = left;
    }
    for (size_t i = 0; i < t->present; i++)
        t->scratch->groups[i] = 2 * t->scratch->levels[i].level + !(best >> i & 1);
}

static int compare_orders(const void *first, const void *second)
{
    const struct ml_level *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->level > b->level) - (a->level < b->level);
}

/* Tries each cut of the levels, in the order of one class's share or of the mean. For two classes
 * and for regression the best split is among these (Breiman and others, 1984). */
static void try_ordered_groups(tally *t, size_t cell)
{
    struct ml_level *levels = t->scratch->levels;
    for (size_t i = 0; i < t->present; i++)
        levels[i].order = line(t, levels[i].line)[cell] / line(t, levels[i].line)[0];
    qsort(levels, t->present, sizeof *levels, compare_orders);
    size_t on_left = 0;
    empty_left(t);
    for (size_t i = 0; i + 1 < t->present; i++)
        if (move_improves(t, i, 1))
            on_left = i + 1;
    for (size_t i = 0; on_left > 0 && i < t->present; i++)
        t->scratch->groups[i] = 2 * levels[i].level + (i >= on_left);
}

static void try_orders_of_heaviest(tally *t, size_t classes)
{
    double weights[ML_TREE_MOST_CLASSES];
    memcpy(weights, line(t, KNOWN) + 1, classes * sizeof *weights);
    for (size_t order = 0; order < ML_MIN(classes, MOST_ORDERS); order++) {
        size_t heaviest = ml_tree_majority(weights, classes);
        weights[heaviest] = -1;
        try_ordered_groups(t, 1 + heaviest);
    }
}

static void split_in_two(tally *t, size_t classes, ml_split *split)
{
    t->best = -INFINITY;
    /* With a limit on leaves, the best split that is allowed may be out of order. */
    bool order_suffices = classes <= 2 && t->context->settings.min_leaf <= 1;
    if (!order_suffices && t->present <= MOST_LEVELS_TO_COMBINE)
        try_all_groups(t);
    else if (classes <= 2)
        try_ordered_groups(t, 1);
    else
        try_orders_of_heaviest(t, classes);
    t->scratch->group_count = t->present;
    if (isfinite(t->best))
        split->kind = ML_SPLIT_FOUND;
}

ml_status ml_split_category(const ml_tree_context *context, const ml_node_rows *node,
                            ml_split_scratch *scratch, ml_split *split)
{
    double all = (double)node->weight * node->unit;
    tally t = {context, scratch, .margin = node->tie * all, .scored = ML_MAX(node->classes, 1)};
    t.rows_cell = ml_counts_rows(context) ? 1 + t.scored : 0;
    t.width = 1 + ML_MAX(t.scored, t.rows_cell);
    ML_TRY(tally_levels(&t, node, split->column));
    if (context->settings.method != ML_TREE_CART && t.present > 0)
        split_by_level(&t, all, split);
    else if (t.present > 1)
        split_in_two(&t, node->classes, split);
    if (split->kind != ML_SPLIT_NONE)
        split->gain = (t.best - score(&t, KNOWN)) / all;
    return ML_OK;
}
