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

/* The list of objects keeps its tables under the addresses of these. */
static const char CONSTANTS, LASTING_TWINS, PASSING_TWINS;

static void push_new_table(const mlb_machine *machine, const char *key)
{
    lua_newtable(machine->L);
    lua_pushvalue(machine->L, -1);
    lua_rawsetp(machine->L, machine->objects, key);
}

/* Gives whether the table was there already. */
static bool push_kept_table(const mlb_machine *machine, const char *key)
{
    if (lua_rawgetp(machine->L, machine->objects, key) != LUA_TNIL)
        return true;
    lua_pop(machine->L, 1);
    push_new_table(machine, key);
    return false;
}

static mlb_crossing begin(rt_run *run, const char *twins)
{
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *L = machine->L;
    luaL_checkstack(L, WORKING_ROOM, NULL);
    if (!push_kept_table(machine, &CONSTANTS))
        list_constants(machine, lua_gettop(L));
    push_kept_table(machine, twins);
    return (mlb_crossing){run, L, lua_gettop(L) - 1, lua_gettop(L), machine->crossed_count};
}

mlb_crossing mlb_begin_crossing(rt_run *run)
{
    return begin(run, &LASTING_TWINS);
}

/* Most copies need no twins, so their table serves again for as long as it stays empty. */
mlb_crossing mlb_begin_copying(rt_run *run)
{
    mlb_crossing crossing = begin(run, &PASSING_TWINS);
    lua_pushnil(crossing.L);
    if (lua_next(crossing.L, crossing.twins)) {
        lua_settop(crossing.L, crossing.constants);
        push_new_table(mlb_machine_of(run), &PASSING_TWINS);
    }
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
