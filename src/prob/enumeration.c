#include "prob/enumeration.h"

#include <string.h>

enum { MOVES_IN_A_UNIT = 8 };

ml_status ml_bn_enumeration_begin(ml_bn_enumeration *self, const ml_bn_query *query,
                                  ml_arena *arena)
{
    uint32_t count = query->relevant_count;
    *self = (ml_bn_enumeration){.query = query, .cases = 1};
    for (uint32_t i = 0; i < count; i++) {
        if (query->evidence[query->relevant[i]] == ML_BN_UNKNOWN)
            self->cases *= query->net->variables[query->relevant[i]].values;
    }
    if (self->cases > ML_BN_MOST_TERMS)
        return ML_LIMIT;
    ML_TAKE(arena, self->joint, query->outcomes);
    ML_TAKE(arena, self->state, query->net->count);
    ML_TAKE(arena, self->rows, count);
    ML_TAKE(arena, self->chances, count);
    ML_TAKE(arena, self->products, count + 1);
    ML_TAKE(arena, self->listed, count);
    ML_TRY(arena->status);
    memcpy(self->state, query->evidence, query->net->count * sizeof *self->state);
    self->products[0] = 1;
    return ML_OK;
}

static ml_status add_term(ml_bn_enumeration *self)
{
    const ml_bn_query *query = self->query;
    ml_chance term = self->products[self->depth];
    ml_chance *sum = &self->joint[ml_bn_outcome(query, self->state, 1)];
    *sum = ml_chance_sum(*sum, term);
    self->terms++;
    if (query->trace)
        ml_bn_list_values(query, self->state, 1, self->listed);
    return ML_TRACE(query->trace, "term", ML_INTEGERS("values", self->listed, self->depth),
                    ML_NUMBERS("chances", self->chances, self->depth),
                    ML_NUMBER("product", ml_chance_value(term)));
}

/* Multiplies in the entry for the value at this depth, and goes below it. */
static void descend(ml_bn_enumeration *self, uint32_t v)
{
    uint32_t depth = self->depth++;
    double chance = self->query->net->variables[v].table[self->rows[depth] + self->state[v]];
    self->chances[depth] = chance;
    self->products[depth + 1] = ml_chance_product(self->products[depth], chance);
    self->is_returning = chance == 0;
}

ml_status ml_bn_enumeration_step(ml_bn_enumeration *self, size_t budget)
{
    const ml_bn_query *query = self->query;
    for (uint64_t moves = (uint64_t)budget * MOVES_IN_A_UNIT; moves > 0; moves--) {
        if (self->is_returning) {
            if (self->depth == 0)
                return ML_OK;
            uint32_t v = query->relevant[--self->depth];
            if (query->evidence[v] == ML_BN_UNKNOWN &&
                (uint32_t)++self->state[v] < query->net->variables[v].values)
                descend(self, v);
        } else if (self->depth == query->relevant_count) {
            self->is_returning = true;
            ML_TRY(add_term(self));
        } else {
            uint32_t v = query->relevant[self->depth];
            self->state[v] = ML_MAX(query->evidence[v], 0);
            self->rows[self->depth] = ml_bn_row(&query->net->variables[v], self->state);
            descend(self, v);
        }
    }
    return ML_PAUSED;
}
