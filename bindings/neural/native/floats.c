/* Lists of numbers to and from floats. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "neural/native/neural.h"

enum { DEEPEST_LIST = 5, POLL_EVERY = 1 << 16 };

typedef struct {
    const char *name;
    float *to;
    size_t room, count, looks;
} reader;

/* Reads the value on top of the stack, and pops it. */
static void read_value(lua_State *L, reader *r, int depth)
{
    if (++r->looks % POLL_EVERY == 0)
        mlb_poll(L);
    size_t length = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (lua_type(L, -1) == LUA_TNUMBER && fabs(lua_tonumber(L, -1)) <= FLT_MAX) {
        if (r->count < r->room)
            r->to[r->count] = (float)lua_tonumber(L, -1);
        r->count++;
    } else if (!length || depth == DEEPEST_LIST) {
        mlb_error(L, "%s must be numbers from -3e38 to 3e38, in a list; got %s%s.", r->name,
                  mlb_show(L, -1), depth ? " among them" : "");
    }
    for (size_t i = 1; i <= length; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        read_value(L, r, depth + 1);
    }
    lua_pop(L, 1);
}

size_t mlb_read_floats(lua_State *L, int index, const char *name, float *to, size_t room)
{
    reader r = {name, to, room};
    luaL_checkany(L, index);
    luaL_checkstack(L, 2 * DEEPEST_LIST, NULL);
    lua_pushvalue(L, index);
    read_value(L, &r, 0);
    return r.count;
}

void mlb_read_exactly(lua_State *L, int index, const char *name, float *to, size_t count)
{
    size_t found = mlb_read_floats(L, index, name, to, count);
    if (found != count)
        mlb_error(L, "%s must be %zu number%s, got %zu.", name, count, count == 1 ? "" : "s",
                  found);
}

const float *mlb_check_floats(lua_State *L, int index, size_t *count)
{
    size_t size = 0;
    const char *bytes = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : NULL;
    if (!bytes || size % sizeof(float))
        mlb_error(L, "expected an array of floats, got %s", mlb_show(L, index));
    *count = size / sizeof(float);
    return (const float *)bytes;
}

void mlb_push_floats(lua_State *L, const float *floats, size_t count)
{
    lua_createtable(L, (int)ML_MIN(count, INT32_MAX), 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, floats[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* pack(numbers, name, count?) gives their floats. */
static int pack(lua_State *L)
{
    const char *name = luaL_checkstring(L, 2);
    size_t count = lua_isnoneornil(L, 3) ? mlb_read_floats(L, 1, name, NULL, 0)
                                         : (size_t)luaL_checkinteger(L, 3);
    float *floats = mlb_scratch(L, count, sizeof(float));
    mlb_read_exactly(L, 1, name, floats, count);
    lua_pushlstring(L, (const char *)floats, count * sizeof(float));
    return 1;
}

static int unpack(lua_State *L)
{
    size_t count;
    const float *floats = mlb_check_floats(L, 1, &count);
    mlb_push_floats(L, floats, count);
    return 1;
}

/* softmax(floats) gives a list. */
static int softmax(lua_State *L)
{
    size_t count;
    const float *scores = mlb_check_floats(L, 1, &count);
    float *shares = memcpy(mlb_scratch(L, count, sizeof(float)), scores, count * sizeof(float));
    ml_activate(ML_SOFTMAX, shares, count > 0, count);
    mlb_push_floats(L, shares, count);
    return 1;
}

const luaL_Reg mlb_float_functions[] = {
    {"softmax", softmax}, {"pack", pack}, {"unpack", unpack}, {0}};
