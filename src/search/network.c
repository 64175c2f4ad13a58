#include "search/network.h"

static ml_status fill(ml_network_provider *self, size_t slot, uint32_t number)
{
    ML_TRY(ML_RESERVE(self->alloc, self->slots, self->capacity, slot + 1));
    self->slots[slot].number = number;
    return ML_OK;
}

static const ml_edge *edge_at(const ml_network_provider *self, size_t slot, size_t index)
{
    const struct ml_network_slot *at = &self->slots[slot];
    return at->edges ? &at->edges[index] : &at->room[index];
}

static ml_status load(void *provider, size_t slot, ml_state state)
{
    ml_network_provider *self = provider;
    uint32_t number = self->network.number(&self->network, state);
    return number == ML_NO_STATE ? ML_INVALID : fill(self, slot, number);
}

static ml_status save(void *provider, size_t slot, ml_state *out)
{
    ml_network_provider *self = provider;
    *out = self->network.state(&self->network, self->slots[slot].number, self->lent);
    return ML_OK;
}

static ml_status same(void *provider, size_t slot, size_t other, bool *out)
{
    const ml_network_provider *self = provider;
    *out = self->slots[slot].number == self->slots[other].number;
    return ML_OK;
}

static ml_status actions(void *provider, size_t slot, size_t *count)
{
    ml_network_provider *self = provider;
    struct ml_network_slot *at = &self->slots[slot];
    *count = self->network.edges(&self->network, at->number, at->room, &at->edges);
    if (at->edges == at->room)
        at->edges = NULL;
    return ML_OK;
}

static ml_status action(void *provider, size_t slot, size_t index, ml_state *out)
{
    ml_network_provider *self = provider;
    *out = self->network.action(&self->network, edge_at(self, slot, index)->label, self->lent);
    return ML_OK;
}

static ml_status apply(void *provider, size_t slot, size_t index)
{
    return fill(provider, slot + 1, edge_at(provider, slot, index)->to);
}

static ml_status goal(void *provider, size_t slot, bool *out)
{
    const ml_network_provider *self = provider;
    *out = ml_network_is_goal(&self->network, self->slots[slot].number);
    return ML_OK;
}

static ml_status cost(void *provider, size_t slot, size_t index, double *out)
{
    *out = edge_at(provider, slot, index)->cost;
    return ML_OK;
}

static ml_status heuristic(void *provider, size_t slot, double *out)
{
    const ml_network_provider *self = provider;
    *out = self->network.estimate(&self->network, self->slots[slot].number);
    return ML_OK;
}

static ml_status finish(void *provider)
{
    (void)provider;
    return ML_OK;
}

const ml_rules_ops ml_network_ops = {load,  save, same, actions,   action,
                                     apply, goal, cost, heuristic, .finish = finish};

void ml_network_provider_free(ml_network_provider *provider)
{
    ml_free(provider->alloc, provider->slots);
}
