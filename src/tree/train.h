/* Learns a model: ranks the columns, grows and prunes each tree, and predicts out of the bag.
 * One tree shares its columns out over the threads, and a forest its trees. */
#ifndef ML_TREE_TRAIN_H
#define ML_TREE_TRAIN_H
#include "core/pool.h"
#include "core/trace.h"
#include "tree/forest.h"
#include "tree/settings.h"

typedef struct ml_training ml_training;

/* Will fill the empty trees of `forest`. Only a lone tree is traced. ML_INVALID when no row has a
 * target or the settings do not suit the shape. Free `*out` even after a failure. */
ml_status ml_training_new(ml_forest *forest, const ml_tree_examples *examples,
                          const ml_tree_settings *settings, ml_pool *pool, const ml_trace *trace,
                          ml_training **out);

/* Before the first step: grow nothing, and only trace the candidates at a node of `model`. */
void ml_training_survey(ml_training *training, const ml_tree *model, size_t node);

/* A unit of the budget is some tens of microseconds. */
ml_status ml_training_step(ml_training *training, size_t budget);

/* After a lone tree is finished: swaps it for the empty `out`, and begins another from the same
 * ranks. The examples' weights may have changed. */
void ml_training_again(ml_training *training, ml_tree *out);

/* Makes the next steps end soon: what is not yet split becomes a leaf, and the forest keeps only
 * the trees that were begun. */
void ml_training_hurry(ml_training *training);

/* The trees that are finished, and the nodes so far of a lone tree. */
size_t ml_training_progress(const ml_training *training, size_t *nodes);

/* After bootstrapping: each row's prediction by the trees that never saw it, as ml_prediction has
 * them. Otherwise NULL. */
const double *ml_training_out_of_bag(const ml_training *training);

/* Accepts NULL. */
void ml_training_free(ml_training *training);

enum { ML_TREE_WORK_PER_UNIT = 4096 };

#endif
