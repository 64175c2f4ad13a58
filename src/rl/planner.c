#include "rl/planner.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "rl/steer.h"

/* A policy that never ends has no finite value, so its evaluation must be cut short. */
enum { MOST_SWEEPS_IN_A_ROUND = 2000, MOST_TRACED_VALUES = 2000000 };
static const double ROUNDING = 8 * DBL_EPSILON;

void ml_planner_close(ml_planner *self)
{
    void *blocks[] = {self->history, self->values, self->earlier, self->policy};
    for (size_t i = 0; self->world && i < ML_COUNT(blocks); i++)
        ml_free(self->world->states.alloc, blocks[i]);
}

/* States are listed in their order, so their choices stand in that order too. */
static ml_status explore(ml_planner *self)
{
    ml_world *world = self->world;
    ML_TRY(ml_world_list(world, self->explored));
    if (self->modelled < world->choice_count)
        ML_TRY(ml_world_model(world, self->explored, self->modelled++, self->settings.samples));
    self->explored += self->modelled == world->choice_count;
    return ML_OK;
}

static ml_status begin_sweeps(ml_planner *self)
{
    ml_world *world = self->world;
    ml_alloc *alloc = world->states.alloc;
    self->values = ml_calloc(alloc, world->states.count, sizeof(double));
    self->earlier = ml_calloc(alloc, world->states.count, sizeof(double));
    self->policy = ml_calloc(alloc, world->states.count, sizeof(int64_t));
    if (!self->values || !self->earlier || !self->policy)
        return ML_NO_MEMORY;
    if (!self->settings.improves_policy || world->discount < 1)
        return ML_OK;
    /* The first policy needs finite values. And since idling ties with whatever comes after it, no
     * improvement would ever take it up. */
    ML_TRY(ml_steer_to_an_end(world, INFINITY));
    return ml_steer_to_idle(world);
}

static double expected_return(const ml_world *world, const ml_choice *choice, const double *values)
{
    const ml_outcome *outcome = world->outcomes + choice->first_outcome;
    double total = 0;
    for (const ml_outcome *end = outcome + choice->outcome_count; outcome < end; outcome++) {
        double later = outcome->next == ML_NO_STATE ? 0 : values[outcome->next];
        total += outcome->probability * (outcome->reward + world->discount * later);
    }
    return total;
}

/* Gives each of the state's choices its q, and takes the best unless the policy's is within `slack`
 * of it. Returns the greatest q. */
static double back_up(ml_world *world, ml_place *place, const double *values, double slack,
                      size_t *changed)
{
    if (!place->choice_count)
        return 0;
    ml_choice *choices = world->choices + place->first_choice;
    for (uint32_t i = 0; i < place->choice_count; i++)
        choices[i].q = expected_return(world, &choices[i], values);
    uint32_t best = ml_world_best(world, place);
    if (choices[best].q > choices[place->policy].q + slack + ROUNDING * fabs(choices[best].q)) {
        place->policy = best;
        ++*changed;
    }
    return choices[best].q;
}

/* Whether a sweep with this change leaves the values within the tolerance. With a discount d, the
 * error left is at most change * d / (1 - d). */
static bool is_settled(const ml_planner *self, double change, double largest)
{
    double discount = self->world->discount, tolerance = self->settings.tolerance;
    return change <= ROUNDING * largest ||
           (discount < 1 ? change * discount <= tolerance * (1 - discount) : change <= tolerance);
}

