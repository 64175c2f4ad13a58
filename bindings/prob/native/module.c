/* moonlab.native.prob, and the run that its calls share. */
#include <string.h>

#include "prob/native/prob.h"

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_prob_run *run = payload;
    ml_bn_elimination_close(&run->elimination);
    ml_arena_free(&run->arena);
}

static ml_status relay(void *self, const char *kind, const ml_field *fields, size_t count)
{
    mlb_prob_run *run = self;
    lua_State *L = run->L;
    if (run->has_heard_enough)
        return ML_OK;
    ML_TRY(run->tracer.trace.emit(&run->tracer, kind, fields, count));
    lua_getfield(L, MLB_PROB_SETTINGS, "listener");
    lua_rawgeti(L, run->tracer.list, 1);
    lua_pushnil(L);
    lua_rawseti(L, run->tracer.list, 1);
    lua_call(L, 1, 1);
    const char *answer = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    bool stops = strcmp(answer, "stop") == 0;
    run->has_heard_enough = strcmp(answer, "enough") == 0;
    lua_pop(L, 1);
    return stops ? ML_INTERRUPTED : ML_OK;
}

mlb_prob_run *mlb_prob_open(lua_State *L)
{
    static const mlb_type type = {"moonlab.ProbRun", sizeof(mlb_prob_run), 0, release, true};
    luaL_checktype(L, MLB_PROB_SETTINGS, LUA_TTABLE);
    mlb_prob_run *run = mlb_new_scoped(L, &type);
    run->L = L;
    run->arena.alloc = mlb_alloc(L);
    if (lua_getfield(L, MLB_PROB_SETTINGS, "listener") == LUA_TFUNCTION) {
        lua_newtable(L);
        mlb_tracer_enter(&run->tracer, L, -1, NULL);
        run->relay = (ml_trace){relay, run};
        run->trace = &run->relay;
    }
    return run;
}

ml_status mlb_prob_finish(lua_State *L, mlb_job job)
{
    job.seconds = mlb_number_field(L, MLB_PROB_SETTINGS, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, &job);
    if (status == ML_NO_MEMORY)
        mlb_check(L, status);
    lua_newtable(L);
    if (status == ML_TIMEOUT)
        mlb_set_string(L, "reason", "seconds");
    if (status == ML_INTERRUPTED)
        mlb_set_string(L, "reason", "callback");
    return status;
}

size_t mlb_prob_length(lua_State *L, int index, size_t most)
{
    if (!lua_istable(L, index) || lua_rawlen(L, index) > most)
        mlb_error(L, "expected a list of at most %zu items, got %s", most, mlb_show(L, index));
    return (size_t)lua_rawlen(L, index);
}

uint32_t mlb_prob_index_at(lua_State *L, int list, size_t place, size_t most)
{
    lua_rawgeti(L, list, (lua_Integer)place + 1);
    lua_Integer index = lua_tointeger(L, -1);
    if (index < 1 || (uint64_t)index > most)
        mlb_error(L, "expected a whole number from 1 to %zu, got %s", most, mlb_show(L, -1));
    lua_pop(L, 1);
    return (uint32_t)index - 1;
}

double mlb_prob_read_chances(lua_State *L, double *chances, size_t count, size_t stride)
{
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != count)
        return NAN;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_number = lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TNUMBER;
        chances[i * stride] = lua_tonumber(L, -1);
        total += is_number && chances[i * stride] >= 0 ? chances[i * stride] : NAN;
        lua_pop(L, 1);
    }
    return total;
}

void mlb_prob_push_chances(lua_State *L, const ml_chance *chances, size_t count, size_t stride)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, ml_chance_value(chances[i * stride]));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

MLB_MODULE(prob)
{
    lua_newtable(L);
    mlb_open_bayes_nets(L);
    mlb_open_bayes_queries(L);
    mlb_open_markov_models(L);
    return 1;
}
