/* Lua's print, but for tables, which moonlab.support.show words. */
#include <stdio.h>

#include "support/core/native/functions.h"

int mlb_print(lua_State *L)
{
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (lua_istable(L, i)) {
            mlb_push_library(L, "moonlab.support.show", "printed");
            lua_pushvalue(L, i);
            lua_call(L, 1, 1);
            lua_replace(L, i);
        }
        if (i > 1)
            luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    /* A notebook's output has no buffer, so each write there is a call of the system. */
    fwrite(luaL_buffaddr(&line), 1, luaL_bufflen(&line), stdout);
    fflush(stdout);
    return 0;
}
