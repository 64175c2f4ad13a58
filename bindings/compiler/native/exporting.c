/* From compiled values to the script's. The analysis has seen that each can cross. */
#include "compiler/native/twins.h"

void mlb_push_scalar(lua_State *L, const rt_value *value)
{
    if (value->tag == RT_STRING)
        lua_pushlstring(L, mlb_bytes_of(&value->bits), (size_t)rt_length(value->bits));
    else if (value->tag == RT_INTEGER)
        lua_pushinteger(L, (rt_int)value->bits);
    else if (value->tag == RT_FLOAT)
        lua_pushnumber(L, rt_as_float(*value));
    else if (value->tag == RT_NIL)
        lua_pushnil(L);
    else
        lua_pushboolean(L, value->tag == RT_TRUE);
}

static const rt_maker *maker_of(const mlb_crossing *to, rt_value closure)
{
    const rt_maker *maker = mlb_machine_of(to->run)->outer->makers;
    while (maker->id != ((const rt_closure *)rt_as_table(closure))->id)
        maker++;
    return maker;
}

/* A new table or closure is left empty, to be filled in its turn. */
static void push_value(const mlb_crossing *to, rt_value value)
{
    lua_State *L = to->L;
    if (value.tag < RT_TABLE) {
        mlb_push_scalar(L, &value);
        return;
    }
    if (value.tag == RT_OPAQUE) {
        lua_rawgeti(L, mlb_machine_of(to->run)->objects, (lua_Integer)value.bits);
        return;
    }
    rt_table *table = rt_as_table(value);
    if (lua_rawgetp(L, to->twins, table) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    if (lua_rawgetp(L, to->constants, table) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    if (value.tag == RT_FUNCTION) {
        const rt_maker *maker = maker_of(to, value);
        if (luaL_loadbufferx(L, maker->chunk, maker->size, "a closure", "b") != LUA_OK)
            lua_error(L);
    } else {
        const rt_shape *shape = mlb_shape_of(to->run, table);
        size_t others = shape->field_count + (table->map ? table->map->live : 0);
        /* Lua's # of a list with gaps depends on its room, which a constructor makes for all. */
        bool has_room = !table->gaps || shape->is_listed;
        lua_createtable(L, has_room ? (int)table->count : 0, (int)others);
    }
    mlb_add_twins(to, value);
}

/* A cell's twin is the upvalue of the first closure that has it. The twins keep that closure and
 * that place, under two addresses inside the cell. */
static void share_cell(const mlb_crossing *to, const rt_table *cell, int closure, int place)
{
    lua_State *L = to->L;
    const char *first = (const char *)cell + 1, *its_place = first + 1;
    if (lua_rawgetp(L, to->twins, first) != LUA_TNIL) {
        lua_rawgetp(L, to->twins, its_place);
        lua_upvaluejoin(L, closure, place, -2, (int)lua_tointeger(L, -1));
        return;
    }
    lua_pushvalue(L, closure);
    lua_rawsetp(L, to->twins, first);
    lua_pushinteger(L, place);
    lua_rawsetp(L, to->twins, its_place);
    size_t start = 0;
    push_value(to, mlb_next_pair(to->run, cell, &start).value);
    lua_setupvalue(L, closure, place);
}

static void fill_closure(const mlb_crossing *to, rt_value value)
{
    lua_State *L = to->L;
    const rt_closure *closure = (const rt_closure *)rt_as_table(value);
    const rt_maker *maker = maker_of(to, value);
    lua_rawgetp(L, to->twins, closure);
    int twin = lua_gettop(L);
    for (unsigned i = 0; i < maker->upvalue_count; i++, lua_settop(L, twin)) {
        const rt_upvalue *upvalue = &maker->upvalues[i];
        rt_value captured = maker->captured(to->run, closure, i);
        if (upvalue->object) {
            lua_rawgeti(L, mlb_machine_of(to->run)->objects, upvalue->object);
            lua_upvaluejoin(L, twin, (int)i + 1, -1, (int)upvalue->index);
        } else if (upvalue->is_cell) {
            share_cell(to, rt_as_table(captured), twin, (int)i + 1);
        } else {
            push_value(to, captured);
            lua_setupvalue(L, twin, (int)i + 1);
        }
    }
    lua_pop(L, 1);
}

/* Sets all the pairs in the Lua table at `twin`, and gives their count. */
static size_t set_pairs(const mlb_crossing *to, const rt_table *table, int twin)
{
    size_t place = 0, count = 0;
    for (rt_entry pair; (pair = mlb_next_pair(to->run, table, &place)).value.tag != RT_NIL;
         count++) {
        if (pair.key.tag == RT_INTEGER) {
            push_value(to, pair.value);
            lua_rawseti(to->L, twin, (rt_int)pair.key.bits);
        } else {
            push_value(to, pair.key);
            push_value(to, pair.value);
            lua_rawset(to->L, twin);
        }
    }
    return count;
}

static void clear_lost_keys(const mlb_crossing *to, const rt_table *table, int twin, size_t kept)
{
    lua_State *L = to->L;
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, twin); lua_pop(L, 1))
        count++;
    if (count == kept)
        return;
    lua_newtable(L);
    int present = lua_gettop(L);
    set_pairs(to, table, present);
    for (lua_pushnil(L); lua_next(L, twin); lua_settop(L, present + 1)) {
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, present) == LUA_TNIL)
            lua_rawset(L, twin);
    }
}

