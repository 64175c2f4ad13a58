/* The loss that gradient boosting lowers, and its derivatives: the squared error for numbers, and
 * the log loss for classes. */
#ifndef ML_TREE_LOSS_H
#define ML_TREE_LOSS_H
#include "tree/histogram.h"

/* Some rows, and the model's sums for them so far. Start from zeroes, and set the fields down to
 * `pool`. End with ml_loss_free. */
typedef struct {
    ml_alloc *alloc;
    const ml_tree_examples *examples; /* every row has a target */
    size_t classes, outputs;          /* as in an ml_ensemble */
    double unit; /* of targets and scores: a power of two, in which their squares stay in range */
    ml_pool *pool;

    double *scores;       /* [outputs][rows] */
    float *probabilities; /* likewise */
    double *parts;        /* the loss of each block of rows */
    double weight, total; /* of all the rows: their weight, and their loss when last measured */
} ml_loss;

/* Gives every row the same scores, in the targets' own units. */
ml_status ml_loss_begin(ml_loss *loss, const double *starts);

/* The mean loss at the present scores, in the targets' own units. */
double ml_loss_measure(ml_loss *loss);

/* Sets the units of `format`, so that no sum of the rows overflows. */
void ml_loss_choose_units(const ml_loss *loss, ml_sums_format *format);

/* The derivatives of some rows by one output, at the scores that were last measured. A row that is
 * not `drawn`, when that is given, has none and does not count. Gives their sum. */
ml_sums ml_loss_derive(const ml_loss *loss, size_t output, const ml_sums_format *format,
                       const bool *drawn, size_t first, size_t end, ml_sums *of_row);

void ml_loss_free(ml_loss *loss);

#endif
