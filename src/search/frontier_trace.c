/* The events of a search that keeps a frontier. */
#include "search/frontier.h"

static ml_field side_field(const ml_frontier *self)
{
    bool is_forward = self->side.rules == self->search->problem.forward.rules;
    return ML_WHEN(self->opposite, ML_TEXT("side", is_forward ? "forward" : "backward"));
}

static ml_field h_field(const ml_frontier *self, uint32_t node)
{
    return ML_WHEN(self->search->problem.has_heuristic, ML_NUMBER("h", self->traced[node].h));
}

static ml_field f_field(const ml_frontier *self, uint32_t node, double g)
{
    return ML_WHEN(self->search->options.algorithm->order == ML_BY_F,
                   ML_NUMBER("f", ml_search_f(self->search, g, self->traced[node].h)));
}

ml_status ml_frontier_note(ml_frontier *self, uint32_t node, double h)
{
    if (node == self->traced_count) {
        ML_TRY(ML_RESERVE(self->search->alloc, self->traced, self->traced_capacity, node + 1));
        size_t others = self->opposite ? self->opposite->traced_count : 0;
        self->traced[node].id = (int64_t)(++self->traced_count + others);
    }
    self->traced[node].h = h;
    return ML_OK;
}

ml_status ml_frontier_trace_node(ml_frontier *self, const char *kind, uint32_t node)
{
    double g = self->nodes[node].g;
    return ML_TRACE(self->side.trace, kind, ML_INTEGER("node", self->traced[node].id),
                    ML_STATE("state", ml_frontier_state(self, node)), ML_NUMBER("g", g),
                    h_field(self, node), f_field(self, node, g), side_field(self));
}

ml_status ml_frontier_trace_successor(ml_frontier *self, uint32_t parent, uint32_t node,
                                      const ml_successor *successor, ml_fate fate)
{
    ml_state action;
    double g = self->nodes[parent].g + successor->cost;
    ML_TRY(ML_RULES(self->side.rules, action, 0, successor->action, &action));
    return ML_TRACE(self->side.trace, "generate", ML_INTEGER("node", self->traced[node].id),
                    ML_INTEGER("parent", self->traced[parent].id), ML_STATE("action", action),
                    ML_STATE("state", ml_frontier_state(self, node)),
                    ML_NUMBER("cost", successor->cost), ML_NUMBER("g", g), h_field(self, node),
                    f_field(self, node, g), ML_TEXT("outcome", ml_fate_name(fate)),
                    side_field(self));
}

static size_t listing_size(const ml_frontier *self)
{
    return ML_MIN(self->search->options.listed, self->waiting);
}

static bool list_node(void *frontier, uint32_t node)
{
    ml_frontier *self = frontier;
    if (self->nodes[node].stage == ML_WAITING && !self->nodes[node].listed) {
        self->nodes[node].listed = true;
        self->listing[self->listing_count++] = node;
    }
    return self->listing_count < listing_size(self);
}

ml_status ml_frontier_trace_queue(ml_frontier *self)
{
    if (!self->side.trace)
        return ML_OK;
    size_t size = listing_size(self);
    ML_TRY(ML_RESERVE(self->search->alloc, self->listing, self->listing_capacity, size));
    self->listing_count = 0;
    if (size > 0)
        ML_TRY(ml_queue_visit(&self->queue, list_node, self));
    for (size_t i = 0; i < size; i++) {
        self->nodes[self->listing[i]].listed = false;
        self->listing[i] = self->traced[self->listing[i]].id;
    }
    return ML_TRACE(self->side.trace, "frontier", ML_INTEGERS("nodes", self->listing, size),
                    ML_INTEGER("size", self->waiting), side_field(self));
}