static void fill_twin(const mlb_crossing *to, const rt_table *table, bool is_new)
{
    lua_State *L = to->L;
    const mlb_machine *machine = mlb_machine_of(to->run);
    const rt_shape *shape = mlb_shape_of(to->run, table);
    lua_rawgetp(L, to->twins, table);
    int twin = lua_gettop(L);
    size_t count = set_pairs(to, table, twin);
    if (!is_new)
        clear_lost_keys(to, table, twin, count);
    if (table->metatable)
        lua_rawgeti(L, machine->objects, machine->outer->metatables[table->metatable - 1]);
    else
        push_value(to, shape->meta.offset ? rt_read_field(&shape->meta, table) : RT_NO_VALUE);
    lua_setmetatable(L, twin);
    lua_settop(L, twin - 1);
}

/* Also takes the crossing's own tables off the stack, from under what was pushed since. */
static void fill_new_twins(mlb_crossing *to)
{
    const mlb_machine *machine = mlb_machine_of(to->run);
    while (to->filled < machine->crossed_count) {
        rt_value next = machine->crossed[to->filled++];
        if (next.tag == RT_TABLE)
            fill_twin(to, rt_as_table(next), true);
        else
            fill_closure(to, next);
    }
    lua_remove(to->L, to->twins);
    lua_remove(to->L, to->constants);
}

void mlb_export(rt_run *run, rt_value value)
{
    mlb_crossing to = mlb_begin_crossing(run);
    push_value(&to, value);
    fill_new_twins(&to);
}

static bool is_flat(const rt_shape *shape)
{
    unsigned kinds = shape->item.kinds | shape->other.kinds | shape->key.kinds;
    for (unsigned i = 0; i < shape->field_count; i++)
        kinds |= shape->fields[i].slot.kinds;
    return !(kinds & RT_KIND(RT_TABLE)) && shape->metatables == 1 && !shape->meta.offset;
}

/* A row for a model needs no twin, which would take longer than the model does. */
static bool push_flat(const mlb_crossing *to, rt_value value)
{
    const rt_table *table = rt_as_table(value);
    if (value.tag != RT_TABLE || table->shape == RT_NO_SHAPE ||
        !is_flat(mlb_shape_of(to->run, table)))
        return false;
    lua_createtable(to->L, (int)table->count, (int)mlb_shape_of(to->run, table)->field_count);
    set_pairs(to, table, lua_gettop(to->L));
    return true;
}

void mlb_export_copies(rt_run *run, const rt_value *values, int count)
{
    mlb_machine *machine = mlb_machine_of(run);
    size_t lasting = machine->crossed_count;
    luaL_checkstack(machine->L, count + LUA_MINSTACK, NULL);
    mlb_crossing to = mlb_begin_copying(run);
    for (int i = 0; i < count; i++)
        if (!push_flat(&to, values[i]))
            push_value(&to, values[i]);
    fill_new_twins(&to);
    machine->crossed_count = lasting;
}

static void export_variable(const mlb_crossing *to, const rt_variable *variable, rt_value value)
{
    lua_State *L = to->L;
    lua_rawgeti(L, mlb_machine_of(to->run)->objects, variable->object);
    if (variable->upvalue) {
        push_value(to, value);
        lua_setupvalue(L, -2, (int)variable->upvalue);
    } else {
        mlb_push_scalar(L, &variable->key);
        push_value(to, value);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

void mlb_export_variables(rt_run *run)
{
    const mlb_machine *machine = mlb_machine_of(run);
    mlb_crossing to = mlb_begin_crossing(run);
    for (size_t i = 0; run->collects && i < to.filled; i++) {
        const rt_table *table = rt_as_table(machine->crossed[i]);
        if (machine->crossed[i].tag == RT_TABLE && mlb_shape_of(run, table)->changes)
            fill_twin(&to, table, false);
    }
    for (unsigned i = 0; i < machine->outer->written_count; i++)
        export_variable(&to, &machine->outer->variables[i], run->variables[i]);
    fill_new_twins(&to);
}

ml_status mlb_write_back(mlb_machine *machine, lua_State *L, int objects)
{
    machine->L = L;
    machine->objects = objects;
    machine->is_interrupted = false;
    MLB_ON_FAILURE(machine)
        return ML_NO_MEMORY;
    mlb_export_variables(&machine->run);
    return ML_OK;
}
