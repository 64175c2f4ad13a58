/* The canonical encoding of a state or an action: equal content gives equal bytes.
 *
 * A value is a code byte and what that code calls for; the shortest code that fits is used.
 * A float with a whole value is that integer. Counts and lengths are LEB128 varints.
 * A table is its list part (keys 1 to n, up to the first gap) and then its other pairs, sorted:
 * numbers ascending, strings bytewise, false, true. A key is never a table.
 *
 * Metatables are kept but not compared, so they follow the content as notes: for each table that
 * has one, two varints: the table's place among all tables in the order of their codes (from 0),
 * and the metatable's number in the run (from 1). */
#ifndef ML_STATE_H
#define ML_STATE_H
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/core.h"

typedef struct {
    const uint8_t *bytes;
    uint32_t size;  /* of the content, which is all that is compared */
    uint32_t notes; /* bytes after the content */
} ml_state;

enum {
    ML_CODE_SMALL = 0x00,    /* + n, for 0 to 95 */
    ML_CODE_NEGATIVE = 0x60, /* + n + 8, for -8 to -1 */
    ML_CODE_FALSE = 0x68,
    ML_CODE_TRUE,
    ML_CODE_INTEGER,             /* a zigzag varint */
    ML_CODE_FLOAT,               /* 8 bytes */
    ML_CODE_STRING,              /* a length, the bytes */
    ML_CODE_LIST,                /* a count, the items */
    ML_CODE_TABLE,               /* a count, the items, a count, the keys and values in turn */
    ML_CODE_SHORT_STRING = 0x70, /* + length, for 0 to 15; the bytes */
    ML_CODE_SHORT_LIST = 0x80,   /* + count, for 0 to 31; the items */
    ML_CODE_LETTER = 0xA0,       /* + c - 32, for a string of one byte from 32 to 127 */
};

enum {
    ML_SMALL_END = 96,
    ML_NEGATIVE_COUNT = 8,
    ML_SHORT_STRING_END = 16,
    ML_SHORT_LIST_END = 32,
    ML_FIRST_LETTER = 32,
    ML_CODE_MAX_SIZE = 11, /* a code and a varint */
    ML_STATE_MAX_DEPTH = 200,
    ML_STATE_MAX_SIZE = 1 << 26,
};

/* Most puzzles' states are short: a code, and then three words, which may overlap. Taking them so
 * costs less than a call. The code is read apart, as it was written, since a read across two recent
 * writes has to wait for both. */
static inline bool ml_is_short_state(size_t size)
{
    return size >= 9 && size <= 25;
}

static inline bool ml_state_equal(ml_state a, ml_state b)
{
    if (a.size != b.size)
        return false;
    if (!ml_is_short_state(a.size))
        return memcmp(a.bytes, b.bytes, a.size) == 0;
    uint64_t differing = a.bytes[0] ^ b.bytes[0];
    for (size_t half = 0; half <= 2; half++) {
        uint64_t x, y;
        memcpy(&x, a.bytes + 1 + half * (a.size - 9) / 2, sizeof x);
        memcpy(&y, b.bytes + 1 + half * (a.size - 9) / 2, sizeof y);
        differing |= x ^ y;
    }
    return differing == 0;
}

/* Writes the content and the notes, and returns their end. */
static inline uint8_t *ml_state_copy(uint8_t *to, ml_state state)
{
    size_t size = (size_t)state.size + state.notes;
    if (!ml_is_short_state(size))
        return (uint8_t *)memcpy(to, state.bytes, size) + size;
    to[0] = state.bytes[0];
    for (size_t half = 0; half <= 2; half++)
        memcpy(to + 1 + half * (size - 9) / 2, state.bytes + 1 + half * (size - 9) / 2, 8);
    return to + size;
}

static inline uint64_t ml_state_hash(ml_state state)
{
    return XXH3_64bits(state.bytes, state.size);
}

/* Each writer needs ML_CODE_MAX_SIZE bytes at `at`, plus a string's, and returns its end. */

static inline uint8_t *ml_put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static inline uint8_t *ml_put_integer(uint8_t *at, int64_t value)
{
    if ((uint64_t)value < ML_SMALL_END) {
        *at++ = (uint8_t)value;
    } else if (value < 0 && value >= -ML_NEGATIVE_COUNT) {
        *at++ = (uint8_t)(ML_CODE_NEGATIVE + ML_NEGATIVE_COUNT + value);
    } else {
        *at++ = ML_CODE_INTEGER;
        at = ml_put_varint(at, (uint64_t)value << 1 ^ (uint64_t)(value >> 63));
    }
    return at;
}

static inline bool ml_is_whole(double value)
{
    return value >= -0x1p63 && value < 0x1p63 && (double)(int64_t)value == value;
}

/* Not for NaN. */
static inline uint8_t *ml_put_number(uint8_t *at, double value)
{
    if (ml_is_whole(value))
        return ml_put_integer(at, (int64_t)value);
    *at++ = ML_CODE_FLOAT;
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

static inline uint8_t *ml_put_string(uint8_t *at, const char *text, size_t length)
{
    if (length == 1 && (uint8_t)text[0] >= ML_FIRST_LETTER && (uint8_t)text[0] < 0x80) {
        *at++ = (uint8_t)(ML_CODE_LETTER + text[0] - ML_FIRST_LETTER);
        return at;
    }
    if (length < ML_SHORT_STRING_END) {
        *at++ = (uint8_t)(ML_CODE_SHORT_STRING + length);
    } else {
        *at++ = ML_CODE_STRING;
        at = ml_put_varint(at, length);
    }
    memcpy(at, text, length);
    return at + length;
}

/* Begins a table. With pairs, their count follows the items. */
static inline uint8_t *ml_put_table(uint8_t *at, size_t items, bool has_pairs)
{
    if (!has_pairs && items < ML_SHORT_LIST_END) {
        *at++ = (uint8_t)(ML_CODE_SHORT_LIST + items);
        return at;
    }
    *at++ = has_pairs ? ML_CODE_TABLE : ML_CODE_LIST;
    return ml_put_varint(at, items);
}

/* Readers trust their bytes: an encoding never comes from a file or another process. */

static inline uint64_t ml_get_varint(const uint8_t **at)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* What follows ML_CODE_INTEGER. */
static inline int64_t ml_get_zigzag(const uint8_t **at)
{
    uint64_t folded = ml_get_varint(at);
    return (int64_t)(folded >> 1 ^ -(folded & 1));
}

#endif
