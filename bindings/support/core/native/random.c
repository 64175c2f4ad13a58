/* math.random and math.randomseed over the program's generator, which is their upvalue. */
#include <string.h>

#include "platform/machine.h"
#include "support/core/native/functions.h"

int mlb_random(lua_State *L)
{
    ml_random *random = lua_touserdata(L, lua_upvalueindex(1));
    int arguments = lua_gettop(L);
    if (arguments == 0) {
        lua_pushnumber(L, ml_random_unit(random));
        return 1;
    }
    if (arguments > 2)
        return luaL_error(L, "wrong number of arguments");
    lua_Integer low = arguments == 2 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, arguments);
    /* math.random(0) is any integer: the width below comes to 0. */
    luaL_argcheck(L, low <= high || (arguments == 1 && high == 0), arguments, "interval is empty");
    uint64_t drawn = ml_random_below(random, (uint64_t)high - (uint64_t)low + 1);
    drawn += (uint64_t)low;
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

int mlb_randomseed(lua_State *L)
{
    lua_Integer seed = 0, stream = luaL_optinteger(L, 2, 0);
    if (lua_isnone(L, 1)) {
        if (!ml_entropy(&seed, sizeof seed))
            return luaL_error(L, "the system gave no random seed");
    } else if (!lua_isinteger(L, 1)) {
        double number = luaL_checknumber(L, 1);
        if (!lua_numbertointeger(number, &seed) || (double)seed != number)
            memcpy(&seed, &number, sizeof seed);
    } else {
        seed = lua_tointeger(L, 1);
    }
    ml_random *random = lua_touserdata(L, lua_upvalueindex(1));
    *random = ml_random_seeded((uint64_t)seed, (uint64_t)stream);
    lua_pushinteger(L, seed);
    lua_pushinteger(L, stream);
    return 2;
}
