#include "search/frontier.h"

#include "search/alphabetical.h"
#include "search/expansion.h"

static int compare_nodes(const void *frontier, uint32_t node, uint32_t other)
{
    return ml_state_compare(ml_frontier_state(frontier, node), ml_frontier_state(frontier, other));
}

void ml_frontier_look_for_meeting(ml_frontier *self, uint32_t node)
{
    ml_frontier *opposite = self->opposite;
    uint32_t twin = node;
    if (!opposite->nodes)
        return;
    if (!self->network) {
        ml_state state = ml_frontier_state(self, node);
        twin = ml_store_find(&opposite->store, state, ml_state_hash(state));
    }
    if (twin == ML_NO_STATE || opposite->nodes[twin].stage == ML_UNSEEN)
        return;
    if (self->found == ML_NO_NODE ||
        self->nodes[node].g + opposite->nodes[twin].g <
            self->nodes[self->found].g + opposite->nodes[self->found_opposite].g) {
        self->found = opposite->found_opposite = node;
        self->found_opposite = opposite->found = twin;
    }
}

ml_status ml_frontier_expand(ml_frontier *self, size_t most)
{
    return self->network ? ml_frontier_expand_network(self, most)
                         : ml_frontier_expand_by_rules(self, most);
}

static bool can_read_network(const ml_search *search, const ml_search_side *side)
{
    const ml_search_options *options = &search->options;
    return side->network && !side->trace && options->repeats == ML_REPEATS_GRAPH &&
           !options->early_goal && options->ties != ML_TIES_ALPHABETICAL &&
           !options->algorithm->explores && options->algorithm->order != ML_BY_LAYER;
}

static ml_status add_root(ml_frontier *self, origin nowhere)
{
    if (!self->network)
        return ml_frontier_store_root(self, nowhere);
    self->root = self->network->number(self->network, self->side.start);
    self->nodes = ml_calloc(self->search->alloc, self->network->count, sizeof *self->nodes);
    self->search->report.reached++;
    return self->nodes ? ml_buffer_reserve(&self->bytes, ML_NETWORK_STATE_ROOM) : ML_NO_MEMORY;
}

ml_status ml_frontier_begin(ml_frontier *self, ml_search *search, const ml_search_side *side,
                            ml_frontier *opposite)
{
    self->search = search;
    self->side = *side;
    self->opposite = opposite;
    self->network = can_read_network(search, side) ? side->network : NULL;
    self->store.alloc = self->queue.alloc = self->bytes.alloc = search->alloc;
    self->queue.last_first = search->options.ties == ML_TIES_LIFO;
    self->queue.compare = search->options.ties == ML_TIES_ALPHABETICAL ? compare_nodes : NULL;
    self->queue.context = self;
    self->found = ML_NO_NODE;

    double h;
    origin nowhere = {search->options.algorithm->order, ML_NO_NODE, 0, -1};
    ML_TRY(ML_RULES(side->rules, load, 0, side->start));
    ML_TRY(add_root(self, nowhere));
    ML_TRY(examine(self, 0, self->root, &h));
    ML_TRY(enter(self, nowhere, self->root, 0, 0, h, ML_NEW));
    search->report.max_frontier++;
    return ml_frontier_trace_node(self, "start", self->root);
}

void ml_frontier_free(ml_frontier *self)
{
    ml_alloc *alloc = self->store.alloc;
    ml_store_free(&self->store);
    ml_queue_free(&self->queue);
    ml_buffer_free(&self->bytes);
    ml_free(alloc, self->nodes);
    ml_free(alloc, self->states);
    ml_free(alloc, self->successors);
    ml_free(alloc, self->traced);
    ml_free(alloc, self->listing);
}
