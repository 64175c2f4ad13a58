/* A world whose rules are Lua functions. Each call gets fresh copies of its state and action.
 * It is made by compiled code when there is some, and else by the interpreter. */
#ifndef MLB_RL_RULES_H
#define MLB_RL_RULES_H
#include "rl/native/compiled.h"
#include "rl/reader.h"
#include "support/native/codec.h"

/* Lives inside an owner, which calls mlb_world_close. */
typedef struct {
    ml_world world;
    mlb_codec codec;
    mlb_compiled_world compiled;
    const ml_random *random;                    /* behind the rules' math.random */
    int start, actions, move, features, inputs; /* on the stack; `move` is transitions or step */
    uint32_t fixed_start;                       /* ML_NO_STATE until it is known */
    uint64_t input_names;                       /* as ml_read_floats gives them for the start */
} mlb_world;

/* Reads the rules, `discount`, `initial` and `max_states` from the table at `settings`. Pushes
 * working values that must stay on the stack. */
void mlb_world_open(mlb_world *self, lua_State *L, int settings);
/* From now on the rules may be compiled, as `compile` in that table says. Pushes more such values.
 */
void mlb_world_provide(mlb_world *self, int settings);
/* Other Lua code is about to run, and must see what the rules have changed. */
void mlb_world_leave(mlb_world *self);
/* Other Lua code has run, and may have changed the start or what the rules read. */
void mlb_world_doubt(mlb_world *self);
void mlb_world_close(mlb_world *self);

/* Adds each state of the list at `list`. */
ml_status mlb_world_add_states(mlb_world *self, int list);

void mlb_world_push_state(mlb_world *self, uint32_t state);

/* Each of these calls a rule in the interpreter, checks its results, and leaves them on the stack.
 */
ml_status mlb_world_push_start(mlb_world *self, uint32_t *state);
ml_status mlb_world_push_actions(mlb_world *self, uint32_t state);
ml_status mlb_world_push_step(mlb_world *self, uint32_t state, uint32_t action, ml_outcome *out);
ml_state mlb_world_push_features(mlb_world *self, uint32_t state, size_t choice);

/* Reads a net's inputs for the state, and raises when they do not fit `to`. */
void mlb_world_find_inputs(mlb_world *self, uint32_t state, ml_floats *to);

#endif
