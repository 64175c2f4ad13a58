#include "learn/ranking.h"

#include "core/sort.h"

ml_ranking ml_rank_scores(const double *scores, const bool *is_positive, size_t count,
                          uint64_t *room, ml_scored *points)
{
    for (uint32_t row = 0; row < count; row++)
        room[row] = ml_number_item(scores[row], row);
    const uint64_t *sorted = ml_sort_numbers(scores, room, room + count, count);
    ml_ranking ranking = {.points = points};
    ml_scored before = {0}, now = {0};
    for (size_t left = count; left-- > 0;) {
        uint32_t row = (uint32_t)sorted[left];
        now = (ml_scored){scores[row], now.positives + is_positive[row],
                          now.negatives + !is_positive[row]};
        if (left > 0 && scores[(uint32_t)sorted[left - 1]] == now.score)
            continue;
        /* Rows that tie are taken together, so the ROC curve crosses them on a slope. */
        double found = now.positives - before.positives;
        ranking.auc += (now.negatives - before.negatives) * (before.positives + found / 2);
        ranking.average_precision += found * now.positives / (double)(count - left);
        points[ranking.count++] = before = now;
    }
    ranking.positives = now.positives;
    ranking.negatives = now.negatives;
    ranking.auc /= (double)now.positives * now.negatives;
    ranking.average_precision /= now.positives;
    return ranking;
}
