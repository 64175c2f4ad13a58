#include "rl/reader.h"

#include <float.h>
#include <math.h>

static void skip_string(ml_reader *from)
{
    uint8_t code = *from->at++;
    if (code == ML_CODE_STRING) {
        size_t length = (size_t)ml_get_varint(&from->at);
        from->at += length;
    } else if (code < ML_CODE_LETTER) {
        from->at += code - ML_CODE_SHORT_STRING;
    }
}

ml_state ml_read_value(ml_reader *from)
{
    const uint8_t *first = from->at;
    ml_table_head table;
    if (ml_read_table(from, &table)) {
        for (size_t i = 0; i < table.items; i++)
            ml_read_value(from);
        for (size_t parts = 2 * ml_read_pair_count(from, table); parts > 0; parts--)
            ml_read_value(from);
    } else if (!ml_read_amount(from, &(double){0})) {
        skip_string(from);
    }
    return (ml_state){first, (uint32_t)(from->at - first), 0};
}

bool ml_is_table_of_amounts(ml_state value)
{
    ml_reader from = {value.bytes};
    ml_table_head table;
    double amount;
    if (!ml_read_table(&from, &table))
        return false;
    for (size_t i = 0; i < table.items; i++)
        if (!ml_read_amount(&from, &amount) || isinf(amount))
            return false;
    for (size_t left = ml_read_pair_count(&from, table); left > 0; left--) {
        ml_read_value(&from);
        if (!ml_read_amount(&from, &amount) || isinf(amount))
            return false;
    }
    return true;
}

static bool read_floats(ml_reader *from, ml_floats *to)
{
    ml_table_head table;
    if (!ml_read_table(from, &table)) {
        double amount;
        if (!ml_read_amount(from, &amount) || fabs(amount) > FLT_MAX)
            return false;
        if (to->count < to->room)
            to->values[to->count] = (float)amount;
        to->count++;
        return true;
    }
    for (size_t i = 0; i < table.items; i++)
        if (!read_floats(from, to))
            return false;
    for (size_t left = ml_read_pair_count(from, table); left > 0; left--) {
        to->names = 31 * to->names + ml_state_hash(ml_read_value(from));
        if (!read_floats(from, to))
            return false;
    }
    return true;
}

bool ml_read_floats(ml_state value, ml_floats *to)
{
    return read_floats(&(ml_reader){value.bytes}, to);
}

ml_status ml_move_notes(ml_state whole, uint64_t first, uint64_t end, uint64_t place,
                        ml_buffer *out)
{
    const uint8_t *notes = whole.bytes + whole.size;
    for (const uint8_t *at = notes; at < notes + whole.notes;) {
        uint64_t table = ml_get_varint(&at), metatable = ml_get_varint(&at);
        if (table < first || table >= end)
            continue;
        uint8_t note[2 * ML_CODE_MAX_SIZE];
        uint8_t *note_end = ml_put_varint(ml_put_varint(note, table - first + place), metatable);
        ML_TRY(ml_buffer_add(out, note, (size_t)(note_end - note)));
    }
    return ML_OK;
}
