#include "rl/practice.h"

enum { MOST_KEPT_STATES = 1 << 15, MOST_KEPT_CHOICES = 1 << 19, MOST_KEPT_BYTES = 1 << 24 };

void ml_practice_close(ml_practice *self)
{
    if (self->world)
        ml_free(self->world->states.alloc, self->history);
}

ml_status ml_practice_end_episode(ml_practice *self)
{
    const ml_practice_settings *settings = &self->settings;
    self->under_way = false;
    ML_TRY(ML_RESERVE(self->world->states.alloc, self->history, self->history_capacity,
                      self->history_count + 1));
    self->history[self->history_count++] = self->episode;
    ML_TRY(ML_TRACE(settings->trace, "episode", ML_INTEGER("episode", self->history_count),
                    ML_NUMBER("reward", self->episode.reward),
                    ML_INTEGER("steps", self->episode.steps)));
    self->was_stopped = settings->episode_ended && !settings->episode_ended(settings->user);
    return ML_OK;
}

ml_status ml_practice_begin_episode(ml_practice *self)
{
    ml_world *world = self->world;
    if (!self->history_count)
        self->random = ml_random_seeded(self->settings.seed, 0);
    self->episode =
        (ml_episode){.epsilon = ml_rl_scheduled(&self->settings.epsilon, self->history_count)};
    self->rate = ml_rl_scheduled(&self->settings.rate, self->history_count);
    ML_TRY(world->rules.start(world->rules.self, &self->state));
    ML_TRY(ml_world_list(world, self->state));
    if (!world->places[self->state].choice_count)
        return ml_practice_end_episode(self);
    self->choice = world->places[self->state].first_choice;
    self->under_way = true;
    return ML_OK;
}

bool ml_practice_is_crowded(const ml_practice *self)
{
    const ml_world *world = self->world;
    return world->states.count > MOST_KEPT_STATES || world->choice_count > MOST_KEPT_CHOICES ||
           world->state_bytes > MOST_KEPT_BYTES;
}

ml_status ml_practice_forget(ml_practice *self)
{
    ml_world *world = self->world;
    if (!self->under_way)
        return ml_world_forget(world, NULL);
    size_t rank = self->choice - world->places[self->state].first_choice;
    ML_TRY(ml_world_forget(world, &self->state));
    ML_TRY(ml_world_list(world, self->state));
    const ml_place *place = &world->places[self->state];
    self->choice = place->first_choice + rank;
    /* Only rules that change their answers can have taken the choice away. */
    return rank < place->choice_count ? ML_OK : ml_practice_end_episode(self);
}

ml_value_range ml_practice_value_range(const ml_practice *self)
{
    double horizon = (double)self->steps + 1;
    if (self->world->discount < 1)
        horizon = ML_MIN(horizon, 1 / (1 - self->world->discount));
    return (ml_value_range){self->least_reward * horizon, self->greatest_reward * horizon};
}

bool ml_practice_has_diverged(const ml_practice *self, double q, double slack)
{
    ml_value_range range = ml_practice_value_range(self);
    return !(fabs(q) <= slack * (1 + range.greatest - range.least)) || isinf(q);
}
