/* The characters of a text, and which of them make words. */
#ifndef ML_LETTERS_H
#define ML_LETTERS_H
#include "core/core.h"

enum { ML_BAD_CHARACTER = 0xFFFD };

typedef enum { ML_SPACE, ML_MARK, ML_LETTER } ml_character_class;

typedef struct {
    uint32_t code; /* ML_BAD_CHARACTER, of one byte, where the text is not UTF-8 */
    uint32_t size;
} ml_character;

ml_character ml_decode_wide(const uint8_t *at, size_t left);
ml_character_class ml_class_of_wide(uint32_t code);

/* `left` is at least 1. */
static inline ml_character ml_decode(const uint8_t *at, size_t left)
{
    return *at < 0x80 ? (ml_character){*at, 1} : ml_decode_wide(at, left);
}

/* Digits and the underscore count as letters, and control characters as spaces. */
static inline ml_character_class ml_class_of(uint32_t code)
{
    if (code >= 0x80)
        return ml_class_of_wide(code);
    if ((code | 0x20) - 'a' < 26 || code - '0' < 10 || code == '_')
        return ML_LETTER;
    return code <= ' ' || code == 0x7F ? ML_SPACE : ML_MARK;
}

/* Moves `*start` to the next word or mark, and gives its size, which is 0 at the end of the text.
 * An apostrophe between letters is a part of its word. */
size_t ml_next_word(const uint8_t *text, size_t size, size_t *start);

#endif
