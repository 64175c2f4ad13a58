#include "rl/evaluation.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Elimination has a head start, which is all that a small world needs. */
enum { FIRST_CREDIT = 200000, WINNERS_SHARE = 16, MOST_TERMS = 1 << 23 };

ml_status ml_evaluation_open(ml_evaluation *self, const ml_world *world)
{
    ml_alloc *alloc = world->states.alloc;
    size_t states = world->states.count;
    self->world = world;
    self->values = ml_calloc(alloc, states, sizeof(ml_precise));
    self->order = ml_malloc(alloc, states, sizeof(uint32_t));
    self->ranks = ml_malloc(alloc, states, sizeof(uint32_t));
    self->first_values = ml_malloc(alloc, states, sizeof(ml_precise));
    self->survival = ml_malloc(alloc, states, sizeof(double));
    self->equations = ml_malloc(alloc, states, sizeof(ml_equation));
    self->row = ml_calloc(alloc, states, sizeof(ml_precise));
    bool has_room = self->values && self->order && self->ranks && self->first_values &&
                    self->survival && self->equations && self->row;
    return has_room ? ML_OK : ML_NO_MEMORY;
}

void ml_evaluation_close(ml_evaluation *self)
{
    void *blocks[] = {self->values,       self->order,    self->ranks,
                      self->first_values, self->survival, self->equations,
                      self->row,          self->shares,   self->term_ranks};
    for (size_t i = 0; self->world && i < ML_COUNT(blocks); i++)
        ml_free(self->world->states.alloc, blocks[i]);
}

/* Values come from the ends, so the states nearest to one go first. */
void ml_evaluation_begin(ml_evaluation *self, const ml_graph *graph, const uint32_t *policy,
                         const ml_precise *rewards, double accuracy)
{
    uint32_t states = self->world->states.count, count = graph->count;
    memcpy(self->order, graph->order, count * sizeof(uint32_t));
    for (uint32_t state = states; state-- > 0;)
        if (!graph->can_end[state])
            self->order[count++] = state;
    for (uint32_t rank = 0; rank < states; rank++) {
        uint32_t state = self->order[rank];
        self->ranks[state] = rank;
        if (policy[state] == ML_STOP)
            self->values[state] = 0;
        self->survival[state] = policy[state] != ML_STOP;
    }
    memcpy(self->first_values, self->values, states * sizeof(ml_precise));
    self->policy = policy;
    self->rewards = rewards;
    self->accuracy = accuracy;
    self->sweeps = self->term_count = self->eliminated = 0;
    self->credit = FIRST_CREDIT;
}

/* The ranks between which the equation in hand has terms. */
typedef struct {
    uint32_t low, high;
} span;

/* Writes a state's own equation into `row`. The discount is one more chance to end. */
static span load_equation(ml_evaluation *self, uint32_t rank, ml_equation *equation)
{
    const ml_world *world = self->world;
    uint32_t choice = self->policy[self->order[rank]];
    span terms = {rank, rank};
    *equation = (ml_equation){0, 1, self->term_count, 0};
    if (choice == ML_STOP)
        return terms;
    equation->reward = self->rewards[choice];
    equation->end_chance = 1 - (ml_precise)world->discount;
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++) {
        ml_precise chance = (ml_precise)world->discount * outcomes[k].probability;
        uint32_t next = outcomes[k].next;
        if (next == ML_NO_STATE || self->policy[next] == ML_STOP) {
            equation->end_chance += chance;
            continue;
        }
        self->row[self->ranks[next]] += chance;
        terms = (span){ML_MIN(terms.low, self->ranks[next]), ML_MAX(terms.high, self->ranks[next])};
    }
    return terms;
}

/* Replaces a term of the equation in hand by that state's equation. */
static void substitute(ml_evaluation *self, uint32_t rank, ml_equation *equation, span *terms)
{
    const ml_equation *known = &self->equations[rank];
    ml_precise chance = self->row[rank];
    self->row[rank] = 0;
    equation->reward += chance * known->reward;
    equation->end_chance += chance * known->end_chance;
    size_t end = known->first_term + known->term_count;
    for (size_t term = known->first_term; term < end; term++)
        self->row[self->term_ranks[term]] += chance * self->shares[term];
    if (known->term_count)
        terms->high = ML_MAX(terms->high, self->term_ranks[end - 1]);
    self->credit -= (int64_t)known->term_count;
}

