#include "logic/propositional/tokens.h"

typedef struct {
    const char *text;
    int kind;
} spelling;

/* Where one starts another, the longer comes first. */
static const spelling SIGNS[] = {
    {"~", ML_NOT},       {"&&", ML_AND},       {"&", ML_AND},        {"||", ML_OR},
    {"|", ML_OR},        {"(", ML_WORD_OPEN},  {")", ML_WORD_CLOSE}, {"=>", ML_IMPLIES},
    {"<=>", ML_IFF},     {"==>", ML_IMPLIES},  {"->", ML_IMPLIES},   {"-->", ML_IMPLIES},
    {"<->", ML_IFF},     {"<==>", ML_IFF},     {"<-->", ML_IFF},     {"!", ML_NOT},
    {"/\\", ML_AND},     {"\\/", ML_OR},       {"¬", ML_NOT},        {"∼", ML_NOT},
    {"∧", ML_AND},       {"∨", ML_OR},         {"→", ML_IMPLIES},    {"⇒", ML_IMPLIES},
    {"⟹", ML_IMPLIES},   {"↔", ML_IFF},        {"⇔", ML_IFF},        {"⟺", ML_IFF},
    {"⊤", ML_WORD_TRUE}, {"⊥", ML_WORD_FALSE}, {"[", ML_WORD_OPEN},  {"]", ML_WORD_CLOSE},
};

static const spelling KEYWORDS[] = {
    {"not", ML_NOT},        {"and", ML_AND},          {"or", ML_OR},
    {"true", ML_WORD_TRUE}, {"false", ML_WORD_FALSE},
};

/* Signs that people try, which mean different things in different books. */
static const struct {
    const char *text, *advice;
} SLIPS[] = {
    {"^", "Write & for \"and\", or ~(P <=> Q) for \"exclusive or\"."},
    {"⊕", "Write ~(P <=> Q) for \"exclusive or\"."},
    {"<", "Write Q => P for \"P if Q\", or <=> for \"if and only if\"."},
    {"=", "Write => for \"implies\", or <=> for \"if and only if\"."},
    {"-", "Write ~ for \"not\", or _ inside a name."},
    {",", "Write & for \"and\", or give a list of sentences."},
    {";", "Put each sentence on its own line, or give a list of them."},
    {"∀", "Propositional logic has no quantifiers."},
    {"∃", "Propositional logic has no quantifiers."},
};

static const char *const SPACES[] = {" ", "\t", "\u00A0", "\uFEFF", "\u2009", "\u202F"};

