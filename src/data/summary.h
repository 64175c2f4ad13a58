/* Facts about one column. Missing values are left out of each. */
#ifndef ML_SUMMARY_H
#define ML_SUMMARY_H
#include "data/dataset.h"

typedef struct {
    size_t count;
    double least, most, mean, deviation; /* 0 without values; the deviation divides by `count` */
    bool whole;
} ml_summary;

ml_summary ml_summarise(const ml_dataset *data, size_t column);

/* Ascending. The caller frees `*values`. */
ml_status ml_distinct_values(const ml_dataset *data, size_t column, double **values, size_t *count);

#endif
