/* A model: one tree, or many whose answers are combined. */
#ifndef ML_TREE_FOREST_H
#define ML_TREE_FOREST_H
#include "tree/tree.h"

enum { ML_FOREST_MOST_TREES = 100000 };

/* Start from zeroes. Its trees point to its shape, so it must not move. */
typedef struct {
    ml_alloc *alloc;
    ml_tree_shape shape;
    ml_tree *trees;
    size_t count;
} ml_forest;

/* Makes `count` empty trees, and copies the shape. */
ml_status ml_forest_init(ml_forest *forest, ml_alloc *alloc, const ml_tree_shape *shape,
                         size_t count, bool share_missing);
/* Frees all but the first `count` trees. */
void ml_forest_keep(ml_forest *forest, size_t count);
void ml_forest_free(ml_forest *forest);

/* Appends a tree's nodes in the format that docs/model-files.md describes. */
ml_status ml_tree_write(const ml_tree *tree, bool sparse, ml_buffer *out);
/* Fills an empty tree, and trusts nothing in the bytes. */
ml_status ml_tree_read(ml_tree *tree, const uint8_t *bytes, size_t size, bool sparse,
                       ml_error *error);

#endif
