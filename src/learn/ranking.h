/* Rows in the order of their scores, for ROC and precision-recall curves. */
#ifndef ML_RANKING_H
#define ML_RANKING_H
#include "core/core.h"

typedef struct {
    double score; /* never NaN */
    uint32_t positives, negatives;
} ml_scored;

/* Borrows its points. An area is NaN when there are no rows of a kind that it needs. */
typedef struct {
    const ml_scored *points; /* one for each score, the highest first, counting all rows from it up */
    size_t count;
    uint32_t positives, negatives;
    double auc, average_precision;
} ml_ranking;

/* Each of `rows` counts one positive or one negative. They are turned into the points in place. */
ml_ranking ml_rank_scores(ml_scored *rows, size_t count);

#endif
