/* Deep Q-learning: a net gives a q for each action. It learns from batches of remembered steps,
 * whose targets come from an older copy of itself. */
#ifndef ML_RL_DEEP_H
#define ML_RL_DEEP_H
#include "neural/update.h"
#include "rl/practice.h"
#include "rl/replay.h"

typedef struct {
    /* Of one design. The learner is one of their owners, and nothing else changes them. */
    ml_net *net, *target;
    /* Each is at least 1. All but the batch count steps. */
    size_t batch, memory;
    uint64_t warmup, learn_every, target_every, lookahead;
    bool is_double; /* the net picks the best next action, and the target net only values it */
    ml_pool *pool;
} ml_deep_settings;

/* Some steps that follow each other. */
typedef struct {
    ml_experience *first, *last;
    double reward;   /* their discounted sum */
    double discount; /* of what comes after them */
} ml_stretch;

/* Start from zeroes and set the first two fields. Add an action for each output, and then open it.
 */
typedef struct {
    ml_practice *practice;
    ml_deep_settings settings;
    ml_store actions;
    size_t unknown_choice; /* after ML_LIMIT: one whose action has no output */
    ml_replay replay;
    ml_batch *acting, *learning, *valuing;
    ml_updater *updater;
    float *units;  /* what each input is divided by: 1, until the caller sets it after opening */
    float *inputs; /* of the state at hand */
    double *q;     /* of each action there, for the trace */
    /* Of the batch under way. */
    ml_stretch *drawn;
    float *rows, *targets, *deltas;
} ml_deep_learner;

ml_status ml_deep_add_action(ml_deep_learner *learner, ml_state action);
/* ML_INVALID when the nets and the actions do not fit each other. */
ml_status ml_deep_open(ml_deep_learner *learner);

/* Takes at most `budget` steps; ML_PAUSED means call again. ML_INVALID when it diverges. */
ml_status ml_deep_step(ml_deep_learner *learner, size_t budget);

void ml_deep_close(ml_deep_learner *learner);

#endif
