#include "logic/tokens.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { EXCERPT_SIDE = 60, LAST_CHARACTER = 0x10FFFF, FINAL_SIGMA = 0x3C2 };
static const char DIGITS[] = "0123456789", HEXADECIMAL_DIGITS[] = "0123456789abcdefABCDEF";

static bool continues(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

size_t ml_token_encode(int64_t code, char bytes[4])
{
    if (code < 0 || code > LAST_CHARACTER || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(size == 1 ? code : 0xF00 >> size | code);
    return size;
}

size_t ml_token_decode(const char *text, int64_t *code)
{
    size_t size = 1;
    while ((uint8_t)text[0] >= 0xC0 && size < 4 && continues(text[size]))
        size++;
    *code = (uint8_t)text[0] & (size == 1 ? 0xFF : 0x7F >> size);
    for (size_t i = 1; i < size; i++)
        *code = *code << 6 | (text[i] & 0x3F);
    return size;
}

/* Beyond ASCII, the blocks of letters count; those of punctuation and signs do not. */
static bool is_in_word(int64_t code)
{
    if (code < 0x80)
        return is_digit((char)code) || code == '_' ||
               ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
    return (code >= 0xC0 && code < 0x2000 && code != 0xD7 && code != 0xF7) ||
           (code >= 0x3040 && code < 0xD800);
}

size_t ml_token_word_size(const char *text)
{
    for (size_t at = 0, size;; at += size) {
        int64_t code;
        size = ml_token_decode(text + at, &code);
        if (!is_in_word(code))
            return at;
    }
}

/* The capitals of the Latin, Greek and Cyrillic alphabets, and how far on their small letters lie.
 * Where that is 1, the two cases alternate. The C library would answer by the user's locale. */
static const struct {
    int first, last, distance;
} CAPITALS[] = {
    {'A', 'Z', 32},      {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},   {0x100, 0x12E, 1},
    {0x132, 0x136, 1},   {0x139, 0x147, 1},  {0x14A, 0x176, 1},  {0x178, 0x178, -121},
    {0x179, 0x17D, 1},   {0x218, 0x21A, 1},  {0x386, 0x386, 38}, {0x388, 0x38A, 37},
    {0x38C, 0x38C, 64},  {0x38E, 0x38F, 63}, {0x391, 0x3A1, 32}, {0x3A3, 0x3AB, 32},
    {0x400, 0x40F, 80},  {0x410, 0x42F, 32}, {0x490, 0x4BE, 1},  {0x1E00, 0x1E94, 1},
    {0x1EA0, 0x1EFE, 1},
};

int64_t ml_character_in_case(int64_t code, bool upper)
{
    if (upper && code == FINAL_SIGMA)
        code++;
    for (size_t i = 0; i < (code < 0x80 ? 1 : ML_COUNT(CAPITALS)); i++) {
        int first = CAPITALS[i].first, distance = CAPITALS[i].distance;
        int64_t capital = upper ? code - distance : code;
        if (capital >= first && capital <= CAPITALS[i].last &&
            (distance != 1 || (capital - first) % 2 == 0))
            return upper ? capital : capital + distance;
    }
    return code;
}

bool ml_token_starts_variable(const char *text)
{
    int64_t code;
    ml_token_decode(text, &code);
    return code == '_' || ml_character_in_case(code, false) != code;
}

size_t ml_count_characters(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; count++)
        at += (uint8_t)text[at] < 0x80 ? 1 : ml_token_decode(text + at, &(int64_t){0});
    return count;
}

ml_term ml_term_text_as(ml_query *query, ml_term atom, ml_text_form form)
{
    if (form == ML_TEXT_ATOM)
        return atom;
    size_t base = query->stack.count, size;
    ml_term_name(query, atom, &size);
    for (size_t at = 0, width; at < size; at += width) {
        const char *here = ml_term_name(query, atom, NULL) + at;
        int64_t code;
        width = ml_token_decode(here, &code);
        ml_terms_push(query, &query->stack,
                      form == ML_TEXT_CODES ? ML_SMALL(code) : ml_term_atom(query, here, width));
    }
    return ml_term_list(query, base, ML_KNOWN(NIL));
}

size_t ml_source_line(ml_source *source, size_t at)
{
    if (at < source->counted)
        source->counted = source->line = 0;
    for (; source->counted < at; source->counted++)
        source->line += source->text[source->counted] == '\n';
    return source->line + 1;
}

void ml_query_syntax_error(ml_query *query, size_t at, const char *message)
{
    char *text = query->source.text;
    size_t line_start = at, to = at;
    while (line_start > 0 && text[line_start - 1] != '\n')
        line_start--;
    size_t from = at - ML_MIN(at - line_start, EXCERPT_SIDE);
    while (from < at && (continues(text[from]) || text[from] == ' ' || text[from] == '\t'))
        from++;
    while (text[to] && text[to] != '\n' && to - at < EXCERPT_SIDE)
        to += ml_token_decode(text + to, &(int64_t){0});
    for (size_t i = from; i < to; i++)
        text[i] = (uint8_t)text[i] < ' ' ? ' ' : text[i];
    /* An error in the program's own text has no goal to name, and nothing can catch it. */
    query->running = query->outer_source.text != NULL;
    ml_query_throw(query, ML_BUILD(query, "syntax_error", ML_ATOM(query, message)),
                   "syntax error at line %zu, column %d: %s\n  %.*s\n  %*s^",
                   ml_source_line(&query->source, at),
                   (int)ml_count_characters(text + line_start, at - line_start) + 1, message,
                   (int)(to - from), text + from, (int)ml_count_characters(text + from, at - from),
                   "");
}

static void skip_layout(ml_query *query)
{
    ml_source *source = &query->source;
    for (;;) {
        const char *here = source->text + source->at;
        int64_t code;
        size_t size = ml_token_decode(here, &code);
        if (code == '%' || (source->at == 0 && !strncmp(here, "#!", 2))) {
            size = strcspn(here, "\n");
        } else if (code == '/' && here[1] == '*') {
            const char *end = strstr(here + 2, "*/");
            if (!end)
                ml_query_syntax_error(query, source->at, "this comment is never closed with */.");
            size = (size_t)(end + 2 - here);
        } else if (code != ' ' && (code < '\t' || code > '\r') && code != 0xA0 && code != 0xFEFF) {
            return;
        }
        source->at += size;
    }
}

/* The character that the escape at `text`, after its backslash, stands for. Gives its size, or 0.
 */
static size_t read_escape(const char *text, int64_t *code)
{
    static const char letters[] = "abfnrtves\\'\"`", meanings[] = "\a\b\f\n\r\t\v\033 \\'\"`";
    const char *letter = *text ? strchr(letters, *text) : NULL;
    if (letter) {
        *code = (uint8_t)meanings[letter - letters];
        return 1;
    }
    size_t digits = *text == 'u' ? 4 : *text == 'U' ? 8 : 0;
    if (digits && strspn(text + 1, HEXADECIMAL_DIGITS) >= digits) {
        char number[9] = {0};
        *code = strtoll(memcpy(number, text + 1, digits), NULL, 16);
        return 1 + digits;
    }
    bool hexadecimal = *text == 'x';
    size_t size = strspn(text + hexadecimal, hexadecimal ? HEXADECIMAL_DIGITS : "01234567");
    if (size == 0)
        return 0;
    *code = strtoll(text + hexadecimal, NULL, hexadecimal ? 16 : 8);
    size += hexadecimal;
    return size + (text[size] == '\\');
}

size_t ml_token_number(const char *text, ml_term_number *out)
{
    size_t size = strspn(text, DIGITS);
    *out = (ml_term_number){0};
    if (size == 0)
        return 0;
    if (text[0] == '0' && text[1] == '\'' && text[2]) {
        if (text[2] != '\\')
            return 2 + ml_token_decode(text + 2, &out->integer) + !strncmp(text + 2, "''", 2);
        size = read_escape(text + 3, &out->integer);
        return size ? 3 + size : 0;
    }
    char *end;
    const char *exponent = text + size + 1 + (text[size] && strspn(text + size + 1, "+-") == 1);
    if ((text[size] == '.' && is_digit(text[size + 1])) ||
        ((text[size] | 0x20) == 'e' && is_digit(*exponent))) {
        *out = (ml_term_number){true, .real = strtod(text, &end)};
        return isfinite(out->real) ? (size_t)(end - text) : 0;
    }
    int base = 10;
    if (text[0] == '0' && text[1] && strchr("xob", text[1]) && ml_token_word_size(text + 2))
        base = text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : 2;
    errno = 0;
    out->integer = strtoll(base == 10 ? text : text + 2, &end, base);
    return errno ? 0 : (size_t)(end - text);
}

/* The plain quote that the text begins with, or that a word processor has made curly; else 0. */
static char quote_at(const char *text, size_t *size)
{
    int64_t code;
    *size = ml_token_decode(text, &code);
    if (code == '\'' || code == 0x2018 || code == 0x2019)
        return '\'';
    if (code == '"' || code == 0x201C || code == 0x201D)
        return '"';
    return code == '`' ? '`' : 0;
}

static size_t read_quoted(ml_query *query, ml_token *token)
{
    const char *text = query->source.text;
    size_t opening, width;
    token->quote = quote_at(text + token->start, &opening);
    size_t at = token->start + opening;
    query->text.size = 0;
    ml_query_add_text(query, "", 0);
    for (;; at += width) {
        if (!text[at] || text[at] == '\n')
            ml_query_syntax_error(query, token->start, "this quote is not closed on its line.");
        /* Inside plain quotes, a curly one is a character like any other. */
        if (quote_at(text + at, &width) == token->quote && (width == 1 || opening > 1)) {
            if (strncmp(text + at, text + at + width, width) != 0)
                break;
            ml_query_add_text(query, &token->quote, 1);
            width *= 2;
        } else if (text[at] != '\\') {
            ml_query_add_text(query, text + at, width);
        } else if (text[at + 1] == '\n') {
            width = 2;
        } else {
            char bytes[4];
            int64_t code = -1;
            width = 1 + read_escape(text + at + 1, &code);
            size_t encoded = ml_token_encode(code, bytes);
            if (!encoded)
                ml_query_syntax_error(query, at, "this is no escape. A backslash is written \\\\.");
            ml_query_add_text(query, bytes, encoded);
        }
    }
    token->atom = ml_term_atom(query, (const char *)query->text.bytes, query->text.size);
    return at + width - token->start;
}

static size_t read_name(ml_query *query, ml_token *token)
{
    const char *here = query->source.text + token->start;
    if (quote_at(here, &(size_t){0}))
        return read_quoted(query, token);
    size_t size = *here == '!' || *here == ';' ? 1 : ml_token_word_size(here);
    size = size ? size : strspn(here, ML_SYMBOL_CHARACTERS);
    if (size == 0)
        ml_query_syntax_error(
            query, token->start,
            "this character cannot stand outside quotes. If it is a dash, type the plain one: -");
    if (*here == '.' && size == 1)
        token->kind = ML_TOKEN_STOP;
    else
        token->atom = ml_term_atom(query, here, size);
    return size;
}

ml_token ml_query_next_token(ml_query *query)
{
    skip_layout(query);
    ml_source *source = &query->source;
    const char *here = source->text + source->at;
    ml_token token = {ML_TOKEN_NAME, source->at};
    if (source->at == source->size) {
        token.kind = ML_TOKEN_END;
    } else if (*here && strchr("()[]{},|", *here)) {
        token.kind = (uint8_t)*here;
        source->at++;
    } else if (is_digit(*here)) {
        token.kind = ML_TOKEN_NUMBER;
        source->at += ml_token_number(here, &token.number);
        if (source->at == token.start)
            ml_query_syntax_error(query, token.start, "this number does not fit in 64 bits.");
    } else if (ml_token_starts_variable(here)) {
        token.kind = ML_TOKEN_VARIABLE;
        source->at += ml_token_word_size(here);
    } else {
        source->at += read_name(query, &token);
    }
    token.end = source->at;
    return token;
}
