/* From the canonical encoding to compiled values, checking that each is of its slot's type. */
#include "compiler/native/machine.h"

typedef struct {
    rt_run *run;
    const uint8_t *at, *note, *end;
    uint64_t tables;
} reader;

static void expect(const reader *from, bool fits)
{
    if (RT_RARELY(!fits))
        mlb_fail(from->run, MLB_STATE_MISMATCH,
                 "a state is unlike those that the rules were compiled for");
}

static rt_value fitted(const reader *from, const rt_slot *slot, rt_value value)
{
    expect(from, mlb_fit(slot, &value));
    return value;
}

static rt_value get_string(reader *from, uint64_t length)
{
    from->at += length;
    return rt_tag(RT_STRING,
                  mlb_string(from->run, (const char *)from->at - length, (rt_int)length));
}

static inline rt_value get_scalar(reader *from, uint8_t code)
{
    if (code < ML_CODE_FALSE)
        return rt_integer(code < ML_SMALL_END ? code : code - ML_CODE_FALSE);
    if (code >= ML_CODE_LETTER)
        return rt_tag(RT_STRING, rt_letter(code - ML_CODE_LETTER + ML_FIRST_LETTER));
    if (code >= ML_CODE_SHORT_STRING)
        return get_string(from, code - ML_CODE_SHORT_STRING);
    if (code == ML_CODE_STRING)
        return get_string(from, ml_get_varint(&from->at));
    if (code == ML_CODE_INTEGER)
        return rt_integer(ml_get_zigzag(&from->at));
    if (code != ML_CODE_FLOAT)
        return rt_boolean(code == ML_CODE_TRUE);
    rt_value number = {0, RT_FLOAT};
    memcpy(&number.bits, from->at, sizeof number.bits);
    from->at += sizeof number.bits;
    return number;
}

static unsigned short get_metatable(reader *from, const rt_shape *shape)
{
    const uint8_t *note = from->note;
    uint64_t place = from->tables++;
    if (note == from->end || ml_get_varint(&note) != place)
        return 0;
    from->note = note;
    uint64_t number = ml_get_varint(&from->note);
    unsigned short known = 1;
    while (known <= MLB_MOST_METATABLES &&
           mlb_machine_of(from->run)->metatable_numbers[known] != number)
        known++;
    expect(from, known <= MLB_MOST_METATABLES && shape->metatables >> known & 1);
    return known;
}

static rt_value get_value(reader *from, const rt_slot *slot);

static void get_pair(reader *from, const rt_shape *shape, rt_table *table)
{
    rt_value key = get_scalar(from, *from->at++);
    if (key.tag == RT_STRING && !shape->dictionary) {
        const rt_field *field = mlb_find_field(shape, key.bits);
        expect(from, field);
        rt_write_field(field, table, get_value(from, &field->slot));
        return;
    }
    bool is_number = key.tag == RT_INTEGER || key.tag == RT_FLOAT;
    expect(from, !is_number || !shape->dense);
    key = fitted(from, &shape->key, key);
    mlb_store(from->run, table, key, get_value(from, is_number ? &shape->item : &shape->other));
}

/* A board of small integers is its own encoding. */
static size_t get_small_integers(reader *from, const rt_slot *item, rt_table *table)
{
    size_t done = 0;
    if (item->storage == RT_AS_CODE && item->kinds & RT_KIND(RT_INTEGER) && item->high >= 0) {
        uint8_t *codes = (uint8_t *)table->items, low = ML_MAX(item->low, 0),
                span = item->high - low;
        const uint8_t *at = from->at;
        for (size_t count = table->count; done < count && (uint8_t)(at[done] - low) <= span; done++)
            codes[done] = at[done];
        from->at += done;
    }
    return done;
}

static rt_value get_table(reader *from, const rt_slot *slot, uint64_t items, bool has_pairs)
{
    expect(from, slot->kinds & RT_KIND(RT_TABLE));
    const rt_shape *shape = &mlb_machine_of(from->run)->shapes[slot->shape];
    expect(from, !items || (shape->key.low <= 1 && (rt_int)items <= shape->key.high));
    rt_table *table = mlb_new_table(from->run, slot->shape, items);
    table->metatable = get_metatable(from, shape);
    table->count = (unsigned)items;
    for (size_t i = get_small_integers(from, &shape->item, table); i < items; i++)
        rt_write(&shape->item, table->items, i, get_value(from, &shape->item));
    for (uint64_t pairs = has_pairs ? ml_get_varint(&from->at) : 0; pairs > 0; pairs--)
        get_pair(from, shape, table);
    return mlb_table_value(table);
}

static rt_value get_value(reader *from, const rt_slot *slot)
{
    uint8_t code = *from->at++;
    if (code >= ML_CODE_SHORT_LIST && code < ML_CODE_LETTER)
        return get_table(from, slot, code - ML_CODE_SHORT_LIST, false);
    if (code == ML_CODE_LIST || code == ML_CODE_TABLE)
        return get_table(from, slot, ml_get_varint(&from->at), code == ML_CODE_TABLE);
    return fitted(from, slot, get_scalar(from, code));
}

rt_value mlb_get_state(rt_run *run, ml_state state)
{
    const uint8_t *notes = state.bytes + state.size;
    reader from = {run, state.bytes, notes, notes + state.notes, 0};
    return get_value(&from, mlb_machine_of(run)->build->module->state);
}
