#include "rl/learner.h"

#include <math.h>

/* The falling rate is c / (c + earlier tries). It sums to infinity and its square does not, which
 * is what convergence asks for; the larger c is, the sooner early guesses are forgotten. */
static const double RATE_CONSTANT = 6;

void ml_td_close(ml_td_learner *self)
{
    if (self->world)
        ml_free(self->world->states.alloc, self->history);
}

static double scheduled(const ml_td_learner *self, ml_schedule schedule)
{
    double done = (double)self->history_count / (double)ML_MAX(self->settings.episodes - 1, 1);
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

/* Moves the q of the choice just taken toward its reward plus the discounted `later`. */
static ml_status update(ml_td_learner *self, ml_outcome outcome, double later)
{
    const ml_world *world = self->world;
    ml_choice *choice = &world->choices[self->choice];
    double before = choice->q, target = outcome.reward + world->discount * later;
    double rate =
        isnan(self->rate) ? RATE_CONSTANT / (RATE_CONSTANT + (double)choice->tries) : self->rate;
    choice->tries++;
    choice->q += rate * (target - before);
    if (!isfinite(choice->q))
        return ML_INVALID;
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
        ML_TRY(update(self, outcome, 0));
        return end_episode(self);
    }
    /* SARSA looks ahead to the action that it will take, and Q-learning to the best one. */
    const ml_place *next = &world->places[outcome.next];
    bool on_policy = self->settings.on_policy;
    size_t ahead = on_policy ? choose(self, next) : next->first_choice + ml_world_best(world, next);
    ML_TRY(update(self, outcome, world->choices[ahead].q));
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

/* An action that was never tried has only its first guess, so it wins only where none was tried. */
void ml_td_finish(ml_td_learner *self)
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
}
