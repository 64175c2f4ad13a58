#include "prob/elimination.h"

#include <string.h>

enum { MOST_SHOWN_ENTRIES = 1024, MOST_GAIN_BY_SEARCH = 4 };
static const double MOST_ENTRIES = INT32_MAX;

ml_status ml_bn_elimination_begin(ml_bn_elimination *self, const ml_bn_query *query,
                                  const uint32_t *stages, ml_arena *arena)
{
    *self = (ml_bn_elimination){
        .query = query, .stages = stages, .arena = arena, .most_work = INFINITY};
    return ml_bn_order_begin(&self->order, query, stages, arena);
}

static ml_bn_factor *product_of(const ml_bn_elimination *self, uint32_t bucket)
{
    return &self->products[bucket];
}

static int32_t variable_of(const ml_bn_elimination *self, uint32_t bucket)
{
    return bucket < self->order.length ? (int32_t)self->order.best[bucket] : ML_BN_UNKNOWN;
}

static bool is_maximised(const ml_bn_elimination *self, uint32_t bucket)
{
    return bucket < self->order.length &&
           self->stages[self->order.best[bucket]] >= ML_BN_FIRST_MAXIMISED_STAGE;
}

/* The best value of a maximised variable is found from its factors, at the end. */
static bool keeps_operands(const ml_bn_elimination *self, uint32_t bucket)
{
    return self->keeps_factors || is_maximised(self, bucket);
}

/* A factor waits in the bucket of its first variable to go. */
static void put_in_bucket(const ml_bn_elimination *self, ml_bn_factor *factor)
{
    uint32_t bucket = self->order.length;
    for (uint32_t a = 0; a < factor->axis_count; a++)
        bucket = ML_MIN(bucket, self->rank[factor->axes[a].variable]);
    factor->next = self->buckets[bucket];
    self->buckets[bucket] = factor;
}

/* A table is used where it lies: evidence only moves its start, and takes an axis away. */
static ml_status add_tables(const ml_bn_elimination *self)
{
    const ml_bn_query *query = self->query;
    const ml_bn_variable *variables = query->net->variables;
    ml_bn_link *axes;
    uint64_t axis_count = 0;
    for (uint32_t i = 0; i < query->relevant_count; i++)
        axis_count += variables[query->relevant[i]].parent_count + 1;
    if (!ML_TAKE(self->arena, axes, axis_count))
        return ML_NO_MEMORY;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        const ml_bn_variable *variable = &variables[query->relevant[i]];
        ml_bn_factor *factor = &self->factors[i];
        *factor = (ml_bn_factor){
            .axes = axes, .entries = variable->table, .size = 1, .least = variable->least};
        for (uint32_t p = 0; p <= variable->parent_count; p++) {
            ml_bn_link link = p < variable->parent_count ? variable->parents[p]
                                                         : (ml_bn_link){query->relevant[i], 1};
            if (query->evidence[link.variable] == ML_BN_UNKNOWN) {
                axes[factor->axis_count++] = link;
                factor->size *= variables[link.variable].values;
            } else {
                factor->entries += link.stride * (uint32_t)query->evidence[link.variable];
            }
        }
        axes += factor->axis_count;
        put_in_bucket(self, factor);
    }
    return ML_OK;
}

/* Lists the other variables of a bucket in the order in which they will go. All products thus agree
 * on the order of their axes, and mostly read each other straight through. */
static uint32_t list_axes(const ml_bn_elimination *self, uint32_t bucket, ml_bn_link *axes)
{
    uint32_t count = 0;
    for (const ml_bn_factor *factor = self->buckets[bucket]; factor; factor = factor->next) {
        for (uint32_t a = 0; a < factor->axis_count; a++) {
            uint32_t variable = factor->axes[a].variable, place = count;
            while (place > 0 && self->rank[axes[place - 1].variable] > self->rank[variable])
                place--;
            bool is_listed = place > 0 && axes[place - 1].variable == variable;
            if (is_listed || (int32_t)variable == variable_of(self, bucket))
                continue;
            memmove(axes + place + 1, axes + place, (count++ - place) * sizeof *axes);
            axes[place].variable = variable;
        }
    }
    return count;
}

