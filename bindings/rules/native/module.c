/* moonlab.native.rules: for the tests of the change between the interpreter and compiled code. */
#include "support/native/support.h"

/* force_switch(first, last, again) makes later jobs wait for their builds, and take them up at the
 * first step from call number `first` of their rules. The call `last - first` later fails once it
 * has run. With `again`, that goes on to the end of the job. force_switch() ends all this. */
static int force_switch(lua_State *L)
{
    lua_Integer first = luaL_optinteger(L, 1, 0), last = luaL_optinteger(L, 2, first);
    luaL_argcheck(L, first >= 0 && last >= first, 2, "not a range of calls");
    mlb_context_of(L)->forced_switch =
        (mlb_forced_switch){(uint64_t)first, (uint64_t)last, lua_toboolean(L, 3)};
    return 0;
}

MLB_MODULE(rules)
{
    static const luaL_Reg functions[] = {{"force_switch", force_switch}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
