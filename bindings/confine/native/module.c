/* moonlab.native.confine */
#include <stdlib.h>

#include "platform/confine.h"
#include "support/native/support.h"

enum { INSTRUCTIONS_A_TICK = 100 };
static const char BUDGET_KEY;

/* filter() gives the seccomp program, or raises where processes cannot be confined. */
static int filter(lua_State *L)
{
    uint8_t program[ML_LONGEST_FILTER];
    size_t size;
    ml_error error = {0};
    mlb_check_error(L, ml_confine_filter(program, &size, &error), &error);
    lua_pushlstring(L, (const char *)program, size);
    return 1;
}

/* enter(program) */
static int enter(lua_State *L)
{
    size_t size;
    const char *program = luaL_checklstring(L, 1, &size);
    ml_error error = {0};
    mlb_check_error(L, ml_confine(program, size, &error), &error);
    return 0;
}

static void spend(lua_State *L, lua_Debug *event)
{
    (void)event;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &BUDGET_KEY);
    lua_Integer *left = lua_touserdata(L, -1);
    if (left && (*left -= INSTRUCTIONS_A_TICK) < 0) {
        lua_getiuservalue(L, -1, 1);
        mlb_push_where(L);
        lua_pcall(L, 1, 0, 0);
        _Exit(1);
    }
}

/* budget(instructions, report): after so many of Lua's instructions, in any coroutine made from
 * now on too, calls report("file:line: ") and ends the process. */
static int budget(lua_State *L)
{
    lua_Integer instructions = luaL_checkinteger(L, 1);
    *(lua_Integer *)lua_newuserdatauv(L, sizeof instructions, 1) = instructions;
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &BUDGET_KEY);
    lua_sethook(L, spend, LUA_MASKCOUNT, INSTRUCTIONS_A_TICK);
    return 0;
}

/* charge() takes one tick from the budget. */
static int charge(lua_State *L)
{
    spend(L, NULL);
    return 0;
}

/* set_metatable(table, metatable) is setmetatable, but takes __gc out of the metatable. */
static int set_metatable(lua_State *L)
{
    enum { TABLE = 1, METATABLE };
    luaL_checktype(L, TABLE, LUA_TTABLE);
    luaL_argexpected(L, lua_isnil(L, METATABLE) || lua_istable(L, METATABLE), METATABLE,
                     "nil or table");
    if (luaL_getmetafield(L, TABLE, "__metatable") != LUA_TNIL)
        return luaL_error(L, "cannot change a protected metatable");
    lua_settop(L, METATABLE);
    if (lua_istable(L, METATABLE)) {
        lua_pushliteral(L, "__gc");
        lua_pushnil(L);
        lua_rawset(L, METATABLE);
    }
    lua_setmetatable(L, TABLE);
    return 1;
}

MLB_MODULE(confine)
{
    static const luaL_Reg functions[] = {{"filter", filter},
                                         {"enter", enter},
                                         {"budget", budget},
                                         {"charge", charge},
                                         {"set_metatable", set_metatable},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
#ifdef ML_ADDRESS_SANITIZER
    mlb_set_boolean(L, "sanitized", true); /* its shadow memory allows no limit on addresses */
#endif
    return 1;
}
