/* The one tree type: nodes in an array, where children stand together and after their parent. */
#ifndef ML_TREE_H
#define ML_TREE_H
#include "tree/examples.h"

typedef enum { ML_TREE_ENTROPY, ML_TREE_GINI, ML_TREE_VARIANCE } ml_tree_criterion;

/* A node's summary is the weight of each class, or for regression these. A tree stores only the
 * classes that a node has, so its size does not grow with the others. */
enum { ML_TREE_WEIGHT, ML_TREE_MEAN, ML_TREE_DEVIATION, ML_TREE_MOMENTS };

/* What ml_tree_branch gives in place of a branch. */
enum { ML_TREE_MISSING = -1, ML_TREE_NO_BRANCH = -2 };

typedef struct {
    double threshold; /* of a number: branch 0 takes the values up to it */
    double weight;    /* of the training rows that came here */
    double cost;      /* of the subtree, while it is pruned */
    uint32_t column, parent, first_child;
    uint32_t branches; /* 0 at a leaf */
    /* A category that is split in two has a range of `groups`; otherwise a branch for each level.
     */
    uint32_t first_group, group_count;
    uint32_t first_entry; /* its summary, by ascending index */
    uint16_t entry_count;
    /* In a boosted tree, 1 + the branch that was chosen for a missing value, and for a level that
     * `groups` lacks. Otherwise 0. */
    uint8_t missing_branch;
} ml_tree_node;

/* One number of a summary. */
typedef struct {
    uint32_t index;
    double value;
} ml_tree_entry;

/* Start from {alloc, shape, share_missing}. */
typedef struct {
    ml_alloc *alloc;
    const ml_tree_shape *shape;
    /* A row with a missing value goes down every branch in part, and not down the heaviest. */
    bool share_missing;
    ml_tree_node *nodes;
    ml_tree_entry *entries;
    uint32_t *groups; /* 2 * level + branch, ascending in each node */
    /* The same as a table by level, which spares a search. A node's table has the place and the
     * size of its groups, so one with few of many levels may cover only the first of them. */
    uint32_t *branch_codes;
    size_t size, entry_count, group_count;
    size_t leaves, depth; /* set by ml_tree_compact */
    size_t nodes_capacity, entries_capacity, groups_capacity, branch_codes_capacity;
} ml_tree;

static inline size_t ml_tree_width(const ml_tree_shape *shape)
{
    return shape->classes ? shape->classes : ML_TREE_MOMENTS;
}

static inline const ml_tree_entry *ml_tree_entries(const ml_tree *tree, size_t node)
{
    return tree->entries + tree->nodes[node].first_entry;
}

/* One of a regression node's moments. */
static inline double ml_tree_moment(const ml_tree *tree, size_t node, int moment)
{
    return tree->nodes[node].entry_count ? ml_tree_entries(tree, node)[moment].value : 0;
}

/* Each takes a whole summary, of ml_tree_width numbers. */
ml_status ml_tree_set_summary(ml_tree *tree, size_t node, const double *summary);
void ml_tree_get_summary(const ml_tree *tree, size_t node, double *summary);
/* Gives a node a copy of `entries`. */
ml_status ml_tree_set_entries(ml_tree *tree, size_t node, const ml_tree_entry *entries,
                              size_t count);

static inline int64_t ml_tree_other_branch(const ml_tree_node *node)
{
    return node->missing_branch ? node->missing_branch - 1 : ML_TREE_NO_BRANCH;
}

int64_t ml_tree_group_branch(const ml_tree *tree, const ml_tree_node *node, uint32_t level);

/* The branch of a split that a result of ml_tree_value takes. */
static inline int64_t ml_tree_branch(const ml_tree *tree, const ml_tree_node *node, double value)
{
    if (isnan(value))
        return node->missing_branch ? node->missing_branch - 1 : ML_TREE_MISSING;
    if (!tree->shape->levels[node->column])
        return value > node->threshold;
    if (value < 0)
        return ml_tree_other_branch(node);
    return node->group_count ? ml_tree_group_branch(tree, node, (uint32_t)value) : (int64_t)value;
}

/* Appends empty leaves; with a `count` of 1 on an empty tree, the root. */
ml_status ml_tree_add_children(ml_tree *tree, size_t parent, size_t count);
/* Gives a node a copy of `groups`. */
ml_status ml_tree_set_groups(ml_tree *tree, size_t node, const void *groups, size_t count);

/* Drops what pruning cut off, and numbers the nodes breadth first. */
ml_status ml_tree_compact(ml_tree *tree);

/* The node itself or, when no training row came to it, its nearest ancestor that has rows. */
size_t ml_tree_nearest_with_rows(const ml_tree *tree, size_t node);

/* The index of the largest; among those that differ only by rounding, the first. */
size_t ml_tree_majority(const double *weights, size_t count);

/* The same among the classes of a node that has rows. */
size_t ml_tree_node_majority(const ml_tree *tree, size_t node);

/* Of a node's rows: bits, Gini's index or the variance. */
double ml_tree_impurity(const ml_tree *tree, size_t node, ml_tree_criterion criterion);
/* How much lower it is in the node's children, on average. */
double ml_tree_gain(const ml_tree *tree, size_t node, ml_tree_criterion criterion);
/* Adds to each column the gains of its splits, times `factor` and their share of the rows. In
 * regression they are shares of the root's variance, which may itself overflow. */
void ml_tree_add_gains(const ml_tree *tree, ml_tree_criterion criterion, double factor,
                       double *by_column);

/* Leaves it empty and usable. */
void ml_tree_free(ml_tree *tree);

#endif
