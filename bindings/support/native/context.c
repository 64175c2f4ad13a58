#include "platform/machine.h"
#include "support/native/support.h"

static const char CONTEXT_KEY;

static int release_context(lua_State *L)
{
    mlb_context *context = lua_touserdata(L, 1);
    for (size_t i = 0; i < ML_COUNT(context->pools); i++) {
        ml_pool_free(context->pools[i]);
        context->pools[i] = NULL;
    }
    return 0;
}

mlb_context *mlb_context_of(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &CONTEXT_KEY);
    mlb_context *context = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (context)
        return context;
    context = lua_newuserdatauv(L, sizeof *context, 0);
    *context = (mlb_context){.random = ml_random_seeded(0, 0)};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, release_context);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &CONTEXT_KEY);
    return context;
}

ml_alloc *mlb_alloc(lua_State *L)
{
    return &mlb_context_of(L)->alloc;
}

uint64_t mlb_seed(lua_State *L, int options)
{
    options = lua_absindex(L, options);
    luaL_checktype(L, options, LUA_TTABLE);
    bool given = lua_getfield(L, options, "seed") != LUA_TNIL;
    lua_pop(L, 1);
    if (given)
        return (uint64_t)mlb_integer_field(L, options, "seed", LUA_MININTEGER, LUA_MAXINTEGER, 0);
    return ml_random_bits(&mlb_context_of(L)->random);
}

int mlb_default_threads(lua_State *L)
{
    mlb_context *context = mlb_context_of(L);
    if (!context->threads) {
        int cores = ml_machine_cores();
        context->threads = ML_MIN(cores, ML_MAX_THREADS);
    }
    return context->threads;
}

ml_pool *mlb_pool(lua_State *L, int options)
{
    mlb_context *context = mlb_context_of(L);
    int threads = mlb_default_threads(L);
    if (options)
        threads = (int)mlb_integer_field(L, options, "threads", 1, ML_MAX_THREADS, threads);
    if (!context->pools[threads])
        mlb_check(L, ml_pool_new(&context->alloc, threads, &context->pools[threads]));
    return context->pools[threads];
}
