/* Making and ordering strings. */
#include "compiler/native/machine.h"

enum { MOST_DIGITS = 20 };

rt_string mlb_string(rt_run *run, const char *bytes, rt_int length)
{
    if (length <= RT_SHORT_STRING) {
        rt_string word = 0;
        for (rt_int i = length; i-- > 0;)
            word = (word | (uint8_t)bytes[i]) << 8;
        return word | (rt_bits)(2 * length + 1);
    }
    rt_text *text = mlb_allocate_plain(run, rt_chunks(sizeof *text + (size_t)length));
    text->length = (rt_bits)length;
    memcpy(text->bytes, bytes, (size_t)length);
    return (rt_string)text;
}

/* Writes a whole word for a short string, so there must be room for one. */
static inline uint8_t *add_string(rt_run *run, uint8_t *at, rt_string string)
{
    size_t length = (size_t)rt_length(string);
    at = mlb_put_room(run, at, length + sizeof string);
    if (string & 1)
        memcpy(at, &(rt_bits){string >> 8}, sizeof string);
    else
        memcpy(at, rt_as_text(string)->bytes, length);
    return at + length;
}

static uint8_t *add_integer(rt_run *run, uint8_t *at, rt_int value)
{
    uint8_t digits[MOST_DIGITS];
    size_t count = 0;
    for (rt_bits rest = value < 0 ? 0 - (rt_bits)value : (rt_bits)value; rest || !count; rest /= 10)
        digits[count++] = (uint8_t)('0' + rest % 10);
    at = mlb_put_room(run, at, MOST_DIGITS + 1);
    if (value < 0)
        *at++ = '-';
    while (count)
        *at++ = digits[--count];
    return at;
}

static inline uint8_t *add(rt_run *run, uint8_t *at, rt_value part)
{
    if (part.tag == RT_INTEGER)
        return add_integer(run, at, (rt_int)part.bits);
    if (part.tag != RT_STRING && part.tag != RT_FLOAT)
        mlb_fail(run, MLB_DECLINED, NULL);
    return add_string(run, at, part.tag == RT_STRING ? part.bits : mlb_float_text(run, part));
}

static rt_string finish(rt_run *run, const uint8_t *end)
{
    const uint8_t *start = mlb_machine_of(run)->bytes.bytes;
    return mlb_string(run, (const char *)start, end - start);
}

rt_string mlb_concat(rt_run *run, rt_int count, const rt_value *parts)
{
    uint8_t *at = mlb_put_begin(run);
    for (rt_int i = 0; i < count; i++)
        at = add(run, at, parts[i]);
    return finish(run, at);
}

rt_string mlb_join(rt_run *run, const rt_table *table, rt_int count, rt_string separator)
{
    const rt_shape *shape = mlb_shape_of(run, table);
    if (count > table->count) /* a constant with gaps */
        mlb_fail(run, MLB_DECLINED, NULL);
    uint8_t *at = mlb_put_begin(run);
    for (rt_int i = 0; i < count; i++) {
        if (i && rt_length(separator))
            at = add_string(run, at, separator);
        at = add(run, at, rt_read(&shape->item, table->items, (size_t)i, !shape->dense));
    }
    return finish(run, at);
}

int mlb_compare_strings(rt_run *run, rt_string a, rt_string b)
{
    if (mlb_machine_of(run)->collates)
        mlb_fail(run, MLB_DECLINED, "strings are ordered by the locale");
    rt_int first = rt_length(a), second = rt_length(b);
    int order = memcmp(mlb_bytes_of(&a), mlb_bytes_of(&b), (size_t)ML_MIN(first, second));
    return order ? order : (first > second) - (first < second);
}
