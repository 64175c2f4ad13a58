/* Reading and writing a table under any key. Generated code does the common cases itself. */
#include <math.h>

#include "compiler/native/machine.h"

enum { LEAST_ENTRIES = 4, LEAST_ITEMS = 8, NEARBY = 64, MANY_ITEMS = 1 << 16, SPARSEST = 16 };

rt_table *mlb_new_table(rt_run *run, unsigned number, size_t items)
{
    const rt_shape *shape = &mlb_machine_of(run)->shapes[number];
    rt_table *table = rt_new_table(run, shape, number, items);
    for (unsigned i = 0; i < shape->field_count; i++)
        rt_write_field(&shape->fields[i], table, RT_NO_VALUE);
    return table;
}

const rt_field *mlb_find_field(const rt_shape *shape, rt_string name)
{
    for (unsigned i = 0; i < shape->field_count; i++)
        if (rt_same_string(shape->fields[i].name, name))
            return &shape->fields[i];
    return NULL;
}

rt_entry *mlb_probe(const rt_map *map, rt_value key)
{
    if (!rt_is_long_string(key))
        return rt_probe(map, key);
    for (uint64_t hash = XXH3_64bits(rt_as_text(key.bits)->bytes, rt_length(key.bits));; hash++) {
        rt_entry *entry = &map->entries[hash & map->mask];
        if (entry->key.tag == RT_NIL ||
            (entry->key.tag == RT_STRING && rt_same_string(entry->key.bits, key.bits)))
            return entry;
    }
}

static inline rt_value as_key(rt_value key)
{
    bool is_whole = key.tag == RT_FLOAT && rt_is_whole(rt_as_float(key));
    return is_whole ? rt_integer((rt_int)rt_as_float(key)) : key;
}

rt_value mlb_look_up(rt_run *run, const rt_table *table, rt_value key)
{
    const rt_shape *shape = mlb_shape_of(run, table);
    key = as_key(key);
    if (key.tag == RT_INTEGER && key.bits - 1 < table->count)
        return rt_read(&shape->item, table->items, key.bits - 1, !shape->dense);
    if (key.tag == RT_STRING && !shape->dictionary) {
        const rt_field *field = mlb_find_field(shape, key.bits);
        return field ? rt_read_field(field, table) : RT_NO_VALUE;
    }
    return table->map ? mlb_probe(table->map, key)->value : RT_NO_VALUE;
}

static void grow_map(rt_run *run, rt_table *table)
{
    const rt_map *old = table->map;
    size_t size = LEAST_ENTRIES;
    while (old && size < (size_t)5 * old->live / 2 + 1)
        size *= 2;
    size_t head = rt_chunks(sizeof(rt_map));
    rt_map *map = rt_allocate(run, head + size * sizeof(rt_entry));
    *map = (rt_map){size - 1, 0, 0, memset((char *)map + head, 0, size * sizeof(rt_entry))};
    for (size_t i = 0; old && i <= old->mask; i++) {
        if (old->entries[i].value.tag != RT_NIL) {
            *mlb_probe(map, old->entries[i].key) = old->entries[i];
            map->used = ++map->live;
        }
    }
    table->map = map;
}

static inline bool is_full(const rt_map *map)
{
    return map->used > map->mask / 2 + map->mask / 8;
}

/* Gives the value that was there. */
static inline __attribute__((always_inline)) rt_value exchange_in_map(rt_run *run, rt_table *table,
                                                                      rt_value key, rt_value value)
{
    rt_entry *entry = table->map ? mlb_probe(table->map, key) : NULL;
    if (!entry || entry->key.tag == RT_NIL) {
        if (value.tag == RT_NIL)
            return value;
        if (!entry || is_full(table->map)) {
            grow_map(run, table);
            entry = mlb_probe(table->map, key);
        }
        entry->key = key;
        table->map->used++;
    }
    rt_value old = entry->value;
    int change = (value.tag != RT_NIL) - (old.tag != RT_NIL);
    entry->value = value;
    table->map->live += change;
    table->gaps += key.tag == RT_INTEGER && (rt_int)key.bits > 0 ? change : 0;
    return old;
}

static void append(rt_run *run, const rt_shape *shape, rt_table *table, rt_value value)
{
    if (table->count == table->capacity) {
        if (table->count >= RT_LONGEST / 2)
            mlb_fail(run, MLB_DECLINED, "a list is longer than compiled code holds");
        size_t width = rt_width(&shape->item);
        size_t size = rt_chunks(ML_MAX((size_t)2 * table->count, LEAST_ITEMS) * width);
        unsigned pointers = RT_KIND(RT_STRING) | RT_KIND(RT_TABLE) | RT_KIND(RT_FUNCTION);
        void *items =
            shape->item.kinds & pointers ? rt_allocate(run, size) : mlb_allocate_plain(run, size);
        table->items = memcpy(items, table->items, table->count * width);
        table->capacity = size / width;
    }
    rt_write(&shape->item, table->items, table->count++, value);
    table->gaps += value.tag == RT_NIL;
}

void mlb_store_in_map(rt_run *run, rt_table *table, rt_value key, rt_value value)
{
    exchange_in_map(run, table, key, value);
}

