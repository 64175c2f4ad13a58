/* The columns that no learner should take as they are: identifiers, and constants that differ only
 * by rounding. */
#ifndef ML_SCREENING_H
#define ML_SCREENING_H
#include "data/dataset.h"

/* Whether the column names its rows. Such a column fits any target, and says nothing of a new row.
 * It is one of:
 * - the row labels of a file;
 * - a category with more than 12 values, which stand in under two rows each on average;
 * - more than 12 whole numbers that repeat as seldom, under a name such as "id" or "PassengerId".
 *   Without the name they may be years or sizes. */
ml_status ml_is_identifier(const ml_dataset *data, size_t column, bool *is_identifier);

/* Makes a copy in which each input whose numbers differ only by rounding, as 0.3 and 0.1 + 0.2 do,
 * holds one number. With no such input, `out` stays empty. */
ml_status ml_settle_constants(const ml_dataset *data, bool with_target, ml_dataset *out);

#endif
