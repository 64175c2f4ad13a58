/* Dealing rows at random into parts that each keep the classes' shares. */
#ifndef ML_SPLIT_H
#define ML_SPLIT_H
#include "data/dataset.h"

/* Shuffles the rows into `order`, and gives each row its part, from 0. `stratify` keeps the shares
 * of the target's values when these are categories or at most 30 whole numbers. */

/* Part 0 gets `first` rows, and part 1 the rest. */
ml_status ml_split_two(const ml_dataset *data, size_t first, bool stratify, ml_random *random,
                       uint32_t *order, uint32_t *parts);

/* The folds' sizes differ by at most one, in all and in each class. */
ml_status ml_split_folds(const ml_dataset *data, size_t folds, bool stratify, ml_random *random,
                         uint32_t *order, uint32_t *parts);

#endif
