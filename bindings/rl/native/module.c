#include "rl/native/run.h"

MLB_MODULE(rl)
{
    lua_newtable(L);
    luaL_setfuncs(L, mlb_rl_asking_functions, 0);
    luaL_setfuncs(L, mlb_rl_planning_functions, 0);
    luaL_setfuncs(L, mlb_rl_learning_functions, 0);
    luaL_setfuncs(L, mlb_rl_bandit_functions, 0);
    return 1;
}
