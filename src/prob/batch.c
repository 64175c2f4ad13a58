#include "prob/batch.h"

ml_status ml_bn_batch_open(ml_bn_batch *self, const ml_bn_query *query, bool rejects, uint64_t seed,
                           ml_arena *arena)
{
    *self = (ml_bn_batch){.query = query, .random = ml_random_seeded(seed, 0), .rejects = rejects};
    ML_TAKE(arena, self->values, query->net->count * ML_BN_BATCH);
    return arena->status;
}

ML_VECTORISED static void find_table_rows(const ml_bn_variable *variable, const int32_t *values,
                                          uint32_t *restrict rows)
{
    for (size_t s = 0; s < ML_BN_BATCH; s++)
        rows[s] = 0;
    for (uint32_t p = 0; p < variable->parent_count; p++) {
        const int32_t *parent = values + variable->parents[p].variable * ML_BN_BATCH;
        const uint32_t stride = variable->parents[p].stride;
#pragma omp simd
        for (size_t s = 0; s < ML_BN_BATCH; s++)
            rows[s] += stride * (uint32_t)parent[s];
    }
}

static inline void draw_column(ml_random *random, const double *totals, uint32_t values,
                               const uint32_t *rows, int32_t *column)
{
    ml_random own = *random; /* so that it stays in registers */
    for (size_t s = 0; s < ML_BN_BATCH; s++)
        column[s] = (int32_t)ml_pick(totals + rows[s], values, ml_random_unit(&own));
    *random = own;
}

void ml_bn_batch_draw(ml_bn_batch *self)
{
    const ml_bn_query *query = self->query;
    uint32_t rows[ML_BN_BATCH];
    for (size_t s = 0; s < ML_BN_BATCH; s++)
        self->weights[s] = 1;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        uint32_t v = query->relevant[i];
        const ml_bn_variable *variable = &query->net->variables[v];
        int32_t *column = self->values + v * ML_BN_BATCH, given = query->evidence[v];
        find_table_rows(variable, self->values, rows);
        if (given != ML_BN_UNKNOWN && !self->rejects) {
            for (size_t s = 0; s < ML_BN_BATCH; s++) {
                double likelihood = variable->table[rows[s] + given];
                column[s] = given;
                self->weights[s] = ml_chance_product(self->weights[s], likelihood);
            }
            continue;
        }
        if (variable->values == 2) /* the commonest case gets a copy without the search's loop */
            draw_column(&self->random, variable->totals, 2, rows, column);
        else
            draw_column(&self->random, variable->totals, variable->values, rows, column);
        for (size_t s = 0; given != ML_BN_UNKNOWN && s < ML_BN_BATCH; s++)
            self->weights[s] *= column[s] == given;
    }
}