/* Gives every product its axes, and finds what the whole will cost. */
static ml_status shape_products(ml_bn_elimination *self)
{
    const ml_bn *net = self->query->net;
    uint32_t most_operands = 0, most_axes = 0, most_values = 0;
    double in_use = 0;
    ml_bn_link *axes;
    if (!ML_TAKE(self->arena, axes, self->order.count))
        return ML_NO_MEMORY;
    for (uint32_t bucket = 0; bucket <= self->order.length; bucket++) {
        ml_bn_factor *out = product_of(self, bucket);
        out->axis_count = list_axes(self, bucket, axes);
        if (!ML_TAKE(self->arena, out->axes, out->axis_count))
            return ML_NO_MEMORY;
        double size = 1;
        for (uint32_t a = out->axis_count; a-- > 0;) {
            uint32_t values = net->variables[axes[a].variable].values;
            out->axes[a] = (ml_bn_link){axes[a].variable, (uint32_t)ML_MIN(size, MOST_ENTRIES)};
            size *= values;
            most_values = ML_MAX(most_values, values);
        }
        out->size = (size_t)ML_MIN(size, MOST_ENTRIES);
        in_use += size;
        self->largest = ML_MAX(self->largest, size);
        self->bytes = ML_MAX(self->bytes, in_use * sizeof(ml_chance));
        uint32_t operands = 0;
        for (const ml_bn_factor *factor = self->buckets[bucket]; factor; factor = factor->next) {
            operands++;
            if (factor >= self->products && !keeps_operands(self, bucket))
                in_use -= (double)factor->size;
        }
        most_operands = ML_MAX(most_operands, operands);
        most_axes = ML_MAX(most_axes, out->axis_count);
        if (bucket < self->order.length) {
            size *= net->variables[self->order.best[bucket]].values;
            put_in_bucket(self, out);
        }
        self->work += size;
    }
    return ml_bn_product_open(&self->product, net, most_operands, most_axes, most_values,
                              self->arena);
}

static ml_status report(const ml_bn_elimination *self, const char *kind, const ml_bn_factor *factor,
                        int32_t variable, const ml_bn_factor *operands)
{
    const ml_bn_variable *variables = self->query->net->variables;
    int64_t *axes = self->listed, *numbers = axes + factor->axis_count;
    size_t count = 0, shown = factor->size <= MOST_SHOWN_ENTRIES ? factor->size : 0;
    for (uint32_t a = 0; a < factor->axis_count; a++)
        axes[a] = factor->axes[a].variable;
    for (const ml_bn_factor *operand = operands; operand; operand = operand->next)
        numbers[count++] = operand - self->factors;
    for (size_t i = 0; i < shown; i++) {
        size_t place = 0;
        for (size_t a = factor->axis_count, rest = i; a-- > 0; rest /= variables[axes[a]].values)
            place += rest % variables[axes[a]].values * factor->axes[a].stride;
        self->shown[i] = ml_chance_value(factor->entries[place]);
    }
    return ML_TRACE(self->query->trace, kind, ML_INTEGER("factor", factor - self->factors),
                    ML_INTEGERS("variables", axes, factor->axis_count),
                    ML_INTEGER("size", factor->size),
                    ML_WHEN(shown > 0, ML_NUMBERS("entries", self->shown, shown)),
                    ML_WHEN(variable != ML_BN_UNKNOWN, ML_INTEGER("variable", variable)),
                    ML_WHEN(factor->made, ML_INTEGERS("operands", numbers, count)));
}

static ml_status report_tables(ml_bn_elimination *self)
{
    const ml_bn_query *query = self->query;
    ML_TAKE(self->arena, self->listed, 3 * (uint64_t)query->relevant_count);
    ML_TAKE(self->arena, self->shown, MOST_SHOWN_ENTRIES);
    ML_TRY(self->arena->status);
    for (uint32_t i = 0; i < query->relevant_count; i++)
        ML_TRY(report(self, "table", &self->factors[i], (int32_t)query->relevant[i], NULL));
    return ML_OK;
}

static ml_status plan(ml_bn_elimination *self)
{
    const ml_bn_query *query = self->query;
    uint32_t length = self->order.length;
    if (isinf(self->order.best_cost)) {
        self->largest = self->bytes = INFINITY;
        return ML_LIMIT;
    }
    ML_TAKE(self->arena, self->factors, query->relevant_count + length + 1);
    self->buckets = ml_arena_take(self->arena, length + 1, sizeof(ml_bn_factor *));
    ML_TAKE(self->arena, self->rank, query->net->count);
    ML_TAKE(self->arena, self->explanation, query->net->count);
    ML_TRY(self->arena->status);
    self->products = self->factors + query->relevant_count;
    for (uint32_t bucket = 0; bucket < length; bucket++)
        self->rank[self->order.best[bucket]] = bucket;
    for (uint32_t t = 0; t < query->target_count; t++)
        self->rank[query->targets[t]] = length + t;
    ML_TRY(add_tables(self));
    ML_TRY(shape_products(self));
    /* Finding the ceiling can mean asking the system, which would outweigh a small query. */
    const ml_alloc *alloc = self->arena->alloc;
    bool is_small = self->bytes < 1 << 22 && alloc->ceiling == 0;
    if (self->largest > MOST_ENTRIES || self->work > self->most_work ||
        (!is_small && self->bytes + (double)alloc->used > (double)ml_alloc_ceiling(alloc)))
        return ML_LIMIT;
    return query->trace ? report_tables(self) : ML_OK;
}

