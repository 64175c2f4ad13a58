/* DIMACS: lines of comment that start with c, a line "p cnf SYMBOLS CLAUSES", and then the clauses,
 * each a list of literals that ends with 0. SATLIB's files end at a line "%". */
#include <stdlib.h>

#include "logic/propositional/reading.h"

enum { LONGEST_QUOTE = 20, END_OF_DOS_FILE = 26 };

typedef struct {
    ml_sentences *sentences;
    const char *at, *end, *word; /* `word` is where the last word starts */
    ml_error *error;
    ml_part *clause;
    size_t length, capacity;
} reader;

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Moves past the next word that is no comment, or gives false at the end. */
static bool next_word(reader *self)
{
    const char *at = self->at;
    while (at < self->end && (is_space(*at) || (*at | 0x20) == 'c')) {
        if (is_space(*at++))
            continue;
        while (at < self->end && !is_line_end(*at))
            at++;
    }
    if (at == self->end || *at == '%' || *at == END_OF_DOS_FILE)
        return false;
    self->word = at;
    while (at < self->end && !is_space(*at))
        at++;
    self->at = at;
    return true;
}

/* Takes `wanted`, in any case, when it is the next word on the line. */
static bool take(reader *self, const char *wanted)
{
    const char *at = self->at;
    while (at < self->end && (*at == ' ' || *at == '\t'))
        at++;
    for (; *wanted; wanted++, at++)
        if (at == self->end || (*at | 0x20) != *wanted)
            return false;
    self->at = at;
    return true;
}

/* The last word as a whole number. One that is too large for any limit stays above INT32_MAX. */
static bool number_of(const reader *self, int64_t *number)
{
    const char *at = self->word + (*self->word == '-' || *self->word == '+');
    int64_t size = 0;
    if (at == self->at)
        return false;
    for (; at < self->at; at++) {
        if (*at < '0' || *at > '9')
            return false;
        if (size <= INT32_MAX)
            size = 10 * size + (*at - '0');
    }
    *number = *self->word == '-' ? -size : size;
    return true;
}

static ml_status read_header(reader *self, int64_t *clauses)
{
    int64_t symbols;
    bool has_p = next_word(self) && (*self->word | 0x20) == 'p' && self->at == self->word + 1;
    if (!has_p || !take(self, "cnf") || !next_word(self) || !number_of(self, &symbols) ||
        !next_word(self) || !number_of(self, clauses) || symbols < 0 || *clauses < 0)
        return ml_fail(
            self->error, ML_INVALID,
            "a line such as \"p cnf 3 2\", for 3 symbols and 2 clauses, must come first.");
    if (symbols > ML_MOST_SYMBOLS || *clauses > INT32_MAX)
        return ml_fail(self->error, ML_INVALID, "there can be at most %d symbols and %d clauses.",
                       ML_MOST_SYMBOLS, INT32_MAX);
    self->sentences->numbered = (int32_t)symbols;
    return ML_OK;
}

static ml_status end_clause(reader *self)
{
    size_t length = self->length;
    self->length = 0;
    return ml_sentences_add_clause(self->sentences, self->clause, length);
}

static ml_status read_literal(reader *self)
{
    int64_t literal;
    int quoted = (int)ML_MIN(self->at - self->word, LONGEST_QUOTE);
    if (!number_of(self, &literal))
        return ml_fail(self->error, ML_INVALID,
                       "\"%.*s\" is no literal. Write whole numbers with spaces between them.",
                       quoted, self->word);
    if (llabs(literal) > self->sentences->numbered)
        return ml_fail(self->error, ML_INVALID,
                       "there is a literal %.*s, but the \"p cnf\" line allows only %d symbols.",
                       quoted, self->word, self->sentences->numbered);
    if (literal == 0)
        return end_clause(self);
    ML_TRY(ML_RESERVE(self->sentences->alloc, self->clause, self->capacity, self->length + 1));
    self->clause[self->length++] = (ml_part)literal;
    return ML_OK;
}

static ml_status read_all(reader *self)
{
    int64_t promised = 0;
    ML_TRY(read_header(self, &promised));
    const char *promise = self->word;
    while (next_word(self))
        ML_TRY(read_literal(self));
    if (self->length > 0) /* the format lets the last clause go without its 0 */
        ML_TRY(end_clause(self));
    /* A file that was cut short, or that lacks a 0, would otherwise be another problem. */
    size_t found = self->sentences->count;
    if (found == (size_t)promised)
        return ML_OK;
    self->word = promise;
    return ml_fail(self->error, ML_INVALID,
                   "this line promises %lld clauses, but there are %zu. Each must end with 0.",
                   (long long)promised, found);
}

ml_status ml_dimacs_parse(ml_sentences *sentences, const char *text, size_t size, ml_error *error,
                          size_t *offset)
{
    reader self = {sentences, text, text + size, text, error};
    ml_status status = read_all(&self);
    *offset = (size_t)(self.word - text);
    ml_free(sentences->alloc, self.clause);
    return status;
}
