/* What the parts of moonlab.native.rl share. Each method takes one table, with the settings and any
 * rules of a world. */
#ifndef MLB_RL_RUN_H
#define MLB_RL_RUN_H
#include "rl/native/rules.h"
#include "rl/schedule.h"
#include "support/native/tracer.h"

enum { MLB_RL_SETTINGS = 1 };

uint64_t mlb_rl_count(lua_State *L, const char *setting);

/* Events go to the list in the setting `events`; without one this gives NULL. It pushes a value. */
const ml_trace *mlb_rl_trace(mlb_tracer *tracer, lua_State *L, mlb_codec *codec);

/* A script's function, which the engine calls between the rules of a world. */
typedef struct {
    lua_State *L;
    int function;     /* on the stack */
    mlb_world *world; /* may be NULL */
} mlb_rl_hook;

/* Reads a setting as moonlab.rl.schedule leaves it, and nil as NaN. It pushes values. The hook
 * must outlive the schedule. */
ml_rl_schedule mlb_rl_schedule(lua_State *L, const char *setting, mlb_world *world,
                               mlb_rl_hook *hook);

/* Raises unless all is well. `world` may be NULL. */
void mlb_rl_check(lua_State *L, const mlb_world *world, ml_status status);

/* Pushes a table with `seconds` and `timed_out`, and gives any fault. */
ml_status mlb_rl_run(lua_State *L, mlb_job job);

void mlb_rl_push_stored(mlb_codec *codec, const ml_store *store);

/* Sets `states` and `values` in the result on top of the stack, and pushes the rest as flat lists:
 * the distinct `actions`; for each state the `first` and `last` of its choices and the `chosen`
 * one; for each choice its `action` and `q`. */
void mlb_rl_push_table(mlb_world *rules);

extern const luaL_Reg mlb_rl_asking_functions[], mlb_rl_planning_functions[],
    mlb_rl_learning_functions[], mlb_rl_bandit_functions[];

#endif
