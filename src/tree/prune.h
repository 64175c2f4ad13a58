/* Cutting a grown tree back. Each way leaves the cut nodes for ml_tree_compact to drop.
 *
 * Events, with the grower's node numbers:
 *   prune  node, before, after (errors or costs), or node, chi_square, p_value
 *   raise  node, child, before, after */
#ifndef ML_TREE_PRUNE_H
#define ML_TREE_PRUNE_H
#include "core/trace.h"
#include "tree/router.h"

/* Removes, from the bottom up, each last split that chance would explain. */
ml_status ml_prune_insignificant(ml_tree *tree, double significance, const ml_trace *trace);

/* Leaves the smallest subtree that minimises the leaves' mean impurity plus `alpha` a leaf. */
ml_status ml_prune_by_cost(ml_tree *tree, ml_tree_criterion criterion, double alpha,
                           const ml_trace *trace);

/* Removes the subtrees that mend no training error. */
ml_status ml_prune_useless(ml_tree *tree, const ml_trace *trace);

/* The weight of a node's rows that are not of its majority. */
double ml_tree_errors(const double *summary, size_t classes, double weight);

/* C4.5's pruning by a pessimistic estimate of the errors. Start from zeroes. */
typedef struct {
    ml_tree *tree;
    const ml_trace *trace;
    double confidence, deviations;
    bool raising;
    ml_router router;
    double *summary;
    double trial; /* the errors so far of the branch that is being tried in its parent's place */
} ml_pessimist;

ml_status ml_pessimist_start(ml_pessimist *self, ml_tree *tree, const ml_tree_examples *examples,
                             double confidence, bool raising, const ml_trace *trace);
/* As ml_grower_step. */
ml_status ml_pessimist_step(ml_pessimist *self, int64_t *work);
void ml_pessimist_free(ml_pessimist *self);

#endif
