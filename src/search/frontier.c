#include "search/frontier.h"

#include "search/alphabetical.h"
#include "search/grid.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { MOST_DEFERRED_NODES = 32, MOST_DEFERRED_BYTES = 1 << 16, MOST_AT_ONCE = 64 };

/* Sums of fractions differ in their last bits by the order of adding: that is no cheaper path. */
static const double ROUNDING = 0x1p-46;

/* The node being expanded. The order and the flag come along to be constants when inlined. */
typedef struct {
    ml_search_order order;
    uint32_t node;
    double g, key;
    bool is_deferred; /* see can_defer */
} origin;

static int compare_nodes(const void *frontier, uint32_t node, uint32_t other)
{
    return ml_state_compare(ml_frontier_state(frontier, node), ml_frontier_state(frontier, other));
}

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

static void look_for_meeting(ml_frontier *self, uint32_t node)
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

ALWAYS_INLINE ml_status enter(ml_frontier *self, origin from, uint32_t node, size_t action,
                              double g, double h, ml_fate fate)
{
    ml_search *search = self->search;
    self->nodes[node] = (ml_node){g, from.node, (uint32_t)action, ML_WAITING};
    self->waiting += fate != ML_BETTER;
    search->report.reopened += fate == ML_REOPENED;
    if (self->opposite)
        look_for_meeting(self, node);
    return ml_queue_push(&self->queue, rank_of(search, from, g, h), node);
}

/* On a grid, `cell` is the x and y that the edge leads to. */
ALWAYS_INLINE ml_status follow_edge(ml_frontier *self, origin from, ml_edge edge, size_t action,
                                    const int64_t *cell)
{
    ml_search *search = self->search;
    const ml_network *network = self->network;
    double g = from.g + edge.cost, h = 0;
    ml_fate fate = fate_of(search, &self->nodes[edge.to], from, g);
    search->report.generated++;
    if (fate == ML_DUPLICATE) {
        search->report.duplicates++;
        return ML_OK;
    }
    if (cell) /* the cell one step farther on is wanted before long */
        __builtin_prefetch(&self->nodes[ML_MIN(2 * edge.to - from.node, network->count)]);
    if (search->problem.has_heuristic)
        h = cell ? ml_grid_estimate_at(network, cell[0], cell[1])
                 : network->estimate(network, edge.to);
    search->report.reached += fate == ML_NEW;
    return enter(self, from, edge.to, action, g, h, fate);
}

static ml_status expand_network(ml_frontier *self, origin from)
{
    ml_edge room[ML_NETWORK_ROOM];
    const ml_edge *edges;
    size_t count = self->network->edges(self->network, from.node, room, &edges);
    for (size_t nth = 0; nth < count; nth++) {
        size_t action = ml_search_nth_action(self->search, nth, count);
        ML_TRY(follow_edge(self, from, edges[action], action, NULL));
    }
    return ML_OK;
}

/* As expand_network. With the loop unrolled, each direction has branches of its own to predict. */
ALWAYS_INLINE ml_status expand_cell(ml_frontier *self, origin from)
{
    const ml_grid *grid = self->network->data;
    unsigned moves = grid->moves[from.node];
    int64_t x = from.node % grid->shape.width, y = from.node / grid->shape.width;
    size_t action = 0;
#pragma GCC unroll 8
    for (uint32_t direction = 0; direction < ML_NETWORK_ROOM; direction++) {
        const int64_t cell[] = {x + ML_GRID_DIRECTIONS[direction].dx,
                                y + ML_GRID_DIRECTIONS[direction].dy};
        if (moves >> direction & 1)
            ML_TRY(follow_edge(self, from, ml_grid_edge(self->network, from.node, direction),
                               action++, cell));
    }
    return ML_OK;
}

