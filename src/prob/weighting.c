#include "prob/weighting.h"

ml_status ml_bn_weighting_begin(ml_bn_weighting *self, const ml_bn_query *query, bool rejects,
                                uint64_t samples, uint64_t seed, ml_arena *arena)
{
    *self = (ml_bn_weighting){.wanted = samples};
    ML_TAKE(arena, self->sums, query->outcomes);
    ML_TAKE(arena, self->squares, query->outcomes);
    ML_TAKE(arena, self->listed, query->relevant_count);
    return ml_bn_batch_open(&self->batch, query, rejects, seed, arena);
}

static void change_unit(ml_bn_weighting *self, ml_chance unit)
{
    double scale = ml_chance_value(ml_chance_ratio(self->unit, unit));
    for (uint32_t outcome = 0; outcome < self->batch.query->outcomes; outcome++) {
        self->sums[outcome] *= scale;
        self->squares[outcome] *= scale * scale;
    }
    self->unit = unit;
}

static ml_status count_sample(ml_bn_weighting *self, size_t sample)
{
    const ml_bn_query *query = self->batch.query;
    const int32_t *state = self->batch.values + sample;
    ml_chance weight = self->batch.weights[sample];
    self->drawn++;
    if (weight != 0) {
        if (ml_chance_exceeds(weight, self->unit))
            change_unit(self, weight);
        double relative = ml_chance_value(ml_chance_ratio(weight, self->unit));
        uint32_t outcome = ml_bn_outcome(query, state, ML_BN_BATCH);
        self->sums[outcome] += relative;
        self->squares[outcome] += relative * relative;
        self->kept++;
    }
    if (query->trace)
        ml_bn_list_values(query, state, ML_BN_BATCH, self->listed);
    return ML_TRACE(query->trace, "sample",
                    ML_INTEGERS("values", self->listed, query->relevant_count),
                    ML_NUMBER("weight", ml_chance_value(weight)));
}

ml_status ml_bn_weighting_step(ml_bn_weighting *self, size_t budget)
{
    for (; budget > 0 && self->drawn < self->wanted; budget--) {
        ml_bn_batch_draw(&self->batch);
        for (size_t sample = 0; sample < ML_BN_BATCH && self->drawn < self->wanted; sample++)
            ML_TRY(count_sample(self, sample));
    }
    return self->drawn < self->wanted ? ML_PAUSED : ML_OK;
}

double ml_bn_weighting_estimate(const ml_bn_weighting *self, double *shares, double *errors)
{
    uint32_t outcomes = self->batch.query->outcomes;
    double sum = 0, squares = 0;
    for (uint32_t outcome = 0; outcome < outcomes; outcome++) {
        sum += self->sums[outcome];
        squares += self->squares[outcome];
    }
    double effective = sum * sum / squares;
    for (uint32_t outcome = 0; outcome < outcomes; outcome++) {
        double share = self->sums[outcome] / sum, own = self->squares[outcome];
        /* This is the delta method's variance of a ratio. It is 0 for an outcome that was never
         * drawn, so the error is at least what one more sample could change. */
        double variance = own * (1 - share) * (1 - share) + (squares - own) * share * share;
        shares[outcome] = share;
        errors[outcome] = fmax(sqrt(variance) / sum, 1 / (effective + 1));
    }
    return effective;
}
