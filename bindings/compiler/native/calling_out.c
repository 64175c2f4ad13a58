/* Calls of functions that stay in Lua, such as print or a model's predict. They get copies. */
#include "compiler/native/machine.h"
#include "support/core/native/functions.h"

/* Past this many readings of a clock, a replay reads the clock anew. */
enum { MOST_READINGS = 1 << 18 };

static void call_in_lua(rt_run *run, const rt_call_out *call, int count, const rt_value *arguments)
{
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *L = machine->L;
    int top = lua_gettop(L);
    machine->is_interrupted = true;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_rawgeti(L, machine->objects, call->object);
    mlb_export_copies(run, arguments, count);
    /* A write that fails gives nil and a reason, which only the interpreter can hand on. */
    if (!mlb_catch(L, count, 2) || (call->kind == RT_OUTPUT && !lua_isnil(L, -1))) {
        lua_settop(L, top);
        mlb_fail(run, MLB_DECLINED, NULL);
    }
    lua_pop(L, 1);
    machine->is_interrupted = false;
}

/* A second try must go as the first did, for as long as it repeats what that wrote. */
static void read_clock(rt_run *run, const rt_call_out *call, int count, const rt_value *arguments)
{
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *L = machine->L;
    lua_Integer place = ++machine->record.readings;
    luaL_checkstack(L, 3, NULL);
    luaL_getsubtable(L, machine->objects, "readings");
    if (lua_rawgeti(L, -1, place) == LUA_TNIL) {
        lua_pop(L, 1);
        call_in_lua(run, call, count, arguments);
        if (place <= MOST_READINGS) {
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, place);
        }
    }
    lua_remove(L, -2);
}

static rt_value write_output(rt_run *run, const rt_call_out *call, int count,
                             const rt_value *arguments)
{
    mlb_record *record = &mlb_machine_of(run)->record;
    if (record->outputs >= record->to_skip) {
        call_in_lua(run, call, count, arguments);
        lua_pop(mlb_machine_of(run)->L, 1);
    }
    record->outputs++;
    return RT_NO_VALUE;
}

rt_value mlb_call_out(rt_run *run, int number, int count, const rt_value *arguments)
{
    const rt_call_out *call = &mlb_machine_of(run)->outer->calls[number];
    switch (call->kind) {
    case RT_NET_FORWARD:
        return mlb_net_forward(run, call, arguments[0]);
    case RT_NET_WEIGHTS:
        mlb_net_set_weights(run, call, arguments[0]);
        return RT_NO_VALUE;
    case RT_OUTPUT:
        return write_output(run, call, count, arguments);
    case RT_CLOCK:
        read_clock(run, call, count, arguments);
        break;
    case RT_PREDICT:
        if (!mlb_predict(run, arguments[0], arguments[1]))
            call_in_lua(run, call, count, arguments);
        break;
    default:
        call_in_lua(run, call, count, arguments);
    }
    return mlb_import_copy(run, &call->result);
}
