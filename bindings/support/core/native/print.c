/* Lua's print, but for tables, which moonlab.support.show words. */
#include <stdio.h>

#include "support/core/native/functions.h"

int mlb_print(lua_State *L)
{
    int count = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        if (lua_istable(L, i)) {
            mlb_push_library(L, "moonlab.support.show", "printed");
            lua_pushvalue(L, i);
            lua_call(L, 1, 1);
            lua_replace(L, i);
        }
        size_t size;
        const char *text = luaL_tolstring(L, i, &size);
        if (i > 1)
            fputc('\t', stdout);
        fwrite(text, 1, size, stdout);
        lua_pop(L, 1);
    }
    fputc('\n', stdout);
    fflush(stdout);
    return 0;
}
