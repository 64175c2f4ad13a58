#include "rl/graph.h"

#include <string.h>

/* The list of arrivals that an outcome belongs to. */
static uint32_t list_of(const ml_world *world, const ml_outcome *outcome)
{
    return ML_MIN(outcome->next, world->states.count);
}

/* A counting sort of the outcomes by the state that they lead to. */
static void list_arrivals(ml_graph *self)
{
    const ml_world *world = self->world;
    for (size_t choice = 0; choice < world->choice_count; choice++) {
        const ml_outcome *outcomes = ml_world_outcomes(world, choice);
        for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++)
            self->first_arrival[list_of(world, &outcomes[k])]++;
    }
    for (uint32_t list = 0; list <= world->states.count; list++)
        self->first_arrival[list + 1] += self->first_arrival[list];
    for (uint32_t choice = (uint32_t)world->choice_count; choice-- > 0;) {
        const ml_outcome *outcomes = ml_world_outcomes(world, choice);
        for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++)
            self->arrivals[--self->first_arrival[list_of(world, &outcomes[k])]] = choice;
    }
}

ml_status ml_graph_open(ml_graph *self, const ml_world *world)
{
    ml_alloc *alloc = world->states.alloc;
    size_t states = world->states.count;
    self->world = world;
    self->can_end = ml_calloc(alloc, states, sizeof(bool));
    self->order = ml_malloc(alloc, states, sizeof(uint32_t));
    self->owners = ml_malloc(alloc, world->choice_count, sizeof(uint32_t));
    self->arrivals = ml_malloc(alloc, world->outcome_count, sizeof(uint32_t));
    self->first_arrival = ml_calloc(alloc, states + 2, sizeof(uint32_t));
    self->loops_left = ml_malloc(alloc, states, sizeof(uint32_t));
    self->queue = ml_malloc(alloc, states + 1, sizeof(uint32_t));
    if (!self->can_end || !self->order || !self->owners || !self->arrivals ||
        !self->first_arrival || !self->loops_left || !self->queue)
        return ML_NO_MEMORY;
    for (uint32_t state = 0; state < states; state++)
        for (uint32_t i = 0; i < world->places[state].choice_count; i++)
            self->owners[world->places[state].first_choice + i] = state;
    list_arrivals(self);
    return ML_OK;
}

void ml_graph_close(ml_graph *self)
{
    void *blocks[] = {self->can_end,       self->order,      self->owners, self->arrivals,
                      self->first_arrival, self->loops_left, self->queue};
    for (size_t i = 0; self->world && i < ML_COUNT(blocks); i++)
        ml_free(self->world->states.alloc, blocks[i]);
}

static void add_state(ml_graph *self, uint32_t state)
{
    self->can_end[state] = true;
    self->order[self->count++] = state;
}

/* A search back from the ends reads these lists in turn: first that of no state. */
static uint32_t list_in_turn(const ml_graph *self, uint32_t turn)
{
    return turn == 0 ? self->world->states.count : self->order[turn - 1];
}

void ml_graph_follow(ml_graph *self, const uint32_t *policy)
{
    memset(self->can_end, 0, self->world->states.count * sizeof(bool));
    self->count = 0;
    for (uint32_t state = 0; state < self->world->states.count; state++)
        if (policy[state] == ML_STOP)
            add_state(self, state);
    for (uint32_t turn = 0; turn <= self->count; turn++) {
        uint32_t list = list_in_turn(self, turn);
        for (uint32_t i = self->first_arrival[list]; i < self->first_arrival[list + 1]; i++) {
            uint32_t choice = self->arrivals[i], state = self->owners[choice];
            if (!self->can_end[state] && policy[state] == choice)
                add_state(self, state);
        }
    }
}

/* The likeliest one is taken, because a policy that gets ahead only by slipping takes ages. */
static uint32_t likeliest_way_on(const ml_graph *self, uint32_t state, const bool *allowed)
{
    const ml_world *world = self->world;
    const ml_place *place = &world->places[state];
    uint32_t best = place->first_choice, end = best + place->choice_count;
    double best_chance = 0;
    for (uint32_t choice = place->first_choice; choice < end; choice++) {
        const ml_outcome *outcomes = ml_world_outcomes(world, choice);
        double chance = 0;
        for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++)
            if (outcomes[k].next == ML_NO_STATE || self->can_end[outcomes[k].next])
                chance += outcomes[k].probability;
        if (chance > best_chance && (!allowed || allowed[choice])) {
            best = choice;
            best_chance = chance;
        }
    }
    return best;
}

void ml_graph_steer(ml_graph *self, uint32_t *policy, const bool *allowed)
{
    for (uint32_t turn = 0; turn <= self->count; turn++) {
        uint32_t list = list_in_turn(self, turn);
        for (uint32_t i = self->first_arrival[list]; i < self->first_arrival[list + 1]; i++) {
            uint32_t choice = self->arrivals[i], state = self->owners[choice];
            if (!self->can_end[state] && (!allowed || allowed[choice])) {
                policy[state] = likeliest_way_on(self, state, allowed);
                add_state(self, state);
            }
        }
    }
}

void ml_graph_keep_loops(ml_graph *self, bool *marked)
{
    const ml_world *world = self->world;
    memset(self->loops_left, 0, world->states.count * sizeof(uint32_t));
    for (size_t choice = 0; choice < world->choice_count; choice++)
        self->loops_left[self->owners[choice]] += marked[choice];
    size_t dead_ends = 0;
    for (uint32_t list = 0; list <= world->states.count; list++)
        if (list == world->states.count || !self->loops_left[list])
            self->queue[dead_ends++] = list;
    while (dead_ends > 0) {
        uint32_t list = self->queue[--dead_ends];
        for (uint32_t i = self->first_arrival[list]; i < self->first_arrival[list + 1]; i++) {
            uint32_t choice = self->arrivals[i], state = self->owners[choice];
            if (marked[choice] && --self->loops_left[state] == 0)
                self->queue[dead_ends++] = state;
            marked[choice] = false;
        }
    }
}