/* The chance of leaving the state is added up, and never found as 1 less the chance of staying, so
 * that a tiny one keeps its digits. This is the method of Grassmann, Taksar and Heyman. */
static ml_status eliminate(ml_evaluation *self, uint32_t rank)
{
    ml_alloc *alloc = self->world->states.alloc;
    ml_equation *equation = &self->equations[rank];
    span terms = load_equation(self, rank, equation);
    for (uint32_t earlier = terms.low; earlier < rank; earlier++)
        if (self->row[earlier] != 0)
            substitute(self, earlier, equation, &terms);
    self->row[rank] = 0;
    self->credit -= (int64_t)(terms.high - terms.low) + 1;

    size_t most = self->term_count + terms.high - rank;
    ML_TRY(ML_RESERVE(alloc, self->shares, self->shares_capacity, most));
    ML_TRY(ML_RESERVE(alloc, self->term_ranks, self->term_ranks_capacity, most));
    ml_precise leaving = equation->end_chance;
    for (uint32_t later = rank + 1; later <= terms.high; later++) {
        if (self->row[later] != 0) {
            leaving += self->row[later];
            self->shares[self->term_count] = self->row[later];
            self->term_ranks[self->term_count++] = later;
            self->row[later] = 0;
        }
    }
    equation->term_count = self->term_count - equation->first_term;
    equation->reward /= leaving;
    equation->end_chance /= leaving;
    for (size_t term = equation->first_term; term < self->term_count; term++)
        self->shares[term] /= leaving;
    return ML_OK;
}

static ml_status substitute_back(ml_evaluation *self)
{
    for (uint32_t rank = self->world->states.count; rank-- > 0;) {
        const ml_equation *equation = &self->equations[rank];
        ml_precise value = equation->reward;
        size_t end = equation->first_term + equation->term_count;
        for (size_t term = equation->first_term; term < end; term++)
            value += self->shares[term] * self->values[self->order[self->term_ranks[term]]];
        if (!isfinite(value))
            return ML_INVALID;
        self->values[self->order[rank]] = value;
    }
    self->error = 0;
    self->elimination_won = true;
    return ML_OK;
}

static void update_state(ml_evaluation *self, uint32_t state)
{
    const ml_world *world = self->world;
    uint32_t choice = self->policy[state];
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    ml_precise later = 0, moving = 0;
    double survival = 0;
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++) {
        uint32_t next = outcomes[k].next;
        if (next == state)
            continue;
        moving += outcomes[k].probability;
        if (next != ML_NO_STATE) {
            later += outcomes[k].probability * self->values[next];
            survival += outcomes[k].probability * self->survival[next];
        }
    }
    ml_precise leaving = 1 - (ml_precise)world->discount + world->discount * moving;
    self->values[state] = (self->rewards[choice] + world->discount * later) / leaving;
    self->survival[state] = world->discount * survival / (double)leaving;
}

/* When the sweeps have left at most a share s of the first error, and have moved no value by more
 * than m, the error is at most m * s / (1 - s). */
static ml_status sweep(ml_evaluation *self)
{
    ml_precise moved = 0, largest = 0;
    double survival = 0;
    for (uint32_t rank = 0; rank < self->world->states.count; rank++) {
        uint32_t state = self->order[rank];
        if (self->policy[state] == ML_STOP)
            continue;
        update_state(self, state);
        moved = ML_MAX(moved, fabsl(self->values[state] - self->first_values[state]));
        largest = ML_MAX(largest, fabsl(self->values[state]));
        survival = ML_MAX(survival, self->survival[state]);
    }
    self->sweeps++;
    if (!isfinite(largest))
        return ML_INVALID;
    self->error = 2 * survival * (double)moved;
    if (survival > 0.5 || self->error > ML_MAX(self->accuracy, LDBL_EPSILON * largest))
        return ML_PAUSED;
    self->elimination_won = false;
    return ML_OK;
}

ml_status ml_evaluation_step(ml_evaluation *self)
{
    uint32_t states = self->world->states.count;
    while (self->credit > 0 && self->eliminated < states && self->term_count < MOST_TERMS)
        ML_TRY(eliminate(self, self->eliminated++));
    if (self->eliminated == states)
        return substitute_back(self);
    const ml_world *world = self->world;
    int64_t work = states * (int64_t)(1 + world->outcome_count / (world->choice_count + 1));
    self->credit += self->elimination_won ? WINNERS_SHARE * work : work;
    return sweep(self);
}
