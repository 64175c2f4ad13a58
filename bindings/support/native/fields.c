#include <math.h>
#include <string.h>

#include "core/state.h"
#include "support/native/support.h"

/* Leaves the field on the stack when there is one. */
static bool push_field(lua_State *L, int table, const char *name)
{
    luaL_checktype(L, table, LUA_TTABLE);
    if (lua_getfield(L, table, name) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

lua_Integer mlb_integer_field(lua_State *L, int table, const char *name, lua_Integer least,
                              lua_Integer most, lua_Integer otherwise)
{
    if (!push_field(L, table, name))
        return otherwise;
    int whole;
    lua_Integer value = lua_tointegerx(L, -1, &whole);
    if (!whole || value < least || value > most)
        mlb_error(L, "%s must be a whole number from %lld to %lld, got %s", name, least, most,
                  mlb_show(L, -1));
    lua_pop(L, 1);
    return value;
}

double mlb_number_field(lua_State *L, int table, const char *name, double least, double most,
                        double otherwise)
{
    if (!push_field(L, table, name))
        return otherwise;
    double value = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || !(value >= least && value <= most))
        mlb_error(L, "%s must be a number from %g to %g, got %s", name, least, most,
                  mlb_show(L, -1));
    lua_pop(L, 1);
    return value;
}

uint64_t mlb_cap_field(lua_State *L, int table, const char *name, double least, uint64_t otherwise)
{
    double cap = mlb_number_field(L, table, name, least, INFINITY, (double)otherwise);
    return cap < 0x1p63 ? (uint64_t)cap : UINT64_MAX;
}

bool mlb_boolean_field(lua_State *L, int table, const char *name, bool otherwise)
{
    if (!push_field(L, table, name))
        return otherwise;
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

int mlb_choice_field(lua_State *L, int table, const char *name, const char *const *choices,
                     int otherwise)
{
    if (!push_field(L, table, name))
        return otherwise;
    for (int i = 0; lua_type(L, -1) == LUA_TSTRING && choices[i]; i++) {
        if (strcmp(choices[i], lua_tostring(L, -1)) == 0) {
            lua_pop(L, 1);
            return i;
        }
    }
    mlb_error(L, "%s cannot be %s", name, mlb_show(L, -1));
}

const char *mlb_check_path(lua_State *L, int argument)
{
    size_t length;
    const char *text = luaL_checklstring(L, argument, &length);
    if (strlen(text) != length)
        mlb_error(L, "%s holds a zero byte, which no name can", mlb_show(L, argument));
    return text;
}

const char *mlb_check_file(lua_State *L, int argument, mlb_file_use use)
{
    const char *path = mlb_check_path(L, argument);
    if (lua_getfield(L, LUA_REGISTRYINDEX, MLB_FILE_OBSERVER) == LUA_TNIL) {
        lua_pop(L, 1);
        return path;
    }
    lua_pushstring(L, path);
    lua_pushboolean(L, use == MLB_TO_WRITE);
    lua_call(L, 2, 0);
    return path;
}

void mlb_set_integer(lua_State *L, const char *name, lua_Integer value)
{
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

void mlb_set_number(lua_State *L, const char *name, double value)
{
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

void mlb_set_boolean(lua_State *L, const char *name, bool value)
{
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void mlb_set_string(lua_State *L, const char *name, const char *value)
{
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

void mlb_push_number(lua_State *L, double value)
{
    if (ml_is_whole(value))
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushnumber(L, value);
}
