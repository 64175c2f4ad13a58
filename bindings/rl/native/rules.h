/* A world whose rules are Lua functions. Each call gets fresh copies of its state and action.
 * It is made by compiled code when there is some, and else by the interpreter. */
#ifndef MLB_RL_RULES_H
#define MLB_RL_RULES_H
#include "rl/native/compiled.h"
#include "support/native/codec.h"

/* Lives inside an owner, which calls mlb_world_close. */
typedef struct {
    ml_world world;
    mlb_codec codec;
    mlb_compiled_world compiled;
    const ml_random *random;                    /* the program's */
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

/* start(rules) gives a first state, and actions(rules, state) the list. */
int mlb_rl_start(lua_State *L);
int mlb_rl_actions(lua_State *L);
/* step(rules, state, action, draw) gives the new state, the reward and whether the episode ends.
 * `draw`, from 0 to 1, picks among a model's outcomes; with nil the likeliest is taken. */
int mlb_rl_step(lua_State *L);
/* features(rules, state, action) gives the checked table. */
int mlb_rl_features(lua_State *L);
/* inputs(rules, state) gives a net's inputs, their count and the hash of their names. The list is
 * empty until the rules hold those two, as `input_count` and `input_names`. */
int mlb_rl_inputs(lua_State *L);

#endif
