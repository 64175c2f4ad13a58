/* The moonlab program: a Lua state, handed to the module moonlab.cli. */
#include <stdlib.h>

#include "host/host.h"
#include "platform/blocks.h"
#include "platform/machine.h"

static int run(lua_State *L)
{
    char **words = lua_touserdata(L, 1);
    lua_gc(L, LUA_GCSTOP);
    host_open_libraries(L);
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

int main(int count, char **words)
{
    ml_program_invoked_as(count > 0 ? words[0] : "");
    ml_blocks_keep_freed(64 << 20);
    lua_State *L = host_new_state();
    if (!L) {
        fputs("moonlab: not enough memory\n", stderr);
        return EXIT_FAILURE;
    }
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
