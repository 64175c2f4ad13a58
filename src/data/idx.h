/* The IDX format, in which MNIST and Fashion-MNIST come. */
#ifndef ML_IDX_H
#define ML_IDX_H
#include "data/dataset.h"

/* From the bytes of an images file and a labels file. The labels are classes, ascending. */
ml_status ml_idx_parse(const ml_buffer *images, const ml_buffer *labels, ml_dataset *out,
                       ml_error *error);

#endif
