/* The encoded questions and answers of moonlab.rl.adapter, which has checked each answer. */
#ifndef MLB_RL_MESSAGES_H
#define MLB_RL_MESSAGES_H
#include "rl/world.h"

/* Room for one value at a time. */
typedef struct {
    ml_buffer content, notes;
} mlb_messages;

void mlb_messages_open(mlb_messages *self, ml_alloc *alloc);
void mlb_messages_close(mlb_messages *self);

/* Lends the question about a state, or with ML_NO_STATE the one for a start. */
ml_status mlb_write_question(mlb_messages *self, const ml_world *world, uint32_t state,
                             bool with_actions, ml_state *out);

/* Each does with an answer what the rule of that name in ml_world_rules must do. */
ml_status mlb_read_start(mlb_messages *self, ml_world *world, ml_state answer, uint32_t *state);
ml_status mlb_read_actions(mlb_messages *self, ml_world *world, ml_state answer);
ml_status mlb_read_step(mlb_messages *self, ml_world *world, size_t choice, ml_state answer,
                        ml_outcome *out);
ml_status mlb_read_transitions(mlb_messages *self, ml_world *world, ml_state answer);

#endif
