#include "rl/reader.h"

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
