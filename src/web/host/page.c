/* The page's entry to the program. Unlike main, it keeps its Lua state from one call to the next.
 */
#include <stdio.h>
#include <stdlib.h>

#include "host/host.h"
#include "web/host/bridge.h"

static int obey(lua_State *L)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, "moonlab.obey") == LUA_TNIL) {
        host_open_libraries(L);
        web_start_module(L, "moonlab.web");
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, "moonlab.obey");
    }
    lua_pushstring(L, lua_touserdata(L, 1));
    lua_call(L, 1, 1);
    return 1;
}

/* Takes an order and lends a report, both in JSON: see runtime/messages.d.ts. */
const char *web_obey(char *order)
{
    static lua_State *L;
    if (!L && !(L = host_new_state()))
        abort();
    lua_settop(L, 0);
    lua_pushcfunction(L, obey);
    lua_pushlightuserdata(L, order);
    int status = lua_pcall(L, 1, 1, 0);
    fflush(NULL);
    const char *report = lua_tostring(L, -1);
    if (status != LUA_OK || !report) { /* a script has filled the memory, or spoilt the library */
        fprintf(stderr, "moonlab: %s\n", report ? report : "it cannot go on.");
        exit(EXIT_FAILURE);
    }
    return report;
}
