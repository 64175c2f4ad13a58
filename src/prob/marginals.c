#include "prob/marginals.h"

/* A query for one variable leaves out much of the network, and its terms are vectorised. But it has
 * a cost of its own, and one for each variable. These give those costs in terms of the pass back.
 */
enum { TERMS_FOR_A_QUERY = 300, TERMS_FOR_A_VARIABLE = 2, MOST_TERMS = 10000000 };

void ml_bn_marginals_begin(ml_bn_marginals *self, ml_bn_elimination *elimination)
{
    double variables = elimination->query->net->count;
    double all_queries = variables * (TERMS_FOR_A_QUERY + TERMS_FOR_A_VARIABLE * variables);
    *self = (ml_bn_marginals){.elimination = elimination};
    elimination->keeps_factors = true;
    elimination->most_work = ML_MIN(all_queries, MOST_TERMS);
}

static ml_status begin_pass_back(ml_bn_marginals *self)
{
    const ml_bn_elimination *elimination = self->elimination;
    const ml_bn *net = elimination->query->net;
    ml_arena *arena = elimination->arena;
    self->buckets_left = elimination->order.length;
    ML_TAKE(arena, self->posteriors, net->count);
    ML_TAKE(arena, self->of_products, self->buckets_left);
    ML_TAKE(arena, self->state, net->count);
    ML_TRY(arena->status);
    for (uint32_t bucket = 0; bucket < self->buckets_left; bucket++) {
        const ml_bn_factor *product = &elimination->products[bucket];
        uint32_t variable = elimination->order.best[bucket];
        ML_TAKE(arena, self->posteriors[variable], net->variables[variable].values);
        ML_TAKE(arena, self->of_products[bucket], product->size);
        ML_TRY(arena->status);
        if (product->axis_count == 0)
            self->of_products[bucket][0] = 1;
    }
    return ML_OK;
}

/* Shares the posterior of one entry of a bucket's product among the values of its variable. */
static void share_entry(const ml_bn_marginals *self, uint32_t bucket, size_t entry)
{
    const ml_bn_elimination *elimination = self->elimination;
    const ml_bn_variable *variables = elimination->query->net->variables;
    const ml_bn_factor *product = &elimination->products[bucket];
    const ml_bn_factor *operands = elimination->buckets[bucket];
    uint32_t variable = elimination->order.best[bucket];
    for (uint32_t a = 0; a < product->axis_count; a++) {
        ml_bn_link axis = product->axes[a];
        uint32_t values = variables[axis.variable].values;
        self->state[axis.variable] = (int32_t)((uint32_t)entry / axis.stride % values);
    }
    for (uint32_t value = 0; value < variables[variable].values; value++) {
        self->state[variable] = (int32_t)value;
        ml_chance term = ml_bn_factors_product_at(operands, self->state);
        if (term == 0)
            continue;
        double conditional = ml_chance_value(ml_chance_ratio(term, product->entries[entry]));
        double share = conditional * self->of_products[bucket][entry];
        self->posteriors[variable][value] += share;
        for (const ml_bn_factor *operand = operands; operand; operand = operand->next) {
            if (operand >= elimination->products) {
                double *earlier = self->of_products[operand - elimination->products];
                earlier[ml_bn_factor_place(operand, self->state)] += share;
            }
        }
    }
}

ml_status ml_bn_marginals_step(ml_bn_marginals *self, size_t budget)
{
    ML_TRY(ml_bn_elimination_step(self->elimination, budget));
    if (self->elimination->joint[0] == 0)
        return ML_OK;
    if (!self->posteriors)
        ML_TRY(begin_pass_back(self));
    for (; budget > 0 && self->buckets_left > 0; budget--) {
        uint32_t bucket = self->buckets_left - 1;
        if (self->of_products[bucket][self->entry] > 0)
            share_entry(self, bucket, self->entry);
        if (++self->entry == self->elimination->products[bucket].size) {
            self->entry = 0;
            self->buckets_left--;
        }
    }
    return self->buckets_left > 0 ? ML_PAUSED : ML_OK;
}
