/* Catching an error together with its type. What is caught stays a plain string, as scripts expect,
 * so the type comes from Lua's status, from what the raiser recorded, or from the stack. */
#include <string.h>

#include "support/core/native/functions.h"

/* Lua keeps 200 spare slots for the handler of a stack overflow. */
enum { MORE_THAN_THE_SPARE_SLOTS = 250, HANDLER = 1, TYPE_FOUND = 1, USERS_HANDLER = 2 };

/* Stock Lua answers Ctrl-C with a hook that raises, and Lua then names the handler "hook". */
static bool came_from_a_hook(lua_State *L)
{
    lua_Debug frame;
    return lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) &&
           strcmp(frame.namewhat, "hook") == 0;
}

/* Lua limits both its stack and the nesting of C calls. Past the second, no coroutine can start. */
static bool has_overflowed(lua_State *L)
{
    if (!lua_checkstack(L, MORE_THAN_THE_SPARE_SLOTS))
        return true;
    int results;
    lua_State *probe = lua_newthread(L);
    lua_pushcfunction(probe, lua_gettop);
    bool refused = lua_resume(probe, L, 0, &results) == LUA_ERRRUN;
    lua_pop(L, 1);
    return refused;
}

/* Lua places its own complaints at the function that raised them, or at that function's caller. */
static bool is_placed_in_library(lua_State *L, int problem, int level)
{
    lua_Debug frame;
    for (int at = level; at <= level + 1 && lua_getstack(L, at, &frame); at++) {
        lua_getinfo(L, "S", &frame);
        if (*frame.what != 'C')
            return !mlb_is_users(&frame) &&
                   strncmp(lua_tostring(L, problem), frame.short_src, strlen(frame.short_src)) == 0;
    }
    return false;
}

/* For a message handler, from which the raiser is `level` calls away. */
static void push_type(lua_State *L, int problem, int level)
{
    if (lua_type(L, problem) != LUA_TSTRING)
        lua_pushliteral(L, "error");
    else if (mlb_is_recorded(L, problem))
        lua_getfield(L, LUA_REGISTRYINDEX, MLB_LAST_ERROR_TYPE);
    else if (came_from_a_hook(L))
        lua_pushliteral(L, "interrupt");
    else if (has_overflowed(L))
        lua_pushliteral(L, "overflow");
    else
        lua_pushstring(L, is_placed_in_library(L, problem, level) ? "internal" : "error");
}

int mlb_error_type(lua_State *L)
{
    push_type(L, 1, (int)luaL_checkinteger(L, 2));
    return 1;
}

static int note_type(lua_State *L)
{
    push_type(L, 1, 1);
    lua_replace(L, lua_upvalueindex(TYPE_FOUND));
    if (lua_isnil(L, lua_upvalueindex(USERS_HANDLER)))
        return 1;
    mlb_record_error(L, lua_tostring(L, lua_upvalueindex(TYPE_FOUND)));
    lua_pushvalue(L, lua_upvalueindex(USERS_HANDLER));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int finish_try(lua_State *L, int status, lua_KContext unused)
{
    (void)unused;
    luaL_checkstack(L, 3, "too many results");
    bool ok = status == LUA_OK || status == LUA_YIELD;
    if (status == LUA_ERRMEM) {
        lua_pushliteral(L, "memory");
    } else if (status == LUA_ERRERR) {
        lua_pushliteral(L, "overflow");
    } else if (!ok) {
        lua_getupvalue(L, HANDLER, TYPE_FOUND);
        lua_pushvalue(L, -2);
        mlb_record_error(L, lua_tostring(L, -2)); /* so that raising it again keeps the type */
        lua_pop(L, 1);
    }
    lua_pushboolean(L, ok);
    lua_replace(L, HANDLER);
    return lua_gettop(L);
}

int mlb_try(lua_State *L)
{
    luaL_checkany(L, 2);
    lua_pushliteral(L, "error");
    lua_pushvalue(L, HANDLER);
    lua_pushcclosure(L, note_type, 2);
    lua_replace(L, HANDLER);
    return finish_try(L, lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, HANDLER, 0, finish_try), 0);
}

static int record_type(lua_State *L)
{
    push_type(L, 1, 1);
    lua_pushvalue(L, 1);
    mlb_record_error(L, lua_tostring(L, -2));
    return 1;
}

bool mlb_catch(lua_State *L, int arguments, int results)
{
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, record_type);
    lua_insert(L, handler);
    int status = lua_pcall(L, arguments, results, handler);
    lua_remove(L, handler);
    if (status == LUA_OK)
        return true;
    if (mlb_is_recorded(L, -1)) {
        lua_getfield(L, LUA_REGISTRYINDEX, MLB_LAST_ERROR_TYPE);
        bool is_interrupt = strcmp(lua_tostring(L, -1), "interrupt") == 0;
        lua_pop(L, 1);
        if (is_interrupt)
            lua_error(L);
    }
    lua_pop(L, 1);
    return false;
}

int mlb_throw(lua_State *L)
{
    const char *type = luaL_checkstring(L, 1);
    lua_settop(L, 2);
    mlb_record_error(L, type);
    return lua_error(L);
}
