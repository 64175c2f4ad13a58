/* Lua's operations on tables, for generated code. Each `shape` is a constant, so that little of a
 * function here is left once it is inlined. */

RT_INLINE rt_int count_of(const rt_shape *shape, const rt_table *table)
{
    return shape->fixed ? shape->fixed : table->count;
}

static __attribute__((pure, noinline, unused)) rt_value look_up(rt_run *run, const rt_table *table,
                                                                rt_value key)
{
    return run->host->look_up(run, table, key);
}

static __attribute__((noinline, unused)) void store(rt_run *run, rt_table *table, rt_value key,
                                                    rt_value value)
{
    run->host->store(run, table, key, value);
}

/* These two are for a key that is neither an item's nor a field's, and no float. */

OPERATION(rt_value, look_up_in_map, const rt_table *table, rt_value key)
{
    if (!table->map)
        return RT_NO_VALUE;
    return rt_is_long_string(key) ? look_up(run, table, key) : rt_probe(table->map, key)->value;
}

/* Gives whether one value has simply taken the place of another. */
RT_INLINE int replace_in_map(rt_table *table, rt_value key, rt_value value)
{
    if (!table->map || value.tag == RT_NIL || rt_is_long_string(key))
        return 0;
    rt_entry *entry = rt_probe(table->map, key);
    if (entry->value.tag == RT_NIL)
        return 0;
    entry->value = value;
    return 1;
}

OPERATION(void, store_in_map, rt_table *table, rt_value key, rt_value value)
{
    if (!replace_in_map(table, key, value))
        run->host->store_in_map(run, table, key, value);
}

static __attribute__((pure, noinline, unused)) rt_value far_item(const rt_map *map, rt_int key)
{
    return rt_probe(map, rt_integer(key))->value;
}

static __attribute__((noinline, unused)) void set_far_item(rt_run *run, rt_table *table, rt_int key,
                                                           rt_value value)
{
    if (key <= 0)
        store_in_map(run, table, rt_integer(key), value);
    else if (!replace_in_map(table, rt_integer(key), value))
        run->host->store(run, table, rt_integer(key), value);
}

/* Its key 0, or a small negative one, is used as often as any item. */
RT_INLINE int counts_from_zero(const rt_shape *shape)
{
    return shape->key.low <= 0 && shape->key.low > -RT_LONGEST;
}

OPERATION(rt_value, item, const rt_shape *shape, const rt_table *table, rt_int key)
{
    rt_bits place = (rt_bits)key - 1 + shape->from_zero;
    const char *cells = (const char *)table->items - shape->from_zero * rt_width(&shape->item);
    if (RT_LIKELY(place < (rt_bits)count_of(shape, table) + shape->from_zero))
        return rt_read(&shape->item, cells, place, !shape->dense);
    if (!shape->dense && counts_from_zero(shape))
        return look_up_in_map(run, table, rt_integer(key));
    return !shape->dense && table->map ? far_item(table->map, key) : RT_NO_VALUE;
}

OPERATION(void, set_item, const rt_shape *shape, rt_table *table, rt_int key, rt_value value)
{
    rt_bits place = (rt_bits)key - 1;
    if (value.tag != RT_NIL && place < table->count) {
        if (!shape->dense)
            table->gaps -= rt_read(&shape->item, table->items, place, 1).tag == RT_NIL;
        rt_write(&shape->item, table->items, place, value);
    } else if (RT_LIKELY(value.tag != RT_NIL && place == table->count && place < table->capacity &&
                         (shape->dense || !table->map || !table->gaps))) {
        rt_write(&shape->item, table->items, place, value);
        table->count = place + 1;
    } else if (shape->dense && value.tag == RT_NIL && key == table->count && key) {
        table->count = place;
        if (RT_COLLECTS(run))
            rt_write(&shape->item, table->items, place, value);
    } else if (!shape->dense && value.tag != RT_NIL && place < table->capacity && !table->map) {
        for (table->gaps += place - table->count; table->count < place;)
            rt_write(&shape->item, table->items, table->count++, RT_NO_VALUE);
        rt_write(&shape->item, table->items, table->count++, value);
    } else if (!shape->dense && value.tag == RT_NIL && place + 1 < table->count && key) {
        table->gaps += rt_read(&shape->item, table->items, place, 1).tag != RT_NIL;
        rt_write(&shape->item, table->items, place, value);
    } else if (!shape->dense && counts_from_zero(shape) && key <= 0) {
        store_in_map(run, table, rt_integer(key), value);
    } else if (!shape->dense) {
        set_far_item(run, table, key, value);
    } else {
        store(run, table, rt_integer(key), value);
    }
}

