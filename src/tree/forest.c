#include "tree/forest.h"

ml_status ml_forest_init(ml_forest *forest, ml_alloc *alloc, const ml_tree_shape *shape,
                         size_t count, bool share_missing)
{
    if (shape->classes > ML_TREE_MOST_CLASSES || count == 0 || count > ML_FOREST_MOST_TREES)
        return ML_LIMIT;
    uint32_t *levels = ml_malloc(alloc, shape->columns, sizeof *levels);
    *forest = (ml_forest){alloc, {shape->columns, levels, shape->classes}};
    forest->trees = ml_malloc(alloc, count, sizeof *forest->trees);
    if (!levels || !forest->trees)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < shape->columns; i++)
        levels[i] = shape->levels[i];
    while (forest->count < count)
        forest->trees[forest->count++] = (ml_tree){alloc, &forest->shape, share_missing};
    return ML_OK;
}

void ml_forest_keep(ml_forest *forest, size_t count)
{
    while (forest->count > count)
        ml_tree_free(&forest->trees[--forest->count]);
}

void ml_forest_free(ml_forest *forest)
{
    if (!forest->alloc)
        return;
    ml_forest_keep(forest, 0);
    ml_free(forest->alloc, forest->trees);
    ml_free(forest->alloc, (void *)forest->shape.levels);
    *forest = (ml_forest){0};
}
