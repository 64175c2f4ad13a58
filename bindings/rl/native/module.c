#include "rl/native/run.h"

MLB_MODULE(rl)
{
    static const luaL_Reg rules[] = {
        {"start", mlb_rl_start},       {"actions", mlb_rl_actions}, {"step", mlb_rl_step},
        {"features", mlb_rl_features}, {"inputs", mlb_rl_inputs},   {NULL, NULL},
    };
    luaL_newlib(L, rules);
    luaL_setfuncs(L, mlb_rl_planning_functions, 0);
    luaL_setfuncs(L, mlb_rl_learning_functions, 0);
    luaL_setfuncs(L, mlb_rl_bandit_functions, 0);
    return 1;
}
