/* Nodes keep no actions, so a plan is found again by following the rules along its states. */
#include "search/frontier.h"

#define NO_ACTION SIZE_MAX

typedef struct {
    const ml_search *search;
    ml_rules *rules;
    const ml_plan_reader *reader;
    ml_buffer *bytes;
    double *cost;
    ml_state *missed;
} walk;

static ml_status try_action(const walk *self, size_t action, ml_state wanted, bool *arrives,
                            double *cost)
{
    ml_state state;
    ML_TRY(ML_RULES(self->rules, apply, 0, action));
    ML_TRY(ML_RULES(self->rules, save, 1, &state));
    *arrives = ml_state_equal(state, wanted);
    return *arrives ? ml_search_cost(self->search, self->rules, 0, action, cost) : ML_OK;
}

/* Leaves `wanted` in slot 1. The hint fails for rules that list their actions in a changing order,
 * and the backward half of a plan has none. */
static ml_status find_action(const walk *self, ml_state wanted, size_t hint, size_t *action,
                             double *cost)
{
    size_t count;
    bool arrives = false;
    ML_TRY(ML_RULES(self->rules, actions, 0, &count));
    *action = hint;
    if (hint < count)
        ML_TRY(try_action(self, hint, wanted, &arrives, cost));
    if (arrives)
        return ML_OK;
    *action = NO_ACTION;
    for (size_t other = 0; other < count; other++) {
        double other_cost;
        ML_TRY(try_action(self, other, wanted, &arrives, &other_cost));
        if (arrives && (*action == NO_ACTION || other_cost < *cost)) {
            *action = other;
            *cost = other_cost;
        }
    }
    *self->missed = wanted;
    return *action == NO_ACTION ? ML_INVALID : ML_RULES(self->rules, apply, 0, *action);
}

static ml_status step_to(const walk *self, ml_state wanted, size_t hint)
{
    size_t index;
    double cost = 0;
    ml_state lent;
    ML_TRY(find_action(self, wanted, hint, &index, &cost));
    *self->cost += cost;
    ML_TRY(ML_RULES(self->rules, action, 0, index, &lent));
    ML_TRY(self->reader->action(self->reader->self, lent));
    ML_TRY(ML_RULES(self->rules, save, 1, &lent));
    ML_TRY(ml_search_keep(self->bytes, &lent));
    ML_TRY(self->reader->state(self->reader->self, lent));
    return ML_RULES(self->rules, load, 0, lent);
}

static void turn_links_around(ml_node *nodes, uint32_t last)
{
    for (uint32_t node = last, next = ML_NO_NODE; node != ML_NO_NODE;) {
        uint32_t parent = nodes[node].parent;
        nodes[node].parent = next;
        next = node;
        node = parent;
    }
}

static ml_status follow_links(const walk *self, const ml_frontier *side, uint32_t from, bool hints)
{
    const ml_node *nodes = side->nodes;
    for (uint32_t node = nodes[from].parent; node != ML_NO_NODE; node = nodes[node].parent)
        ML_TRY(
            step_to(self, ml_frontier_state(side, node), hints ? nodes[node].action : NO_ACTION));
    return ML_OK;
}

ml_status ml_frontier_read_plan(ml_frontier *frontier, const ml_plan_reader *reader, double *cost,
                                ml_state *missed)
{
    walk self = {frontier->search, frontier->side.rules, reader, &frontier->bytes, cost, missed};
    ML_TRY(ML_RULES(self.rules, load, 0, frontier->side.start));
    ML_TRY(reader->state(reader->self, frontier->side.start));
    turn_links_around(frontier->nodes, frontier->found);
    ML_TRY(follow_links(&self, frontier, frontier->root, true));
    return frontier->opposite
               ? follow_links(&self, frontier->opposite, frontier->found_opposite, false)
               : ML_OK;
}
