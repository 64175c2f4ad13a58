#include "tree/tree.h"

#include <string.h>

static const double ROUNDING = 1e-9;

/* A word of `branch_codes` has two bits for each level: 1 + its branch, or 0 when it has none. */
enum { CODE_BITS = 2, CODE_MASK = 3, CODES_PER_WORD = 16 };

int64_t ml_tree_group_branch(const ml_tree *tree, const ml_tree_node *node, uint32_t level)
{
    if (level / CODES_PER_WORD < node->group_count) {
        uint32_t word = tree->branch_codes[node->first_group + level / CODES_PER_WORD];
        int64_t code = word >> (level % CODES_PER_WORD * CODE_BITS) & CODE_MASK;
        return code > 0 ? code - 1 : ml_tree_other_branch(node);
    }
    const uint32_t *group = tree->groups + node->first_group;
    for (uint32_t width = node->group_count; width > 1; width -= width / 2)
        group += group[width / 2] / 2 <= level ? width / 2 : 0;
    return *group / 2 == level ? (int64_t)(*group % 2) : ml_tree_other_branch(node);
}

static void fill_branch_codes(const uint32_t *groups, size_t count, uint32_t *words)
{
    memset(words, 0, count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        uint32_t level = groups[i] / 2, code = 1 + groups[i] % 2;
        if (level / CODES_PER_WORD < count)
            words[level / CODES_PER_WORD] |= code << (level % CODES_PER_WORD * CODE_BITS);
    }
}

ml_status ml_tree_add_children(ml_tree *tree, size_t parent, size_t count)
{
    size_t first = tree->size, size = first + count;
    if (size > INT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(tree->alloc, tree->nodes, tree->nodes_capacity, size));
    for (size_t i = first; i < size; i++)
        tree->nodes[i] = (ml_tree_node){.parent = (uint32_t)parent};
    if (first > 0) {
        tree->nodes[parent].first_child = (uint32_t)first;
        tree->nodes[parent].branches = (uint32_t)count;
    }
    tree->size = size;
    return ML_OK;
}

/* A summary that is set again keeps its place, if it fits there. */
static ml_status make_room_for_entries(ml_tree *tree, ml_tree_node *node, size_t count)
{
    if (count > node->entry_count || !tree->entries) {
        size_t first = tree->entry_count;
        if (first + count > UINT32_MAX)
            return ML_NO_MEMORY;
        ML_TRY(ML_RESERVE(tree->alloc, tree->entries, tree->entries_capacity, first + count + 1));
        node->first_entry = (uint32_t)first;
        tree->entry_count += count;
    }
    node->entry_count = (uint16_t)count;
    return ML_OK;
}

ml_status ml_tree_set_entries(ml_tree *tree, size_t node, const ml_tree_entry *entries,
                              size_t count)
{
    ML_TRY(make_room_for_entries(tree, &tree->nodes[node], count));
    memcpy(tree->entries + tree->nodes[node].first_entry, entries, count * sizeof *entries);
    return ML_OK;
}

ml_status ml_tree_set_summary(ml_tree *tree, size_t node, const double *summary)
{
    size_t count = 0, width = ml_tree_width(tree->shape);
    bool keeps_zeros = !tree->shape->classes;
    for (size_t i = 0; i < width; i++)
        count += keeps_zeros || summary[i] != 0;
    ML_TRY(make_room_for_entries(tree, &tree->nodes[node], count));
    ml_tree_entry *entry = tree->entries + tree->nodes[node].first_entry, *end = entry + count;
    for (uint32_t i = 0; entry < end; i++)
        if (keeps_zeros || summary[i] != 0)
            *entry++ = (ml_tree_entry){i, summary[i]};
    return ML_OK;
}

void ml_tree_get_summary(const ml_tree *tree, size_t node, double *summary)
{
    const ml_tree_entry *entries = ml_tree_entries(tree, node);
    memset(summary, 0, ml_tree_width(tree->shape) * sizeof *summary);
    for (size_t i = 0; i < tree->nodes[node].entry_count; i++)
        summary[entries[i].index] = entries[i].value;
}

ml_status ml_tree_set_groups(ml_tree *tree, size_t node, const void *groups, size_t count)
{
    size_t first = tree->group_count;
    if (first + count > UINT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(tree->alloc, tree->groups, tree->groups_capacity, first + count));
    ML_TRY(ML_RESERVE(tree->alloc, tree->branch_codes, tree->branch_codes_capacity, first + count));
    memcpy(tree->groups + first, groups, count * sizeof *tree->groups);
    fill_branch_codes(tree->groups + first, count, tree->branch_codes + first);
    tree->nodes[node].first_group = (uint32_t)first;
    tree->nodes[node].group_count = (uint32_t)count;
    tree->group_count += count;
    return ML_OK;
}

