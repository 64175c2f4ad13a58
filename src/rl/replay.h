/* The latest steps of a learner, to learn from again and again. */
#ifndef ML_RL_REPLAY_H
#define ML_RL_REPLAY_H
#include "core/core.h"

/* One step. Its inputs, the next state's, and which actions that state has, follow it. */
typedef struct {
    float reward;
    uint32_t action;
    bool follows_on; /* it is the policy's own choice, in the episode of the step before */
    float inputs[];
} ml_experience;

/* Start from zeroes, and set the first four fields. It takes memory only as it fills. */
typedef struct {
    ml_alloc *alloc;
    size_t inputs, actions, most;
    size_t count, oldest;
    ml_buffer bytes;
} ml_replay;

static inline size_t ml_experience_size(const ml_replay *replay)
{
    size_t floats = 2 * replay->inputs + (replay->actions + sizeof(float) - 1) / sizeof(float);
    return sizeof(ml_experience) + floats * sizeof(float);
}

static inline ml_experience *ml_replay_at(const ml_replay *replay, size_t place)
{
    return (void *)(replay->bytes.bytes + place * ml_experience_size(replay));
}

static inline float *ml_next_inputs(const ml_replay *replay, ml_experience *experience)
{
    return experience->inputs + replay->inputs;
}

/* None is true where the episode ended. */
static inline bool *ml_next_actions(const ml_replay *replay, ml_experience *experience)
{
    return (bool *)(experience->inputs + 2 * replay->inputs);
}

/* Lends a zeroed experience until the next add. When the memory is full, it replaces the oldest. */
ml_status ml_replay_add(ml_replay *replay, ml_experience **out);

#endif
