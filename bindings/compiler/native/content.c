/* Whole tables: their pairs in order, moonlab.copy and moonlab.equal. */
#include "compiler/native/machine.h"

enum { WORK_FOR_A_TABLE = 8 };

size_t mlb_count_pairs(rt_run *run, const rt_table *table)
{
    const rt_shape *shape = mlb_shape_of(run, table);
    size_t count = table->map ? table->map->live : 0;
    for (unsigned i = 0; i < shape->field_count; i++)
        count += rt_read_field(&shape->fields[i], table).tag != RT_NIL;
    for (size_t i = 0; table->gaps && i < table->count; i++)
        count -= rt_read(&shape->item, table->items, i, 1).tag == RT_NIL;
    return count + table->count;
}

RT_INLINE rt_entry next_pair(const rt_shape *shape, const rt_table *table, size_t *place)
{
    size_t in_map = (size_t)table->count + shape->field_count;
    size_t end = in_map + (table->map ? (size_t)table->map->mask + 1 : 0);
    rt_entry pair = {0};
    while (pair.value.tag == RT_NIL && *place < end) {
        size_t at = (*place)++;
        if (at < table->count) {
            pair = (rt_entry){rt_integer((rt_int)at + 1),
                              rt_read(&shape->item, table->items, at, !shape->dense)};
        } else if (at < in_map) {
            const rt_field *field = &shape->fields[at - table->count];
            pair = (rt_entry){rt_tag(RT_STRING, field->name), rt_read_field(field, table)};
        } else {
            pair = table->map->entries[at - in_map];
        }
    }
    return pair;
}

rt_entry mlb_next_pair(rt_run *run, const rt_table *table, size_t *place)
{
    return next_pair(mlb_shape_of(run, table), table, place);
}

static mlb_sort_key sort_key(const rt_value *key, int place)
{
    mlb_sort_key sorted = {.kind = MLB_KEY_OTHER, .place = place};
    if (key->tag == RT_STRING) {
        sorted.kind = MLB_KEY_STRING;
        sorted.length = (size_t)rt_length(key->bits);
        sorted.text = mlb_bytes_of(&key->bits);
    } else if (key->tag == RT_FLOAT) {
        sorted.kind = MLB_KEY_FLOAT;
        sorted.number = rt_as_float(*key);
    } else if (key->tag <= RT_INTEGER) {
        sorted.kind = key->tag == RT_INTEGER ? MLB_KEY_INTEGER : MLB_KEY_BOOLEAN;
        sorted.integer = key->tag == RT_INTEGER ? (rt_int)key->bits : key->tag == RT_TRUE;
    }
    return sorted;
}

/* There is room for as many again above them. */
static void sort_pairs(rt_run *run, rt_entry *pairs, size_t count)
{
    mlb_machine *machine = mlb_machine_of(run);
    MLB_RESERVE(run, machine->keys, machine->keys_capacity, count);
    rt_entry *unsorted = memcpy(pairs + count, pairs, count * sizeof *pairs);
    for (size_t i = 0; i < count; i++)
        machine->keys[i] = sort_key(&unsorted[i].key, (int)i);
    mlb_sort_keys(machine->keys, count);
    for (size_t i = 0; i < count; i++)
        pairs[i] = unsorted[machine->keys[i].place];
}

void mlb_push_pairs(rt_run *run, const rt_table *table, size_t skipped)
{
    mlb_machine *machine = mlb_machine_of(run);
    const rt_shape *shape = mlb_shape_of(run, table);
    const rt_map *map = table->map;
    size_t most = table->count - skipped + shape->field_count + (map ? map->live : 0), count = 0;
    MLB_RESERVE(run, machine->pairs, machine->pairs_capacity, machine->pair_count + 2 * most + 1);
    rt_entry *pairs = machine->pairs + machine->pair_count;
    while ((pairs[count] = next_pair(shape, table, &skipped)).value.tag != RT_NIL)
        count++;
    if (map && map->live && count > 1)
        sort_pairs(run, pairs, count);
    machine->pair_count += count;
}

const rt_value *mlb_sorted_keys(rt_run *run, const rt_table *table)
{
    mlb_machine *machine = mlb_machine_of(run);
    mlb_push_pairs(run, table, 0);
    size_t count = machine->pair_count;
    rt_value *keys = rt_allocate(run, (count + 1) * sizeof *keys);
    keys[0] = rt_tag(0, count);
    for (size_t i = 0; i < count; i++) {
        keys[i + 1] = machine->pairs[i].key;
        keys[0].tag += keys[i + 1].tag == RT_INTEGER || keys[i + 1].tag == RT_FLOAT;
    }
    machine->pair_count = 0;
    run->fuel -= (int)count;
    return keys;
}

