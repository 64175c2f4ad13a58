#include "rl/improvement.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* What rounding can do to the world's own numbers, and to the values that are worked out here. */
static const double INPUT_ROUNDING = 4 * DBL_EPSILON, LOOP_ROUNDING = 64 * DBL_EPSILON;
static const ml_precise VALUE_ROUNDING = 32 * LDBL_EPSILON;

void ml_improvement_close(ml_improvement *self)
{
    void *blocks[] = {self->policy, self->earlier_policy, self->earlier_values, self->rewards,
                      self->marked, self->may_stop,       self->is_slight};
    for (size_t i = 0; self->world && i < ML_COUNT(blocks); i++)
        ml_free(self->world->states.alloc, blocks[i]);
    ml_evaluation_close(&self->evaluation);
    ml_graph_close(&self->graph);
}

/* A fair bet gives exactly 0, even when its chances are thirds. */
static ml_precise expected_reward(const ml_world *world, size_t choice)
{
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    ml_precise total = 0, size = 0;
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++) {
        total += (ml_precise)outcomes[k].probability * outcomes[k].reward;
        size += outcomes[k].probability * fabs(outcomes[k].reward);
    }
    return fabsl(total) <= INPUT_ROUNDING * size ? 0 : total;
}

/* Makes the policy end from every state, if that can be done, and finds the free loops. */
static void make_policy_end(ml_improvement *self, double slack)
{
    const ml_world *world = self->world;
    ml_graph *graph = &self->graph;
    for (size_t choice = 0; choice < world->choice_count; choice++) {
        const ml_place *place = &world->places[graph->owners[choice]];
        self->marked[choice] = world->choices[choice].q >= place->value - slack;
    }
    ml_graph_steer(graph, self->policy, self->marked);
    ml_graph_steer(graph, self->policy, NULL);

    for (size_t choice = 0; choice < world->choice_count; choice++)
        self->marked[choice] = self->rewards[choice] == 0;
    ml_graph_keep_loops(graph, self->marked);
    for (size_t choice = 0; choice < world->choice_count; choice++)
        self->may_stop[graph->owners[choice]] |= self->marked[choice];
    for (uint32_t state = 0; state < world->states.count; state++)
        if (self->may_stop[state] && !graph->can_end[state])
            self->policy[state] = ML_STOP;
    ml_graph_follow(graph, self->policy);
    ml_graph_steer(graph, self->policy, NULL);
}

/* The graph must have followed the policy. */
static void begin_round(ml_improvement *self)
{
    if (self->world->discount == 1 && self->graph.count < self->world->states.count)
        self->stage = ML_NO_SUM;
    else
        ml_evaluation_begin(&self->evaluation, &self->graph, self->policy, self->rewards,
                            self->accuracy);
}

ml_status ml_improvement_open(ml_improvement *self, ml_world *world, double tolerance, double slack)
{
    ml_alloc *alloc = world->states.alloc;
    size_t states = world->states.count;
    self->world = world;
    /* An error e in each evaluation leaves at most 5e / (1 - discount) in the answer. */
    self->accuracy = world->discount < 1 ? tolerance * (1 - world->discount) / 5 : 0;
    ML_TRY(ml_graph_open(&self->graph, world));
    ML_TRY(ml_evaluation_open(&self->evaluation, world));
    self->policy = ml_malloc(alloc, states, sizeof(uint32_t));
    self->earlier_policy = ml_malloc(alloc, states, sizeof(uint32_t));
    self->earlier_values = ml_malloc(alloc, states, sizeof(ml_precise));
    self->rewards = ml_malloc(alloc, world->choice_count, sizeof(ml_precise));
    self->marked = ml_calloc(alloc, world->choice_count, sizeof(bool));
    self->may_stop = ml_calloc(alloc, states, sizeof(bool));
    self->is_slight = ml_calloc(alloc, states, sizeof(bool));
    if (!self->policy || !self->earlier_policy || !self->earlier_values || !self->rewards ||
        !self->marked || !self->may_stop || !self->is_slight)
        return ML_NO_MEMORY;

    for (size_t choice = 0; choice < world->choice_count; choice++)
        self->rewards[choice] = expected_reward(world, choice);
    for (uint32_t state = 0; state < states; state++) {
        const ml_place *place = &world->places[state];
        self->policy[state] = place->choice_count ? place->first_choice + place->policy : ML_STOP;
        self->earlier_values[state] = place->value;
        self->evaluation.values[state] = place->value;
    }
    ml_graph_follow(&self->graph, self->policy);
    if (world->discount == 1)
        make_policy_end(self, slack);
    begin_round(self);
    return ML_OK;
}

