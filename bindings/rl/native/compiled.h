/* Puts questions to a world's compiled rules, which moonlab.rl.adapter has wrapped.
 *
 * A learner comes back to the same states again and again. So the question about each stays
 * decoded, and a step costs only the call and the encoding of its answer. */
#ifndef MLB_RL_COMPILED_H
#define MLB_RL_COMPILED_H
#include "rl/native/messages.h"
#include "rules/native/switching.h"

/* Start from zeroes, inside an owner that calls mlb_compiled_world_close. */
typedef struct {
    mlb_provider *provider; /* NULL where the rules are only ever interpreted */
    const ml_world *world;
    const ml_random *random; /* the program's */
    mlb_messages messages;
    rt_node *questions; /* by state; one that is not decoded has no list */
    size_t question_count, questions_capacity;
    char *first_question; /* in the arena */
} mlb_compiled_world;

typedef enum {
    MLB_ASK_START,
    MLB_ASK_ACTIONS,
    MLB_ASK_TRANSITIONS,
    MLB_ASK_STEP,
    MLB_ASK_FEATURES,
    MLB_ASK_INPUTS,
} mlb_question;

/* Makes the provider from the rules and `compile` in the table at `settings`, and enters it. */
void mlb_compiled_world_open(mlb_compiled_world *self, lua_State *L, int settings,
                             const ml_world *world);

/* Lends the answer until the next question. Gives false when the call is the interpreter's to make;
 * then nothing has changed. `state` and `choice` count only where the question needs them. */
bool mlb_ask_compiled(mlb_compiled_world *self, mlb_question question, uint32_t state,
                      size_t choice, ml_state *answer);

/* Undoes the call that gave the last answer, which is then the interpreter's to make. */
void mlb_decline_answer(mlb_compiled_world *self);

/* The world's states have been given new numbers. */
void mlb_forget_questions(mlb_compiled_world *self);

/* Other Lua code has run, and may have changed what the rules read. */
void mlb_doubt_compiled_world(mlb_compiled_world *self);

void mlb_compiled_world_close(mlb_compiled_world *self);

#endif
