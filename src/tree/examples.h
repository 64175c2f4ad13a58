/* The rows that a tree learns from or predicts for, as views of a dataset's columns. */
#ifndef ML_TREE_EXAMPLES_H
#define ML_TREE_EXAMPLES_H
#include <math.h>

#include "core/core.h"

enum { ML_TREE_MOST_CLASSES = 4096 };

/* One of `numbers`, `codes` and `pixels` is set. */
typedef struct {
    const double *numbers;
    const int32_t *codes; /* negative is missing */
    const double *recode; /* optional: the value of each code */
    const uint8_t *pixels;
    size_t stride; /* from one row's pixel to the next's */
} ml_tree_column;

/* What a tree must know of its columns and its target. */
typedef struct {
    size_t columns;
    const uint32_t *levels; /* for each column: 0 for a number */
    size_t classes;         /* 0 for regression */
} ml_tree_shape;

typedef struct {
    size_t rows;
    const ml_tree_column *columns;
    /* For learning: a class or a finite number for each row. Negative or NaN leaves the row out. */
    const int32_t *labels;
    const double *targets;
    const int64_t *weights; /* optional: how much each row counts, from ml_weights_fix */
} ml_tree_examples;

/* A number, a level, -1 for a category that is none of the levels, or NaN for a missing value. */
static inline double ml_tree_value(const ml_tree_column *column, size_t row)
{
    if (column->numbers)
        return column->numbers[row];
    if (column->pixels)
        return column->pixels[row * column->stride] / 255.0;
    if (column->codes[row] < 0)
        return NAN;
    return column->recode ? column->recode[column->codes[row]] : column->codes[row];
}

static inline bool ml_tree_has_target(const ml_tree_examples *examples, size_t row)
{
    return examples->labels ? examples->labels[row] >= 0 : !isnan(examples->targets[row]);
}

#endif
