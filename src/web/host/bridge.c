#include "web/host/bridge.h"

#include <stdlib.h>

#include "support/native/support.h"

enum { MOST_STRINGS = 4 };

static void release(void *answer, ml_alloc *alloc)
{
    (void)alloc;
    free((void *)((web_string *)answer)->bytes);
}

/* serve(name, string...) gives the answer, or nil and the reason. */
static int serve(lua_State *L)
{
    static const mlb_type type = {"moonlab.Answer", sizeof(web_string), 0, release, true};
    const char *name = luaL_checkstring(L, 1);
    web_string strings[MOST_STRINGS];
    int count = ML_MIN(lua_gettop(L) - 1, MOST_STRINGS);
    for (int i = 0; i < count; i++)
        strings[i].bytes = luaL_checklstring(L, i + 2, &strings[i].size);
    web_string *answer = mlb_new_scoped(L, &type);
    bool served = web_serve(name, strings, count, answer);
    mlb_check(L, answer->bytes ? ML_OK : ML_NO_MEMORY);
    lua_pushnil(L);
    lua_pushlstring(L, answer->bytes, answer->size);
    return served ? 1 : 2;
}

void web_start_module(lua_State *L, const char *module)
{
    lua_getfield(L, LUA_REGISTRYINDEX, "moonlab.require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_pushcfunction(L, serve);
    lua_call(L, 1, 1);
}

/* This takes the place of bindings/plot/native, which draws through cairo. */
MLB_MODULE(plot)
{
    web_start_module(L, "moonlab.web.drawing");
    return 1;
}
