/* Copies of the ranks for ever fewer rows. A small node's rows lie far apart in the whole table,
 * and reading them there at every level would cost more than the search for splits. */
#ifndef ML_TREE_FOCUS_H
#define ML_TREE_FOCUS_H
#include "tree/split.h"

enum { ML_MOST_COPIES = 12 };

typedef struct {
    size_t rows, depth; /* of the node that it was made for; it serves that node's subtree */
    uint32_t *places;   /* for each row of the table */
    ml_ranks *ranks;    /* for each column; `values` are the table's */
    uint8_t *bytes;
    size_t capacity;
} ml_rank_copy;

/* Start from {alloc, context}. */
typedef struct {
    ml_alloc *alloc;
    const ml_tree_context *context;
    ml_rank_copy copies[ML_MOST_COPIES];
    size_t count;
    const ml_ranks *source; /* of the last copy, while its columns are still to be filled */
    uint32_t *source_places;
    size_t source_places_capacity;
} ml_focus;

/* Sets the node's `ranks` and `places`. Nodes come depth first. */
ml_status ml_focus_on(ml_focus *focus, size_t depth, ml_node_rows *node);

/* Call before the node's ranks of a column are read. Safe from many threads for other columns. */
void ml_focus_fill(const ml_focus *focus, size_t column);

void ml_focus_free(ml_focus *focus);

#endif
