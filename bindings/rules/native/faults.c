/* Hands a fault of the rules to Lua for its wording, and raises it at the rule's own line. */
#include "rules/native/interpreted.h"

/* Pushes the wording function and a table with the facts that all faults share. */
static void begin(mlb_interpreted *self, const char *wording, mlb_rule rule, size_t slot,
                  size_t action)
{
    lua_State *L = self->codec.L;
    mlb_push_library(L, "moonlab.support.rule_faults", wording);
    lua_newtable(L);
    if (rule != MLB_RULE_COUNT)
        mlb_set_string(L, "rule", mlb_rule_names[rule]);
    mlb_decode(&self->codec, mlb_slot_state(self, slot));
    lua_setfield(L, -2, "state");
    lua_rawgeti(L, mlb_actions_index(self), (lua_Integer)action);
    lua_setfield(L, -2, "action");
    lua_newtable(L);
    for (int i = 0; i < MLB_RULE_COUNT; i++) {
        lua_pushvalue(L, self->base + i);
        lua_setfield(L, -2, mlb_rule_names[i]);
    }
    lua_setfield(L, -2, "rules");
}

static _Noreturn void raise_worded(lua_State *L)
{
    lua_call(L, 1, 2); /* the message, the function to blame */
    mlb_error_in(L, lua_gettop(L), "%s", luaL_checkstring(L, -2));
}

void mlb_fault_returned(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action,
                        const char *problem)
{
    lua_State *L = self->codec.L;
    int value = lua_gettop(L);
    begin(self, "returned", rule, slot, action);
    mlb_set_string(L, "problem", problem);
    lua_pushvalue(L, value);
    lua_setfield(L, -2, "value");
    raise_worded(L);
}

void mlb_fault_changed(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action)
{
    lua_State *L = self->codec.L;
    begin(self, "changed", rule, slot, action);
    mlb_set_boolean(L, "chance", self->slots[slot].listing == ML_LISTED_CHANCES);
    lua_rawgeti(L, mlb_states_index(self), (lua_Integer)slot + 1);
    lua_setfield(L, -2, "after");
    raise_worded(L);
}