/* A choice's q less its state's value, and how much of that may be an error. */
typedef struct {
    ml_precise gain, doubt;
} advantage;

/* It adds up differences between values, so that staying put adds exactly nothing. */
static advantage advantage_of(const ml_improvement *self, uint32_t choice)
{
    const ml_world *world = self->world;
    const ml_precise *values = self->evaluation.values;
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    uint32_t state = self->graph.owners[choice];
    ml_precise value = values[state], rise = 0, spread = 0, moving = 0;
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++) {
        uint32_t next = outcomes[k].next;
        ml_precise step = (next == ML_NO_STATE ? 0 : values[next]) - value;
        rise += outcomes[k].probability * step;
        spread += outcomes[k].probability * fabsl(step);
        moving += next == state ? 0 : outcomes[k].probability;
    }
    ml_precise reward = self->rewards[choice], lost = 1 - (ml_precise)world->discount;
    ml_precise value_error = VALUE_ROUNDING * fabsl(value) + self->evaluation.error;
    return (advantage){reward + world->discount * rise - lost * value,
                       INPUT_ROUNDING * (fabsl(reward) + spread) +
                           (lost + 2 * world->discount * moving) * value_error};
}

/* Takes the state's best choice, if it is surely better than the policy's. Returns the gain. */
static ml_precise improve_state(ml_improvement *self, uint32_t state)
{
    const ml_place *place = &self->world->places[state];
    advantage best = {0, 0};
    uint32_t end = place->first_choice + place->choice_count;
    for (uint32_t choice = place->first_choice; choice < end; choice++) {
        bool is_left_out = self->stage == ML_CHECKING_LOOPS && !self->marked[choice];
        if (is_left_out || choice == self->earlier_policy[state])
            continue;
        advantage other = advantage_of(self, choice);
        if (other.gain > best.gain + other.doubt) {
            best = other;
            self->policy[state] = choice;
        }
    }
    ml_precise stopping = -self->evaluation.values[state];
    if (self->may_stop[state] && stopping > best.gain + best.doubt + self->evaluation.error) {
        self->policy[state] = ML_STOP;
        return stopping;
    }
    return best.gain;
}

static ml_precise largest_value(const ml_improvement *self)
{
    ml_precise largest = 0;
    for (uint32_t state = 0; state < self->world->states.count; state++)
        largest = ML_MAX(largest, fabsl(self->evaluation.values[state]));
    return largest;
}

/* An improvement that closes a loop has found one that pays for ever. But a loop of 0.1, 0.2 and
 * -0.3 pays only by rounding, so slight gains that close one are taken back. */
static void improve_policy(ml_improvement *self)
{
    uint32_t states = self->world->states.count;
    ml_precise slight = LOOP_ROUNDING * largest_value(self);
    memcpy(self->earlier_policy, self->policy, states * sizeof(uint32_t));
    for (uint32_t state = 0; state < states; state++)
        self->is_slight[state] = improve_state(self, state) <= slight;
    ml_graph_follow(&self->graph, self->policy);
    if (self->world->discount == 1 && self->graph.count < states) {
        for (uint32_t state = 0; state < states; state++)
            if (self->is_slight[state] && !self->graph.can_end[state])
                self->policy[state] = self->earlier_policy[state];
        ml_graph_follow(&self->graph, self->policy);
    }
    self->all_slight = true;
    for (uint32_t state = 0; state < states; state++) {
        self->changed += self->policy[state] != self->earlier_policy[state];
        self->all_slight &= self->is_slight[state];
    }
}

