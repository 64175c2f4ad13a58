#include "rl/learner.h"

#include <math.h>

#include "rl/graph.h"

/* The falling rate is c / (c + earlier tries). It sums to infinity and its square does not, which
 * is what convergence asks for. A wrong first guess is handed back from step to step, so c must
 * grow with the horizon, the number of steps that lie ahead: then such errors fade as a power of
 * the tries, however long episodes are. SARSA must also forget how it used to explore. */
static const double LEAST_CONSTANT = 6, GREATEST_CONSTANT = 500;
static const double Q_LEARNING_HORIZONS = 2, SARSA_HORIZONS = 6;

void ml_td_close(ml_td_learner *self)
{
    if (self->world)
        ml_free(self->world->states.alloc, self->history);
}

static double scheduled(const ml_td_learner *self, ml_schedule schedule)
{
    const ml_td_settings *settings = &self->settings;
    uint64_t length =
        settings->scheduled_episodes ? settings->scheduled_episodes : settings->episodes;
    double done = fmin((double)self->history_count / (double)ML_MAX(length - 1, 1), 1);
    if (schedule.eases)
        done = 1 - (1 - done) * (1 - done) * (1 - done);
    return schedule.first + (schedule.last - schedule.first) * done;
}

/* Ties are drawn: with the first action always winning, a fresh table would pace in a corner. */
static size_t choose(ml_td_learner *self, const ml_place *place)
{
    if (ml_random_unit(&self->random) < self->epsilon)
        return place->first_choice + ml_random_below(&self->random, place->choice_count);
    const ml_choice *choices = self->world->choices;
    size_t best = place->first_choice, ties = 1;
    for (size_t i = best + 1; i < place->first_choice + place->choice_count; i++) {
        if (choices[i].q > choices[best].q) {
            best = i;
            ties = 1;
        } else if (choices[i].q == choices[best].q && ml_random_below(&self->random, ++ties) == 0) {
            best = i;
        }
    }
    return best;
}

static ml_status end_episode(ml_td_learner *self)
{
    self->under_way = false;
    ML_TRY(ML_RESERVE(self->world->states.alloc, self->history, self->history_capacity,
                      self->history_count + 1));
    self->history[self->history_count++] = self->episode;
    return ML_TRACE(self->settings.trace, "episode", ML_INTEGER("episode", self->history_count),
                    ML_NUMBER("reward", self->episode.reward),
                    ML_INTEGER("steps", self->episode.steps));
}

static ml_status begin_episode(ml_td_learner *self)
{
    ml_world *world = self->world;
    if (!self->history_count)
        self->random = ml_random_seeded(self->settings.seed, 0);
    self->episode = (ml_episode){0};
    self->epsilon = scheduled(self, self->settings.epsilon);
    self->rate = scheduled(self, self->settings.rate);
    ML_TRY(world->rules.start(world->rules.self, &self->state));
    ML_TRY(ml_world_list(world, self->state));
    if (!world->places[self->state].choice_count)
        return end_episode(self);
    self->choice = choose(self, &world->places[self->state]);
    self->under_way = true;
    return ML_OK;
}

ml_status ml_td_update(double *q, double rate, double target)
{
    *q += rate * (target - *q);
    return isfinite(*q) ? ML_OK : ML_INVALID;
}

/* The choice's horizon is learnt beside its q, as if each step paid 1. */
static double falling_rate(const ml_td_learner *self, ml_choice *choice, const ml_choice *ahead)
{
    double horizons = self->settings.on_policy ? SARSA_HORIZONS : Q_LEARNING_HORIZONS;
    double constant = ML_MIN(ML_MAX(horizons * choice->horizon, LEAST_CONSTANT), GREATEST_CONSTANT);
    double rate = constant / (constant + (double)choice->tries);
    double steps = 1 + (ahead ? self->world->discount * ahead->horizon : 0);
    choice->horizon += rate * (steps - choice->horizon);
    return rate;
}

/* Moves the q of the choice just taken toward its reward plus the discounted q of the choice
 * `ahead`, which is NULL at the end of an episode. */
static ml_status update(ml_td_learner *self, ml_outcome outcome, const ml_choice *ahead)
{
    const ml_world *world = self->world;
    ml_choice *choice = &world->choices[self->choice];
    double before = choice->q, target = outcome.reward + (ahead ? world->discount * ahead->q : 0);
    double rate = isnan(self->rate) ? falling_rate(self, choice, ahead) : self->rate;
    choice->tries++;
    ML_TRY(ml_td_update(&choice->q, rate, target));
    return ML_TRACE(self->settings.trace, "update", ML_INTEGER("episode", self->history_count + 1),
                    ML_STATE("state", ml_store_get(&world->states, self->state)),
                    ML_STATE("action", ml_store_get(&world->actions, choice->action)),
                    ML_NUMBER("reward", outcome.reward),
                    ML_WHEN(outcome.next != ML_NO_STATE,
                            ML_STATE("new_state", ml_store_get(&world->states, outcome.next))),
                    ML_NUMBER("rate", rate), ML_NUMBER("target", target),
                    ML_NUMBER("before", before), ML_NUMBER("after", choice->q));
}

