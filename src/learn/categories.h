/* Distances in categories of many levels. Such a category is kept as its code, and not as a feature
 * for each level, but the distance is that between those features. */
#ifndef ML_LEARN_CATEGORIES_H
#define ML_LEARN_CATEGORIES_H
#include "data/encoder.h"

typedef struct {
    size_t input, levels;
    double *shares; /* of the training rows, for each level: what a missing value stands for */
    double squares; /* the sum of their squares */
} ml_coded_category;

/* A point is the features of `others`, and then a code for each category. */
typedef struct {
    ml_encoder others;
    ml_coded_category *categories;
    size_t count;
} ml_coding;

/* The bytes that ml_coding_in needs, or 0 when no category has many levels. */
size_t ml_coding_size(const ml_schema *schema, const ml_encoder *encoder);
/* `room` starts zeroed, and the result borrows it. */
ml_coding ml_coding_in(const ml_schema *schema, const ml_encoder *encoder, void *room);

/* The squared distance between two lists of `count` codes. */
double ml_coding_distance(const ml_coding *coding, const double *a, const double *b);

#endif
