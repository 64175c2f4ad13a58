/* The program's Lua state, with the standard libraries, moonlab's modules and moonlab.host. */
#include <locale.h>
#include <lualib.h>
#include <string.h>

#include "host/host.h"

/* conda-forge's luaconf.h builds Lua's default paths from this, and leaves it undefined. */
#ifndef LUA_USER_DEFAULT_PATH
#define LUA_USER_DEFAULT_PATH "/usr/local/"
#endif

/* The build links this in. It lets package.preload find the modules. */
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

lua_State *host_new_state(void)
{
    lua_State *L = lua_newstate(host_allocate, NULL);
    if (L)
        lua_setwarnf(L, warn, NULL);
    return L;
}

void host_open_libraries(lua_State *L)
{
    luaL_openlibs(L);
    moonlab_preload(L);
    luaL_requiref(L, "moonlab.host", open_host, 0);
    host_catch_interrupts(L);
}