static ml_status add_record(ml_planner *self, double change, size_t changed)
{
    const ml_world *world = self->world;
    size_t count = world->states.count;
    ML_TRY(ML_RESERVE(world->states.alloc, self->history, self->history_capacity,
                      self->history_count + 1));
    self->history[self->history_count++] = (ml_planner_record){self->sweeps, change, changed};
    if (!self->settings.trace)
        return ML_OK;
    bool whole = (self->traced += count) <= MOST_TRACED_VALUES;
    for (size_t i = 0; whole && i < count; i++) {
        const ml_place *place = &world->places[i];
        self->policy[i] = place->choice_count
                              ? world->choices[place->first_choice + place->policy].action + 1
                              : 0;
    }
    return ML_TRACE(self->settings.trace, self->settings.improves_policy ? "round" : "sweep",
                    ML_INTEGER("sweep", self->sweeps), ML_NUMBER("change", change),
                    ML_INTEGER("changed", changed),
                    ML_WHEN(whole, ML_NUMBERS("values", self->values, count)),
                    ML_WHEN(whole, ML_INTEGERS("policy", self->policy, count)));
}

/* Every new value comes from the values of the sweep before, as in a worked example. */
static ml_status sweep_values(ml_planner *self)
{
    ml_world *world = self->world;
    double *values = self->earlier, change = 0, largest = 0;
    size_t changed = 0;
    self->earlier = self->values;
    self->values = values;
    for (uint32_t state = 0; state < world->states.count; state++) {
        values[state] = back_up(world, &world->places[state], self->earlier, 0, &changed);
        change = ML_MAX(change, fabs(values[state] - self->earlier[state]));
        largest = ML_MAX(largest, fabs(values[state]));
    }
    self->converged = is_settled(self, change, largest);
    return isfinite(change) ? add_record(self, change, changed) : ML_INVALID;
}

static ml_status improve_policy(ml_planner *self, bool evaluated)
{
    ml_world *world = self->world;
    double change = 0;
    size_t changed = 0;
    for (uint32_t state = 0; state < world->states.count; state++) {
        back_up(world, &world->places[state], self->values, self->settings.tolerance, &changed);
        change = ML_MAX(change, fabs(self->values[state] - self->earlier[state]));
    }
    memcpy(self->earlier, self->values, world->states.count * sizeof(double));
    self->round_began = self->sweeps;
    self->converged = evaluated && !changed;
    return add_record(self, change, changed);
}

/* In place, and backwards: states found late tend to lie near the ends, where values come from. */
static ml_status sweep_policy(ml_planner *self)
{
    const ml_world *world = self->world;
    double change = 0, largest = 0;
    for (uint32_t state = world->states.count; state-- > 0;) {
        const ml_place *place = &world->places[state];
        if (!place->choice_count)
            continue;
        const ml_choice *choice = &world->choices[place->first_choice + place->policy];
        double value = expected_return(world, choice, self->values);
        change = ML_MAX(change, fabs(value - self->values[state]));
        largest = ML_MAX(largest, fabs(value));
        self->values[state] = value;
    }
    if (!isfinite(change))
        return ML_INVALID;
    bool evaluated = is_settled(self, change, largest);
    if (evaluated || self->sweeps - self->round_began == MOST_SWEEPS_IN_A_ROUND ||
        self->sweeps == self->settings.most_sweeps)
        return improve_policy(self, evaluated);
    return ML_OK;
}

ml_status ml_planner_step(ml_planner *self, size_t budget)
{
    for (; budget > 0; budget--) {
        if (self->explored < self->world->states.count) {
            ML_TRY(explore(self));
            continue;
        }
        if (self->sweeps++ == 0)
            ML_TRY(begin_sweeps(self));
        ML_TRY(self->settings.improves_policy ? sweep_policy(self) : sweep_values(self));
        if (self->converged || self->sweeps == self->settings.most_sweeps)
            return ML_OK;
        budget -= ML_MIN(budget - 1, self->world->outcome_count / 64); /* a sweep is many units */
    }
    return ML_PAUSED;
}

ml_status ml_planner_finish(ml_planner *self)
{
    ml_world *world = self->world;
    if (!self->sweeps)
        return ML_OK;
    for (uint32_t state = 0; state < world->states.count; state++)
        world->places[state].value = self->values[state];
    if (self->settings.improves_policy || !self->converged || world->discount < 1)
        return ML_OK;
    return ml_steer_to_an_end(world, self->history[self->history_count - 1].change);
}
