/* Rows in the order of their scores, for ROC and precision-recall curves. */
#ifndef ML_RANKING_H
#define ML_RANKING_H
#include "core/core.h"

typedef struct {
    double score;
    uint32_t positives, negatives;
} ml_scored;

/* Borrows its points. An area is NaN when there are no rows of a kind that it needs. */
typedef struct {
    /* One for each score, the highest first. Each counts the rows that score so much or more. */
    const ml_scored *points;
    size_t count;
    uint32_t positives, negatives;
    double auc, average_precision;
} ml_ranking;

/* `room` holds two items for each row, and `points` one. No score is NaN. */
ml_ranking ml_rank_scores(const double *scores, const bool *is_positive, size_t count,
                          uint64_t *room, ml_scored *points);

#endif