/* Of a dense list. */
OPERATION(void, append_if, const rt_shape *shape, rt_table *table, int wanted, rt_value value)
{
    unsigned count = table->count;
    if (RT_LIKELY(count < table->capacity)) {
        rt_write(&shape->item, table->items, count, value);
        table->count = count + wanted;
    } else if (wanted) {
        store(run, table, rt_integer((rt_int)count + 1), value);
    }
}

OPERATION(rt_int, length, const rt_shape *shape, const rt_table *table, const char *why)
{
    if (!shape->dense && RT_RARELY(table->gaps))
        give_up(run, why);
    return table->count;
}

OPERATION(void, check_new, const rt_table *table, const char *why)
{
    if (RT_RARELY((const char *)table < run->fresh || (const char *)table >= run->limit))
        run->host->needs_log(run, why);
}

OPERATION(void, save, rt_table *table, rt_value key)
{
    if (*rt_date(table) != run->call)
        run->host->save(run, table, key);
}

OPERATION(rt_value, get_meta, const rt_shape *shape, const rt_table *table)
{
    return rt_read_field(&shape->meta, table);
}

OPERATION(void, set_meta, const rt_shape *shape, rt_table *table, rt_value metatable)
{
    rt_write_field(&shape->meta, table, metatable);
}

OPERATION(void, check_unpack, const rt_shape *shape, const rt_table *table)
{
    if (RT_RARELY(table->count > 100000 || (!shape->dense && table->gaps)))
        give_up(run, "a list with gaps, or with more than 100,000 items, is unpacked");
}

OPERATION(int, has_metatable, rt_value value, rt_int number)
{
    return value.tag == RT_TABLE && rt_as_table(value)->metatable == number;
}

OPERATION(void, set_metatable, rt_table *table, rt_int number, int given)
{
    table->metatable = given ? number : 0;
}
OPERATION(int, is_empty, const rt_table *table)
{
    return !table->count && !run->host->count_pairs(run, table);
}
OPERATION(int, has_one_pair, const rt_table *table)
{
    return table->count <= table->gaps + 1 && run->host->count_pairs(run, table) == 1;
}
OPERATION(double, run_program, rt_int count, const rt_value *inputs)
{
    return run->host->run_program(run, count, inputs);
}

OPERATION(rt_int, program_size)
{
    return run->host->program_size(run);
}

OPERATION(int, same_content, rt_value x, rt_value y)
{
    return run->host->same_content(run, x, y);
}
OPERATION(rt_string, key, rt_value value)
{
    return run->host->key(run, value);
}

OPERATION(rt_string, join, const rt_table *table, rt_int count, rt_string separator)
{
    return run->host->join(run, table, count, separator);
}

/* Whether a constructor's next items can simply be written. */
RT_INLINE int can_fill(const rt_table *table, rt_int filled, rt_int count)
{
    return table->count == filled && filled + count <= table->capacity && !table->map;
}

RT_INLINE void copy_chunks(void *to, const void *from, rt_bits size)
{
    if (size > 4 * RT_CHUNK)
        __builtin_memcpy(to, from, size);
    else
        for (rt_bits done = 0; done < size; done += RT_CHUNK)
            __builtin_memcpy((char *)to + done, (const char *)from + done, RT_CHUNK);
}

OPERATION(void, extend, const rt_shape *shape, const rt_shape *from, rt_table *table, rt_int filled,
          const rt_table *source)
{
    rt_bits count = source->count, width = rt_width(&shape->item), size = rt_chunks(count * width);
    if (filled || table->count || table->map)
        return run->host->extend(run, table, filled, source);
    if (count > table->capacity) {
        table->items = rt_allocate(run, size + RT_CHUNK);
        table->capacity = (size + RT_CHUNK) / width;
    }
    if (shape->item.storage == from->item.storage)
        copy_chunks(table->items, source->items, size);
    else
        for (rt_bits i = 0; i < count; i++)
            rt_write(&shape->item, table->items, i, rt_read(&from->item, source->items, i, 0));
    table->count = count;
}

/* A copy that still shares the tables inside. The source has no map. */
OPERATION(rt_table *, clone, const rt_shape *shape, const rt_table *source)
{
    rt_bits width = rt_width(&shape->item), count = shape->item.kinds ? source->count : 0;
    rt_bits size = shape->item.kinds ? rt_chunks((count + 1) * width) : 0;
    rt_table *table = rt_allocate(run, shape->size + size);
    __builtin_memcpy(table + 1, source + 1, shape->size - sizeof *table);
    *table = (rt_table){rt_own_items(shape, table, size), count,         size / width,     0,
                        shape->dense ? 0 : source->gaps,  source->shape, source->metatable};
    if (shape->is_dated)
        *rt_date(table) = run->call;
    copy_chunks(table->items, source->items, count * width);
    return table;
}

