/* The nodes that a search has reached from one end, and the queue of those still to expand. */
#ifndef ML_SEARCH_FRONTIER_H
#define ML_SEARCH_FRONTIER_H
#include "core/store.h"
#include "search/engine.h"
#include "search/queue.h"

#define ML_NO_NODE UINT32_MAX

enum { ML_UNSEEN, ML_WAITING, ML_CLOSED };

typedef struct {
    double g;
    uint32_t parent;
    uint32_t action : 29; /* its index among the parent's: a hint, which reading a plan checks */
    uint32_t stage : 2;
    uint32_t listed : 1; /* while a "frontier" event is made */
} ml_node;

/* A successor, before it is looked up. */
typedef struct {
    size_t action, offset;
    double cost;
    uint64_t hash;
    uint32_t size, notes, parent;
} ml_successor;

typedef struct ml_frontier ml_frontier;

/* Start from zeroes. In a graph search a node's number is its state's, in `store` or `network`. */
struct ml_frontier {
    ml_search *search;
    ml_search_side side;
    const ml_network *network; /* set when nodes are expanded straight from it */
    ml_store store;
    ml_node *nodes;
    uint32_t *states; /* of each node, in a tree search */
    size_t node_count, nodes_capacity, states_capacity;
    ml_queue queue;
    uint64_t waiting;
    uint32_t root;
    uint32_t found;   /* a goal, or where the cheapest plan so far meets `opposite` */
    bool is_goal_due; /* the node that is due was found a goal, so the rule is not asked again */

    ml_frontier *opposite;
    uint32_t found_opposite;

    ml_successor *successors;
    size_t successor_count, successors_capacity;
    ml_buffer bytes; /* of the successors, or of a state that is lent out */

    /* For the trace. */
    struct ml_traced_node {
        int64_t id; /* from 1, counted over both sides */
        double h;
    } * traced;
    size_t traced_count, traced_capacity;
    int64_t *listing;
    size_t listing_count, listing_capacity;
};

/* Puts the start on the frontier. `opposite` is the other side of a bidirectional search. */
ml_status ml_frontier_begin(ml_frontier *frontier, ml_search *search, const ml_search_side *side,
                            ml_frontier *opposite);

/* The node that is due, or ML_NO_NODE. Its rank is then the first in the queue. */
static inline uint32_t ml_frontier_first(ml_frontier *frontier)
{
    /* A node that was queued again leaves its old entry behind. */
    for (; !ml_queue_is_empty(&frontier->queue); ml_queue_pop(&frontier->queue)) {
        uint32_t node = ml_queue_first(&frontier->queue);
        if (frontier->nodes[node].stage == ML_WAITING)
            return node;
    }
    return ML_NO_NODE;
}

/* Takes the node that is due off the frontier. */
static inline uint32_t ml_frontier_take(ml_frontier *frontier)
{
    uint32_t node = ml_queue_first(&frontier->queue);
    ml_queue_pop(&frontier->queue);
    frontier->nodes[node].stage = ML_CLOSED;
    frontier->waiting--;
    return node;
}

static inline uint32_t ml_frontier_state_number(const ml_frontier *frontier, uint32_t node)
{
    return frontier->states ? frontier->states[node] : node;
}

/* Lends a node's state until the next call on the frontier. */
static inline ml_state ml_frontier_state(const ml_frontier *frontier, uint32_t node)
{
    if (frontier->network)
        return frontier->network->state(frontier->network, node, frontier->bytes.bytes);
    return ml_store_get(&frontier->store, ml_frontier_state_number(frontier, node));
}

/* Readies the node that is due for ml_frontier_expand, and tests it for a goal when asked. */
static inline ml_status ml_frontier_load(ml_frontier *frontier, uint32_t node, bool *is_goal)
{
    ml_rules *rules = frontier->side.rules;
    if (frontier->network) {
        if (is_goal)
            *is_goal = ml_network_is_goal(frontier->network, node);
        return ML_OK;
    }
    ML_TRY(ML_RULES(rules, load, 0, ml_frontier_state(frontier, node)));
    if (!is_goal)
        return ML_OK;
    *is_goal = frontier->is_goal_due;
    frontier->is_goal_due = false;
    return *is_goal ? ML_OK : ml_search_goal(frontier->search, rules, 0, is_goal);
}

/* Takes the node that is due and adds its successors. Where that is quicker it goes on to the next,
 * for up to `most` nodes, stopping before a goal. */
ml_status ml_frontier_expand(ml_frontier *frontier, size_t most);

void ml_frontier_free(ml_frontier *frontier);

/* frontier_trace.c: each does nothing without a trace. */

/* Of a node that has just joined the frontier. */
ml_status ml_frontier_note(ml_frontier *frontier, uint32_t node, double h);
ml_status ml_frontier_trace_node(ml_frontier *frontier, const char *kind, uint32_t node);
/* The parent is in slot 0. */
ml_status ml_frontier_trace_successor(ml_frontier *frontier, uint32_t parent, uint32_t node,
                                      const ml_successor *successor, ml_fate fate);
ml_status ml_frontier_trace_queue(ml_frontier *frontier);

/* plan.c: follows the rules from the start to `found`, and on through the opposite side.
 * This turns the links to parents around, so it is done once, when the search is over. */
ml_status ml_frontier_read_plan(ml_frontier *frontier, const ml_plan_reader *reader, double *cost,
                                ml_state *missed);

#endif
