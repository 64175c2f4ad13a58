/* The rows of several datasets, one after another. */
#ifndef ML_CONCAT_H
#define ML_CONCAT_H
#include "data/dataset.h"

#define ML_NO_COLUMN SIZE_MAX

/* `sources` has a row of `parts` for each of the `count` columns: where each dataset has it, or
 * ML_NO_COLUMN for missing values. At least one has it, and the first that does gives the name.
 * Images stay images when all are of one shape and their pixels come first, in order.
 * ML_INVALID when a column holds numbers in one dataset and words in another. */
ml_status ml_dataset_concat(const ml_column_source *sources, size_t count, size_t parts,
                            ml_dataset *out, ml_error *error);

#endif
