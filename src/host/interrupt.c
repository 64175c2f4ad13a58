/* Ctrl-C. The signal sets a hook on the running coroutine, and the hook raises an error. A second
 * hook raises it again wherever a script catches it, until host_protect does. Close handlers run
 * as usual on the way out. Lua runs no hook in a finaliser or inside a C function, so another
 * Ctrl-C while the first is pending ends the process. */
#include <signal.h>
#include <stddef.h>

#include "core/core.h"
#include "host/host.h"

enum { CALM, PRESSED, RAISED };

static volatile sig_atomic_t stage;
static lua_State *volatile running;
static lua_CFunction catchers[5];

static void raise_again(lua_State *L, lua_Debug *event);

static void raise_interrupt(lua_State *L, lua_Debug *event)
{
    (void)event;
    lua_sethook(L, stage == CALM ? NULL : raise_again, LUA_MASKRET, 0);
    if (stage == CALM)
        return;
    stage = RAISED;
    /* These fields give the error its type: see mlb_record_error. */
    lua_pushliteral(L, "interrupt");
    lua_setfield(L, LUA_REGISTRYINDEX, "moonlab.last_error_type");
    lua_pushliteral(L, "interrupted");
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "moonlab.last_error");
    lua_error(L);
}

static void raise_again(lua_State *L, lua_Debug *event)
{
    lua_getinfo(L, "f", event);
    lua_CFunction returning = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    for (size_t i = 0; i < ML_COUNT(catchers); i++)
        if (returning == catchers[i] || stage == CALM)
            raise_interrupt(L, event);
}

/* Under the debugger's hook, Lua may be changing its count as the signal sets it, and then never
 * counts to 1. A line event still comes at each turn of a loop. */
enum { ANY_EVENT = LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE | LUA_MASKCOUNT };

static void set_hook(lua_State *L)
{
    if (stage == PRESSED)
        lua_sethook(L, raise_interrupt, ANY_EVENT, 1);
    else if (stage == RAISED)
        lua_sethook(L, raise_again, LUA_MASKRET, 0);
}

static void on_interrupt(int number)
{
    if (stage != CALM || !running) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    stage = PRESSED;
    set_hook(running);
}

/* Resumes a coroutine with the `count` values on top of the stack, and notes that it runs
 * meanwhile. Gives the number of results that replace them, or -1 with an error on top. */
static int run_coroutine(lua_State *L, lua_State *coroutine, int count)
{
    if (!lua_checkstack(coroutine, count)) {
        lua_pushliteral(L, "too many arguments to resume");
        return -1;
    }
    lua_xmove(L, coroutine, count);
    lua_State *resumer = running;
    running = coroutine;
    set_hook(coroutine);
    int status = lua_resume(coroutine, L, count, &count);
    running = resumer;
    if (resumer)
        set_hook(resumer);
    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(coroutine, L, 1);
        return -1;
    }
    if (!lua_checkstack(L, count + 1)) {
        lua_pop(coroutine, count);
        lua_pushliteral(L, "too many results to resume");
        return -1;
    }
    lua_xmove(coroutine, L, count);
    return count;
}

static int resume(lua_State *L)
{
    lua_State *coroutine = lua_tothread(L, 1);
    luaL_argexpected(L, coroutine, 1, "thread");
    int count = run_coroutine(L, coroutine, lua_gettop(L) - 1), results = count < 0 ? 2 : count + 1;
    lua_pushboolean(L, count >= 0);
    lua_insert(L, -results);
    return results;
}

/* What coroutine.wrap gives. A coroutine that fails is closed, and its error is passed on. */
static int call_wrapped(lua_State *L)
{
    lua_State *coroutine = lua_tothread(L, lua_upvalueindex(1));
    int count = run_coroutine(L, coroutine, lua_gettop(L));
    if (count >= 0)
        return count;
    int status = lua_status(coroutine);
    if (status != LUA_OK && status != LUA_YIELD) {
        status = lua_resetthread(coroutine);
        lua_xmove(coroutine, L, 1);
    }
    /* Ctrl-C gets its line where it is reported. */
    if (status != LUA_ERRMEM && stage != RAISED && lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int wrap(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

/* Hooks belong to one coroutine, and Lua does not tell which is running, so these two are ours. */
static void follow_coroutines(lua_State *L)
{
    static const luaL_Reg functions[] = {{"resume", resume}, {"wrap", wrap}, {NULL, NULL}};
    lua_getglobal(L, "coroutine");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

void host_catch_interrupts(lua_State *L)
{
    static const char *const names[][2] = {{"_G", "pcall"},
                                           {"_G", "xpcall"},
                                           {"_G", "load"},
                                           {"coroutine", "resume"},
                                           {"coroutine", "close"}};
    running = L;
    if (L)
        follow_coroutines(L);
    for (size_t i = 0; L && i < ML_COUNT(catchers); i++) {
        lua_getglobal(L, names[i][0]);
        lua_getfield(L, -1, names[i][1]);
        catchers[i] = lua_tocfunction(L, -1);
        lua_pop(L, 2);
    }
    /* Without SA_RESTART, so that a wait for input ends too. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
}

bool host_take_interrupt(lua_State *L)
{
    if (stage == CALM)
        return false;
    lua_sethook(L, NULL, 0, 0);
    stage = CALM;
    return true;
}

/* protect(body, handler, ...) is xpcall, with "interrupted" as a third result after Ctrl-C. */
int host_protect(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 1);
    lua_insert(L, 3);
    bool ok = lua_pcall(L, lua_gettop(L) - 3, LUA_MULTRET, 2) == LUA_OK;
    luaL_checkstack(L, 2, "too many results");
    lua_pushboolean(L, ok);
    lua_replace(L, 2);
    if (!ok && host_take_interrupt(L))
        lua_pushliteral(L, "interrupted");
    return lua_gettop(L) - 1;
}
