#include "search/alphabetical.h"

/* The plain letter under each character from U+00C0 to U+017F. A dot stands for none. */
enum { FIRST_ACCENTED = 0xC0 };
static const char PLAIN_LETTERS[] =
    "aaaaaaaceeeeiiiidnooooo.ouuuuytsaaaaaaaceeeeiiiidnooooo.ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/* A character's place in the alphabet, whatever its case and accent. */
static uint32_t plain_letter(uint32_t character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A' + 'a';
    if (character - FIRST_ACCENTED < sizeof PLAIN_LETTERS - 1) {
        char plain = PLAIN_LETTERS[character - FIRST_ACCENTED];
        return plain == '.' ? character : (uint32_t)plain;
    }
    if (character >= 0x218 && character <= 0x21B) /* Romanian's s and t with a comma below */
        return character < 0x21A ? 's' : 't';
    bool is_greek_capital = character >= 0x391 && character <= 0x3A9;
    bool is_cyrillic_capital = character >= 0x410 && character <= 0x42F;
    return is_greek_capital || is_cyrillic_capital ? character + 0x20 : character;
}

/* Only characters of one or two bytes have a case here. The bytes of longer ones sort after them.
 */
static uint32_t take_letter(const uint8_t **at, const uint8_t *end)
{
    uint32_t first = *(*at)++;
    if ((first & 0xE0) == 0xC0 && *at < end)
        return plain_letter((first & 0x1F) << 6 | (*(*at)++ & 0x3F));
    return first < 0x80 ? plain_letter(first) : first << 8;
}

int ml_text_compare(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size)
{
    const uint8_t *in_a = a, *in_b = b, *a_end = a + a_size, *b_end = b + b_size;
    while (in_a < a_end && in_b < b_end) {
        uint32_t a_letter = take_letter(&in_a, a_end), b_letter = take_letter(&in_b, b_end);
        if (a_letter != b_letter)
            return a_letter < b_letter ? -1 : 1;
    }
    if (in_a < a_end || in_b < b_end)
        return in_a < a_end ? 1 : -1;
    return memcmp(a, b, ML_MIN(a_size, b_size));
}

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
    const uint8_t *a_bytes = a.bytes ? a.bytes : &a.letter,
                  *b_bytes = b.bytes ? b.bytes : &b.letter;
    if (a.kind == TEXT)
        return ml_text_compare(a_bytes, a.size, b_bytes, b.size);
    int order = memcmp(a_bytes, b_bytes, ML_MIN(a.size, b.size));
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
