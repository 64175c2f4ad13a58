/* Compiled values to the canonical encoding of core/state.h. */
#include <math.h>

#include "compiler/native/machine.h"

_Static_assert(+RT_CODE_NEGATIVE == ML_CODE_NEGATIVE && +RT_CODE_FALSE == ML_CODE_FALSE &&
                   +RT_CODE_LIST == ML_CODE_LIST && +RT_CODE_TABLE == ML_CODE_TABLE &&
                   +RT_CODE_NIL < ML_CODE_SHORT_STRING &&
                   +RT_CODE_SHORT_LIST == ML_CODE_SHORT_LIST && +RT_CODE_LETTER == ML_CODE_LETTER,
               "generated code writes these codes itself");

uint8_t *mlb_put_more(rt_run *run, size_t used, size_t more)
{
    ml_buffer *bytes = &mlb_machine_of(run)->bytes;
    if (used + more > ML_STATE_MAX_SIZE / 2)
        mlb_fail(run, MLB_DECLINED, "a state or a string is very large");
    MLB_RESERVE(run, bytes->bytes, bytes->capacity, used + more);
    run->bytes_end = bytes->bytes + bytes->capacity;
    return bytes->bytes + used;
}

void mlb_note_table(rt_run *run, const rt_table *table)
{
    mlb_machine *machine = mlb_machine_of(run);
    ml_buffer *notes = &machine->notes;
    uint64_t place = machine->tables++;
    if (!table->metatable)
        return;
    MLB_RESERVE(run, notes->bytes, notes->capacity, notes->size + (size_t)2 * ML_CODE_MAX_SIZE);
    uint8_t *end = ml_put_varint(notes->bytes + notes->size, place);
    end = ml_put_varint(end, machine->metatable_numbers[table->metatable]);
    notes->size = (size_t)(end - notes->bytes);
}

static uint8_t *put_table(rt_run *run, uint8_t *at, const rt_table *table, int depth);

static inline uint8_t *put_value(rt_run *run, uint8_t *at, rt_value value, int depth)
{
    size_t length = value.tag == RT_STRING ? (size_t)rt_length(value.bits) : 0;
    at = mlb_put_room(run, at, length + ML_CODE_MAX_SIZE);
    if (value.tag == RT_INTEGER)
        return ml_put_integer(at, (rt_int)value.bits);
    if (value.tag == RT_STRING)
        return ml_put_string(at, mlb_bytes_of(&value.bits), length);
    if (value.tag == RT_TABLE && depth < ML_STATE_MAX_DEPTH)
        return put_table(run, at, rt_as_table(value), depth + 1);
    if (value.tag == RT_FLOAT && !isnan(rt_as_float(value)))
        return ml_put_number(at, rt_as_float(value));
    if (value.tag != RT_FALSE && value.tag != RT_TRUE)
        mlb_fail(run, MLB_DECLINED, NULL);
    *at = value.tag == RT_TRUE ? ML_CODE_TRUE : ML_CODE_FALSE;
    return at + 1;
}

static uint8_t *put_table(rt_run *run, uint8_t *at, const rt_table *table, int depth)
{
    mlb_machine *machine = mlb_machine_of(run);
    const rt_slot *item = &mlb_shape_of(run, table)->item;
    size_t items = table->gaps ? 0 : table->count, first = machine->pair_count;
    while (items < table->count && rt_read(item, table->items, items, 1).tag != RT_NIL)
        items++;
    mlb_note_table(run, table);
    mlb_push_pairs(run, table, items);
    size_t end = machine->pair_count;
    at = ml_put_table(at, items, end > first);
    for (size_t i = 0; i < items; i++)
        at = put_value(run, at, rt_read(item, table->items, i, 0), depth);
    if (end > first)
        at = ml_put_varint(mlb_put_room(run, at, ML_CODE_MAX_SIZE), end - first);
    for (size_t i = first; i < end; i++) {
        at = put_value(run, at, machine->pairs[i].key, ML_STATE_MAX_DEPTH); /* never a table */
        at = put_value(run, at, machine->pairs[i].value, depth);
    }
    machine->pair_count = first;
    return at;
}

uint8_t *mlb_put(rt_run *run, uint8_t *at, rt_value value)
{
    return put_value(run, at, value, 0);
}

rt_string mlb_content_key(rt_run *run, rt_value value)
{
    ml_state state = mlb_put_end(run, mlb_put(run, mlb_put_begin(run), value));
    return mlb_string(run, (const char *)state.bytes, state.size);
}
