/* Expands a node by calling the problem's rules, and looks each successor up among the states that
 * have been reached. */
#include "search/expansion.h"

enum { MOST_DEFERRED_NODES = 32, MOST_DEFERRED_BYTES = 1 << 16, MOST_AT_ONCE = 64 };
/* A store of up to this many fits the processor's cache. */
enum { FEW_STATES = 1 << 16 };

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

ml_status ml_frontier_store_root(ml_frontier *self, origin nowhere)
{
    ml_state start = self->side.start;
    ml_fate fate;
    return look_up(self, nowhere, start, ml_state_hash(start), 0, &self->root, &fate);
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
        if (from.is_unloaded)
            ML_TRY(ML_RULES(self->side.rules, load, 1, state));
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

/* A large store is slow to read. So an informed search also makes all of a node's successors before
 * it looks any up, if the rules can. It then loads the new ones, to ask for their heuristic. */
static ml_status expand_at_once(ml_frontier *self, origin from, size_t count, bool *is_done)
{
    ml_state states[MOST_AT_ONCE];
    uint64_t hashes[MOST_AT_ONCE];
    self->bytes.size = 0;
    ML_TRY(generate_at_once(self, count, states, is_done));
    if (!*is_done)
        return ML_OK;
    for (size_t nth = 0, offset = 0; nth < count; nth++) {
        states[nth].bytes = self->bytes.bytes + offset;
        offset += (size_t)states[nth].size + states[nth].notes;
        hashes[nth] = ml_state_hash(states[nth]);
        ml_store_prefetch(&self->store, hashes[nth]);
    }
    self->search->report.generated += count;
    from.is_unloaded = true;
    for (size_t nth = 0; nth < count; nth++) {
        ml_successor successor = {.action = nth, .cost = 1, .hash = hashes[nth]};
        if (ml_state_equal(states[nth], way_back(self, from.node)))
            self->search->report.duplicates++;
        else
            ML_TRY(admit(self, from, &successor, states[nth]));
    }
    return ML_OK;
}

static ml_status expand_one(ml_frontier *self, origin from)
{
    size_t count;
    ML_TRY(ML_RULES(self->side.rules, actions, 0, &count));
    if (can_defer(self)) {
        self->successor_count = self->bytes.size = 0;
        ML_TRY(defer_successors(self, from.node, count));
        hash_deferred(self);
        return admit_deferred(self, from, &(size_t){0});
    }
    if (!self->side.trace) {
        bool is_done = false;
        if (self->store.count > FEW_STATES && !self->search->options.early_goal)
            ML_TRY(expand_at_once(self, from, count, &is_done));
        return is_done ? ML_OK : expand_in_turn(self, from, count);
    }
    ML_TRY(ml_frontier_trace_node(self, "expand", from.node));
    ML_TRY(expand_in_turn(self, from, count));
    return ml_frontier_trace_queue(self);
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

ml_status ml_frontier_expand_by_rules(ml_frontier *self, size_t most)
{
    ml_search_order order = self->search->options.algorithm->order;
    if (order == ML_BY_DEPTH && can_defer(self))
        return expand_many_in_layer(self, most);
    self->search->report.expanded++;
    ML_TRY(expand_one(self, take_origin(self, order)));
    note_size(self);
    return ML_OK;
}
