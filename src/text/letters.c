#include "text/letters.h"

ml_character ml_decode_wide(const uint8_t *at, size_t left)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    static const ml_character bad = {ML_BAD_CHARACTER, 1};
    uint32_t size = 2 + (*at >= 0xE0) + (*at >= 0xF0), code = *at & (0x7FU >> size);
    if (*at < 0xC0 || *at > 0xF4 || size > left)
        return bad;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return bad;
        code = code << 6 | (at[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[size] || code > 0x10FFFF || is_surrogate ? bad : (ml_character){code, size};
}

/* Unicode's spaces and its blocks of punctuation and symbols, in order. Everything else is taken
 * for a letter, so that every build finds the same words. */
static const struct {
    uint32_t first, last;
    ml_character_class kind;
} RANGES[] = {
    {0x80, 0xA0, ML_SPACE},      {0xA1, 0xA9, ML_MARK},      {0xAB, 0xB1, ML_MARK},
    {0xB4, 0xB4, ML_MARK},       {0xB6, 0xB8, ML_MARK},      {0xBB, 0xBB, ML_MARK},
    {0xBF, 0xBF, ML_MARK},       {0xD7, 0xD7, ML_MARK},      {0xF7, 0xF7, ML_MARK},
    {0x37E, 0x37E, ML_MARK},     {0x387, 0x387, ML_MARK},    {0x55A, 0x55F, ML_MARK},
    {0x589, 0x58A, ML_MARK},     {0x5BE, 0x5BE, ML_MARK},    {0x606, 0x60F, ML_MARK},
    {0x61B, 0x61F, ML_MARK},     {0x66A, 0x66D, ML_MARK},    {0x6D4, 0x6D4, ML_MARK},
    {0x964, 0x965, ML_MARK},     {0x2000, 0x200B, ML_SPACE}, {0x200C, 0x2027, ML_MARK},
    {0x2028, 0x202F, ML_SPACE},  {0x2030, 0x205E, ML_MARK},  {0x205F, 0x206F, ML_SPACE},
    {0x20A0, 0x2BFF, ML_MARK},   {0x2E00, 0x2E7F, ML_MARK},  {0x3000, 0x3000, ML_SPACE},
    {0x3001, 0x3004, ML_MARK},   {0x3008, 0x3020, ML_MARK},  {0x30FB, 0x30FB, ML_MARK},
    {0xFE00, 0xFE6F, ML_MARK},   {0xFEFF, 0xFEFF, ML_SPACE}, {0xFF01, 0xFF0F, ML_MARK},
    {0xFF1A, 0xFF20, ML_MARK},   {0xFF3B, 0xFF40, ML_MARK},  {0xFF5B, 0xFF65, ML_MARK},
    {0xFFE0, 0xFFFC, ML_MARK},   {0xFFFD, 0xFFFF, ML_SPACE}, {0x1F000, 0x1FAFF, ML_MARK},
    {0xE0000, 0xE01EF, ML_MARK},
};

ml_character_class ml_class_of_wide(uint32_t code)
{
    for (size_t i = 0; i < ML_COUNT(RANGES) && RANGES[i].first <= code; i++)
        if (code <= RANGES[i].last)
            return RANGES[i].kind;
    return ML_LETTER;
}

static bool is_apostrophe(uint32_t code)
{
    return code == '\'' || code == 0x2019;
}

size_t ml_next_word(const uint8_t *text, size_t size, size_t *start)
{
    ml_character first = {0};
    for (; *start < size; *start += first.size) {
        first = ml_decode(text + *start, size - *start);
        if (ml_class_of(first.code) != ML_SPACE)
            break;
    }
    if (*start == size)
        return 0;
    size_t end = *start + first.size;
    for (size_t at = end; at < size && ml_class_of(first.code) == ML_LETTER;) {
        ml_character next = ml_decode(text + at, size - at);
        bool is_letter = ml_class_of(next.code) == ML_LETTER;
        if (!is_letter && !(at == end && is_apostrophe(next.code)))
            break;
        at += next.size;
        end = is_letter ? at : end;
    }
    return end - *start;
}
