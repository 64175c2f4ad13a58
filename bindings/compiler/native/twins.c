#include "compiler/native/twins.h"

enum { WORKING_ROOM = 16 };

/* Pairs the address with the value on top of the stack, which stays there. */
static void pair(lua_State *L, int map, const void *address)
{
    lua_pushvalue(L, -1);
    lua_rawsetp(L, map, address);
    lua_pushvalue(L, -1);
    lua_pushlightuserdata(L, (void *)address);
    lua_rawset(L, map);
}

static void list_constants(const mlb_machine *machine, int constants)
{
    lua_State *L = machine->L;
    for (const rt_constant *at = machine->outer->constants; at->object; at++) {
        lua_rawgeti(L, machine->objects, at->object);
        if (at->address) {
            pair(L, constants, at->address);
            lua_pop(L, 1);
        } else {
            lua_pushboolean(L, false);
            lua_rawset(L, constants);
        }
    }
}

mlb_crossing mlb_begin_crossing(rt_run *run)
{
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *L = machine->L;
    luaL_checkstack(L, WORKING_ROOM, NULL);
    if (!luaL_getsubtable(L, machine->objects, "constants"))
        list_constants(machine, lua_gettop(L));
    luaL_getsubtable(L, machine->objects, "twins");
    return (mlb_crossing){run, L, lua_gettop(L) - 1, lua_gettop(L), machine->crossed_count};
}

mlb_crossing mlb_begin_copying(rt_run *run)
{
    mlb_crossing crossing = mlb_begin_crossing(run);
    lua_pop(crossing.L, 1);
    lua_newtable(crossing.L);
    return crossing;
}

void mlb_add_twins(const mlb_crossing *crossing, rt_value value)
{
    mlb_machine *machine = mlb_machine_of(crossing->run);
    MLB_RESERVE(crossing->run, machine->crossed, machine->crossed_capacity,
                machine->crossed_count + 1);
    pair(crossing->L, crossing->twins, rt_as_table(value));
    machine->crossed[machine->crossed_count++] = value;
}

void mlb_forget_twins(rt_run *run, size_t lasting)
{
    mlb_machine *machine = mlb_machine_of(run);
    mlb_crossing crossing = mlb_begin_crossing(run);
    lua_State *L = crossing.L;
    while (machine->crossed_count > lasting) {
        const rt_table *table = rt_as_table(machine->crossed[--machine->crossed_count]);
        lua_rawgetp(L, crossing.twins, table);
        lua_pushnil(L);
        lua_rawset(L, crossing.twins);
        lua_pushnil(L);
        lua_rawsetp(L, crossing.twins, table);
    }
    lua_pop(L, 2);
}
