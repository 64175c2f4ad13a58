/* moonlab.native.grade */
#include "support/native/support.h"

static int swap(lua_State *L)
{
    ml_random *aside = lua_touserdata(L, lua_upvalueindex(1));
    ml_random *current = &mlb_context_of(L)->random, was = *current;
    *current = *aside;
    *aside = was;
    return 0;
}

/* second_generator() gives a function that swaps the program's generator with another, which begins
 * as a new program's does. A submission in the check's process then draws none of its numbers. */
static int second_generator(lua_State *L)
{
    *(ml_random *)lua_newuserdatauv(L, sizeof(ml_random), 0) = ml_random_seeded(0, 0);
    lua_pushcclosure(L, swap, 1);
    return 1;
}

MLB_MODULE(grade)
{
    static const luaL_Reg functions[] = {{"second_generator", second_generator}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
