/* moonlab.native.debugger: the hook. It is in C so that lines which cannot stop cost little, so
 * that new coroutines inherit it, and because only such a hook can suspend a coroutine.
 * debugger/init.lua describes the plan that it follows. */
#include <limits.h>

#include "support/native/support.h"

static const char PLAN[] = "moonlab.debugger.plan";
enum { EVENTS = LUA_MASKLINE | LUA_MASKCALL | LUA_MASKRET };

static void hook(lua_State *L, lua_Debug *event);

static bool has_field(lua_State *L, int plan, const char *name)
{
    lua_getfield(L, plan, name);
    bool has = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return has;
}

/* Whether the running function is the one that the plan steps through, or a caller of it. */
static bool is_shallow(lua_State *L, int plan)
{
    lua_getfield(L, plan, "thread");
    lua_getfield(L, plan, "depth");
    lua_Debug deeper;
    bool shallow = lua_tothread(L, -2) == L && !lua_getstack(L, (int)lua_tointeger(L, -1), &deeper);
    lua_pop(L, 2);
    return shallow;
}

static bool has_breakpoint(lua_State *L, int plan, int line)
{
    bool has = lua_getfield(L, plan, "lines") == LUA_TTABLE && lua_rawgeti(L, -1, line) != LUA_TNIL;
    lua_settop(L, plan);
    return has;
}

static void hook_if_coroutine(lua_State *L)
{
    lua_State *coroutine = lua_tothread(L, -1);
    if (coroutine && !lua_gethook(coroutine))
        lua_sethook(coroutine, hook, EVENTS, 0);
}

/* A coroutine from before the plan has no hook. `resume` takes it first, and `wrap` holds it. */
static void follow_coroutine(lua_State *L, lua_Debug *event)
{
    lua_getinfo(L, "f", event);
    if (!lua_iscfunction(L, -1))
        return;
    if (lua_getupvalue(L, -1, 1))
        hook_if_coroutine(L);
    if (lua_getlocal(L, event, 1))
        hook_if_coroutine(L);
}

static void on_return(lua_State *L, lua_Debug *event, int plan)
{
    lua_getinfo(L, "r", event);
    luaL_checkstack(L, event->ntransfer + 1, "too many results");
    lua_getfield(L, plan, "on_return");
    for (int i = 0; i < event->ntransfer; i++)
        if (!lua_getlocal(L, event, event->ftransfer + i))
            lua_pushnil(L);
    lua_call(L, event->ntransfer, 0);
}

/* Gives whether the coroutine must be suspended. */
static bool on_line(lua_State *L, lua_Debug *event, int plan)
{
    bool is_step = has_field(L, plan, "every") || is_shallow(L, plan);
    if (!is_step && !has_breakpoint(L, plan, event->currentline))
        return false;
    lua_getinfo(L, "S", event);
    if (!mlb_is_users(event))
        return false;
    lua_getfield(L, plan, "on_line");
    lua_pushboolean(L, is_step);
    lua_pushboolean(L, lua_isyieldable(L));
    lua_call(L, 2, 1);
    return lua_toboolean(L, -1) && lua_isyieldable(L);
}

static void hook(lua_State *L, lua_Debug *event)
{
    int plan = lua_gettop(L) + 1;
    bool suspend = false;
    if (lua_getfield(L, LUA_REGISTRYINDEX, PLAN) == LUA_TFUNCTION)
        lua_call(L, 0, 0);
    else if (!lua_istable(L, plan))
        lua_sethook(L, NULL, 0, 0);
    else if (event->event == LUA_HOOKLINE)
        suspend = on_line(L, event, plan);
    else if (event->event != LUA_HOOKRET)
        follow_coroutine(L, event);
    else if (is_shallow(L, plan))
        on_return(L, event, plan);
    lua_settop(L, plan - 1);
    if (suspend)
        lua_yield(L, 0);
}

/* follow(plan, thread...) hooks the threads, and the main one. A function in place of the plan is
 * called at each event. With nil, each hook takes itself off. */
static int follow(lua_State *L)
{
    lua_settop(L, ML_MAX(lua_gettop(L), 1));
    lua_pushvalue(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, PLAN);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    for (; !lua_isnil(L, 1) && lua_gettop(L) > 1; lua_pop(L, 1))
        hook_if_coroutine(L);
    return 0;
}

/* depth(thread) gives the number of calls on its stack. */
static int depth(lua_State *L)
{
    lua_State *thread = lua_tothread(L, 1);
    luaL_argexpected(L, thread, 1, "thread");
    lua_Debug call;
    int least = 0, most = INT_MAX / 2;
    while (least < most) {
        int middle = least + (most - least) / 2;
        if (lua_getstack(thread, middle, &call))
            least = middle + 1;
        else
            most = middle;
    }
    lua_pushinteger(L, thread == L ? least - 1 : least);
    return 1;
}

MLB_MODULE(debugger)
{
    static const luaL_Reg functions[] = {{"follow", follow}, {"depth", depth}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
