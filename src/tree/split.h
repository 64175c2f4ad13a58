/* Finds the best split of one node's rows on one column. */
#ifndef ML_TREE_SPLIT_H
#define ML_TREE_SPLIT_H
#include "tree/ranks.h"
#include "tree/router.h"
#include "tree/settings.h"

/* For a loop that is written once and compiled for each value of its constant arguments. */
#define ML_SPECIALISED static inline __attribute__((always_inline))

/* What all the trees of a model grow from. It does not change while they do. */
typedef struct {
    const ml_tree_shape *shape;
    const ml_tree_examples *examples;
    ml_tree_settings settings;
    size_t rows;     /* that have a target */
    ml_ranks *ranks; /* for each column */
    double *n_log_n; /* for entropy without weights: [rows + 1] */
} ml_tree_context;

/* Whether `min_leaf` must be held to the rows themselves, which differ from their weight. C4.5
 * counts the weight everywhere, as it does for shared rows. */
static inline bool ml_counts_rows(const ml_tree_context *context)
{
    return context->examples->weights && context->settings.method != ML_TREE_C45;
}

/* How many copies of a row, or what part of it, have that weight. The examples have weights. */
static inline double ml_copies_of(const ml_tree_context *context, uint32_t row, int64_t weight)
{
    return (double)weight / (double)context->examples->weights[row];
}

/* A payload stands for a row while it is sorted. In a node of whole rows with classes, it is
 * weight << ML_LABEL_BITS | label, which spares a look-up. Otherwise it indexes `outcomes`. */
enum { ML_LABEL_BITS = 12, ML_HEAVIEST_PAYLOAD = (1 << (32 - ML_LABEL_BITS)) - 1 };

typedef struct {
    int64_t weight;
    union {
        uint32_t label;
        double sum; /* weight times the target, in deviations from the node's mean */
    };
} ml_outcome;

/* A node's rows. Labels number only the classes that are present. */
typedef struct {
    size_t count, classes;
    uint32_t *rows, *payloads;
    const ml_ranks *ranks; /* for each column */
    uint32_t *places;      /* of the rows in those */
    ml_outcome *outcomes;
    size_t outcomes_capacity;
    bool packed;
    double unit;     /* of the weights here, in rows */
    int64_t weight;  /* in all */
    int64_t *totals; /* for each label */
    double sum;      /* of the outcomes, in regression */
    double tie;      /* gains that are closer than this are equal */
} ml_node_rows;

/* `node` starts zeroed. */
ml_status ml_node_rows_new(ml_alloc *alloc, const ml_tree_context *context, ml_node_rows *node);
ml_status ml_node_rows_load(ml_alloc *alloc, const ml_tree_context *context,
                            const ml_sample *samples, size_t count, const ml_tree_entry *entries,
                            size_t entry_count, ml_node_rows *node);
void ml_node_rows_free(ml_alloc *alloc, ml_node_rows *node);

static inline ml_outcome ml_outcome_of(const ml_node_rows *node, bool packed, uint32_t payload)
{
    if (!packed)
        return node->outcomes[payload];
    return (ml_outcome){payload >> ML_LABEL_BITS, .label = payload & ((1 << ML_LABEL_BITS) - 1)};
}

typedef enum {
    ML_SPLIT_NONE,
    ML_SPLIT_LOPSIDED, /* fewer than two branches have min_leaf rows */
    ML_SPLIT_FOUND,
} ml_split_kind;

typedef struct {
    ml_split_kind kind;
    uint32_t column;
    uint32_t low, high; /* the ranks on each side of a threshold */
    /* Among the rows without a missing value, times their share. In regression, a share of the
     * variance. */
    double gain;
    /* For C4.5: the entropy of the branches' weights. The missing values count as a branch. */
    double information;
} ml_split;

/* One thread's working memory. Start from {alloc}. */
typedef struct {
    ml_alloc *alloc;
    uint64_t *items;
    int64_t *weights;
    uint32_t *cells; /* all 0 between calls */
    double *table;
    struct ml_level {
        uint32_t level, line;
        double order;
    } * levels;
    uint32_t *groups; /* of the last category that was split in two */
    size_t group_count;
    size_t effort; /* the work of trying groups, which the number of rows does not tell */
    size_t items_capacity, weights_capacity, cells_capacity, table_capacity, levels_capacity,
        groups_capacity;
} ml_split_scratch;

enum { ML_MOST_SCREENED_CLASSES = 28 };

/* Unless it is `narrowed`, all the ranks, and nothing else is set. */
typedef struct {
    bool narrowed;
    uint32_t low, high;
    uint32_t below[ML_MOST_SCREENED_CLASSES], above[ML_MOST_SCREENED_CLASSES]; /* by label */
} ml_window;

ml_status ml_split_number(const ml_tree_context *context, const ml_node_rows *node,
                          const ml_window *window, ml_split_scratch *scratch, ml_split *split);
ml_status ml_split_category(const ml_tree_context *context, const ml_node_rows *node,
                            ml_split_scratch *scratch, ml_split *split);

/* Narrows `window` to the ranks where a threshold may be the best and may come near `gain`.
 * False when there are none. */
bool ml_split_screen(const ml_tree_context *context, const ml_node_rows *node, size_t column,
                     double gain, ml_window *window);

/* Makes room for that many cells. */
ml_status ml_split_reserve_cells(ml_split_scratch *scratch, size_t count);
void ml_split_scratch_free(ml_split_scratch *scratch);

/* Weights that are this close, in rows, are equal: shares of a row are rounded. */
#define ML_WEIGHT_SLACK 1e-6

static inline double ml_x_log_x(double x)
{
    return x > 0 ? x * log2(x) : 0;
}

#endif
