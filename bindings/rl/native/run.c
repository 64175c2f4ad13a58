#include "rl/native/run.h"

#include <math.h>

uint64_t mlb_rl_count(lua_State *L, const char *setting)
{
    return (uint64_t)mlb_integer_field(L, MLB_RL_SETTINGS, setting, 1, LUA_MAXINTEGER, 1);
}

const ml_trace *mlb_rl_trace(mlb_tracer *tracer, lua_State *L, mlb_codec *codec)
{
    if (lua_getfield(L, MLB_RL_SETTINGS, "events") == LUA_TNIL)
        return NULL;
    return mlb_tracer_enter(tracer, L, -1, codec);
}

static double ask_schedule(void *user, uint64_t turn)
{
    const mlb_rl_hook *hook = user;
    if (hook->world)
        mlb_world_leave(hook->world);
    lua_pushvalue(hook->L, hook->function);
    lua_pushinteger(hook->L, (lua_Integer)turn);
    lua_call(hook->L, 1, 1);
    double value = lua_tonumber(hook->L, -1);
    lua_pop(hook->L, 1);
    if (hook->world)
        mlb_world_doubt(hook->world);
    return value;
}

ml_rl_schedule mlb_rl_schedule(lua_State *L, const char *setting, mlb_world *world,
                               mlb_rl_hook *hook)
{
    int type = lua_getfield(L, MLB_RL_SETTINGS, setting), at = lua_gettop(L);
    if (type == LUA_TNIL)
        return (ml_rl_schedule){NAN, NAN};
    if (type == LUA_TFUNCTION) {
        *hook = (mlb_rl_hook){L, at, world};
        return (ml_rl_schedule){.ask = ask_schedule, .user = hook};
    }
    return (ml_rl_schedule){
        .first = mlb_number_field(L, at, "first", 0, 1, 0),
        .last = mlb_number_field(L, at, "last", 0, 1, 0),
        .turns = (uint64_t)mlb_integer_field(L, at, "turns", 1, LUA_MAXINTEGER, 1),
        .eases = mlb_boolean_field(L, at, "eases", false),
        .decay = mlb_number_field(L, at, "decay", 0, 1, 0),
    };
}

void mlb_rl_check(lua_State *L, const mlb_world *world, ml_status status)
{
    if (status == ML_LIMIT && world)
        mlb_error(L,
                  "the world has more than %zu states, and each needs a row in the table.\n"
                  "Leave counters and exact measurements out of the state, or raise max_states.\n"
                  "Learning needs no table with the option `features`, or by rl.dqn.",
                  world->world.most_states);
    if (status == ML_INVALID)
        mlb_error(L, "the values grew too large for a number. Make the rewards smaller.");
    mlb_check(L, status);
}

ml_status mlb_rl_run(lua_State *L, mlb_job job)
{
    job.seconds = mlb_number_field(L, MLB_RL_SETTINGS, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, &job);
    lua_newtable(L);
    mlb_set_number(L, "seconds", job.elapsed);
    mlb_set_boolean(L, "timed_out", status == ML_TIMEOUT);
    return status == ML_TIMEOUT ? ML_OK : status;
}

void mlb_rl_push_stored(mlb_codec *codec, const ml_store *store)
{
    lua_createtable(codec->L, (int)ML_MIN(store->count, INT32_MAX), 0);
    for (uint32_t id = 0; id < store->count; id++) {
        mlb_decode(codec, ml_store_get(store, id));
        lua_rawseti(codec->L, -2, id + 1);
    }
}

void mlb_rl_push_table(mlb_world *rules)
{
    static const char *const names[] = {"first", "last", "chosen", "action", "q"};
    const ml_world *world = &rules->world;
    lua_State *L = rules->codec.L;
    mlb_rl_push_stored(&rules->codec, &world->states);
    lua_setfield(L, -2, "states");
    lua_createtable(L, (int)world->states.count, 0);
    for (uint32_t state = 0; state < world->states.count; state++) {
        lua_pushnumber(L, world->places[state].value);
        lua_rawseti(L, -2, state + 1);
    }
    lua_setfield(L, -2, "values");

    lua_newtable(L);
    int lists = lua_gettop(L);
    mlb_rl_push_stored(&rules->codec, &world->actions);
    lua_setfield(L, lists, "actions");
    for (size_t i = 0; i < ML_COUNT(names); i++)
        lua_newtable(L);
    for (uint32_t state = 0; state < world->states.count; state++) {
        const ml_place *place = &world->places[state];
        const uint32_t offsets[] = {1, place->choice_count, place->policy + 1};
        for (int i = 0; i < 3; i++) {
            lua_pushinteger(L, (lua_Integer)place->first_choice + offsets[i]);
            lua_rawseti(L, lists + 1 + i, state + 1);
        }
    }
    for (size_t i = 0; i < world->choice_count; i++) {
        lua_pushinteger(L, world->choices[i].action + 1);
        lua_rawseti(L, lists + 4, (lua_Integer)i + 1);
        lua_pushnumber(L, world->choices[i].q);
        lua_rawseti(L, lists + 5, (lua_Integer)i + 1);
    }
    for (size_t i = ML_COUNT(names); i-- > 0;)
        lua_setfield(L, lists, names[i]);
}
