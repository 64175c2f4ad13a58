/* What all learners by trial share: episodes, their history, and epsilon-greedy exploration. */
#ifndef ML_RL_PRACTICE_H
#define ML_RL_PRACTICE_H
#include "rl/schedule.h"
#include "rl/world.h"

typedef struct {
    uint64_t episodes, most_steps; /* each at least 1 */
    ml_rl_schedule epsilon, rate;  /* with a turn for each episode */
    uint64_t seed;
    const ml_trace *trace;
    /* Optional; gives whether to go on. It may longjmp. */
    bool (*episode_ended)(void *user);
    void *user;
} ml_practice_settings;

typedef struct {
    double reward, epsilon;
    uint64_t steps;
    double loss; /* of a net, summed over its updates */
    uint64_t updates;
} ml_episode;

/* Start from zeroes and set the first two fields. Callers read up to `history_count`. */
typedef struct {
    ml_world *world;
    ml_practice_settings settings;
    uint64_t steps;
    bool was_stopped; /* by `episode_ended` */
    ml_episode *history;
    size_t history_count, history_capacity;
    ml_random random;
    bool under_way;
    ml_episode episode;
    double rate;
    double least_reward, greatest_reward; /* of 0 and those so far */
    uint32_t state;
    size_t choice; /* the one to take next */
} ml_practice;

static inline bool ml_practice_is_over(const ml_practice *practice)
{
    return practice->history_count >= practice->settings.episodes || practice->was_stopped;
}

/* Goes to a start. The episode is then under way, unless the start has no actions. */
ml_status ml_practice_begin_episode(ml_practice *practice);
ml_status ml_practice_end_episode(ml_practice *practice);

/* Goes by each choice's q. Ties are drawn: with the first action always winning, a fresh learner
 * would pace in a corner. */
static inline size_t ml_practice_choose_greedily(ml_practice *practice, const ml_place *place)
{
    const ml_choice *choices = practice->world->choices;
    size_t best = place->first_choice, ties = 1;
    for (size_t i = best + 1; i < place->first_choice + place->choice_count; i++) {
        if (choices[i].q > choices[best].q) {
            best = i;
            ties = 1;
        } else if (choices[i].q == choices[best].q &&
                   ml_random_below(&practice->random, ++ties) == 0) {
            best = i;
        }
    }
    return best;
}

static inline bool ml_practice_explores(ml_practice *practice)
{
    return ml_random_unit(&practice->random) < practice->episode.epsilon;
}

static inline size_t ml_practice_choose_any(ml_practice *practice, const ml_place *place)
{
    return place->first_choice + ml_random_below(&practice->random, place->choice_count);
}

static inline size_t ml_practice_choose(ml_practice *practice, const ml_place *place)
{
    return ml_practice_explores(practice) ? ml_practice_choose_any(practice, place)
                                          : ml_practice_choose_greedily(practice, place);
}

/* Takes the choice, but stays in its state. `*next` is NULL when that ends the episode. */
static inline ml_status ml_practice_act(ml_practice *practice, ml_outcome *outcome,
                                        const ml_place **next)
{
    ml_world *world = practice->world;
    ML_TRY(ml_world_sample(world, practice->state, practice->choice, &practice->random, outcome));
    *next = NULL;
    if (outcome->next != ML_NO_STATE) {
        ML_TRY(ml_world_list(world, outcome->next));
        if (world->places[outcome->next].choice_count)
            *next = &world->places[outcome->next];
    }
    practice->steps++;
    practice->episode.steps++;
    practice->episode.reward += outcome->reward;
    practice->least_reward = ML_MIN(practice->least_reward, outcome->reward);
    practice->greatest_reward = ML_MAX(practice->greatest_reward, outcome->reward);
    return ML_OK;
}

/* Follows the learning from a step. */
static inline ml_status ml_practice_move_on(ml_practice *practice, ml_outcome outcome,
                                            bool has_ended)
{
    practice->state = outcome.next;
    bool is_cut_short = practice->episode.steps == practice->settings.most_steps;
    return has_ended || is_cut_short ? ml_practice_end_episode(practice) : ML_OK;
}

/* The fields that every event about a step has. */
#define ML_STEP_FIELDS(practice, outcome)                                                          \
    ML_INTEGER("episode", (practice)->history_count + 1),                                          \
        ML_STATE("state", ml_store_get(&(practice)->world->states, (practice)->state)),            \
        ML_STATE("action", ml_world_action((practice)->world, (practice)->choice)),                \
        ML_NUMBER("reward", (outcome).reward),                                                     \
        ML_WHEN((outcome).next != ML_NO_STATE,                                                     \
                ML_STATE("new_state", ml_store_get(&(practice)->world->states, (outcome).next)))

/* The rest is for learners that keep no table, for whom the world only saves asking again. */

/* Whether the world holds so much that it is time to forget. */
bool ml_practice_is_crowded(const ml_practice *practice);
/* Between two steps, empties the world but for the state and the choice at hand. */
ml_status ml_practice_forget(ml_practice *practice);

typedef struct {
    double least, greatest;
} ml_value_range;

/* What the rewards so far could add up to. */
ml_value_range ml_practice_value_range(const ml_practice *practice);

/* Whether a q is more than `slack` times as large as that. */
bool ml_practice_has_diverged(const ml_practice *practice, double q, double slack);

void ml_practice_close(ml_practice *practice);

#endif
