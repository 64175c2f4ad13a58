/* What the ways of expanding a node share: how a successor is ranked, and how it joins the
 * frontier. All of it is inlined, so that each loop is compiled for its own order. */
#ifndef ML_SEARCH_EXPANSION_H
#define ML_SEARCH_EXPANSION_H
#include "search/frontier.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The node being expanded. The order and the flag come along to be constants when inlined. */
typedef struct {
    ml_search_order order;
    uint32_t node;
    double g, key;
    bool is_deferred; /* see can_defer in expand_rules.c */
    bool is_unloaded; /* its successors were made at once, and are in no slot */
} origin;

/* Both take the node that is due, as ml_frontier_expand does. */
ml_status ml_frontier_expand_network(ml_frontier *frontier, size_t most);
ml_status ml_frontier_expand_by_rules(ml_frontier *frontier, size_t most);

/* Notes the plan through a node, if the opposite side has reached it too and none is cheaper. */
void ml_frontier_look_for_meeting(ml_frontier *frontier, uint32_t node);

/* Stores the start as the first state, and makes its node. */
ml_status ml_frontier_store_root(ml_frontier *frontier, origin nowhere);

/* All that sets one algorithm apart from another is its order, and what it does with a repeat. */
ALWAYS_INLINE ml_rank rank_of(const ml_search *search, origin from, double g, double h)
{
    double tie = search->options.ties == ML_TIES_LOW_H ? h : 0;
    switch (from.order) {
    case ML_BY_F:
        return (ml_rank){ml_search_f(search, g, h), tie};
    case ML_BY_COST:
        return (ml_rank){g, 0};
    case ML_BY_HEURISTIC:
        return (ml_rank){h, 0};
    case ML_BY_NEWEST:
        return (ml_rank){-(double)search->report.expanded, 0};
    default: /* by depth, and a beam's layer by h */
        return (ml_rank){from.key + 1, h};
    }
}

/* Sums of fractions differ in their last bits by the order of adding: that is no cheaper path. */
static const double ROUNDING = 0x1p-46;

static inline bool is_cheaper(double g, double known)
{
    return g < known && (g < known * (1 - ROUNDING) || (ml_is_whole(g) && ml_is_whole(known)));
}

ALWAYS_INLINE ml_fate fate_of(const ml_search *search, const ml_node *known, origin from, double g)
{
    ml_search_order order = from.order;
    if (known->stage == ML_UNSEEN)
        return ML_NEW;
    if (order == ML_BY_NEWEST) /* the deepest way to a state is the one that it takes */
        return known->stage == ML_WAITING && known->parent != from.node ? ML_BETTER : ML_DUPLICATE;
    if (!is_cheaper(g, known->g) || order == ML_BY_DEPTH || order == ML_BY_LAYER)
        return ML_DUPLICATE;
    if (known->stage == ML_WAITING)
        return ML_BETTER;
    return order == ML_BY_F && search->options.reopen ? ML_REOPENED : ML_DUPLICATE;
}

/* Asks what must be known of a state before it joins the frontier. */
ALWAYS_INLINE ml_status examine(ml_frontier *self, size_t slot, uint32_t node, double *h)
{
    const ml_search *search = self->search;
    bool is_goal = false;
    ML_TRY(ml_search_heuristic(search, self->side.rules, slot, h));
    if (search->options.early_goal)
        ML_TRY(ml_search_goal(search, self->side.rules, slot, &is_goal));
    if (is_goal)
        self->found = node;
    return self->side.trace ? ml_frontier_note(self, node, *h) : ML_OK;
}

ALWAYS_INLINE ml_status enter(ml_frontier *self, origin from, uint32_t node, size_t action,
                              double g, double h, ml_fate fate)
{
    ml_search *search = self->search;
    self->nodes[node] = (ml_node){g, from.node, (uint32_t)action, ML_WAITING};
    self->waiting += fate != ML_BETTER;
    search->report.reopened += fate == ML_REOPENED;
    if (self->opposite)
        ml_frontier_look_for_meeting(self, node);
    return ml_queue_push(&self->queue, rank_of(search, from, g, h), node);
}

ALWAYS_INLINE origin take_origin(ml_frontier *self, ml_search_order order)
{
    double key = ml_queue_first_rank(&self->queue).key;
    uint32_t node = ml_frontier_take(self);
    return (origin){order, node, self->nodes[node].g, key};
}

ALWAYS_INLINE void note_size(ml_frontier *self)
{
    uint64_t waiting = self->waiting + (self->opposite ? self->opposite->waiting : 0);
    if (waiting > self->search->report.max_frontier)
        self->search->report.max_frontier = waiting;
}

#endif
