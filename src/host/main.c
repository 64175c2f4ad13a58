/* The moonlab program: a Lua state, handed to the module moonlab.cli. */
#include <locale.h>
#include <lualib.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "host/host.h"

/* The build links this in. It fills package.preload. */
int moonlab_preload(lua_State *L);

/* Readline needs the user's character set. Numbers and order stay as in C, so that runs repeat. */
static int use_locale(lua_State *L)
{
    (void)L;
    setlocale(LC_CTYPE, "");
    return 0;
}

static int open_host(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"protect", host_protect},
        {"limit_heap", host_limit_heap},
        {"use_locale", use_locale},
        {"read_line", host_read_line},
        {"open_history", host_open_history},
        {"remember", host_remember},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    lua_pushliteral(L, LUA_PATH_DEFAULT);
    lua_setfield(L, -2, "default_path");
    lua_pushliteral(L, LUA_CPATH_DEFAULT);
    lua_setfield(L, -2, "default_cpath");
    return 1;
}

static int run(lua_State *L)
{
    char **words = lua_touserdata(L, 1);
    lua_gc(L, LUA_GCSTOP);
    luaL_openlibs(L);
    moonlab_preload(L);
    luaL_requiref(L, "moonlab.host", open_host, 0);
    host_catch_interrupts(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "moonlab.cli");
    lua_call(L, 1, 1);
    lua_gc(L, LUA_GCRESTART);
    int count = 0;
    for (; words[count]; count++) {
        luaL_checkstack(L, 1, "too many arguments");
        lua_pushstring(L, words[count]);
    }
    lua_call(L, count, 1);
    return 1;
}

/* Lua's `warn`: off until "@on". */
static void warn(void *unused, const char *piece, int continues)
{
    static bool on, within;
    (void)unused;
    if (!within && !continues && piece[0] == '@')
        on = strcmp(piece, "@on") == 0 || (on && strcmp(piece, "@off") != 0);
    else if (on)
        fprintf(stderr, "%s%s%s", within ? "" : "Lua warning: ", piece, continues ? "" : "\n");
    within = continues;
}

int main(int count, char **words)
{
    (void)count;
    /* A script runs many jobs, and fresh pages cost a sixth of a short search: keep some freed
     * ones. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    lua_State *L = lua_newstate(host_allocate, NULL);
    if (!L) {
        fputs("moonlab: not enough memory\n", stderr);
        return EXIT_FAILURE;
    }
    lua_setwarnf(L, warn, NULL);
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, words);
    int status = EXIT_FAILURE;
    if (lua_pcall(L, 1, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "moonlab: %s\n", lua_tostring(L, -1));
    host_catch_interrupts(NULL);
    lua_close(L);
    return status;
}
