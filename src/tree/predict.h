/* Sends rows down finished trees. An explanation is the same walk, with a trace.
 *
 * Events:
 *   test  node, child (absent where no branch takes the value), share
 *   end   node, share */
#ifndef ML_TREE_PREDICT_H
#define ML_TREE_PREDICT_H
#include "core/pool.h"
#include "core/trace.h"
#include "tree/tree.h"

/* How boosted trees are combined. With neither `votes` nor `starts`, trees are averaged. */
typedef struct {
    const double *votes;  /* AdaBoost: what each tree gives to its class */
    const double *starts; /* gradient boosting: tree t adds its number to the sum t % outputs */
    size_t outputs;
    /* Those that it learned, or 0 for numbers. Of two, the one sum is the second's log-odds. */
    size_t classes;
} ml_ensemble;

typedef struct {
    const ml_tree *trees;
    size_t tree_count;
    const ml_tree_examples *examples;
    /* Optional, [tree_count][(rows + 7) / 8]: a tree has no say on the rows whose bit is set. */
    const uint8_t *bags;
    ml_pool *pool;
    const ml_trace *trace; /* only without a pool */
    /* [rows]: the number, or the index of the likeliest class. NaN where no tree had a say. */
    double *predictions;
    double *probabilities; /* optional, [rows][classes] */
    ml_ensemble ensemble;
    size_t done; /* rows; start from 0 */

    /* Private. */
    size_t chunk_rows, round_rows, next_tree, round_trees, frames_each;
    ml_status status;
    double *sums;
    struct ml_tree_frame *frames;
} ml_prediction;

static inline size_t ml_prediction_classes(const ml_prediction *self)
{
    bool is_boosted = self->ensemble.votes || self->ensemble.starts;
    return is_boosted ? self->ensemble.classes : self->trees->shape->classes;
}

/* As ml_grower_step. */
ml_status ml_prediction_step(ml_prediction *self, int64_t *work);
void ml_prediction_free(ml_prediction *self, ml_alloc *alloc);

#endif
