/* Reads the parts of an encoded value (core/state.h), one after another. */
#ifndef ML_RL_READER_H
#define ML_RL_READER_H
#include "core/state.h"

typedef struct {
    const uint8_t *at;
    uint64_t tables; /* that have been begun */
} ml_reader;

/* When the next value is of another type, these give false and stay where they are. */

static inline bool ml_read_number(ml_reader *from, double *out)
{
    uint8_t code = *from->at++;
    if (code < ML_CODE_FALSE) {
        *out = code < ML_SMALL_END ? code : code - ML_CODE_FALSE;
    } else if (code == ML_CODE_INTEGER) {
        *out = (double)ml_get_zigzag(&from->at);
    } else if (code == ML_CODE_FLOAT) {
        memcpy(out, from->at, sizeof *out);
        from->at += sizeof *out;
    } else {
        from->at--;
        return false;
    }
    return true;
}

/* A number, or 0 for false and 1 for true. */
static inline bool ml_read_amount(ml_reader *from, double *out)
{
    if (*from->at != ML_CODE_FALSE && *from->at != ML_CODE_TRUE)
        return ml_read_number(from, out);
    *out = *from->at++ == ML_CODE_TRUE;
    return true;
}

typedef struct {
    size_t items;
    bool has_pairs;
} ml_table_head;

/* Begins a table. Read its items next, and then call ml_read_pair_count. */
static inline bool ml_read_table(ml_reader *from, ml_table_head *out)
{
    uint8_t code = *from->at;
    bool is_short = code >= ML_CODE_SHORT_LIST && code < ML_CODE_LETTER;
    if (!is_short && code != ML_CODE_LIST && code != ML_CODE_TABLE)
        return false;
    from->at++;
    from->tables++;
    out->items = is_short ? (size_t)(code - ML_CODE_SHORT_LIST) : (size_t)ml_get_varint(&from->at);
    out->has_pairs = code == ML_CODE_TABLE;
    return true;
}

static inline size_t ml_read_pair_count(ml_reader *from, ml_table_head table)
{
    return table.has_pairs ? (size_t)ml_get_varint(&from->at) : 0;
}

/* Passes over any value, and lends its content. */
ml_state ml_read_value(ml_reader *from);

/* Whether the value is a table of nothing but finite numbers and booleans. */
bool ml_is_table_of_amounts(ml_state value);

/* Start from zeroes and set the first two fields. */
typedef struct {
    float *values;
    size_t room, count; /* the count may be greater */
    uint64_t names;     /* a hash of the fields' names */
} ml_floats;

/* Reads all the numbers and booleans within a value, in the order of its encoding. False if it
 * holds a string, or too large a number. */
bool ml_read_floats(ml_state value, ml_floats *to);

/* Adds to `out` the notes of `whole` about its tables from `first` up to `end`, with the first of
 * those tables now at `place`. */
ml_status ml_move_notes(ml_state whole, uint64_t first, uint64_t end, uint64_t place,
                        ml_buffer *out);

#endif
