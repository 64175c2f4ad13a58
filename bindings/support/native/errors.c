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

void mlb_record_error(lua_State *L, const char *type)
{
    if (lua_type(L, -1) != LUA_TSTRING)
        return;
    lua_pushstring(L, type);
    lua_setfield(L, LUA_REGISTRYINDEX, MLB_LAST_ERROR_TYPE);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, MLB_LAST_ERROR);
}

/* coroutine.wrap puts its caller's place before an error that passes through it. */
bool mlb_is_recorded(lua_State *L, int problem)
{
    if (lua_type(L, problem) != LUA_TSTRING)
        return false;
    size_t size, recorded_size;
    const char *text = lua_tolstring(L, problem, &size);
    lua_getfield(L, LUA_REGISTRYINDEX, MLB_LAST_ERROR);
    const char *recorded = lua_tolstring(L, -1, &recorded_size);
    lua_pop(L, 1);
    if (!recorded || recorded_size > size)
        return false;
    size_t start = size - recorded_size;
    return memcmp(text + start, recorded, recorded_size) == 0 &&
           (start == 0 || (start >= 2 && memcmp(text + start - 2, ": ", 2) == 0));
}

/* Pushes "file:line: " for the function at `function` if the user wrote it, and else their call. */
static void push_place(lua_State *L, int function)
{
    if (function && lua_isfunction(L, function)) {
        lua_Debug definition;
        lua_pushvalue(L, function);
        lua_getinfo(L, ">S", &definition);
        if (mlb_is_users(&definition)) {
            lua_pushfstring(L, "%s:%d: ", definition.short_src, definition.linedefined);
            return;
        }
    }
    mlb_push_where(L);
}

static __attribute__((format(printf, 4, 0))) void
push_error(lua_State *L, const char *type, int function, const char *format, va_list arguments)
{
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    luaL_checkstack(L, ROOM_FOR_A_MESSAGE, message);
    push_place(L, function);
    lua_pushstring(L, message);
    lua_concat(L, 2);
    mlb_record_error(L, type);
}

void mlb_error(lua_State *L, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push_error(L, "error", 0, format, arguments);
    va_end(arguments);
    lua_error(L);
}

void mlb_error_as(lua_State *L, const char *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push_error(L, type, 0, format, arguments);
    va_end(arguments);
    lua_error(L);
}

void mlb_error_in(lua_State *L, int function, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push_error(L, "error", function, format, arguments);
    va_end(arguments);
    lua_error(L);
}

void mlb_check(lua_State *L, ml_status status)
{
    mlb_check_error(L, status, NULL);
}

static const char *type_of_status(ml_status status)
{
    switch (status) {
    case ML_NO_MEMORY:
        return "memory";
    case ML_TIMEOUT:
        return "timeout";
    case ML_INTERRUPTED:
        return "interrupt";
    default:
        return "error";
    }
}

void mlb_check_error(lua_State *L, ml_status status, const ml_error *error)
{
    if (status != ML_OK && status != ML_PAUSED)
        mlb_error_as(L, type_of_status(status), "%s",
                     error && error->text[0] ? error->text : ml_status_text(status));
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
