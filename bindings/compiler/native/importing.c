/* From the script's values to compiled ones, checking that each is of its slot's type. Tables are
 * filled in turn, and not by recursion, since a linked list may be of any length. */
#include "compiler/native/twins.h"

static _Noreturn void reject(const mlb_crossing *from)
{
    mlb_fail(from->run, MLB_DATA_MISMATCH, "the data is unlike that which was compiled for");
}

static void expect(const mlb_crossing *from, bool fits)
{
    if (RT_RARELY(!fits))
        reject(from);
}

/* Whether the map knows the value on top of the stack. */
static bool find(lua_State *L, int map, void **address)
{
    lua_pushvalue(L, -1);
    bool is_known = lua_rawget(L, map) != LUA_TNIL;
    *address = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return is_known;
}

static rt_value import_function(const mlb_crossing *from, const rt_slot *slot)
{
    void *address;
    if (!slot->functions || !find(from->L, from->constants, &address) || !address)
        reject(from);
    const int *known = slot->functions;
    while (*known && *known != ((const rt_closure *)address)->id)
        known++;
    expect(from, *known);
    return rt_tag(RT_FUNCTION, (rt_bits)address);
}

static rt_value import_table(const mlb_crossing *from, const rt_slot *slot)
{
    void *address;
    expect(from, slot->kinds & RT_KIND(RT_TABLE));
    if (find(from->L, from->twins, &address) || find(from->L, from->constants, &address)) {
        expect(from, address && ((const rt_table *)address)->shape == slot->shape);
        return mlb_table_value(address);
    }
    size_t length = lua_rawlen(from->L, -1);
    bool has_items = mlb_machine_of(from->run)->shapes[slot->shape].item.kinds;
    rt_table *table = mlb_new_table(from->run, slot->shape,
                                    has_items && length <= RT_LARGEST_RANGED ? length : 0);
    mlb_add_twins(from, mlb_table_value(table));
    return mlb_table_value(table);
}

/* Of the value on top of the stack, which stays there. */
static rt_value import_value(const mlb_crossing *from, const rt_slot *slot)
{
    int type = lua_type(from->L, -1);
    if (type == LUA_TTABLE)
        return import_table(from, slot);
    if (type == LUA_TFUNCTION)
        return import_function(from, slot);
    rt_value value = mlb_scalar_at(from->run, from->L, -1);
    expect(from, (value.tag != RT_NIL || type == LUA_TNIL) && mlb_fit(slot, &value));
    /* A signalling NaN, as string.unpack can give, might be the pattern of nil. */
    expect(from, value.tag != RT_FLOAT || value.bits != RT_NIL_FLOAT);
    return value;
}

static void import_metatable(const mlb_crossing *from, const rt_shape *shape, rt_table *table)
{
    const mlb_machine *machine = mlb_machine_of(from->run);
    const unsigned *objects = machine->outer->metatables;
    for (unsigned number = 1; objects[number - 1] && !table->metatable; number++) {
        lua_rawgeti(from->L, machine->objects, objects[number - 1]);
        if (lua_rawequal(from->L, -1, -2) && shape->metatables >> number & 1)
            table->metatable = (unsigned short)number;
        lua_pop(from->L, 1);
    }
    if (!table->metatable) {
        expect(from, shape->meta.offset);
        rt_write_field(&shape->meta, table, import_table(from, &shape->meta.slot));
    }
}

/* The key and the value are on top of the stack, and the key stays. */
static void import_pair(const mlb_crossing *from, const rt_shape *shape, rt_table *table)
{
    lua_State *L = from->L;
    int type = lua_type(L, -2);
    if (type == LUA_TSTRING && !shape->dictionary) {
        const rt_field *field = mlb_find_field(shape, mlb_scalar_at(from->run, L, -2).bits);
        expect(from, field);
        rt_write_field(field, table, import_value(from, &field->slot));
        lua_pop(L, 1);
        return;
    }
    expect(from, type != LUA_TNUMBER || !shape->dense);
    rt_value value = import_value(from, type == LUA_TNUMBER ? &shape->item : &shape->other);
    lua_pop(L, 1);
    mlb_store(from->run, table, import_value(from, &shape->key), value);
}

static void fill_table(const mlb_crossing *from, rt_table *table)
{
    lua_State *L = from->L;
    const rt_shape *shape = mlb_shape_of(from->run, table);
    lua_rawgetp(L, from->twins, table);
    int twin = lua_gettop(L);
    lua_Integer count = 0;
    for (; lua_rawgeti(L, twin, count + 1) != LUA_TNIL; lua_pop(L, 1))
        mlb_store(from->run, table, rt_integer(++count), import_value(from, &shape->item));
    expect(from, !count || (shape->key.low <= 1 && count <= shape->key.high));
    while (lua_next(L, twin)) {
        if (lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < (lua_Unsigned)count)
            lua_pop(L, 1);
        else
            import_pair(from, shape, table);
    }
    if (lua_getmetatable(L, twin))
        import_metatable(from, shape, table);
    lua_settop(L, twin - 1);
}

static void fill_tables(mlb_crossing *from)
{
    const mlb_machine *machine = mlb_machine_of(from->run);
    while (from->filled < machine->crossed_count)
        fill_table(from, rt_as_table(machine->crossed[from->filled++]));
}

/* Of the value under the crossing's own tables. It pops all three. */
static rt_value import_whole(mlb_crossing from, const rt_slot *slot)
{
    lua_pushvalue(from.L, from.constants - 1);
    rt_value value = import_value(&from, slot);
    fill_tables(&from);
    lua_settop(from.L, from.constants - 2);
    return value;
}

rt_value mlb_import(rt_run *run, const rt_slot *slot)
{
    return import_whole(mlb_begin_crossing(run), slot);
}

rt_value mlb_import_copy(rt_run *run, const rt_slot *slot)
{
    lua_State *L = mlb_machine_of(run)->L;
    if (!lua_istable(L, -1) && !lua_isfunction(L, -1)) {
        rt_value scalar = import_value(&(mlb_crossing){run, L}, slot);
        lua_pop(L, 1);
        return scalar;
    }
    size_t lasting = mlb_machine_of(run)->crossed_count;
    rt_value value = import_whole(mlb_begin_copying(run), slot);
    mlb_machine_of(run)->crossed_count = lasting;
    return value;
}

static rt_value import_variable(const mlb_crossing *from, const rt_variable *variable)
{
    lua_State *L = from->L;
    int objects = mlb_machine_of(from->run)->objects;
    lua_rawgeti(L, objects, variable->object);
    if (variable->upvalue) {
        lua_getupvalue(L, -1, (int)variable->upvalue);
    } else if (variable->key.tag != RT_NIL) {
        mlb_push_scalar(L, &variable->key);
        lua_rawget(L, -2);
    }
    if (variable->only && lua_istable(L, -1)) {
        void *address;
        lua_rawgeti(L, objects, variable->only);
        expect(from, lua_rawequal(L, -1, -2));
        if (find(L, from->constants, &address))
            return mlb_table_value(address);
    }
    return import_value(from, &variable->slot);
}

void mlb_import_variables(rt_run *run)
{
    const rt_outer *outer = mlb_machine_of(run)->outer;
    mlb_crossing from = mlb_begin_crossing(run);
    for (unsigned i = 0; i < outer->variable_count; i++) {
        run->variables[i] = import_variable(&from, &outer->variables[i]);
        lua_settop(from.L, from.twins);
    }
    fill_tables(&from);
    lua_pop(from.L, 2);
}
