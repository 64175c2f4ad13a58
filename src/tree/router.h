/* Carries weighted training rows down a tree, depth first, on a stack of its own.
 * Growing and pruning both walk in this way. */
#ifndef ML_TREE_ROUTER_H
#define ML_TREE_ROUTER_H
#include "tree/tree.h"
#include "tree/weights.h"

typedef struct {
    int64_t weight;
    uint32_t row;
    uint32_t branch; /* the router's scratch */
} ml_sample;

/* A node that waits with its rows: a range of samples, and a share of those with a missing value.
 */
typedef struct {
    uint32_t node, depth;
    int purpose; /* the walker's; children inherit it */
    size_t start, count, missing_start, missing_count;
    double share;
    int64_t weight; /* the router's scratch */
    size_t top;     /* the samples from here on are free once this visit begins */
} ml_visit;

/* Start from {alloc, examples}. */
typedef struct {
    ml_alloc *alloc;
    const ml_tree_examples *examples;
    ml_sample *samples, *spare;
    ml_visit *visits;
    size_t waiting;
    size_t samples_capacity, spare_capacity, visits_capacity;
} ml_router;

/* Makes the root wait with every row that has a target, each `copies[row]` times if given. */
ml_status ml_router_start(ml_router *router, const uint8_t *copies, int purpose);

/* Takes the last visit that waits. Its rows are then `count` samples from `start`. */
ml_status ml_router_pop(ml_router *router, ml_visit *out);

/* Makes a visit that was taken wait again. It keeps its rows, though perhaps in another order. */
ml_status ml_router_push(ml_router *router, ml_visit visit);

/* Makes the children of a visit's node wait, the first on top. `known_branches`, which may be NULL,
 * has what ml_tree_branch would give for each of its rows. */
ml_status ml_router_divide(ml_router *router, const ml_tree *tree, const ml_visit *visit,
                           const uint32_t *known_branches);

/* Writes the summary of a visit's rows, and returns their weight. */
double ml_router_summarise(const ml_router *router, const ml_visit *visit, size_t classes,
                           double *summary);

/* The same as a node's entries, at a cost that does not grow with the classes that are absent.
 * `entries` has room for ml_tree_width of them, and `*count` is set to how many there are. */
double ml_router_entries(const ml_router *router, const ml_visit *visit, size_t classes,
                         ml_tree_entry *entries, size_t *count);

void ml_router_free(ml_router *router);

#endif
