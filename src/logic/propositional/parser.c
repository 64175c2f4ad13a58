/* Reads sentences by recursive descent. From the loosest, the connectives are <=> => | & ~. */
#include "logic/propositional/reading.h"
#include "logic/propositional/tokens.h"

enum { LONGEST_QUOTE = 40 };

typedef struct {
    ml_sentences *sentences;
    const char *text;
    size_t size;
    ml_error *error;
    ml_word word, previous;
    int depth;
    ml_part *stack; /* of the parts that no compound has taken yet */
    size_t height, capacity;
    ml_buffer name;
} parser;

/* The arguments for "%.*s". */
#define QUOTED(self, word)                                                                         \
    (int)ML_MIN((word).end - (word).start, LONGEST_QUOTE), (self)->text + (word).start

static ml_status advance(parser *self)
{
    self->previous = self->word;
    return ml_word_next(self->text, self->size, &self->word, self->error);
}

static ml_status push(parser *self, ml_part part)
{
    ML_TRY(ML_RESERVE(self->sentences->alloc, self->stack, self->capacity, self->height + 1));
    self->stack[self->height++] = part;
    return ML_OK;
}

/* Joins the top `count` parts of the stack into one. */
static ml_status reduce(parser *self, ml_connective connective, size_t count)
{
    ml_part compound;
    self->height -= count;
    ML_TRY(ml_sentences_join(self->sentences, connective,
                             count > 0 ? self->stack + self->height : NULL, count, &compound));
    return push(self, compound);
}

/* Spaces do not count in a name, so that Pit(1, 2) is Pit(1,2). */
static ml_status push_symbol(parser *self)
{
    ml_buffer *name = &self->name;
    name->size = 0;
    ML_TRY(ml_buffer_reserve(name, self->word.end - self->word.start));
    for (size_t at = self->word.start; at < self->word.end; at++)
        if (self->text[at] != ' ')
            name->bytes[name->size++] = (uint8_t)self->text[at];
    int32_t symbol;
    ML_TRY(ml_symbol_named(self->sentences, (const char *)name->bytes, name->size, &symbol));
    return push(self, symbol);
}

/* A number is a symbol only beside numbered clauses. Elsewhere, 1 is more likely meant as true. */
static ml_status push_numbered(parser *self)
{
    int32_t number = 0, most = self->sentences->numbered;
    for (size_t at = self->word.start; at < self->word.end && number <= most; at++)
        number = 10 * number + (self->text[at] - '0');
    if (number >= 1 && number <= most)
        return push(self, number);
    if (most > 0)
        return ml_fail(self->error, ML_INVALID, "there is no symbol %.*s: they go from 1 to %d.",
                       QUOTED(self, self->word), most);
    return ml_fail(self->error, ML_INVALID,
                   "%.*s is a number. Write true, false, or a symbol such as P1.",
                   QUOTED(self, self->word));
}

static ml_status missing_operand(const parser *self)
{
    if (self->previous.end == 0)
        return ml_fail(self->error, ML_INVALID, "a sentence cannot start with \"%.*s\".",
                       QUOTED(self, self->word));
    return ml_fail(self->error, ML_INVALID, "a symbol or a \"(\" must follow \"%.*s\".",
                   QUOTED(self, self->previous));
}

static ml_status missing_connective(const parser *self)
{
    bool is_vee =
        self->word.end == self->word.start + 1 && (self->text[self->word.start] | 32) == 'v';
    return ml_fail(self->error, ML_INVALID,
                   "a connective is missing between \"%.*s\" and \"%.*s\". %s",
                   QUOTED(self, self->previous), QUOTED(self, self->word),
                   is_vee ? "Write | for \"or\"." : "Write one of & | => and <=>.");
}

static ml_status parse_level(parser *self, ml_connective level);

static ml_status parse_deeper(parser *self, ml_connective level)
{
    if (++self->depth > ML_DEEPEST_SENTENCE)
        return ml_fail(self->error, ML_INVALID, "the sentence is nested more than %d deep.",
                       ML_DEEPEST_SENTENCE);
    ML_TRY(advance(self));
    ML_TRY(parse_level(self, level));
    self->depth--;
    return ML_OK;
}

static ml_status parse_brackets(parser *self)
{
    ml_word opening = self->word;
    ML_TRY(parse_deeper(self, ML_IFF));
    if (self->word.kind == ML_WORD_CLOSE)
        return advance(self);
    if (!self->word.starts_line)
        return missing_connective(self);
    self->word = opening;
    return ml_fail(self->error, ML_INVALID, "this \"%.*s\" is never closed.",
                   QUOTED(self, opening));
}

static ml_status parse_negation(parser *self)
{
    ML_TRY(parse_deeper(self, ML_NOT));
    ml_part *operand = &self->stack[self->height - 1];
    if (*operand < 0 || *operand >= ML_FIRST_COMPOUND)
        return reduce(self, ML_NOT, 1);
    *operand = -*operand;
    return ML_OK;
}

static ml_status parse_operand(parser *self)
{
    switch (self->word.kind) {
    case ML_NOT:
        return parse_negation(self);
    case ML_WORD_OPEN:
        return parse_brackets(self);
    case ML_WORD_SYMBOL:
        ML_TRY(push_symbol(self));
        break;
    case ML_WORD_NUMBER:
        ML_TRY(push_numbered(self));
        break;
    case ML_WORD_TRUE:
    case ML_WORD_FALSE:
        ML_TRY(reduce(self, self->word.kind == ML_WORD_TRUE ? ML_AND : ML_OR, 0));
        break;
    default:
        return missing_operand(self);
    }
    return advance(self);
}

/* Pushes a sentence whose connectives bind at least as tightly as `level`. */
static ml_status parse_level(parser *self, ml_connective level)
{
    ML_TRY(parse_operand(self));
    while (self->word.kind >= ML_AND && self->word.kind <= (int)level) {
        ml_connective connective = (ml_connective)self->word.kind;
        bool is_chain = connective == ML_AND || connective == ML_OR;
        size_t count = 1;
        /* The arrows group to the right, so their one operand takes in any that follow. */
        for (; self->word.kind == (int)connective; count++)
            ML_TRY(parse_deeper(self, is_chain ? connective - 1 : connective));
        ML_TRY(reduce(self, connective, count));
    }
    return ML_OK;
}

static ml_status parse_all(parser *self)
{
    ML_TRY(advance(self));
    while (self->word.kind != ML_WORD_END) {
        ML_TRY(parse_level(self, ML_IFF));
        if (self->word.kind == ML_WORD_CLOSE)
            return ml_fail(self->error, ML_INVALID, "this \"%.*s\" closes nothing.",
                           QUOTED(self, self->word));
        if (!self->word.starts_line)
            return missing_connective(self);
        ML_TRY(ml_sentences_add(self->sentences, self->stack[--self->height]));
    }
    return ML_OK;
}

ml_status ml_sentences_parse(ml_sentences *sentences, const char *text, size_t size,
                             ml_error *error, size_t *offset)
{
    parser self = {sentences, text, size, error, .name = {.alloc = sentences->alloc}};
    ml_status status = parse_all(&self);
    *offset = self.word.start;
    ml_free(sentences->alloc, self.stack);
    ml_buffer_free(&self.name);
    return status;
}