/* In a tree search: the ancestor whose state this is, as far back as the options look. */
static uint32_t repeated_ancestor(const ml_frontier *self, uint32_t parent, uint32_t state)
{
    ml_search_repeats repeats = self->search->options.repeats;
    if (repeats == ML_REPEATS_TREE)
        return ML_NO_NODE;
    uint32_t node = repeats == ML_REPEATS_PATH ? parent : self->nodes[parent].parent;
    while (node != ML_NO_NODE && self->states[node] != state)
        node = repeats == ML_REPEATS_PATH ? self->nodes[node].parent : ML_NO_NODE;
    return node;
}

static ml_status add_tree_node(ml_frontier *self, uint32_t state)
{
    if (self->node_count == ML_NO_NODE)
        return ML_NO_MEMORY;
    ML_TRY(
        ML_RESERVE(self->store.alloc, self->states, self->states_capacity, self->node_count + 1));
    self->states[self->node_count] = state;
    return ML_OK;
}

/* Finds or makes the node for a state. */
ALWAYS_INLINE ml_status look_up(ml_frontier *self, origin from, ml_state state, uint64_t hash,
                                double g, uint32_t *node, ml_fate *fate)
{
    ml_search *search = self->search;
    bool added, is_tree = search->options.repeats != ML_REPEATS_GRAPH;
    ML_TRY(ML_RESERVE(search->alloc, self->nodes, self->nodes_capacity, self->node_count + 1));
    ML_TRY(ml_store_add(&self->store, state, hash, node, &added));
    search->report.reached += added;
    if (is_tree) {
        uint32_t number = *node;
        *node = added ? ML_NO_NODE : repeated_ancestor(self, from.node, number);
        *fate = ML_DUPLICATE;
        if (*node != ML_NO_NODE)
            return ML_OK;
        ML_TRY(add_tree_node(self, number));
    } else if (!added) {
        bool is_settled = from.order == ML_BY_DEPTH; /* which spares a read of the node */
        *fate = is_settled ? ML_DUPLICATE : fate_of(search, &self->nodes[*node], from, g);
        return ML_OK;
    }
    *node = (uint32_t)self->node_count++;
    self->nodes[*node] = (ml_node){.g = g};
    *fate = ML_NEW;
    return ML_OK;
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

ALWAYS_INLINE ml_status admit(ml_frontier *self, origin from, const ml_successor *successor,
                              ml_state state)
{
    uint32_t node;
    ml_fate fate;
    double g = from.g + successor->cost, h = 0;
    ML_TRY(look_up(self, from, state, successor->hash, g, &node, &fate));
    if (fate == ML_DUPLICATE) {
        self->search->report.duplicates++;
    } else {
        if (!from.is_deferred)
            ML_TRY(examine(self, 1, node, &h));
        ML_TRY(enter(self, from, node, successor->action, g, h, fate));
    }
    if (from.is_deferred || !self->side.trace)
        return ML_OK;
    return ml_frontier_trace_successor(self, from.node, node, successor, fate);
}

/* Where moves can be undone, the state before a node's is the commonest duplicate among its
 * successors, and needs no look-up. Where there is none to spare, the state is empty. */
ALWAYS_INLINE ml_state way_back(const ml_frontier *self, uint32_t node)
{
    uint32_t back = self->nodes[node].parent;
    if (back == ML_NO_NODE || self->states || self->side.trace)
        return (ml_state){(const uint8_t *)""};
    return ml_store_get(&self->store, back);
}

/* Makes the nth successor of slot 0. */
ALWAYS_INLINE ml_status generate(ml_frontier *self, size_t nth, size_t count,
                                 ml_successor *successor, ml_state *state)
{
    ml_search *search = self->search;
    ml_rules *rules = self->side.rules;
    successor->action = ml_search_nth_action(search, nth, count);
    ML_TRY(ML_RULES(rules, apply, 0, successor->action));
    ML_TRY(ml_search_cost(search, rules, 0, successor->action, &successor->cost));
    search->report.generated++;
    return ML_RULES(rules, save, 1, state);
}

/* Each successor is dealt with while it is in its slot, where rules can be asked about it. */
static ml_status expand_in_turn(ml_frontier *self, origin from, size_t count)
{
    for (size_t nth = 0; nth < count; nth++) {
        ml_successor successor;
        ml_state state;
        ML_TRY(generate(self, nth, count, &successor, &state));
        if (ml_state_equal(state, way_back(self, from.node))) {
            self->search->report.duplicates++;
            continue;
        }
        successor.hash = ml_state_hash(state);
        ML_TRY(admit(self, from, &successor, state));
        if (self->search->options.early_goal && self->found != ML_NO_NODE)
            break;
    }
    return ML_OK;
}

/* When nothing more is asked about successors, many are made before any is looked up, so that
 * their waits for memory overlap. */
static bool can_defer(const ml_frontier *self)
{
    return !self->side.trace && !self->search->problem.has_heuristic &&
           !self->search->options.early_goal;
}

/* Adds the encodings of all the successors to `bytes`, if the rules have that short cut. */
ALWAYS_INLINE ml_status generate_at_once(ml_frontier *self, size_t count, ml_state *states,
                                         bool *is_done)
{
    const ml_search *search = self->search;
    ml_rules *rules = self->side.rules;
    *is_done = rules->ops->results && count <= MOST_AT_ONCE && !search->problem.has_cost &&
               !search->options.reverse;
    return *is_done ? ML_RULES(rules, results, 0, count, &self->bytes, states, is_done) : ML_OK;
}

/* Which of them go straight back cannot be predicted, so they are dropped with no branch. */
ALWAYS_INLINE ml_status defer_successors(ml_frontier *self, uint32_t parent, size_t count)
{
    ml_buffer *bytes = &self->bytes;
    ML_TRY(ML_RESERVE(bytes->alloc, self->successors, self->successors_capacity,
                      self->successor_count + count));
    ml_successor *first = self->successors + self->successor_count, *next = first;
    ml_state back = way_back(self, parent), states[MOST_AT_ONCE];
    size_t offset = bytes->size;
    bool are_made;
    ML_TRY(generate_at_once(self, count, states, &are_made));
    for (size_t nth = 0; nth < count; nth++) {
        ml_state state;
        if (are_made) {
            state = states[nth];
            next->action = nth;
            next->cost = 1;
        } else {
            ML_TRY(generate(self, nth, count, next, &state));
            ML_TRY(ml_buffer_reserve(bytes, (size_t)state.size + state.notes));
            bytes->size = (size_t)(ml_state_copy(bytes->bytes + offset, state) - bytes->bytes);
        }
        state.bytes = bytes->bytes + offset;
        next->parent = parent;
        next->offset = offset;
        next->size = state.size;
        next->notes = state.notes;
        next += !ml_state_equal(state, back);
        offset += (size_t)state.size + state.notes;
    }
    self->search->report.generated += are_made ? count : 0;
    self->successor_count += (size_t)(next - first);
    self->search->report.duplicates += count - (size_t)(next - first);
    return ML_OK;
}

ALWAYS_INLINE ml_state deferred_state(const ml_frontier *self, const ml_successor *successor)
{
    return (ml_state){self->bytes.bytes + successor->offset, successor->size, successor->notes};
}

/* Starts the reads of memory that looking them up will need. */
static void hash_deferred(ml_frontier *self)
{
    const ml_store store = self->store; /* a copy stays in registers */
    size_t count = self->successor_count;
    for (size_t i = 0; i < count; i++) {
        ml_successor *successor = &self->successors[i];
        successor->hash = ml_state_hash(deferred_state(self, successor));
        ml_store_prefetch(&store, successor->hash);
    }
    for (size_t i = 0; i < count; i++)
        ml_store_prefetch_record(&store, self->successors[i].hash);
}

/* Admits the successors of one node, which begin at `*next`, and moves that past them. */
ALWAYS_INLINE ml_status admit_deferred(ml_frontier *self, origin from, size_t *next)
{
    from.is_deferred = true;
    for (; *next < self->successor_count && self->successors[*next].parent == from.node; ++*next) {
        const ml_successor *successor = &self->successors[*next];
        ML_TRY(admit(self, from, successor, deferred_state(self, successor)));
    }
    return ML_OK;
}

static ml_status expand_by_rules(ml_frontier *self, origin from)
{
    size_t count;
    ML_TRY(ML_RULES(self->side.rules, actions, 0, &count));
    if (can_defer(self)) {
        self->successor_count = self->bytes.size = 0;
        ML_TRY(defer_successors(self, from.node, count));
        hash_deferred(self);
        return admit_deferred(self, from, &(size_t){0});
    }
    if (!self->side.trace)
        return expand_in_turn(self, from, count);
    ML_TRY(ml_frontier_trace_node(self, "expand", from.node));
    ML_TRY(expand_in_turn(self, from, count));
    return ml_frontier_trace_queue(self);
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

/* On a grid, the calls between two expansions would cost as much as the expansions. */
static ml_status expand_many_cells(ml_frontier *self, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        uint32_t node = ml_frontier_first(self);
        if (node == ML_NO_NODE || node == self->network->goal)
            break;
        self->search->report.expanded++;
        ML_TRY(expand_cell(self, take_origin(self, ML_BY_F)));
        note_size(self);
    }
    return ML_OK;
}

/* Loads the next node of a layer, unless the layer has ended or that node is a goal. */
static ml_status load_next_in_layer(ml_frontier *self, double depth, bool *loaded)
{
    uint32_t node = ml_frontier_first(self);
    bool is_goal = false;
    *loaded = node != ML_NO_NODE && ml_queue_first_rank(&self->queue).key == depth;
    if (*loaded)
        ML_TRY(ml_frontier_load(self, node, &is_goal));
    self->is_goal_due = is_goal;
    *loaded = *loaded && !is_goal;
    return ML_OK;
}

/* Breadth first, successors join the back of the queue, so those of many nodes can be deferred. */
static ml_status expand_many_in_layer(ml_frontier *self, size_t most)
{
    origin origins[MOST_DEFERRED_NODES];
    size_t taken = 0, next = 0;
    self->successor_count = self->bytes.size = 0;
    for (bool loaded = true; loaded;) {
        size_t count;
        origin from = origins[taken++] = take_origin(self, ML_BY_DEPTH);
        self->search->report.expanded++;
        ML_TRY(ML_RULES(self->side.rules, actions, 0, &count));
        ML_TRY(defer_successors(self, from.node, count));
        if (taken == ML_MIN(most, MOST_DEFERRED_NODES) || self->bytes.size > MOST_DEFERRED_BYTES)
            break;
        ML_TRY(load_next_in_layer(self, from.key, &loaded));
    }
    hash_deferred(self);
    self->waiting += taken; /* the frontier is measured as if they had left one by one */
    for (size_t i = 0; i < taken; i++) {
        origin from = origins[i];
        from.order = ML_BY_DEPTH;
        self->waiting--;
        ML_TRY(admit_deferred(self, from, &next));
        note_size(self);
    }
    return ML_OK;
}

ml_status ml_frontier_expand(ml_frontier *self, size_t most)
{
    const ml_search_options *options = &self->search->options;
    ml_search_order order = options->algorithm->order;
    if (self->network) {
        if (order == ML_BY_F && self->network->is_grid && !options->reverse)
            return expand_many_cells(self, most);
    } else if (order == ML_BY_DEPTH && can_defer(self)) {
        return expand_many_in_layer(self, most);
    }
    origin from = take_origin(self, order);
    self->search->report.expanded++;
    ML_TRY(self->network ? expand_network(self, from) : expand_by_rules(self, from));
    note_size(self);
    return ML_OK;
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
    ml_state start = self->side.start;
    ml_fate fate;
    if (!self->network)
        return look_up(self, nowhere, start, ml_state_hash(start), 0, &self->root, &fate);
    self->root = self->network->number(self->network, start);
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