/* Until its turn comes, a node of `copy` holds the index of its original in `first_child`. */
static ml_status copy_breadth_first(const ml_tree *tree, ml_tree *copy)
{
    ML_TRY(ml_tree_add_children(copy, 0, 1));
    for (size_t i = 0, level_end = 1; i < copy->size; i++) {
        if (i == level_end) {
            copy->depth++;
            level_end = copy->size;
        }
        size_t original = copy->nodes[i].first_child;
        const ml_tree_node *node = &tree->nodes[original];
        ML_TRY(ml_tree_set_entries(copy, i, ml_tree_entries(tree, original), node->entry_count));
        copy->nodes[i].weight = node->weight;
        copy->nodes[i].first_child = 0;
        copy->leaves += node->branches == 0;
        if (node->branches == 0)
            continue;
        copy->nodes[i].column = node->column;
        copy->nodes[i].threshold = node->threshold;
        copy->nodes[i].missing_branch = node->missing_branch;
        if (node->group_count)
            ML_TRY(
                ml_tree_set_groups(copy, i, tree->groups + node->first_group, node->group_count));
        ML_TRY(ml_tree_add_children(copy, i, node->branches));
        for (uint32_t b = 0; b < node->branches; b++)
            copy->nodes[copy->nodes[i].first_child + b].first_child = node->first_child + b;
    }
    return ML_OK;
}

ml_status ml_tree_compact(ml_tree *tree)
{
    ml_tree copy = {tree->alloc, tree->shape, tree->share_missing};
    ml_status status = copy_breadth_first(tree, &copy);
    ml_tree_free(status == ML_OK ? tree : &copy);
    if (status == ML_OK)
        *tree = copy;
    return status;
}

size_t ml_tree_nearest_with_rows(const ml_tree *tree, size_t node)
{
    while (node > 0 && tree->nodes[node].weight == 0)
        node = tree->nodes[node].parent;
    return node;
}

size_t ml_tree_majority(const double *weights, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (weights[i] > weights[best] * (1 + ROUNDING))
            best = i;
    return best;
}

size_t ml_tree_node_majority(const ml_tree *tree, size_t node)
{
    const ml_tree_entry *entries = ml_tree_entries(tree, node);
    size_t best = 0, count = tree->nodes[node].entry_count;
    for (size_t i = 1; i < count; i++)
        if (entries[i].value > entries[best].value * (1 + ROUNDING))
            best = i;
    return count > 0 ? entries[best].index : 0;
}

/* A deviation is measured in `unit`s. */
static double impurity_in(const ml_tree *tree, size_t node, ml_tree_criterion criterion,
                          double unit)
{
    if (!tree->shape->classes)
        return pow(ml_tree_moment(tree, node, ML_TREE_DEVIATION) / unit, 2);
    const ml_tree_entry *entries = ml_tree_entries(tree, node);
    double impurity = 0;
    for (size_t i = 0; i < tree->nodes[node].entry_count; i++) {
        double share = entries[i].value / tree->nodes[node].weight;
        impurity += share * (criterion == ML_TREE_GINI ? 1 - share : -log2(share));
    }
    return impurity;
}

double ml_tree_impurity(const ml_tree *tree, size_t node, ml_tree_criterion criterion)
{
    return impurity_in(tree, node, criterion, 1);
}

static double gain_in(const ml_tree *tree, size_t node, ml_tree_criterion criterion, double unit)
{
    const ml_tree_node *split = &tree->nodes[node];
    if (split->branches == 0 || split->weight == 0)
        return 0;
    double gain = impurity_in(tree, node, criterion, unit);
    for (size_t child = split->first_child; child < split->first_child + split->branches; child++)
        gain -=
            tree->nodes[child].weight / split->weight * impurity_in(tree, child, criterion, unit);
    return fmax(gain, 0);
}

double ml_tree_gain(const ml_tree *tree, size_t node, ml_tree_criterion criterion)
{
    return gain_in(tree, node, criterion, 1);
}

void ml_tree_add_gains(const ml_tree *tree, ml_tree_criterion criterion, double factor,
                       double *by_column)
{
    double unit = tree->shape->classes ? 1 : ml_tree_moment(tree, 0, ML_TREE_DEVIATION);
    for (size_t i = 0; i < tree->size && unit > 0; i++)
        if (tree->nodes[i].branches)
            by_column[tree->nodes[i].column] += factor * tree->nodes[i].weight /
                                                tree->nodes[0].weight *
                                                gain_in(tree, i, criterion, unit);
}

void ml_tree_free(ml_tree *tree)
{
    ml_free(tree->alloc, tree->nodes);
    ml_free(tree->alloc, tree->entries);
    ml_free(tree->alloc, tree->groups);
    ml_free(tree->alloc, tree->branch_codes);
    *tree = (ml_tree){tree->alloc, tree->shape, tree->share_missing};
}
