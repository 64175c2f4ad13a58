/* The words of Prolog's syntax. */
#ifndef ML_LOGIC_TOKENS_H
#define ML_LOGIC_TOKENS_H
#include "logic/machine.h"

/* Punctuation is its own character. */
enum { ML_TOKEN_NAME = 256, ML_TOKEN_VARIABLE, ML_TOKEN_NUMBER, ML_TOKEN_STOP, ML_TOKEN_END };

typedef struct {
    int kind;
    size_t start, end;
    char quote; /* the plain form of the one that it stands in, or 0 */
    ml_term atom;
    ml_term_number number;
} ml_token;

ml_token ml_query_next_token(ml_query *query);
/* Raises with the line, the column and an excerpt. */
_Noreturn void ml_query_syntax_error(ml_query *query, size_t at, const char *message);
/* Reads an unsigned number from text that ends with a zero; gives its size, or 0. */
size_t ml_token_number(const char *text, ml_term_number *out);
/* Of the name or variable that the text begins with. */
size_t ml_token_word_size(const char *text);
bool ml_token_starts_variable(const char *text);
/* Encodes a character in UTF-8; gives 0 for a code that is none. */
size_t ml_token_encode(int64_t code, char bytes[4]);
/* Decodes the first character of text that ends with a zero; gives its size. */
size_t ml_token_decode(const char *text, int64_t *code);
size_t ml_count_characters(const char *text, size_t size);
/* In upper or lower case, whatever the user's locale is. */
int64_t ml_character_in_case(int64_t code, bool upper);
/* An atom's characters as a list of codes or of atoms, or the atom itself. */
ml_term ml_term_text_as(ml_query *query, ml_term atom, ml_text_form form);

static inline ml_term_number ml_token_negated(ml_term_number number)
{
    return number.is_float ? (ml_term_number){true, .real = -number.real}
                           : (ml_term_number){.integer = -number.integer};
}

#define ML_SYMBOL_CHARACTERS "+-*/\\^<>=~:.?@#&$"

#endif
