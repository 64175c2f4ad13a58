#include "prob/network.h"

static const double ROUNDING = 1e-6;

static ml_status set_strides(ml_bn *net, uint32_t index)
{
    ml_bn_variable *variable = &net->variables[index];
    uint64_t size = variable->values;
    for (uint32_t p = variable->parent_count; p-- > 0;) {
        ml_bn_link *link = &variable->parents[p];
        if (link->variable >= index || size > variable->size)
            return ML_INVALID;
        link->stride = (uint32_t)size;
        size *= net->variables[link->variable].values;
        net->variables[link->variable].child_count++;
    }
    return size > 0 && size == variable->size ? ML_OK : ML_INVALID;
}

static ml_status examine_table(ml_bn_variable *variable)
{
    variable->least = 1;
    for (uint32_t row = 0; row < variable->size; row += variable->values) {
        double total = 0;
        for (uint32_t i = row; i < row + variable->values; i++) {
            double chance = variable->table[i];
            if (chance == 0)
                variable->has_zero = true;
            else
                variable->least = ML_MIN(variable->least, chance);
            total += chance;
        }
        if (!(fabs(total - 1) < ROUNDING) || variable->least < 0)
            return ML_INVALID;
        ml_running_totals(variable->table + row, variable->values, variable->totals + row);
    }
    return ML_OK;
}

ml_status ml_bn_complete(ml_bn *net, ml_arena *arena)
{
    for (uint32_t v = 0; v < net->count; v++)
        ML_TRY(set_strides(net, v));
    for (uint32_t v = 0; v < net->count; v++) {
        ml_bn_variable *variable = &net->variables[v];
        ML_TAKE(arena, variable->totals, variable->size);
        ML_TAKE(arena, variable->children, variable->child_count);
        ML_TRY(arena->status);
        ML_TRY(examine_table(variable));
        variable->child_count = 0;
        for (uint32_t p = 0; p < variable->parent_count; p++) {
            ml_bn_variable *parent = &net->variables[variable->parents[p].variable];
            parent->children[parent->child_count++] = (ml_bn_link){v, variable->parents[p].stride};
        }
    }
    return ML_OK;
}

static uint32_t root_of(uint32_t *groups, uint32_t member)
{
    while (groups[member] != member) {
        groups[member] = groups[groups[member]];
        member = groups[member];
    }
    return member;
}

/* Tables that share an unknown variable form a group. A group without a target is a constant, which
 * matters only if it can be 0, since the evidence is then impossible. */
static ml_status drop_constants(ml_bn_query *query, ml_arena *arena)
{
    const ml_bn *net = query->net;
    uint32_t *groups, kept = 0;
    bool *matters;
    ML_TAKE(arena, groups, net->count);
    ML_TAKE(arena, matters, net->count);
    ML_TRY(arena->status);
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        uint32_t v = query->relevant[i];
        const ml_bn_variable *variable = &net->variables[v];
        groups[v] = v;
        matters[v] = variable->has_zero;
        for (uint32_t p = 0; p < variable->parent_count; p++) {
            if (query->evidence[variable->parents[p].variable] == ML_BN_UNKNOWN) {
                uint32_t root = root_of(groups, variable->parents[p].variable);
                groups[root] = v;
                matters[v] |= matters[root];
            }
        }
    }
    for (uint32_t t = 0; t < query->target_count; t++)
        matters[root_of(groups, query->targets[t])] = true;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        if (matters[root_of(groups, query->relevant[i])])
            query->relevant[kept++] = query->relevant[i];
    }
    query->relevant_count = kept;
    return ML_OK;
}

ml_status ml_bn_select(ml_bn_query *query, ml_bn_selection selection, ml_arena *arena)
{
    const ml_bn *net = query->net;
    bool *wanted;
    ML_TAKE(arena, wanted, net->count);
    ML_TAKE(arena, query->relevant, net->count);
    ML_TRY(arena->status);
    uint64_t outcomes = 1;
    for (uint32_t t = 0; t < query->target_count; t++) {
        wanted[query->targets[t]] = true;
        outcomes *= net->variables[query->targets[t]].values;
        if (outcomes > ML_BN_MOST_ENTRIES)
            return ML_LIMIT;
    }
    query->outcomes = (uint32_t)outcomes;
    for (uint32_t v = net->count; v-- > 0;) {
        wanted[v] |= selection == ML_BN_EVERY_TABLE || query->evidence[v] != ML_BN_UNKNOWN;
        for (uint32_t p = 0; wanted[v] && p < net->variables[v].parent_count; p++)
            wanted[net->variables[v].parents[p].variable] = true;
    }
    query->relevant_count = 0;
    for (uint32_t v = 0; v < net->count; v++) {
        if (wanted[v])
            query->relevant[query->relevant_count++] = v;
    }
    return selection == ML_BN_CONNECTED ? drop_constants(query, arena) : ML_OK;
}

void ml_bn_list_values(const ml_bn_query *query, const int32_t *state, size_t spacing,
                       int64_t *values)
{
    for (uint32_t i = 0; i < query->relevant_count; i++)
        values[i] = state[query->relevant[i] * spacing];
}