RT_INLINE int may_have_map(const rt_shape *shape)
{
    return !shape->dense || shape->from_zero || shape->other.kinds;
}

RT_INLINE int is_plain(const rt_shape *shape, const rt_table *table)
{
    return (!may_have_map(shape) || !table->map) && (shape->dense || !table->gaps);
}

/* Of two lists of one shape and count, whose items are equal when their bytes are. */
RT_INLINE int same_bytes(const rt_shape *shape, const rt_table *a, const rt_table *b)
{
    rt_bits size = (rt_bits)a->count * rt_width(&shape->item), x, y, difference = 0;
    for (rt_bits done = 0; done < size; done += sizeof x) { /* an early exit would be a guess */
        __builtin_memcpy(&x, (const char *)a->items + done, sizeof x);
        __builtin_memcpy(&y, (const char *)b->items + done, sizeof y);
        difference |= (x ^ y) << (size - done < sizeof x ? 8 * (sizeof x - (size - done)) : 0);
    }
    return !difference;
}

/* `pairs`. It goes by a list of the keys, unless those that it wants are just 1 to count. */

RT_INLINE rt_value *item_keys(rt_run *run, const rt_shape *shape, const rt_table *table)
{
    rt_bits count = table->count, found = 0;
    rt_value *keys = rt_allocate(run, (count - table->gaps + 2) * sizeof *keys);
    for (rt_bits i = 0; i < count; i++) {
        keys[found + 1] = rt_integer(i + 1);
        found += rt_read(&shape->item, table->items, i, 1).tag != RT_NIL;
    }
    keys[0] = rt_tag(found, found);
    return keys;
}

OPERATION(rt_int, sorted_keys, const rt_shape *shape, const rt_table *table, int all)
{
    if (!shape->dense && !table->map && (all ? !shape->field_count : table->gaps))
        return (rt_int)item_keys(run, shape, table);
    return all || !is_plain(shape, table) ? (rt_int)run->host->sorted_keys(run, table) : 0;
}

RT_INLINE rt_int key_count(const rt_table *table, rt_int keys, int all)
{
    return !keys ? table->count
           : all ? ((const rt_value *)keys)->bits
                 : ((const rt_value *)keys)->tag;
}

OPERATION(int, has_more_keys, const rt_table *table, rt_int done, rt_int keys, rt_int extent)
{
    if (done < (unsigned)extent)
        return 1;
    if (!keys && RT_RARELY(table->count > done))
        give_up(run, "a table grows while pairs goes through it");
    return 0;
}

OPERATION(rt_value, key_at, rt_int keys, rt_int index)
{
    return keys ? ((const rt_value *)keys)[index] : rt_integer(index);
}
OPERATION(int, had_field, rt_int extent, rt_int place)
{
    return extent >> (32 + place) & 1;
}

/* Encoding, as in core/state.h. */

OPERATION(unsigned char *, put_room, unsigned char *at, rt_bits size)
{
    return RT_LIKELY(size <= (rt_bits)(run->bytes_end - at)) ? at
                                                             : run->host->put_room(run, at, size);
}

OPERATION(unsigned char *, put_bytes, unsigned char *at, const char *bytes, rt_bits size)
{
    at = put_room(run, at, size);
    __builtin_memcpy(at, bytes, size);
    return at + size;
}

OPERATION(unsigned char *, put_scalar, const rt_slot *slot, unsigned char *at, rt_value value)
{
    if (slot->storage != RT_AS_CODE && !(value.tag == RT_INTEGER && value.bits < RT_CODE_NEGATIVE))
        return run->host->put(run, at, value);
    at = put_room(run, at, 1);
    *at = rt_to_code(slot, value);
    return at + 1;
}

/* Begins a table of fewer than 128 items, with room for as many codes and for the count of pairs.
 */
OPERATION(unsigned char *, put_table, unsigned char *at, unsigned count, unsigned pairs)
{
    at = put_room(run, at, count + 3 + RT_CHUNK);
    if (pairs || count >= RT_CODE_LETTER - RT_CODE_SHORT_LIST)
        *at++ = pairs ? RT_CODE_TABLE : RT_CODE_LIST;
    else
        count += RT_CODE_SHORT_LIST;
    *at = count;
    return at + 1;
}
