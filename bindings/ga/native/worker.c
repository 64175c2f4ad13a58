/* A process that scores candidates for moonlab.ga.workers. */
#include <stdio.h>
#include <string.h>

#include "ga/native/ga.h"

/* serve(genome, settings) is a worker's life. It calls settings.exchange(values, report), with
 * nothing the first time, for packed genes and the number of evaluations before them. */
int mlb_ga_serve(lua_State *L)
{
    luaL_checktype(L, MLB_GA_SETTINGS, LUA_TTABLE);
    mlb_ga_calls calls = {.has_objectives =
                              mlb_boolean_field(L, MLB_GA_SETTINGS, "has_objectives", false)};
    mlb_ga_calls_open(&calls, L);
    mlb_provider_look_now(calls.provider);
    size_t size = ml_genome_size(&calls.genome.genome), bytes;
    void *genes = mlb_scratch(L, 1, size);
    int top = lua_gettop(L);
    lua_getfield(L, MLB_GA_SETTINGS, "exchange");
    for (lua_call(L, 0, 2); !lua_isnil(L, -2); lua_settop(L, top + 2)) {
        const char *packed = luaL_checklstring(L, top + 1, &bytes);
        calls.evaluations = (uint64_t)luaL_checkinteger(L, top + 2);
        size_t count = bytes / size, width = mlb_ga_width(&calls);
        double *values = lua_newuserdatauv(L, count * width * sizeof *values, 0);
        memset(values, 0, count * width * sizeof *values);
        for (size_t i = 0; i < count; i++) {
            mlb_provider_tick(calls.provider);
            mlb_genome_unpack(&calls.genome, packed + i * size, genes);
            calls.objective_count = 0; /* the parent, which sees them all, compares their lengths */
            mlb_check(L, calls.fitness.evaluate(&calls, genes, values + i * width));
            fflush(NULL); /* a worker ends by being killed, and others write to the same files */
        }
        lua_getfield(L, MLB_GA_SETTINGS, "exchange");
        lua_pushlstring(L, (const char *)values, count * width * sizeof *values);
        lua_newtable(L);
        mlb_provider_report(calls.provider);
        lua_call(L, 2, 2);
        lua_copy(L, -2, top + 1);
        lua_copy(L, -1, top + 2);
    }
    return 0;
}
