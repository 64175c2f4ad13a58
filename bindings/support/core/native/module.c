/* moonlab.native.core */
#include "platform/machine.h"
#include "support/core/native/functions.h"

static int clock_seconds(lua_State *L)
{
    lua_pushnumber(L, ml_clock());
    return 1;
}

static int where(lua_State *L)
{
    mlb_push_where(L);
    return 1;
}

/* memory([ceiling]) gives the bytes in use, the ceiling, and how often it has refused. */
static int memory(lua_State *L)
{
    ml_alloc *alloc = mlb_alloc(L);
    if (!lua_isnoneornil(L, 1))
        alloc->ceiling = ml_size_from(luaL_checkinteger(L, 1));
    lua_pushinteger(L, (lua_Integer)alloc->used);
    lua_pushinteger(L, (lua_Integer)ml_alloc_ceiling(alloc));
    lua_pushinteger(L, (lua_Integer)alloc->refusals);
    return 3;
}

/* fail_allocation(n) makes the engines' nth allocation from now fail, and gives what was left of
 * the last such count. */
static int fail_allocation(lua_State *L)
{
    long count = (long)luaL_checkinteger(L, 1);
    lua_pushinteger(L, atomic_exchange(&mlb_alloc(L)->fail_in, count));
    return 1;
}

/* threads([n]) gives the default number of threads. */
static int threads(lua_State *L)
{
    if (!lua_isnoneornil(L, 1)) {
        lua_Integer count = luaL_checkinteger(L, 1);
        luaL_argcheck(L, count >= 1 && count <= ML_MAX_THREADS, 1, "out of range");
        mlb_context_of(L)->threads = (int)count;
    }
    lua_pushinteger(L, mlb_default_threads(L));
    return 1;
}

/* generator(seed) gives a function like math.random, with a stream of its own. */
static int generator(lua_State *L)
{
    uint64_t seed = (uint64_t)luaL_checkinteger(L, 1), stream = (uint64_t)luaL_optinteger(L, 2, 0);
    *(ml_random *)lua_newuserdatauv(L, sizeof(ml_random), 0) = ml_random_seeded(seed, stream);
    lua_pushcclosure(L, mlb_random, 1);
    return 1;
}

MLB_MODULE(core)
{
    static const luaL_Reg functions[] = {
        {"copy", mlb_copy},
        {"equal", mlb_equal},
        {"pairs", mlb_pairs},
        {"sort", mlb_sort},
        {"print", mlb_print},
        {"heap", mlb_heap_new},
        {"heap_push", mlb_heap_push},
        {"heap_first", mlb_heap_first},
        {"heap_priorities", mlb_heap_priorities},
        {"clock", clock_seconds},
        {"where", where},
        {"try", mlb_try},
        {"throw", mlb_throw},
        {"error_type", mlb_error_type},
        {"memory", memory},
        {"fail_allocation", fail_allocation},
        {"threads", threads},
        {"generator", generator},
        {NULL, NULL},
    };
    static const luaL_Reg drawing[] = {
        {"random", mlb_random}, {"randomseed", mlb_randomseed}, {NULL, NULL}};
    luaL_newlib(L, functions);
    lua_pushlightuserdata(L, &mlb_context_of(L)->random);
    luaL_setfuncs(L, drawing, 1);
    mlb_push_key_function(L);
    lua_setfield(L, -2, "key");
    mlb_set_string(L, "version", MOONLAB_VERSION);
    return 1;
}
