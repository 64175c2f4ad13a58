/* The moonlab program: a Lua state, handed to the module moonlab.cli. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

/* The build links this in. It fills package.preload. */
int moonlab_preload(lua_State *L);

static int run(lua_State *L)
{
    char **words = lua_touserdata(L, 1);
    luaL_openlibs(L);
    lua_gc(L, LUA_GCGEN, 0, 0);
    moonlab_preload(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "moonlab.cli");
    lua_call(L, 1, 1);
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
    (void)count;
    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, words);
    int status = EXIT_FAILURE;
    if (lua_pcall(L, 1, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "moonlab: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return status;
}
