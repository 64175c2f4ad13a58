#include "rl/planner.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_TRACED_VALUES = 2000000 };
/* Value iteration hands over after this many sweeps, and an evaluation may take ten times as many.
 */
enum { SLOW_SWEEPS = 10000, EVALUATION_SWEEPS = 10 * SLOW_SWEEPS };
/* Past this many states, policy iteration begins with rough rounds of at most so many sweeps. */
enum { SMALL_WORLD = 1000, ROUGH_SWEEPS = 30, MOST_ROUGH_ROUNDS = 2000 };
static const double ROUNDING = 8 * DBL_EPSILON;

void ml_planner_close(ml_planner *self)
{
    void *blocks[] = {self->history, self->values, self->earlier, self->policy};
    for (size_t i = 0; self->world && i < ML_COUNT(blocks); i++)
        ml_free(self->world->states.alloc, blocks[i]);
    ml_improvement_close(&self->improvement);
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

static void find_costs(ml_planner *self)
{
    const ml_world *world = self->world;
    self->least_cost = INFINITY;
    self->best_ending = 0;
    for (size_t i = 0; i < world->outcome_count; i++) {
        const ml_outcome *outcome = &world->outcomes[i];
        if (outcome->next == ML_NO_STATE || !world->places[outcome->next].choice_count)
            self->best_ending = ML_MAX(self->best_ending, outcome->reward);
        else
            self->least_cost = ML_MIN(self->least_cost, -outcome->reward);
    }
}

static void publish_values(const ml_planner *self)
{
    for (uint32_t state = 0; state < self->world->states.count; state++)
        self->world->places[state].value = self->values[state];
}

static ml_status begin_improving(ml_planner *self, double slack)
{
    publish_values(self);
    self->is_improving = true;
    return ml_improvement_open(&self->improvement, self->world, self->settings.tolerance, slack);
}

static ml_status begin(ml_planner *self)
{
    ml_alloc *alloc = self->world->states.alloc;
    size_t states = self->world->states.count;
    self->values = ml_calloc(alloc, states, sizeof(double));
    self->earlier = ml_calloc(alloc, states, sizeof(double));
    self->policy = ml_calloc(alloc, states, sizeof(int64_t));
    if (!self->values || !self->earlier || !self->policy)
        return ML_NO_MEMORY;
    self->has_begun = true;
    find_costs(self);
    /* Where nothing is left to chance, a policy that ends is evaluated in one sweep. */
    const ml_world *world = self->world;
    bool has_paths = world->discount == 1 && world->outcome_count == world->choice_count;
    bool is_exact = self->settings.improves_policy && (states <= SMALL_WORLD || has_paths);
    return is_exact ? begin_improving(self, INFINITY) : ML_OK;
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

/* Gives each of the state's choices its q, and takes the best unless the policy's ties with
 * it. Returns the greatest q. */
static double back_up(ml_world *world, ml_place *place, const double *values, size_t *changed)
{
    if (!place->choice_count)
        return 0;
    ml_choice *choices = world->choices + place->first_choice;
    for (uint32_t i = 0; i < place->choice_count; i++)
        choices[i].q = expected_return(world, &choices[i], values);
    uint32_t best = ml_world_best(world, place);
    if (choices[best].q > choices[place->policy].q + ROUNDING * fabs(choices[best].q)) {
        place->policy = best;
        ++*changed;
    }
    return choices[best].q;
}

/* The most that any value can be wrong by, after a sweep with this change: the change, times the
 * number of steps that count. A discount d limits those to d / (1 - d). With no discount, they are
 * limited only when every step costs something, for then a good policy cannot afford many. */
static double error_bound(const ml_planner *self, double change, double largest)
{
    double discount = self->world->discount, rounding = DBL_EPSILON * largest;
    if (discount < 1)
        return (change * discount + rounding) / (1 - discount);
    change += rounding;
    if (change >= self->least_cost)
        return INFINITY;
    return change * (1 + (self->best_ending + largest + 2 * change) / (self->least_cost - change));
}

static ml_status trace_values(ml_planner *self, const char *kind, double change, size_t changed)
{
    const ml_world *world = self->world;
    size_t count = world->states.count;
    if (!self->settings.trace)
        return ML_OK;
    bool whole = (self->traced += count) <= MOST_TRACED_VALUES;
    for (size_t i = 0; whole && i < count; i++) {
        const ml_place *place = &world->places[i];
        self->policy[i] = place->choice_count
                              ? world->choices[place->first_choice + place->policy].action + 1
                              : 0;
    }
    return ML_TRACE(self->settings.trace, kind, ML_INTEGER("sweep", self->sweeps),
                    ML_NUMBER("change", change), ML_INTEGER("changed", changed),
                    ML_WHEN(whole, ML_NUMBERS("values", self->values, count)),
                    ML_WHEN(whole, ML_INTEGERS("policy", self->policy, count)));
}

static ml_status add_record(ml_planner *self, const char *kind, double change, size_t changed)
{
    ML_TRY(ML_RESERVE(self->world->states.alloc, self->history, self->history_capacity,
                      self->history_count + 1));
    self->history[self->history_count++] = (ml_planner_record){self->sweeps, change, changed};
    return trace_values(self, kind, change, changed);
}

/* Moves the values towards the policy's, until they change by less than `enough`. It works in place
 * and backwards: states found late tend to lie near the ends, where values come from. */
static void evaluate_roughly(ml_planner *self, double enough)
{
    const ml_world *world = self->world;
    double change = INFINITY;
    for (int sweep = 0; sweep < ROUGH_SWEEPS && change > enough; sweep++) {
        change = 0;
        for (uint32_t state = world->states.count; state-- > 0;) {
            const ml_place *place = &world->places[state];
            if (!place->choice_count)
                continue;
            const ml_choice *choice = &world->choices[place->first_choice + place->policy];
            double value = expected_return(world, choice, self->values);
            change = ML_MAX(change, fabs(value - self->values[state]));
            self->values[state] = value;
        }
    }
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
        values[state] = back_up(world, &world->places[state], self->earlier, &changed);
        change = ML_MAX(change, fabs(values[state] - self->earlier[state]));
        largest = ML_MAX(largest, fabs(values[state]));
    }
    if (!isfinite(change))
        return ML_INVALID;
    double error = error_bound(self, change, largest), tolerance = self->settings.tolerance;
    bool is_last = ++self->sweeps == self->settings.most_sweeps;
    self->converged = error <= tolerance && isfinite(error) && !self->has_no_sum;
    bool was_tried = self->improvement.world != NULL;
    bool is_round = self->settings.improves_policy && !was_tried;
    self->rounds += is_round;
    if (!self->settings.improves_policy || is_round || is_last || self->converged)
        ML_TRY(add_record(self, is_round ? "round" : "sweep", change, changed));
    if (self->converged || was_tried)
        return ML_OK;

    bool stalls = change <= ROUNDING * largest || (isinf(error) && change <= tolerance);
    bool crawls = self->sweeps == (is_round ? MOST_ROUGH_ROUNDS : SLOW_SWEEPS);
    if (is_last ? stalls && !is_round : stalls || crawls)
        return begin_improving(self, change + ROUNDING * largest);
    if (is_round && !is_last)
        evaluate_roughly(self, change / 2);
    return ML_OK;
}

/* Takes the values that a round has left in the world. Returns the greatest change. */
static double adopt_values(ml_planner *self)
{
    double change = 0;
    for (uint32_t state = 0; state < self->world->states.count; state++) {
        double value = self->world->places[state].value;
        change = ML_MAX(change, fabs(value - self->values[state]));
        self->values[state] = value;
    }
    return change;
}

static void stop_improving(ml_planner *self)
{
    self->is_improving = false;
    self->has_no_sum = self->improvement.stage == ML_NO_SUM;
    if (self->has_no_sum && self->settings.most_sweeps >= INT64_MAX) /* it would never be reached */
        self->settings.most_sweeps = self->sweeps + SLOW_SWEEPS;
}

static ml_status improve(ml_planner *self)
{
    ml_improvement *improvement = &self->improvement;
    bool is_shown = self->settings.improves_policy;
    uint64_t rounds = improvement->rounds;
    if (improvement->stage != ML_NO_SUM)
        ML_TRY(ml_improvement_step(improvement));
    if (is_shown && improvement->rounds > rounds) {
        self->sweeps = ++self->rounds;
        ML_TRY(add_record(self, "round", adopt_values(self), improvement->changed));
    }
    self->converged = improvement->stage == ML_OPTIMAL;
    uint64_t most_sweeps = ML_MAX(self->settings.most_sweeps, EVALUATION_SWEEPS);
    bool is_capped = is_shown && self->sweeps == self->settings.most_sweeps &&
                     improvement->stage == ML_IMPROVING;
    if (self->converged || is_capped || improvement->stage == ML_NO_SUM ||
        improvement->evaluation.sweeps >= most_sweeps)
        stop_improving(self);
    if (!self->converged || is_shown)
        return ML_OK;
    double change = adopt_values(self);
    return change > self->settings.tolerance ? trace_values(self, "solved", change, 0) : ML_OK;
}

ml_status ml_planner_step(ml_planner *self, size_t budget)
{
    for (; budget > 0; budget--) {
        if (self->explored < self->world->states.count) {
            ML_TRY(explore(self));
            continue;
        }
        if (!self->has_begun)
            ML_TRY(begin(self));
        ML_TRY(self->is_improving ? improve(self) : sweep_values(self));
        if (!self->is_improving && (self->converged || self->sweeps == self->settings.most_sweeps))
            return ML_OK;
        budget -= ML_MIN(budget - 1, self->world->outcome_count / 64); /* a sweep is many units */
    }
    return ML_PAUSED;
}

void ml_planner_finish(ml_planner *self)
{
    ml_world *world = self->world;
    if (!self->has_begun)
        return;
    publish_values(self);
    /* A sweep leaves each q behind it, and a round does not. */
    bool ended_with_round = self->improvement.stage == ML_OPTIMAL || self->sweeps == self->rounds;
    for (size_t i = 0; ended_with_round && i < world->choice_count; i++)
        world->choices[i].q = expected_return(world, &world->choices[i], self->values);
}
