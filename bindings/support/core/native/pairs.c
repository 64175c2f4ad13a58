/* `pairs` in the order of support/native/keys.h. */
#include "support/core/native/functions.h"
#include "support/native/keys.h"

enum { FEW_KEYS = 32, DONE = 1, KEYS };

/* Upvalues: how many keys are done, and then a few keys themselves or, after a nil, a list of many.
 * A key whose value has since been cleared is passed over, as `next` would. */
static int next_listed(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer done = lua_tointeger(L, lua_upvalueindex(DONE));
    for (bool many = lua_isnil(L, lua_upvalueindex(KEYS));; lua_pop(L, 2)) {
        if (many)
            lua_rawgeti(L, lua_upvalueindex(KEYS + 1), ++done);
        else
            lua_pushvalue(L, lua_upvalueindex(KEYS + (int)done++));
        if (lua_isnil(L, -1))
            return 1;
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) {
            lua_pushinteger(L, done);
            lua_replace(L, lua_upvalueindex(DONE));
            return 2;
        }
    }
}

static int next_raw(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    if (lua_next(L, 1))
        return 2;
    lua_pushnil(L);
    return 1;
}

/* Whether Lua itself visits the keys of argument 1 as 1, 2, ... */
static bool is_in_order(lua_State *L)
{
    lua_Integer count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, 2))
        if (!lua_isinteger(L, 2) || lua_tointeger(L, 2) != ++count)
            return false;
    return true;
}

/* Pushes the iterator, unless there are more than a few keys. */
static bool list_few(lua_State *L)
{
    mlb_sort_key keys[FEW_KEYS];
    int count = 0;
    luaL_checkstack(L, 2 * FEW_KEYS + LUA_MINSTACK, NULL);
    for (lua_pushnil(L); lua_next(L, 1); count++) {
        if (count == FEW_KEYS)
            return false;
        keys[count] = mlb_key_at(L, count + 2, count + 2);
        lua_copy(L, count + 2, count + 3);
    }
    mlb_sort_keys(keys, (size_t)count);
    lua_pushinteger(L, 0);
    for (int i = 0; i < count; i++)
        lua_pushvalue(L, keys[i].place);
    lua_pushnil(L);
    lua_pushcclosure(L, next_listed, count + 2);
    return true;
}

/* The list holds each key twice while it is sorted: found at count + i, and then placed at i. */
static void list_many(lua_State *L)
{
    size_t count = 0, found = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        count++;
    if (count > INT32_MAX / 2)
        mlb_check(L, ML_LIMIT);
    mlb_sort_key *keys = lua_newuserdatauv(L, count * sizeof *keys, 0);
    lua_pushinteger(L, 0);
    lua_pushnil(L);
    lua_createtable(L, 2 * (int)count, 0);
    int list = lua_gettop(L);
    for (lua_pushnil(L); found < count && lua_next(L, 1); found++) {
        int place = (int)(count + found) + 1;
        keys[found] = mlb_key_at(L, list + 1, place);
        lua_copy(L, list + 1, list + 2);
        lua_rawseti(L, list, place);
    }
    lua_settop(L, list);
    mlb_sort_keys(keys, found);
    for (size_t i = 0; i < found; i++) {
        lua_rawgeti(L, list, keys[i].place);
        lua_rawseti(L, list, (lua_Integer)i + 1);
    }
    lua_pushnil(L);
    lua_rawseti(L, list, (lua_Integer)found + 1);
    lua_pushcclosure(L, next_listed, 3);
}

static int return_three(lua_State *L, int status, lua_KContext context)
{
    (void)L, (void)status, (void)context;
    return 3;
}

int mlb_pairs(lua_State *L)
{
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, return_three);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    bool in_order = is_in_order(L);
    lua_settop(L, 1);
    if (in_order) {
        lua_pushcfunction(L, next_raw);
    } else if (!list_few(L)) {
        lua_settop(L, 1);
        list_many(L);
    }
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
