/* Making and reading the values of abi.h, for generated code and for moonlab alike. */
#ifndef RT_VALUES_H
#define RT_VALUES_H
#ifndef RT_ABI_H
#include "compiler/runtime/abi.h"
#endif

/* Generated code knows which memory it has. */
#ifndef RT_COLLECTS
#define RT_COLLECTS(run) ((run)->collects)
#endif

RT_INLINE rt_value rt_tag(rt_bits tag, rt_bits bits)
{
    return (rt_value){bits, tag};
}

#define RT_NO_VALUE rt_tag(RT_NIL, 0)

RT_INLINE rt_value rt_integer(rt_int value)
{
    return rt_tag(RT_INTEGER, (rt_bits)value);
}

RT_INLINE rt_value rt_boolean(int value)
{
    return rt_tag(value ? RT_TRUE : RT_FALSE, 0);
}

RT_INLINE rt_value rt_float(double value)
{
    rt_value tagged = {0, RT_FLOAT};
    __builtin_memcpy(&tagged.bits, &value, sizeof value);
    return tagged;
}

RT_INLINE rt_value rt_or_nil(rt_bits tag, rt_bits word)
{
    return word ? rt_tag(tag, word) : RT_NO_VALUE;
}

RT_INLINE double rt_as_float(rt_value value)
{
    double number;
    __builtin_memcpy(&number, &value.bits, sizeof number);
    return number;
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
RT_INLINE rt_table *rt_as_table(rt_value value)
{
    return (rt_table *)value.bits;
}

RT_INLINE const rt_text *rt_as_text(rt_string string)
{
    return (const rt_text *)string;
}
/* NOLINTEND(performance-no-int-to-ptr) */

RT_INLINE rt_int rt_length(rt_string string)
{
    return (rt_int)(string & 1 ? (string & 0xFF) >> 1 : rt_as_text(string)->length);
}

RT_INLINE rt_string rt_letter(unsigned byte)
{
    return (rt_bits)byte << 8 | 3;
}

RT_INLINE int rt_same_string(rt_string a, rt_string b)
{
    return a == b || (!((a | b) & 1) && rt_length(a) == rt_length(b) &&
                      !__builtin_memcmp(rt_as_text(a)->bytes, rt_as_text(b)->bytes, rt_length(a)));
}

RT_INLINE int rt_is_whole(double value)
{
    return value >= -0x1p63 && value < 0x1p63 && (double)(rt_int)value == value;
}

/* Lua's rawequal. */
RT_INLINE int rt_equal(rt_value a, rt_value b)
{
    if (a.tag == b.tag)
        return a.tag == RT_FLOAT    ? rt_as_float(a) == rt_as_float(b)
               : a.tag == RT_STRING ? rt_same_string(a.bits, b.bits)
                                    : a.bits == b.bits;
    if ((RT_KIND(a.tag) | RT_KIND(b.tag)) != (RT_KIND(RT_INTEGER) | RT_KIND(RT_FLOAT)))
        return 0;
    double number = rt_as_float(a.tag == RT_FLOAT ? a : b);
    return rt_is_whole(number) && (rt_int)number == (rt_int)(a.tag == RT_FLOAT ? b : a).bits;
}

RT_INLINE int rt_is_long_string(rt_value value)
{
    return value.tag == RT_STRING && !(value.bits & 1);
}

/* The entry that holds the key, or the empty one where it belongs. The key is no long string. */
RT_INLINE rt_entry *rt_probe(const rt_map *map, rt_value key)
{
    for (rt_bits hash = (key.bits ^ key.bits >> 29) * 0x9E3779B97F4A7C15U >> 37;; hash++) {
        rt_entry *entry = &map->entries[hash & map->mask];
        if ((entry->key.bits == key.bits && entry->key.tag == key.tag) || entry->key.tag == RT_NIL)
            return entry;
    }
}

RT_INLINE rt_bits rt_chunks(rt_bits size)
{
    return (size + RT_CHUNK - 1) & -(rt_bits)RT_CHUNK;
}

/* `size` is a whole number of chunks. */
RT_INLINE void *rt_allocate(rt_run *run, rt_bits size)
{
    if (RT_COLLECTS(run)) {
        rt_range *range = &run->ranges[size <= RT_LARGEST_RANGED ? size / RT_CHUNK : 0];
        if (RT_RARELY(range->top == range->limit))
            return run->host->allocate(run, size);
        range->top += size;
        return range->top - size;
    }
    char *block = run->top;
    if (RT_RARELY(size > (rt_bits)(run->limit - block)))
        run->host->out_of_room(run);
    run->top = block + size;
    return block;
}

RT_INLINE unsigned rt_width(const rt_slot *slot)
{
    rt_storage storage = slot->storage;
    return storage == RT_AS_CODE ? 1 : storage == RT_AS_INT32 ? 4 : storage == RT_AS_VALUE ? 16 : 8;
}

RT_INLINE rt_value rt_from_code(const rt_slot *slot, unsigned code)
{
    unsigned kinds = slot->kinds, booleans = RT_KIND(RT_FALSE) | RT_KIND(RT_TRUE);
    if (kinds == RT_KIND(RT_INTEGER) || (kinds & RT_KIND(RT_INTEGER) && code < RT_CODE_FALSE))
        return rt_integer(
            slot->low < 0 ? (rt_int)code - (-(code >= RT_CODE_NEGATIVE) & RT_CODE_FALSE) : code);
    if (kinds & RT_KIND(RT_STRING) && (!(kinds & booleans) || code >= RT_CODE_LETTER))
        return rt_tag(RT_STRING, rt_letter(code - RT_CODE_LETTER + ' '));
    return rt_boolean(code != RT_CODE_FALSE);
}

RT_INLINE unsigned rt_to_code(const rt_slot *slot, rt_value value)
{
    if (value.tag == RT_INTEGER)
        return value.bits + (slot->low < 0 && (rt_int)value.bits < 0 ? RT_CODE_FALSE : 0);
    if (value.tag == RT_STRING)
        return (value.bits >> 8) + RT_CODE_LETTER - ' ';
    return value.tag == RT_NIL ? RT_CODE_NIL : RT_CODE_FALSE + (value.tag == RT_TRUE);
}

/* The value at `place` among `cells`. The C compiler folds this to one case, as slots are constant.
 */
RT_INLINE rt_value rt_read(const rt_slot *slot, const void *cells, rt_bits place, int may_be_nil)
{
    switch (slot->storage) {
    case RT_AS_CODE: {
        unsigned code = ((const rt_code *)cells)[place];
        return may_be_nil && code == RT_CODE_NIL ? RT_NO_VALUE : rt_from_code(slot, code);
    }
    case RT_AS_INT32: {
        int number = ((const int *)cells)[place];
        return may_be_nil && number == RT_NIL_INT32 ? RT_NO_VALUE : rt_integer(number);
    }
    case RT_AS_INT64:
    case RT_AS_WIDE: {
        rt_int number = ((const rt_int *)cells)[place];
        int is_nil = may_be_nil && slot->storage == RT_AS_INT64 && number == RT_NIL_INT64;
        return is_nil ? RT_NO_VALUE : rt_integer(number);
    }
    case RT_AS_FLOAT: {
        rt_value number = rt_float(((const double *)cells)[place]);
        return may_be_nil && number.bits == RT_NIL_FLOAT ? RT_NO_VALUE : number;
    }
    case RT_AS_WORD: {
        rt_bits word = ((const rt_bits *)cells)[place], tag = __builtin_ctz(slot->kinds);
        return may_be_nil ? rt_or_nil(tag, word) : rt_tag(tag, word);
    }
    default:
        return ((const rt_value *)cells)[place];
    }
}

RT_INLINE void rt_write(const rt_slot *slot, void *cells, rt_bits place, rt_value value)
{
    int is_nil = value.tag == RT_NIL;
    switch (slot->storage) {
    case RT_AS_CODE:
        ((rt_code *)cells)[place] = (rt_code)rt_to_code(slot, value);
        break;
    case RT_AS_INT32:
        ((int *)cells)[place] = is_nil ? RT_NIL_INT32 : (int)value.bits;
        break;
    case RT_AS_INT64:
    case RT_AS_WIDE:
        ((rt_int *)cells)[place] = is_nil ? RT_NIL_INT64 : (rt_int)value.bits;
        break;
    case RT_AS_FLOAT:
        ((double *)cells)[place] = rt_as_float(is_nil ? rt_tag(RT_FLOAT, RT_NIL_FLOAT) : value);
        break;
    case RT_AS_WORD:
        ((rt_bits *)cells)[place] = value.bits;
        break;
    default:
        ((rt_value *)cells)[place] = value;
    }
}

RT_INLINE rt_value rt_read_field(const rt_field *field, const rt_table *table)
{
    return rt_read(&field->slot, (const char *)table + field->offset, 0, 1);
}

RT_INLINE void rt_write_field(const rt_field *field, rt_table *table, rt_value value)
{
    rt_write(&field->slot, (char *)table + field->offset, 0, value);
}

RT_INLINE rt_bits *rt_date(rt_table *table)
{
    return (rt_bits *)(table + 1);
}

/* The items that follow a table. With none it points at itself: its end is the start of another
 * block, which the collector would keep. */
RT_INLINE struct rt_items *rt_own_items(const rt_shape *shape, rt_table *table, rt_bits size)
{
    return (struct rt_items *)((char *)table + (size ? shape->size : 0));
}

/* With room for `items` or more. Its fields are not yet set. */
RT_INLINE rt_table *rt_new_table(rt_run *run, const rt_shape *shape, unsigned number, rt_bits items)
{
    rt_bits size = rt_chunks(items * rt_width(&shape->item));
    rt_table *table = rt_allocate(run, shape->size + size);
    *table = (rt_table){rt_own_items(shape, table, size),
                        0,
                        size >> __builtin_ctz(rt_width(&shape->item)),
                        0,
                        0,
                        number,
                        0};
    if (shape->is_dated)
        *rt_date(table) = run->call;
    if (shape->meta.offset)
        rt_write_field(&shape->meta, table, RT_NO_VALUE);
    return table;
}

#endif
