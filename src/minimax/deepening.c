#include "minimax/deepening.h"

enum { LEAST_DEPTH_TO_LEAP = 8 };

static int next_horizon(const ml_series *series)
{
    return series->horizon + series->stride;
}

/* In most games a side wins by a move of its own, so its horizons end with one. */
static ml_status start_proof(ml_deepening *self)
{
    int player;
    ML_TRY(ML_RULES(self->search.engine->rules, player, 0, &player));
    self->wins[player > 1] = (ml_series){.horizon = 1, .stride = 2};
    self->wins[player <= 1] = (ml_series){.horizon = 0, .stride = 2};
    /* No window prunes anything below chance. */
    self->seeks_proof = player != ML_CHANCE;
    return ML_OK;
}

static ml_series *choose_series(ml_deepening *self)
{
    ml_series *first = &self->wins[0], *second = &self->wins[1];
    if (!self->seeks_proof || !self->series || (first->is_answered && second->is_answered))
        return &self->values;
    if (first->is_answered || second->is_answered)
        return first->is_answered ? second : first;
    return next_horizon(first) < next_horizon(second) ? first : second;
}

ml_status ml_deepening_begin(ml_deepening *self, int last_horizon)
{
    ml_minimax *engine = self->search.engine;
    if (!self->series)
        self->values.stride = 1;
    else if (self->seeks_proof && !self->wins->stride)
        ML_TRY(start_proof(self));
    ml_series *series = self->series = choose_series(self);
    series->horizon = ML_MIN(next_horizon(series), last_horizon);
    self->began_at = engine->result.nodes;
    ml_score draw = ml_score_of_estimate(engine->draw);
    return ml_pvs_begin(&self->search, series->horizon,
                        series == &self->wins[0] ? draw : -ML_SCORE_INFINITE,
                        series == &self->wins[1] ? draw : ML_SCORE_INFINITE);
}

/* In a long, narrow game, a pass for each depth would cost far more than the last one. */
static void adapt_stride(ml_series *series, uint64_t cost, int least_stride)
{
    /* Passes of one parity are compared, since odd and even ones differ much in cost. */
    uint64_t earlier = series->earlier_costs[least_stride % 2];
    if (series->horizon >= LEAST_DEPTH_TO_LEAP && 2 * cost < 3 * earlier)
        series->stride = ML_MIN(2 * series->stride, series->horizon / 2 * 2);
    else
        series->stride = least_stride;
    series->earlier_costs[1] = series->earlier_costs[0];
    series->earlier_costs[0] = cost;
}

void ml_deepening_end(ml_deepening *self, int last_horizon)
{
    const ml_pvs *search = &self->search;
    ml_series *series = self->series;
    self->cost = search->engine->result.nodes - self->began_at;
    self->spent += self->cost;
    self->has_value =
        search->outcome.score > search->floor && search->outcome.score < search->ceiling;
    adapt_stride(series, self->cost, series == &self->values ? 1 : 2);
    self->is_at_its_end = series == &self->values && series->horizon == last_horizon;
    if (series == &self->values)
        return;
    if (series->horizon == last_horizon)
        self->seeks_proof = false;
    series->is_answered = !self->has_value &&
                          search->outcome.proof & (series == self->wins ? ML_AT_MOST : ML_AT_LEAST);
    /* Once neither side can win, one more pass this deep finds the line of the draw. */
    self->values.horizon = ML_MAX(self->values.horizon, series->horizon - 1);
}
