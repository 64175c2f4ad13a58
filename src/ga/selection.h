/* Choosing parents. A score is a fitness, negated when minimising: higher is always better. */
#ifndef ML_SELECTION_H
#define ML_SELECTION_H
#include "core/core.h"

typedef enum { ML_TOURNAMENT, ML_ROULETTE, ML_RANK, ML_SUS } ml_selection_kind;

typedef struct {
    ml_selection_kind kind;
    size_t tournament; /* contestants, drawn with replacement; at least 1 */
} ml_selection;

typedef struct {
    double score;
    uint32_t member;
} ml_ranked;

/* Best first; equal scores keep their order. */
void ml_rank(const double *scores, size_t count, ml_ranked *out);

/* The same, for a list that is filled already. */
void ml_sort_ranked(ml_ranked *ranked, size_t count);

/* Each member's chance of being a given parent. `room` holds `count` items. */
void ml_selection_shares(const ml_selection *selection, const double *scores, size_t count,
                         ml_ranked *room, double *shares);

/* Fills `chosen` with `wanted` members. `room` and `wheel` hold `count` items. */
void ml_select(const ml_selection *selection, const double *scores, size_t count, ml_ranked *room,
               double *wheel, ml_random *random, uint32_t *chosen, size_t wanted);

#endif
