/* Grows a tree whose leaves take Newton steps on a loss, from histograms of binned columns.
 *
 * Its nodes are those of a regression tree. The weight counts the rows, and the mean is the step
 * times the rate. The variance is the gain of the splits at and below the node for each of its
 * rows, so a tree's importances are its shares of the gain. */
#ifndef ML_TREE_NEWTON_H
#define ML_TREE_NEWTON_H
#include "tree/loss.h"
#include "tree/tree.h"

typedef struct {
    size_t depth;
    int64_t min_leaf;
    double rate, penalty;
    size_t features; /* the columns drawn at each node; 0 takes all */
} ml_newton_settings;

typedef struct ml_newton ml_newton;

/* It reads `settings` and `bins` as it goes; at a depth of 0 the bins need not be ready. */
ml_status ml_newton_new(const ml_bins *bins, ml_loss *loss, const ml_newton_settings *settings,
                        ml_newton **out);

/* Begins to fill the empty `tree`, for one output of the loss. `drawn` is as for ml_loss_derive. */
ml_status ml_newton_start(ml_newton *self, ml_tree *tree, size_t output, const bool *drawn,
                          ml_random random);

/* As ml_grower_step. When it is done, the loss's scores have gained the tree's answers. */
ml_status ml_newton_step(ml_newton *self, int64_t *work);

/* Accepts NULL. */
void ml_newton_free(ml_newton *self);

#endif
