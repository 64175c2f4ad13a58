/* Q-learning and SARSA, with epsilon-greedy exploration. */
#ifndef ML_RL_LEARNER_H
#define ML_RL_LEARNER_H
#include "rl/world.h"

/* Runs in a straight line from the first episode to the last. */
typedef struct {
    double first, last;
    bool eases; /* it runs along a cubic instead, fast at first and then ever more slowly */
} ml_schedule;

typedef struct {
    bool on_policy;                /* SARSA */
    uint64_t episodes, most_steps; /* each at least 1 */
    ml_schedule epsilon;
    ml_schedule rate; /* NaN for a rate that falls with the tries of each action in each state */
    uint64_t scheduled_episodes; /* the schedules end after so many; 0 for all the episodes */
    uint64_t seed;
    const ml_trace *trace;
} ml_td_settings;

typedef struct {
    double reward;
    uint64_t steps;
} ml_episode;

/* Start from zeroes and set the first two fields. The world gets the values, each choice's q and
 * the policy. Callers read up to `history_count`. */
typedef struct {
    ml_world *world;
    ml_td_settings settings;
    uint64_t steps;
    ml_episode *history;
    size_t history_count, history_capacity;
    ml_random random;
    bool under_way;
    ml_episode episode;
    double epsilon, rate;
    uint32_t state;
    size_t choice; /* the one to take next */
} ml_td_learner;

/* The update of both methods: q moves by the share `rate` towards its target, which is the reward
 * plus the discounted value of what follows. ML_INVALID when it overflows. */
ml_status ml_td_update(double *q, double rate, double target);

/* Takes at most `budget` steps; ML_PAUSED means call again. ML_INVALID when the values overflow. */
ml_status ml_td_step(ml_td_learner *learner, size_t budget);

/* Leaves the greedy policy and its values in the world. */
ml_status ml_td_finish(ml_td_learner *learner);

void ml_td_close(ml_td_learner *learner);

#endif
