/* Terms as text, with operators and no more brackets or spaces than reading back needs. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "logic/tokens.h"

enum { HIGHEST_ARGUMENT = 999, NUMBER_SIZE = 40, MOST_NAMES = 64, LETTERS = 26 };
/* A job on the stack is a term and one of these, or else the highest priority that it may have. */
enum { PUNCTUATION = ML_HIGHEST_PRIORITY + 1, INFIX, NAME, LIST_REST, ARGUMENT };

typedef struct {
    ml_query *query;
    ml_write_style style;
    size_t start;
    size_t prefix_end; /* where the latest prefix operator ended */
} writer;

static void put(writer *w, const char *text)
{
    ml_query_add_text(w->query, text, strlen(text));
}

/* - 1 is not the number -1, and \+ (a,b) is not \+(a,b). */
static void separate_from_prefix(writer *w)
{
    if (w->prefix_end > w->start && w->prefix_end == w->query->text.size)
        put(w, " ");
}

typedef enum { SOLITARY, LETTER, SIGN } character_class;

static character_class class_of(char byte)
{
    if (byte & 0x80 || ml_token_word_size((char[]){byte, 0}))
        return LETTER;
    return byte && strchr(ML_SYMBOL_CHARACTERS, byte) ? SIGN : SOLITARY;
}

/* Keeps two words, or two runs of signs, from reading as one. */
static void put_token(writer *w, const char *text, size_t size)
{
    const ml_buffer *out = &w->query->text;
    if (out->size > w->start && class_of(*text) != SOLITARY &&
        class_of(*text) == class_of((char)out->bytes[out->size - 1]))
        put(w, " ");
    ml_query_add_text(w->query, text, size);
}

static bool needs_quotes(const char *name, size_t size, size_t arity)
{
    if (!strcmp(name, "[]") || !strcmp(name, "{}"))
        return arity > 0 || size != 2;
    if (size == 0 || strlen(name) != size || !strcmp(name, ".") || !strncmp(name, "/*", 2))
        return true;
    if (ml_token_word_size(name) == size)
        return ml_token_starts_variable(name) || (*name >= '0' && *name <= '9');
    return strspn(name, ML_SYMBOL_CHARACTERS) != size && strcmp(name, "!") != 0 &&
           strcmp(name, ";") != 0;
}

static void put_name(writer *w, ml_term symbol)
{
    size_t size;
    const char *name = ml_term_name(w->query, symbol, &size);
    if (!w->style.quoted || !needs_quotes(name, size, ml_arity_of(symbol))) {
        put_token(w, name, size);
        return;
    }
    put(w, "'");
    for (size_t i = 0; i < size; i++) {
        char piece[8] = {name[i]};
        if (name[i] == '\'' || name[i] == '\\')
            snprintf(piece, sizeof piece, "\\%c", name[i]);
        else if (name[i] == '\n' || name[i] == '\t')
            snprintf(piece, sizeof piece, "\\%c", name[i] == '\n' ? 'n' : 't');
        else if ((uint8_t)name[i] < ' ')
            snprintf(piece, sizeof piece, "\\%o\\", (uint8_t)name[i]);
        put(w, piece);
    }
    put(w, "'");
}

/* A float has the fewest digits that give it back, and always a point. */
static void put_number(writer *w, ml_term_number number)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRId64, number.integer);
    for (int digits = 15; number.is_float && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number.real);
        if (strtod(text, NULL) == number.real)
            break;
    }
    size_t mantissa = strcspn(text, "e");
    separate_from_prefix(w);
    put_token(w, text, mantissa);
    if (number.is_float && isfinite(number.real) && !strchr(text, '.'))
        put(w, ".0");
    put(w, text + mantissa);
}

/* One of the query's own variables goes by its name. */
static void put_variable(writer *w, ml_term variable)
{
    ml_query *query = w->query;
    char numbered[NUMBER_SIZE];
    snprintf(numbered, sizeof numbered, "_%zu", ml_index_of(variable));
    const char *name = numbered;
    ml_term list = query->variables;
    for (int i = 0; i < MOST_NAMES && list != ML_KNOWN(NIL) && name == numbered; i++) {
        ml_term pair = ml_argument(query, list, 1);
        if (ml_argument(query, pair, 2) == variable)
            name = ml_term_name(query, ml_argument(query, pair, 1), NULL);
        list = ml_argument(query, list, 2);
    }
    put_token(w, name, strlen(name));
}

/* '$VAR'(0) is A, and '$VAR'(26) is A1. */
static void put_numbered_variable(writer *w, int64_t number)
{
    char name[NUMBER_SIZE] = {(char)('A' + number % LETTERS)};
    if (number >= LETTERS)
        snprintf(name + 1, sizeof name - 1, "%" PRId64, number / LETTERS);
    put_token(w, name, strlen(name));
}

static void put_punctuation(writer *w, char mark)
{
    put(w, (char[]){mark, mark == ',' && w->style.spaced ? ' ' : 0, 0});
}

static void plan(writer *w, ml_term term, int job)
{
    ml_terms_push(w->query, &w->query->stack, term);
    ml_terms_push(w->query, &w->query->stack, (ml_term)job);
}

static void plan_argument(writer *w, ml_term term, size_t place, int job)
{
    plan(w, ml_argument(w->query, term, place), job);
}

static void enclose(writer *w, const char *opening, char closing)
{
    if (*opening == '(')
        separate_from_prefix(w);
    put(w, opening);
    plan(w, (ml_term)closing, PUNCTUATION);
}

static bool is_operator(const ml_query *query, ml_term term)
{
    const ml_symbol_entry *entry = ml_tag_of(term) == ML_TERM_SYMBOL ? ml_entry(query, term) : NULL;
    return entry && (entry->prefix.priority || entry->infix.priority || entry->postfix.priority);
}