/* Takes the key after the last item out of the map. */
static rt_value take_next(rt_run *run, rt_table *table)
{
    if (!table->map || !table->gaps)
        return RT_NO_VALUE;
    return exchange_in_map(run, table, rt_integer((rt_int)table->count + 1), RT_NO_VALUE);
}

static void replace_item(const rt_shape *shape, rt_table *table, size_t place, rt_value value)
{
    table->gaps +=
        (value.tag == RT_NIL) - (rt_read(&shape->item, table->items, place, 1).tag == RT_NIL);
    rt_write(&shape->item, table->items, place, value);
    for (; table->count && rt_read(&shape->item, table->items, table->count - 1, 1).tag == RT_NIL;
         table->count--)
        table->gaps--;
}

static void store_densely(rt_run *run, const rt_shape *shape, rt_table *table, rt_value key,
                          rt_value value)
{
    size_t place = key.tag == RT_INTEGER ? key.bits - 1 : SIZE_MAX;
    if (value.tag != RT_NIL && place < table->count)
        rt_write(&shape->item, table->items, place, value);
    else if (value.tag != RT_NIL && place == table->count)
        append(run, shape, table, value);
    else if (value.tag == RT_NIL && table->count && place == table->count - 1)
        rt_write(&shape->item, table->items, --table->count, value);
    else if (value.tag != RT_NIL || place < table->count)
        mlb_fail(run, MLB_HAS_GAPS, "a list has gaps that were not expected");
}

static bool is_full_of_gaps(const rt_table *table)
{
    size_t in_map = table->map ? table->map->live : 0;
    return table->count == table->capacity && table->count > MANY_ITEMS &&
           table->gaps > in_map + table->count - table->count / SPARSEST / 4;
}

/* A queue that clears its front would otherwise keep room for all that has ever been in it. */
static void move_items_to_map(rt_run *run, const rt_shape *shape, rt_table *table)
{
    size_t count = table->count;
    const void *items = table->items;
    table->count = 0;
    for (size_t i = 0; i < count; i++) {
        rt_value item = rt_read(&shape->item, items, i, 1);
        table->gaps -= item.tag == RT_NIL;
        exchange_in_map(run, table, rt_integer((rt_int)i + 1), item);
    }
    table->items = (struct rt_items *)table;
    table->capacity = 0;
}

/* Comes before the map grows. A list that is filled backwards, or at random, soon has enough of its
 * items to hold them as such. */
static void move_map_to_items(rt_run *run, const rt_shape *shape, rt_table *table)
{
    size_t count = 0, last = 0;
    for (size_t i = 0; i <= table->map->mask; i++) {
        const rt_entry *entry = &table->map->entries[i];
        if (entry->key.tag == RT_INTEGER && (rt_int)entry->key.bits > 0 &&
            entry->value.tag != RT_NIL) {
            count++;
            last = ML_MAX(last, entry->key.bits);
        }
    }
    while (table->count < last && last - table->count <= count * SPARSEST)
        append(run, shape, table, take_next(run, table));
}

void mlb_store(rt_run *run, rt_table *table, rt_value key, rt_value value)
{
    const rt_shape *shape = mlb_shape_of(run, table);
    key = as_key(key);
    size_t place = key.tag == RT_INTEGER ? key.bits - 1 : SIZE_MAX;
    if (key.tag == RT_FLOAT && isnan(rt_as_float(key))) {
        mlb_fail(run, MLB_DECLINED, NULL);
    } else if (key.tag == RT_STRING && !shape->dictionary) {
        const rt_field *field = mlb_find_field(shape, key.bits);
        if (field) /* there is one for every name that is given anything but nil */
            rt_write_field(field, table, value);
    } else if (shape->dense && (key.tag == RT_INTEGER || key.tag == RT_FLOAT)) {
        store_densely(run, shape, table, key, value);
    } else if (place < table->count) {
        replace_item(shape, table, place, value);
    } else if (is_full_of_gaps(table)) {
        move_items_to_map(run, shape, table);
        exchange_in_map(run, table, key, value);
    } else if (value.tag != RT_NIL &&
               (place == table->count ||
                place < NEARBY + (size_t)4 * (table->count - ML_MIN(table->gaps, table->count)))) {
        while (table->count < place)
            append(run, shape, table, take_next(run, table));
        take_next(run, table);
        for (; value.tag != RT_NIL; value = take_next(run, table))
            append(run, shape, table, value);
    } else {
        unsigned used = table->map ? table->map->used : 0;
        exchange_in_map(run, table, key, value);
        if (key.tag == RT_INTEGER && table->map && is_full(table->map) &&
            table->map->live > NEARBY && table->map->used != used)
            move_map_to_items(run, shape, table);
    }
}

void mlb_fill(rt_run *run, rt_table *table, rt_int filled, rt_int count, const rt_value *values)
{
    for (rt_int i = 0; i < count; i++)
        mlb_store(run, table, rt_integer(filled + i + 1), values[i]);
}

void mlb_extend(rt_run *run, rt_table *table, rt_int filled, const rt_table *source)
{
    const rt_slot *item = &mlb_shape_of(run, source)->item;
    for (rt_int i = 0; i < source->count; i++)
        mlb_store(run, table, rt_integer(filled + i + 1), rt_read(item, source->items, i, 0));
}
