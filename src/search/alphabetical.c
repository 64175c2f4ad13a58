#include "search/alphabetical.h"

typedef struct {
    enum { NUMBER, TEXT, OTHER } kind;
    double number;
    const uint8_t *bytes;
    size_t size;
    uint8_t letter; /* a text of one byte, when `bytes` is NULL */
} token;

static token take_bytes(int kind, const uint8_t **at, size_t size)
{
    *at += size;
    return (token){kind, .bytes = *at - size, .size = size};
}

static token take_token(const uint8_t **at, const uint8_t *end)
{
    uint8_t code = *(*at)++;
    if (code < ML_SMALL_END)
        return (token){NUMBER, code};
    if (code < ML_CODE_FALSE)
        return (token){NUMBER, code - ML_CODE_NEGATIVE - ML_NEGATIVE_COUNT};
    if (code == ML_CODE_INTEGER)
        return (token){NUMBER, (double)ml_get_zigzag(at)};
    if (code == ML_CODE_FLOAT) {
        token found = {NUMBER};
        memcpy(&found.number, *at, sizeof found.number);
        *at += sizeof found.number;
        return found;
    }
    if (code >= ML_CODE_LETTER)
        return (token){TEXT, .size = 1, .letter = code - ML_CODE_LETTER + ML_FIRST_LETTER};
    if (code == ML_CODE_STRING)
        return take_bytes(TEXT, at, ml_get_varint(at));
    if (code >= ML_CODE_SHORT_STRING && code < ML_CODE_SHORT_LIST)
        return take_bytes(TEXT, at, code - ML_CODE_SHORT_STRING);
    --*at;
    bool has_counts = code == ML_CODE_LIST || code == ML_CODE_TABLE;
    return take_bytes(OTHER, at, has_counts ? (size_t)(end - *at) : 1);
}

static int compare_tokens(token a, token b)
{
    if (a.kind != b.kind)
        return (int)a.kind - (int)b.kind;
    if (a.kind == NUMBER)
        return (a.number > b.number) - (a.number < b.number);
    int order = memcmp(a.bytes ? a.bytes : &a.letter, b.bytes ? b.bytes : &b.letter,
                       ML_MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

int ml_state_compare(ml_state a, ml_state b)
{
    const uint8_t *a_end = a.bytes + a.size, *b_end = b.bytes + b.size;
    int order = 0;
    while (order == 0 && a.bytes < a_end && b.bytes < b_end)
        order = compare_tokens(take_token(&a.bytes, a_end), take_token(&b.bytes, b_end));
    return order;
}
