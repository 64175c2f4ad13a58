/* moonlab.native.tensor */
#include "tensor/native/parts.h"

static int is_tensor(lua_State *L)
{
    lua_pushboolean(L, mlb_test_tensor(L, 1) != NULL);
    return 1;
}

static int call_upvalue(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* keeping_line(f) gives f as a C function. Lua forgets the line of `return x:sum(3)` when that
 * calls a Lua function, and a layer is often just such a line. */
static int keeping_line(lua_State *L)
{
    lua_settop(L, 1);
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

MLB_MODULE(tensor)
{
    static const luaL_Reg functions[] = {
        {"is_tensor", is_tensor}, {"keeping_line", keeping_line}, {0}};
    luaL_newlib(L, functions);
    luaL_setfuncs(L, mlb_list_functions, 0);
    luaL_setfuncs(L, mlb_source_functions, 0);
    luaL_setfuncs(L, mlb_learning_functions, 0);
    lua_newtable(L);
    mlb_open_operations(L);
    lua_setfield(L, -2, "operations");
    mlb_push_paused(L);
    lua_setfield(L, -2, "paused");
    return 1;
}
