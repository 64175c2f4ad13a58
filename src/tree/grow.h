/* Grows one tree at a time, from the root down, with no recursion.
 *
 * Events, with nodes, columns and levels counted from 0:
 *   node       node, depth, and the indexes and values of its summary
 *   candidate  column, gain, ratio (C4.5), threshold or groups
 *   split      column, first_child, threshold or groups
 *   leaf       reason: "pure", "empty", "depth", "few", "no_split" or "low_gain" */
#ifndef ML_TREE_GROW_H
#define ML_TREE_GROW_H
#include "core/pool.h"
#include "core/trace.h"
#include "tree/split.h"

typedef struct ml_grower ml_grower;

/* The columns of a node are shared out over `pool`. It and `trace` may be NULL. */
ml_status ml_grower_new(ml_alloc *alloc, const ml_tree_context *context, ml_pool *pool,
                        const ml_trace *trace, ml_grower **out);

/* Begins to fill the empty `tree`. `copies` is as for ml_router_start. */
ml_status ml_grower_start(ml_grower *grower, ml_tree *tree, const uint8_t *copies,
                          ml_random random);

/* After the start: grows nothing, but reports the candidates among the rows that come to a node of
 * `model`. */
ml_status ml_grower_survey(ml_grower *grower, const ml_tree *model, size_t node);

/* Goes on until it has used up `*work`, which counts cells of the table. ML_PAUSED until done. */
ml_status ml_grower_step(ml_grower *grower, int64_t *work);

/* Accepts NULL. */
void ml_grower_free(ml_grower *grower);

#endif