static void descend(rt_run *run, int depth)
{
    if (depth > ML_STATE_MAX_DEPTH)
        mlb_fail(run, MLB_DECLINED, "a table holds itself, or is nested very deep");
    if ((run->fuel -= WORK_FOR_A_TABLE) < 0)
        run->host->poll(run);
}

static rt_table *copy_table(rt_run *run, const rt_table *source, int depth);

static rt_value copy_value(rt_run *run, rt_value value, int depth)
{
    return value.tag == RT_TABLE ? mlb_table_value(copy_table(run, rt_as_table(value), depth + 1))
                                 : value;
}

rt_table *mlb_clone_table(rt_run *run, const rt_table *source)
{
    const rt_shape *shape = mlb_shape_of(run, source);
    rt_table *table = rt_new_table(run, shape, source->shape, source->count);
    size_t head = sizeof *table + (shape->is_dated ? sizeof(rt_bits) : 0);
    memcpy((char *)table + head, (const char *)source + head, shape->size - head);
    table->count = source->count;
    table->gaps = source->gaps;
    table->metatable = source->metatable;
    if (source->count)
        memcpy(table->items, source->items, (size_t)source->count * rt_width(&shape->item));
    if (source->map && source->map->live) {
        size_t size = ((size_t)source->map->mask + 1) * sizeof(rt_entry);
        rt_map *map = rt_allocate(run, rt_chunks(sizeof *map) + size);
        *map = *source->map;
        map->entries = memcpy((char *)map + rt_chunks(sizeof *map), source->map->entries, size);
        table->map = map;
    }
    return table;
}

static rt_table *copy_table(rt_run *run, const rt_table *source, int depth)
{
    descend(run, depth);
    const rt_shape *shape = mlb_shape_of(run, source);
    rt_table *table = mlb_clone_table(run, source);
    for (size_t i = 0; shape->item.kinds & RT_KIND(RT_TABLE) && i < table->count; i++)
        rt_write(&shape->item, table->items, i,
                 copy_value(run, rt_read(&shape->item, table->items, i, 1), depth));
    for (unsigned i = 0; i < shape->field_count; i++)
        rt_write_field(&shape->fields[i], table,
                       copy_value(run, rt_read_field(&shape->fields[i], source), depth));
    bool maps_to_tables =
        table->map && (shape->item.kinds | shape->other.kinds) & RT_KIND(RT_TABLE);
    for (size_t i = 0; maps_to_tables && i <= table->map->mask; i++)
        table->map->entries[i].value = copy_value(run, table->map->entries[i].value, depth);
    return table;
}

rt_table *mlb_copy_table(rt_run *run, const rt_table *table)
{
    return copy_table(run, table, 1);
}

static bool same_content(rt_run *run, rt_value a, rt_value b, int depth)
{
    if (a.tag == RT_OPAQUE || b.tag == RT_OPAQUE)
        mlb_fail(run, MLB_DECLINED, "a value cannot be compared in compiled code");
    if (a.tag != RT_TABLE || b.tag != RT_TABLE || a.bits == b.bits)
        return rt_equal(a, b);
    descend(run, depth);
    const rt_table *first = rt_as_table(a), *second = rt_as_table(b);
    const rt_shape *shape = mlb_shape_of(run, first);
    bool same = mlb_count_pairs(run, first) == mlb_count_pairs(run, second);
    for (size_t i = 0; same && i < first->count; i++)
        same = same_content(run, rt_read(&shape->item, first->items, i, !shape->dense),
                            mlb_look_up(run, second, rt_integer((rt_int)i + 1)), depth + 1);
    for (unsigned i = 0; same && i < shape->field_count; i++)
        same = same_content(run, rt_read_field(&shape->fields[i], first),
                            mlb_look_up(run, second, rt_tag(RT_STRING, shape->fields[i].name)),
                            depth + 1);
    for (size_t i = 0; same && first->map && i <= first->map->mask; i++) {
        const rt_entry *entry = &first->map->entries[i];
        same = entry->value.tag == RT_NIL ||
               same_content(run, entry->value, mlb_look_up(run, second, entry->key), depth + 1);
    }
    return same;
}

int mlb_same_content(rt_run *run, rt_value a, rt_value b)
{
    return same_content(run, a, b, 1);
}
