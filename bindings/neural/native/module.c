#include "neural/native/neural.h"

MLB_MODULE(neural)
{
    lua_newtable(L);
    luaL_setfuncs(L, mlb_net_functions, 0);
    luaL_setfuncs(L, mlb_float_functions, 0);
    luaL_setfuncs(L, mlb_training_functions, 0);
    luaL_setfuncs(L, mlb_running_functions, 0);
    luaL_setfuncs(L, mlb_inside_functions, 0);
    luaL_setfuncs(L, mlb_tensor_functions, 0);
    return 1;
}
