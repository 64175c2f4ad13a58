#include "neural/classic/hopfield.h"

#include <string.h>

#include "neural/classic/native/classic.h"

enum { PATTERNS = 1, STATE, OPTIONS };

/* (patterns, state, options), where the patterns are one string. `sweeps = 0` only measures. */
int mlb_classic_recall(lua_State *L)
{
    size_t bytes;
    mlb_tracer tracer;
    ml_hopfield memory = {.patterns = luaL_checklstring(L, PATTERNS, &bytes)};
    const char *start = luaL_checklstring(L, STATE, &memory.units);
    bool fits = memory.units > 0 && memory.units <= INT32_MAX && bytes % memory.units == 0;
    luaL_argcheck(L, fits, STATE, "it does not fit the patterns");
    lua_Integer most = mlb_integer_field(L, OPTIONS, "sweeps", 0, INT64_MAX, INT64_MAX);
    memory.count = bytes / memory.units;
    memory.shuffle = mlb_boolean_field(L, OPTIONS, "shuffle", false);
    memory.random = ml_random_seeded(memory.shuffle ? mlb_seed(L, OPTIONS) : 0, 0);
    memory.trace = mlb_classic_trace(L, OPTIONS, &tracer);
    memory.state = memcpy(mlb_scratch(L, memory.units, 1), start, memory.units);
    memory.overlaps = mlb_scratch(L, memory.count, sizeof *memory.overlaps);
    memory.order = mlb_classic_order(L, memory.units);
    ml_hopfield_start(&memory);

    lua_newtable(L);
    lua_newtable(L);
    for (ml_status status = ML_PAUSED;; status = ml_hopfield_sweep(&memory)) {
        mlb_poll(L);
        mlb_push_number(L, ml_hopfield_energy(&memory));
        lua_rawseti(L, -2, (lua_Integer)memory.sweeps + 1);
        if (status != ML_PAUSED || (lua_Integer)memory.sweeps == most)
            break;
    }
    lua_setfield(L, -2, "energies");
    lua_pushlstring(L, memory.state, memory.units);
    lua_setfield(L, -2, "state");
    mlb_set_integer(L, "sweeps", (lua_Integer)memory.sweeps);
    mlb_set_integer(L, "flips", (lua_Integer)memory.flips);
    return 1;
}