/* Slight gains that raise no value were rounding errors, and following them might never end. */
static void finish_round(ml_improvement *self)
{
    uint32_t states = self->world->states.count;
    ml_precise *values = self->evaluation.values, gain = 0;
    for (uint32_t state = 0; state < states; state++)
        gain += values[state] - self->earlier_values[state];
    self->changed = 0;
    if (self->all_slight && gain <= 0) {
        memcpy(values, self->earlier_values, states * sizeof(ml_precise));
        memcpy(self->policy, self->earlier_policy, states * sizeof(uint32_t));
        return;
    }
    memcpy(self->earlier_values, values, states * sizeof(ml_precise));
    improve_policy(self);
}

/* To stop is to take free choices for ever, in all the states that they lead to. */
static void publish_stops(ml_improvement *self)
{
    ml_world *world = self->world;
    uint32_t *waiting = self->graph.queue, count = 0;
    bool *is_met = self->is_slight;
    for (uint32_t state = 0; state < world->states.count; state++) {
        is_met[state] = self->may_stop[state] && self->policy[state] == ML_STOP;
        if (is_met[state])
            waiting[count++] = state;
    }
    while (count > 0) {
        ml_place *place = &world->places[waiting[--count]];
        uint32_t choice = place->first_choice;
        while (!self->marked[choice])
            choice++;
        place->policy = choice - place->first_choice;
        const ml_outcome *outcomes = ml_world_outcomes(world, choice);
        for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++) {
            if (!is_met[outcomes[k].next]) {
                is_met[outcomes[k].next] = true;
                waiting[count++] = outcomes[k].next;
            }
        }
    }
}

static ml_status publish(ml_improvement *self)
{
    ml_world *world = self->world;
    const ml_precise *values = self->evaluation.values;
    if (largest_value(self) > DBL_MAX)
        return ML_INVALID;
    for (uint32_t state = 0; state < world->states.count; state++) {
        ml_place *place = &world->places[state];
        place->value = (double)values[state];
        if (self->policy[state] != ML_STOP)
            place->policy = self->policy[state] - place->first_choice;
    }
    publish_stops(self);
    return ML_OK;
}

/* A loop of +1 and -1 ties with the way out of it, whatever that pays. Staying in it for ever earns
 * a state's value less the loop's mean value, so it is better when that mean is negative. Such a
 * loop is sought by the same rounds: each tied choice pays minus its state's value, and stopping
 * is always free. */
static void begin_checking_loops(ml_improvement *self)
{
    const ml_world *world = self->world;
    ml_precise slight = LOOP_ROUNDING * largest_value(self), *values = self->evaluation.values;
    for (uint32_t choice = 0; choice < world->choice_count; choice++) {
        advantage own = advantage_of(self, choice);
        self->marked[choice] = own.gain >= -own.doubt - slight;
        self->rewards[choice] = -values[self->graph.owners[choice]] - slight;
    }
    ml_graph_keep_loops(&self->graph, self->marked);
    for (uint32_t state = 0; state < world->states.count; state++) {
        self->policy[state] = ML_STOP;
        self->may_stop[state] = true;
    }
    self->stage = ML_CHECKING_LOOPS;
    self->all_slight = false;
    ml_graph_follow(&self->graph, self->policy);
    begin_round(self);
}

ml_status ml_improvement_step(ml_improvement *self)
{
    ml_status status = ml_evaluation_step(&self->evaluation);
    if (status != ML_OK)
        return status == ML_PAUSED ? ML_OK : status;
    finish_round(self);
    if (self->stage == ML_IMPROVING) {
        self->rounds++;
        ML_TRY(publish(self));
    }
    if (self->changed)
        begin_round(self);
    else if (self->stage == ML_IMPROVING && self->world->discount == 1)
        begin_checking_loops(self);
    else
        self->stage = ML_OPTIMAL;
    return ML_OK;
}
