/* Rows as vectors of numbers: categories one-hot, missing values filled, numbers scaled.
 * All of it is learned from the training rows alone. */
#ifndef ML_ENCODER_H
#define ML_ENCODER_H
#include "data/schema.h"

typedef enum { ML_SCALE_NONE, ML_SCALE_STANDARD, ML_SCALE_MINMAX } ml_scaling;

/* A number gives (value - center) / spread. A level gives 1 or 0, and 0 when it is unseen.
 * Pixels and levels are never scaled. A missing value stands for `fill`, the training mean before
 * scaling. */
typedef struct {
    uint32_t input;
    int32_t level;     /* -1 for a number */
    uint32_t baseline; /* 1 + the level that `drop_first` left out of this column, or 0 */
    double fill, center, spread;
} ml_feature;

/* Start from {.alloc = alloc}. */
typedef struct {
    ml_alloc *alloc;
    ml_feature *features; /* in the order of the inputs, and then of their levels */
    size_t width;
} ml_encoder;

/* A level gets a feature when a training row has it. `drop_first` leaves out each column's first
 * such level, as a model with an intercept needs; an unseen level then counts as missing. */
ml_status ml_encoder_learn(ml_encoder *encoder, const ml_match *training, ml_scaling scaling,
                           bool drop_first);

/* One row's `values` (see schema.h) to `width` numbers. */
void ml_encode_floats(const ml_encoder *encoder, const double *values, float *out);
void ml_encode_doubles(const ml_encoder *encoder, const double *values, double *out);

/* Fills a count × width matrix, row by row. With NULL `rows`, they run on from `first`.
 * Safe from many threads. */
void ml_encode_rows_floats(const ml_encoder *encoder, const ml_match *match, const uint32_t *rows,
                           size_t first, size_t count, float *out);
void ml_encode_rows_doubles(const ml_encoder *encoder, const ml_match *match, const uint32_t *rows,
                            size_t first, size_t count, double *out);

/* The features of one input that may not be 0: none, or one that is `value`, or, when `value` is
 * NaN, all the levels of a category, each of which is then its `fill`. */
typedef struct {
    uint32_t first, count;
    double value;
} ml_active_features;

/* Finds them without going through the input's other levels. */
ml_active_features ml_encode_input(const ml_encoder *encoder, size_t input, double value);

/* Whether there are so many levels that ml_encode_input is the quicker way to read a row. */
static inline bool ml_encoder_is_sparse(const ml_encoder *encoder, const ml_schema *schema)
{
    return encoder->width > 16 * (schema->input_count + 2);
}

static inline bool ml_feature_precedes(const ml_feature *a, const ml_feature *b)
{
    return a->input < b->input || (a->input == b->input && a->level < b->level);
}

void ml_encoder_free(ml_encoder *encoder);

#endif