static ml_status take_step(ml_td_learner *self)
{
    ml_world *world = self->world;
    ml_outcome outcome;
    ML_TRY(ml_world_sample(world, self->state, self->choice, &self->random, &outcome));
    if (outcome.next != ML_NO_STATE)
        ML_TRY(ml_world_list(world, outcome.next));
    self->steps++;
    self->episode.steps++;
    self->episode.reward += outcome.reward;
    if (outcome.next == ML_NO_STATE || !world->places[outcome.next].choice_count) {
        ML_TRY(update(self, outcome, NULL));
        return end_episode(self);
    }
    /* SARSA looks ahead to the action that it will take, and Q-learning to the best one. */
    const ml_place *next = &world->places[outcome.next];
    bool on_policy = self->settings.on_policy;
    size_t ahead = on_policy ? choose(self, next) : next->first_choice + ml_world_best(world, next);
    ML_TRY(update(self, outcome, &world->choices[ahead]));
    self->state = outcome.next;
    self->choice = on_policy ? ahead : choose(self, next);
    return self->episode.steps == self->settings.most_steps ? end_episode(self) : ML_OK;
}

ml_status ml_td_step(ml_td_learner *self, size_t budget)
{
    for (; budget > 0 && self->history_count < self->settings.episodes; budget--)
        ML_TRY(self->under_way ? take_step(self) : begin_episode(self));
    return self->history_count < self->settings.episodes ? ML_PAUSED : ML_OK;
}

static bool is_free(const ml_world *world, uint32_t choice)
{
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++)
        if (outcomes[k].reward != 0)
            return false;
    return outcomes != NULL;
}

/* With no discount, a step into a wall has as high a q as the way to the goal, but a policy that
 * takes it earns nothing. Such states get the nearly best choice that leads on to an end. */
static void leave_free_loops(ml_world *world, ml_graph *graph, uint32_t *policy, bool *idles,
                             bool *allowed)
{
    static const double SHARES_OF_THE_BEST[] = {1 - 1e-9, 1 - 1e-6, 0.999, 0.99, 0.9, 0.5};
    for (uint32_t state = 0; state < world->states.count; state++) {
        const ml_place *place = &world->places[state];
        policy[state] = place->choice_count ? place->first_choice + place->policy : ML_STOP;
        if (place->choice_count)
            idles[policy[state]] = place->value > 0 && is_free(world, policy[state]);
    }
    ml_graph_keep_loops(graph, idles);
    ml_graph_follow(graph, policy);
    for (size_t i = 0; i < ML_COUNT(SHARES_OF_THE_BEST); i++) {
        for (size_t choice = 0; choice < world->choice_count; choice++) {
            const ml_place *place = &world->places[graph->owners[choice]];
            allowed[choice] = idles[place->first_choice + place->policy] &&
                              world->choices[choice].q >= SHARES_OF_THE_BEST[i] * place->value;
        }
        ml_graph_steer(graph, policy, allowed);
    }
    for (uint32_t state = 0; state < world->states.count; state++)
        if (policy[state] != ML_STOP)
            world->places[state].policy = policy[state] - world->places[state].first_choice;
}

static ml_status break_ties(ml_world *world)
{
    ml_alloc *alloc = world->states.alloc;
    ml_graph graph = {0};
    uint32_t *policy = ml_malloc(alloc, world->states.count, sizeof *policy);
    bool *idles = ml_calloc(alloc, world->choice_count, sizeof *idles);
    bool *allowed = ml_malloc(alloc, world->choice_count, sizeof *allowed);
    ml_status status = policy && idles && allowed ? ml_graph_open(&graph, world) : ML_NO_MEMORY;
    if (status == ML_OK)
        leave_free_loops(world, &graph, policy, idles, allowed);
    ml_graph_close(&graph);
    ml_free(alloc, policy);
    ml_free(alloc, idles);
    ml_free(alloc, allowed);
    return status;
}

/* An action that was never tried has only its first guess, so it wins only where none was tried. */
ml_status ml_td_finish(ml_td_learner *self)
{
    ml_world *world = self->world;
    for (uint32_t state = 0; state < world->states.count; state++) {
        ml_place *place = &world->places[state];
        for (uint32_t i = 0; i < place->choice_count; i++) {
            const ml_choice *choices = world->choices + place->first_choice;
            const ml_choice *best = &choices[place->policy];
            if (choices[i].tries && (!best->tries || choices[i].q > best->q))
                place->policy = i;
            place->value = choices[place->policy].q;
        }
    }
    return world->discount < 1 ? ML_OK : break_ties(world);
}
