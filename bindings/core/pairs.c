/* `pairs` in the order of support/keys.h. */
#include "core/functions.h"
#include "support/keys.h"

enum { KEYS_ON_THE_STACK = 32 };

/* Upvalues: the list of keys, how many are done. A key whose value has since been cleared is passed
 * over, as `next` would. */
static int next_listed(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer done = lua_tointeger(L, lua_upvalueindex(2));
    while (lua_rawgeti(L, lua_upvalueindex(1), ++done) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) {
            lua_pushinteger(L, done);
            lua_replace(L, lua_upvalueindex(2));
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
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

/* Counts the keys of argument 1, and tells whether Lua itself already visits them as 1, 2, ... */
static size_t count_keys(lua_State *L, bool *in_order)
{
    size_t count = 0;
    *in_order = true;
    for (lua_pushnil(L); lua_next(L, 1); lua_settop(L, 2)) {
        count++;
        *in_order = *in_order && lua_isinteger(L, 2) && lua_tointeger(L, 2) == (lua_Integer)count;
    }
    return count;
}

/* The list holds each key twice while it is sorted: found at count + i, and then placed at i. */
static void push_sorted_keys(lua_State *L, size_t count)
{
    mlb_sort_key few[KEYS_ON_THE_STACK], *keys = few;
    if (count > INT32_MAX / 2)
        mlb_check(L, ML_LIMIT);
    if (count > KEYS_ON_THE_STACK)
        keys = lua_newuserdatauv(L, count * sizeof *keys, 0);
    lua_createtable(L, 2 * (int)count, 0);
    int list = lua_gettop(L);
    size_t found = 0;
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
    bool in_order;
    size_t count = count_keys(L, &in_order);
    if (in_order) {
        lua_pushcfunction(L, next_raw);
    } else {
        push_sorted_keys(L, count);
        lua_pushinteger(L, 0);
        lua_pushcclosure(L, next_listed, 2);
    }
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}