/* The size of `wanted` when the text starts with it, or else 0. */
static size_t starts_with(const char *at, const char *end, const char *wanted)
{
    size_t size = 0;
    for (; wanted[size]; size++)
        if (at + size == end || at[size] != wanted[size])
            return 0;
    return size;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static size_t character_size(const char *at, const char *end)
{
    size_t size = 1;
    while (at + size < end && ((uint8_t)at[size] & 0xC0) == 0x80)
        size++;
    return size;
}

/* The size of a character that a name may hold, or 0. Beyond ASCII, all count but Latin-1's signs,
 * the byte-order mark, and U+2000 to U+2FFF, where only subscripts do. */
static size_t letter_size(const char *at, const char *end)
{
    if (at == end)
        return 0;
    uint8_t byte = (uint8_t)*at;
    if (byte < 0x80)
        return is_digit(*at) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    if (byte == 0xC2 || starts_with(at, end, "×") || starts_with(at, end, "\uFEFF") ||
        (byte == 0xE2 && !starts_with(at, end, "\xE2\x82")))
        return 0;
    return character_size(at, end);
}

static size_t space_size(const char *at, const char *end)
{
    size_t size = 0;
    for (size_t i = 0; i < ML_COUNT(SPACES) && size == 0; i++)
        size = starts_with(at, end, SPACES[i]);
    return size;
}

/* Without a space after them, two dashes could be an arrow, or meant as two negations. */
static bool starts_comment(const char *at, const char *end)
{
    if (!starts_with(at, end, "--"))
        return false;
    at += 2;
    return at == end || *at == '\n' || *at == '\r' || space_size(at, end) > 0;
}

static const char *skip_spaces(const char *at, const char *end, bool *starts_line)
{
    for (size_t size = 1; at < end && size > 0; at += size) {
        if (*at == '\n' || *at == '\r') {
            *starts_line = true;
            size = 1;
        } else if (starts_comment(at, end)) {
            for (size = 0; at + size < end && at[size] != '\n' && at[size] != '\r';)
                size++;
        } else {
            size = space_size(at, end);
        }
    }
    return at;
}

/* A name may hold primes, and the comma of the textbook's P1,2. */
static const char *end_of_name(const char *at, const char *end)
{
    for (size_t size = letter_size(at, end); size > 0;) {
        at += size;
        bool is_index = at + 1 < end && *at == ',' && is_digit(at[-1]) && is_digit(at[1]);
        size = is_index || (at < end && *at == '\'') ? 1 : letter_size(at, end);
    }
    return at;
}

/* Takes in what follows the name in Pit(1, 2) or P[1,2]. */
static const char *end_of_arguments(const char *name_end, const char *end)
{
    if (name_end == end || (*name_end != '(' && *name_end != '['))
        return name_end;
    const char *at = name_end + 1;
    for (size_t size = 1; at < end && size > 0; at += size)
        size = *at == ',' || *at == ' ' || *at == '-' ? 1 : letter_size(at, end);
    return at < end && *at == (*name_end == '(' ? ')' : ']') ? at + 1 : name_end;
}

/* Keywords may be in any case. */
static int kind_of_name(const char *name, size_t size)
{
    size_t digits = 0;
    while (digits < size && is_digit(name[digits]))
        digits++;
    if (digits == size)
        return ML_WORD_NUMBER;
    for (size_t i = 0; i < ML_COUNT(KEYWORDS); i++) {
        size_t same = 0;
        while (same < size && (name[same] | 0x20) == KEYWORDS[i].text[same])
            same++;
        if (same == size && !KEYWORDS[i].text[same])
            return KEYWORDS[i].kind;
    }
    return ML_WORD_SYMBOL;
}

static ml_status refuse_character(const char *at, const char *end, ml_error *error)
{
    const char *advice = "The connectives are ~ & | => and <=>.";
    for (size_t i = 0; i < ML_COUNT(SLIPS); i++)
        if (starts_with(at, end, SLIPS[i].text))
            advice = SLIPS[i].advice;
    if ((uint8_t)*at < ' ')
        return ml_fail(error, ML_INVALID, "the control character %d has no meaning here.", *at);
    return ml_fail(error, ML_INVALID, "\"%.*s\" has no meaning here. %s",
                   (int)ML_MIN(character_size(at, end), 4), at, advice);
}

ml_status ml_word_next(const char *text, size_t size, ml_word *word, ml_error *error)
{
    bool starts_line = false;
    const char *end = text + size, *at = skip_spaces(text + word->end, end, &starts_line);
    size_t start = (size_t)(at - text);
    if (at == end) { /* it stands right after the last word, where a message should point */
        *word = (ml_word){ML_WORD_END, word->end, size, true};
        return ML_OK;
    }
    *word = (ml_word){ML_WORD_SYMBOL, start, start, starts_line};
    if (letter_size(at, end)) {
        const char *after = end_of_name(at, end);
        word->kind = kind_of_name(at, (size_t)(after - at));
        if (word->kind == ML_WORD_SYMBOL)
            after = end_of_arguments(after, end);
        word->end = (size_t)(after - text);
        return ML_OK;
    }
    for (size_t i = 0; i < ML_COUNT(SIGNS); i++) {
        word->kind = SIGNS[i].kind;
        word->end = start + starts_with(at, end, SIGNS[i].text);
        if (word->end > start)
            return ML_OK;
    }
    return refuse_character(at, end, error);
}
