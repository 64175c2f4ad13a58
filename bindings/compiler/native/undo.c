/* A call that fails commits nothing, and the interpreter makes it again. So what a call does to the
 * generator, the variables and older tables is noted first. */
#include "compiler/native/machine.h"

/* Copying this many items costs about as much as noting one change. */
enum { ITEMS_FOR_A_CHANGE = 16, ALWAYS_COPIED = 32 };

void mlb_save(rt_run *run, rt_table *table, rt_value key)
{
    mlb_undo *undo = &mlb_machine_of(run)->undo;
    size_t size = table->count + (table->map ? (size_t)4 * table->map->mask : 0);
    MLB_RESERVE(run, undo->changes, undo->capacity, undo->count + 1);
    if (key.tag != RT_NIL && !mlb_shape_of(run, table)->is_state &&
        size > ALWAYS_COPIED + ITEMS_FOR_A_CHANGE * undo->count) {
        undo->changes[undo->count++] = (mlb_change){table, key, mlb_look_up(run, table, key)};
        return;
    }
    rt_table *copy = mlb_clone_table(run, table);
    *rt_date(copy) = *rt_date(table);
    *rt_date(table) = run->call;
    undo->changes[undo->count++] = (mlb_change){table, RT_NO_VALUE, mlb_table_value(copy)};
}

static bool is_unchanged(rt_run *run, const rt_table *table, const rt_table *copy)
{
    const rt_shape *shape = mlb_shape_of(run, table);
    size_t head = sizeof *table + sizeof(rt_bits), width = rt_width(&shape->item);
    if (table->metatable != copy->metatable)
        return false;
    if (!table->map && !copy->map)
        return table->count == copy->count &&
               !memcmp(table->items, copy->items, table->count * width) &&
               !memcmp((const char *)table + head, (const char *)copy + head, shape->size - head);
    size_t place = 0;
    for (rt_entry pair; (pair = mlb_next_pair(run, copy, &place)).value.tag != RT_NIL;)
        if (!rt_equal(pair.value, mlb_look_up(run, table, pair.key)))
            return false;
    return mlb_count_pairs(run, table) == mlb_count_pairs(run, copy);
}

void mlb_check_states(rt_run *run)
{
    const mlb_undo *undo = &mlb_machine_of(run)->undo;
    for (size_t i = 0; i < undo->count; i++) {
        const mlb_change *change = &undo->changes[i];
        if (mlb_shape_of(run, change->table)->is_state &&
            !is_unchanged(run, change->table, rt_as_table(change->value)))
            mlb_fail(run, MLB_DECLINED, "a table that may be part of a state is left changed");
    }
}

static __attribute__((noinline)) void undo_changes(rt_run *run, mlb_undo *undo)
{
    for (; undo->count; undo->count--) {
        const mlb_change *change = &undo->changes[undo->count - 1];
        if (change->key.tag == RT_NIL)
            memcpy(change->table, rt_as_table(change->value),
                   mlb_shape_of(run, change->table)->size);
        else if (!rt_equal(change->key, change->key))
            continue; /* it is NaN, under which nothing was stored */
        else
            mlb_store(run, change->table, change->key, change->value);
    }
}

ml_status mlb_undo_call(mlb_machine *machine)
{
    mlb_undo *undo = &machine->undo;
    if (!undo->is_open)
        return ML_OK;
    *(ml_random *)machine->run.random = undo->random;
    for (unsigned i = 0; i < machine->outer->written_count; i++)
        machine->run.variables[i] = undo->variables[i];
    mlb_restore_nets(machine);
    MLB_ON_FAILURE(machine)
        return ML_NO_MEMORY;
    undo_changes(&machine->run, undo);
    return ML_OK;
}
