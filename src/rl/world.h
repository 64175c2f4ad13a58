/* A Markov decision process, as far as it has been met. Its rules are asked once about each state
 * and each action, and their answers are kept in flat arrays. */
#ifndef ML_WORLD_H
#define ML_WORLD_H
#include <math.h>

#include "core/core.h"
#include "core/store.h"
#include "core/trace.h"

typedef struct {
    uint32_t next; /* ML_NO_STATE when the episode ends in no state */
    double probability, reward;
} ml_outcome;

/* An action in a state. */
typedef struct {
    uint32_t action;                       /* in the store of actions */
    uint32_t first_outcome, outcome_count; /* none until they are asked for */
    uint32_t last_next;                    /* where a simulator last took it; at first any state */
    double q, margin;                      /* the margin is as much of q as may well be luck */
    double horizon; /* the discounted number of steps that it is expected to lead to */
    uint64_t tries;
} ml_choice;

/* What is known of one state: its row of the table. */
typedef struct {
    uint32_t first_choice, choice_count;
    uint32_t policy;     /* the chosen one, counted from first_choice */
    uint32_t as_outcome; /* where it last stood among the outcomes that a simulator gave */
    bool listed;
    double value;
} ml_place;

typedef struct ml_world ml_world;

/* Each may fail or longjmp. They name states with ml_world_state. */
typedef struct {
    ml_status (*start)(void *self, uint32_t *state);
    /* Calls ml_world_add_choice for each action. */
    ml_status (*actions)(void *self, uint32_t state);
    /* A model calls ml_world_add_outcome for each outcome, at least once. NULL for a simulator. */
    ml_status (*transitions)(void *self, uint32_t state, size_t choice);
    /* A simulator draws one outcome. NULL for a model. */
    ml_status (*step)(void *self, uint32_t state, size_t choice, ml_outcome *out);
    void *self;
    /* These two are for the learners that keep no table, and are asked about listed states. The
     * first lends a table whose values are finite numbers or booleans. */
    ml_status (*features)(void *self, uint32_t state, size_t choice, ml_state *out);
    ml_status (*inputs)(void *self, uint32_t state, float *out, size_t count);
    /* Optional. The numbers of the states and the choices no longer hold. */
    void (*forget)(void *self);
} ml_world_rules;

/* Start from zeroes and set the first four fields, then call ml_world_open. */
struct ml_world {
    ml_world_rules rules;
    double discount;
    double first_q; /* of an action that was never tried */
    size_t most_states;
    ml_store states, actions;
    ml_place *places; /* one for each state */
    ml_choice *choices;
    ml_outcome *outcomes;
    size_t choice_count, outcome_count, state_bytes;
    size_t places_capacity, choices_capacity, outcomes_capacity;
};

void ml_world_open(ml_world *world, ml_alloc *alloc);
void ml_world_close(ml_world *world);

/* The number of a state, which is added when it is new. ML_LIMIT past `most_states`. */
ml_status ml_world_state(ml_world *world, ml_state state, uint32_t *id);
ml_status ml_world_add_choice(ml_world *world, ml_state action);
ml_status ml_world_add_outcome(ml_world *world, ml_outcome outcome);

/* Forgets all states and choices, but that the state `*kept`, if given, gets a new number. */
ml_status ml_world_forget(ml_world *world, uint32_t *kept);

ml_status ml_world_ask_actions(ml_world *world, uint32_t state);

/* Makes sure that the state's actions are known. */
static inline ml_status ml_world_list(ml_world *world, uint32_t state)
{
    return world->places[state].listed ? ML_OK : ml_world_ask_actions(world, state);
}

/* Makes sure that the choice's outcomes are known. A simulator is stepped `samples` times. */
ml_status ml_world_model(ml_world *world, uint32_t state, size_t choice, size_t samples);

/* The known outcome of the choice that a number from 0 to 1 picks. */
const ml_outcome *ml_world_draw(const ml_world *world, size_t choice, double draw);

/* One outcome of the choice, drawn from the model or by the simulator. With no discount, the choice
 * keeps the first few different outcomes that a simulator gives, each with the probability 1. */
ml_status ml_world_sample(ml_world *world, uint32_t state, size_t choice, ml_random *random,
                          ml_outcome *out);

/* Lends the encoding of a choice's action. */
static inline ml_state ml_world_action(const ml_world *world, size_t choice)
{
    return ml_store_get(&world->actions, world->choices[choice].action);
}

static inline const ml_outcome *ml_world_outcomes(const ml_world *world, size_t choice)
{
    uint32_t first = world->choices[choice].first_outcome;
    return world->choices[choice].outcome_count ? &world->outcomes[first] : NULL;
}

static inline double ml_sure_q(const ml_choice *choice)
{
    return choice->q - choice->margin;
}

/* The first of a state's choices with the greatest q less its margin, counted from its first. 0
 * when it has none. */
static inline uint32_t ml_world_best(const ml_world *world, const ml_place *place)
{
    uint32_t best = 0;
    double greatest = -INFINITY;
    for (uint32_t i = 0; i < place->choice_count; i++) {
        double q = ml_sure_q(&world->choices[place->first_choice + i]);
        best = q > greatest ? i : best;
        greatest = ML_MAX(q, greatest);
    }
    return best;
}

#endif
