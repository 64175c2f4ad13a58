/* Multinomial naive Bayes, a bag at a time.
 *
 * Its table has `classes` numbers for the priors, and then as many for each term. They are counts
 * while it learns, and logarithms of probabilities once it is finished. */
#ifndef ML_MULTINOMIAL_H
#define ML_MULTINOMIAL_H
#include "text/vocabulary.h"

void ml_multinomial_count(double *table, size_t classes, ml_bag bag, size_t label, double weight);

/* `smoothing` is above 0, and `totals` is room for `classes` numbers. */
void ml_multinomial_finish(double *table, size_t classes, size_t terms, double smoothing,
                           double *totals);

/* Gives the likeliest class, and sets each class's probability. */
size_t ml_multinomial_answer(const double *table, size_t classes, ml_bag bag,
                             double *probabilities);

#endif
