/* Numbers distinct texts in the order first seen: a column's levels, or a dataset's names. */
#ifndef ML_LEVELS_H
#define ML_LEVELS_H
#include "core/store.h"
#include "data/dataset.h"

/* Start from {.alloc = alloc}, and end with ml_store_free. */
typedef ml_store ml_levels;

/* Adds the text when it is new. ML_INVALID when it holds a zero byte. */
ml_status ml_levels_add(ml_levels *levels, const char *text, size_t length, int32_t *code);

/* ML_MISSING_CODE when absent. */
int32_t ml_levels_find(const ml_levels *levels, const char *text, size_t length);

/* Copies them into a column that has none. */
ml_status ml_levels_give(const ml_levels *levels, ml_column *column);

#endif
