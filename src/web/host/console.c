/* Takes the place of host/console.c under Node.js. The terminal edits the line, with no history. */
#include <stdio.h>

#include "host/host.h"

/* read_line(prompt) gives a line, or nil at the end. */
int host_read_line(lua_State *L)
{
    for (const char *prompt = luaL_checkstring(L, 1); *prompt; prompt++)
        if (*prompt != '\1' && *prompt != '\2') /* these mark colours for readline */
            putchar(*prompt);
    fflush(stdout);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    int byte;
    while ((byte = getchar()) != EOF && byte != '\n')
        luaL_addchar(&line, (char)byte);
    luaL_pushresult(&line);
    if (byte == EOF && lua_rawlen(L, -1) == 0)
        lua_pushnil(L);
    return 1;
}

int host_open_history(lua_State *L)
{
    (void)L;
    return 0;
}

int host_remember(lua_State *L)
{
    (void)L;
    return 0;
}
