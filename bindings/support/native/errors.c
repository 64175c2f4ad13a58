#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/native/support.h"

enum { MESSAGE_SIZE = 4096, DEEPEST_LOOK = 64, ROOM_FOR_A_MESSAGE = 8 };

bool mlb_is_users(const lua_Debug *frame)
{
    static const char library[] = "=[moonlab]";
    return *frame->what != 'C' && strncmp(frame->source, library, sizeof library - 1) != 0;
}

void mlb_push_where(lua_State *L)
{
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_LOOK && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (mlb_is_users(&frame) && frame.currentline > 0) {
            lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
            return;
        }
    }
    lua_pushliteral(L, "");
}

static _Noreturn void raise_after_place(lua_State *L, const char *message)
{
    lua_pushstring(L, message);
    lua_concat(L, 2);
    lua_error(L);
}

void mlb_error(lua_State *L, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_checkstack(L, ROOM_FOR_A_MESSAGE, message);
    mlb_push_where(L);
    raise_after_place(L, message);
}

void mlb_error_in(lua_State *L, int function, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_checkstack(L, ROOM_FOR_A_MESSAGE, message);
    lua_Debug definition;
    if (lua_isfunction(L, function)) {
        lua_pushvalue(L, function);
        lua_getinfo(L, ">S", &definition);
        if (mlb_is_users(&definition)) {
            lua_pushfstring(L, "%s:%d: ", definition.short_src, definition.linedefined);
            raise_after_place(L, message);
        }
    }
    mlb_push_where(L);
    raise_after_place(L, message);
}

void mlb_check(lua_State *L, ml_status status)
{
    if (status != ML_OK && status != ML_PAUSED)
        mlb_error(L, "%s", ml_status_text(status));
}

void mlb_check_error(lua_State *L, ml_status status, const ml_error *error)
{
    if (status != ML_OK && status != ML_PAUSED && error->text[0])
        mlb_error(L, "%s", error->text);
    mlb_check(L, status);
}

void mlb_push_library(lua_State *L, const char *module, const char *name)
{
    luaL_checkstack(L, ROOM_FOR_A_MESSAGE, NULL);
    lua_getfield(L, LUA_REGISTRYINDEX, "moonlab.require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

const char *mlb_show(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    mlb_push_library(L, "moonlab.support.show", "brief");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    return luaL_checkstring(L, -1);
}