/* The operator that a term is written with; its priority is 0 when there is none. */
static ml_operator operator_of(ml_query *query, ml_term term, bool *prefix)
{
    if (ml_tag_of(term) != ML_TERM_COMPOUND || ml_arity_of(ml_head(query, term)) > 2)
        return (ml_operator){0};
    ml_term symbol = ml_head(query, term), atom = ml_term_symbol(query, symbol, 0);
    const ml_symbol_entry *entry = ml_entry(query, atom);
    *prefix = ml_arity_of(symbol) == 1 && entry->prefix.priority;
    return ml_arity_of(symbol) == 2 ? entry->infix : *prefix ? entry->prefix : entry->postfix;
}

static void write_operation(writer *w, ml_term term, ml_operator op, bool prefix)
{
    ml_query *query = w->query;
    ml_term symbol = ml_head(query, term), first = ml_argument(query, term, 1);
    if (prefix) {
        put_name(w, symbol);
        w->prefix_end = query->text.size;
        plan(w, first, op.right);
        return;
    }
    if (ml_arity_of(symbol) == 2)
        plan_argument(w, term, 2, op.right);
    plan(w, symbol, ml_arity_of(symbol) == 2 ? INFIX : NAME);
    plan(w, first, op.left);
}

static void write_compound(writer *w, ml_term term, int highest)
{
    ml_query *query = w->query;
    ml_term symbol = ml_head(query, term), first = ml_argument(query, term, 1);
    bool prefix = false;
    ml_operator op =
        w->style.ignore_operators ? (ml_operator){0} : operator_of(query, term, &prefix);
    if (symbol == ML_KNOWN(CONS)) {
        enclose(w, "[", ']');
        plan_argument(w, term, 2, LIST_REST);
        plan(w, first, ARGUMENT);
    } else if (symbol == ML_KNOWN(CURLY)) {
        enclose(w, "{", '}');
        plan(w, first, ML_HIGHEST_PRIORITY);
    } else if (symbol == ML_KNOWN(NAMED) && ml_tag_of(first) == ML_TERM_SYMBOL) {
        put_name(&(writer){query, {0}, w->start}, first);
    } else if (symbol == ML_KNOWN(NAMED) && ml_tag_of(first) == ML_TERM_SMALL &&
               ml_small_of(first) >= 0) {
        put_numbered_variable(w, ml_small_of(first));
    } else if (op.priority) {
        if (op.priority > highest)
            enclose(w, "(", ')');
        write_operation(w, term, op, prefix);
    } else {
        put_name(w, symbol);
        enclose(w, "(", ')');
        for (size_t place = ml_arity_of(symbol); place > 0; place--) {
            plan_argument(w, term, place, ARGUMENT);
            if (place > 1)
                plan(w, ',', PUNCTUATION);
        }
    }
}

static void write_list_rest(writer *w, ml_term rest)
{
    if (ml_head(w->query, rest) == ML_KNOWN(CONS)) {
        put_punctuation(w, ',');
        plan_argument(w, rest, 2, LIST_REST);
        plan_argument(w, rest, 1, ARGUMENT);
    } else if (rest != ML_KNOWN(NIL)) {
        put(w, "|");
        plan(w, rest, ARGUMENT);
    }
}

static void write_infix(writer *w, ml_term symbol)
{
    if (symbol == ML_KNOWN(AND)) {
        put_punctuation(w, ',');
        return;
    }
    bool is_word = ml_token_word_size(ml_term_name(w->query, symbol, NULL));
    put(w, is_word ? " " : "");
    put_name(w, symbol);
    put(w, is_word ? " " : "");
}

static void do_job(writer *w, ml_term term, int job)
{
    ml_term_number number;
    if (job == PUNCTUATION) {
        put_punctuation(w, (char)term);
    } else if (job == INFIX) {
        write_infix(w, term);
    } else if (job == LIST_REST) {
        write_list_rest(w, term);
    } else if (ml_is_variable(term) || ml_tag_of(term) == ML_TERM_SLOT) {
        /* A slot is met when storing a term has failed half way. */
        put_variable(w, term);
    } else if (ml_tag_of(term) == ML_TERM_SYMBOL) {
        if (job < ML_HIGHEST_PRIORITY && is_operator(w->query, term))
            enclose(w, "(", ')');
        put_name(w, term);
    } else if (ml_term_to_number(w->query, term, &number)) {
        put_number(w, number);
    } else {
        write_compound(w, term, job == ARGUMENT ? HIGHEST_ARGUMENT : job);
    }
}

void ml_term_write(ml_query *query, ml_term term, ml_write_style style)
{
    writer w = {query, style, query->text.size};
    size_t base = query->stack.count, limit = style.limit;
    if (!limit)
        ml_term_check_finite(query, term);
    put(&w, "");
    int highest = style.priority ? style.priority : ML_HIGHEST_PRIORITY;
    plan(&w, term, highest == HIGHEST_ARGUMENT ? ARGUMENT : highest);
    /* A cyclic term may go down its left side and write nothing, so the jobs are counted too. */
    for (size_t jobs = 0; query->stack.count > base; jobs++) {
        if (limit && (query->text.size - w.start > limit || jobs > 4 * limit)) {
            put(&w, "…");
            break;
        }
        int job = (int)ml_terms_pop(&query->stack);
        do_job(&w, ml_terms_pop(&query->stack), job);
    }
    query->stack.count = base;
}

const char *ml_term_text(ml_query *query, ml_term term, size_t limit, size_t *size)
{
    query->text.size = 0;
    ml_term_write(query, term, (ml_write_style){.quoted = true, .limit = limit});
    if (size)
        *size = query->text.size;
    return (const char *)query->text.bytes;
}
