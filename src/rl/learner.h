/* Q-learning and SARSA, with a table that has a q for each action in each state. */
#ifndef ML_RL_LEARNER_H
#define ML_RL_LEARNER_H
#include "rl/practice.h"

typedef struct ml_noise ml_noise;

/* Start from zeroes and set the first three fields. The world gets the values, each choice's q and
 * the policy. A rate of NaN stands for one that falls with the tries of each choice. */
typedef struct {
    ml_practice *practice;
    bool on_policy;   /* SARSA */
    bool is_cautious; /* the best choice is that whose q is greatest, less a margin for luck */
    bool has_met_luck, has_many_choices;
    ml_noise *noises; /* of the first so many choices */
    size_t noise_count, noises_capacity;
} ml_td_learner;

/* The update of both methods: q moves by the share `rate` towards its target, which is the reward
 * plus the discounted value of what follows. ML_INVALID when it overflows. */
ml_status ml_td_update(double *q, double rate, double target);

/* Takes at most `budget` steps; ML_PAUSED means call again. ML_INVALID when the values overflow. */
ml_status ml_td_step(ml_td_learner *learner, size_t budget);

/* Leaves the greedy policy and its values in the world. Learning can go on afterwards. */
ml_status ml_td_finish(ml_td_learner *learner);

void ml_td_close(ml_td_learner *learner);

#endif