/* Goes back through the maximised variables, and gives each the value that made its maximum. */
static void explain(const ml_bn_elimination *self)
{
    const ml_bn *net = self->query->net;
    int32_t *state = self->explanation;
    memcpy(state, self->query->evidence, net->count * sizeof *state);
    for (uint32_t bucket = self->order.length; bucket-- > 0 && is_maximised(self, bucket);) {
        uint32_t variable = self->order.best[bucket];
        int32_t best = 0;
        ml_chance greatest = 0;
        for (uint32_t value = 0; value < net->variables[variable].values; value++) {
            state[variable] = (int32_t)value;
            ml_chance term = ml_bn_factors_product_at(self->buckets[bucket], state);
            if (ml_chance_exceeds(term, greatest)) {
                greatest = term;
                best = (int32_t)value;
            }
        }
        state[variable] = best;
    }
}

static ml_status begin_product(ml_bn_elimination *self)
{
    ml_bn_factor *out = product_of(self, self->at);
    out->made = ml_malloc(self->arena->alloc, out->size, sizeof *out->made);
    if (!out->made)
        return ML_NO_MEMORY;
    ml_bn_product_begin(&self->product, self->buckets[self->at], variable_of(self, self->at),
                        is_maximised(self, self->at), out);
    self->phase = ML_BN_IN_A_PRODUCT;
    return ML_OK;
}

static ml_status end_product(ml_bn_elimination *self)
{
    uint32_t bucket = self->at++;
    bool is_last = bucket == self->order.length, maximises = is_maximised(self, bucket);
    self->phase = ML_BN_BETWEEN_PRODUCTS;
    if (!keeps_operands(self, bucket)) {
        for (ml_bn_factor *used = self->buckets[bucket]; used; used = used->next) {
            ml_free(self->arena->alloc, used->made);
            used->made = NULL;
        }
    }
    if (self->query->trace) {
        const char *kind = maximises ? "max" : "sum";
        ML_TRY(report(self, is_last ? "product" : kind, product_of(self, bucket),
                      variable_of(self, bucket), self->buckets[bucket]));
    }
    if (!is_last)
        return ML_PAUSED;
    self->joint = product_of(self, bucket)->made;
    if (self->query->target_count == 0)
        explain(self);
    return ML_OK;
}

/* When the first order is far too costly, the search for a better one is not worth its time. */
static bool is_out_of_reach(const ml_bn_elimination *self)
{
    double cost = self->order.attempt == 0 ? self->order.cost : self->order.best_cost;
    return cost > MOST_GAIN_BY_SEARCH * self->most_work;
}

static ml_status advance(ml_bn_elimination *self)
{
    if (self->phase == ML_BN_ORDERING) {
        if (is_out_of_reach(self))
            return ML_LIMIT;
        ML_TRY(ml_bn_order_advance(&self->order));
        ML_TRY(plan(self));
        self->phase = ML_BN_BETWEEN_PRODUCTS;
        return ML_PAUSED;
    }
    if (self->phase == ML_BN_BETWEEN_PRODUCTS)
        ML_TRY(begin_product(self));
    self->work_done += (double)self->product.block * self->product.values;
    return ml_bn_product_advance(&self->product) ? end_product(self) : ML_PAUSED;
}

ml_status ml_bn_elimination_step(ml_bn_elimination *self, size_t budget)
{
    ml_status status = self->joint ? ML_OK : ML_PAUSED;
    for (; budget > 0 && status == ML_PAUSED; budget--)
        status = advance(self);
    return status;
}

void ml_bn_elimination_close(ml_bn_elimination *self)
{
    for (uint32_t bucket = 0; self->products && bucket <= self->order.length; bucket++)
        ml_free(self->arena->alloc, product_of(self, bucket)->made);
    self->products = NULL;
}
