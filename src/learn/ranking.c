#include "learn/ranking.h"

#include <stdlib.h>

static int highest_first(const void *a, const void *b)
{
    double first = ((const ml_scored *)a)->score, second = ((const ml_scored *)b)->score;
    return (first < second) - (first > second);
}

ml_ranking ml_rank_scores(ml_scored *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, highest_first);
    ml_ranking ranking = {.points = rows};
    ml_scored before = {0}, now = {0};
    for (size_t row = 0; row < count; row++) {
        now = (ml_scored){rows[row].score, now.positives + rows[row].positives,
                          now.negatives + rows[row].negatives};
        if (row + 1 < count && rows[row + 1].score == now.score)
            continue;
        /* Rows that tie are taken together, so the ROC curve crosses them on a slope. */
        double found = now.positives - before.positives;
        ranking.auc += (now.negatives - before.negatives) * (before.positives + found / 2);
        ranking.average_precision += found * now.positives / (double)(row + 1);
        rows[ranking.count++] = before = now;
    }
    ranking.positives = now.positives;
    ranking.negatives = now.negatives;
    ranking.auc /= (double)now.positives * now.negatives;
    ranking.average_precision /= now.positives;
    return ranking;
}
