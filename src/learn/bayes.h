/* Naive Bayes: smoothed counts for categories, a normal curve for numbers. It skips missing
 * values.
 *
 * Its table has a block for each class: the log of the prior, then for each input either the log of
 * each level's probability (0 for a level that no training row had), or a mean, a deviation and the
 * deviation's log (a deviation of 0 for a number that tells nothing). */
#ifndef ML_BAYES_H
#define ML_BAYES_H
#include "data/schema.h"

/* Of one class's block. */
size_t ml_bayes_block(const ml_schema *schema);

/* Fills one input's part of the zeroed table; with input_count, the priors. `scratch` holds one
 * double for each class. `row_weights` may be NULL. */
void ml_bayes_learn(const ml_match *training, const double *row_weights, size_t input,
                    size_t offset, double smoothing, double *table, double *scratch);
/* The room that an input takes in a block. */
size_t ml_bayes_room(const ml_column *input);

/* Each class's probability. Gives the likeliest; of equals, the first. */
size_t ml_bayes_answer(const ml_schema *schema, const double *table, size_t block,
                       const double *values, double *out);

#endif
