/* Terms by operator precedence. What is still open waits on the query's stack, not on C's. */
#include "logic/tokens.h"

typedef enum {
    IN_CLAUSE,
    IN_BRACKETS,
    IN_BRACES,
    IN_ARGUMENTS,
    IN_LIST,
    IN_TAIL,
    IN_OPERATOR
} nest;

/* A term that has begun. Its finished parts lie on the stack from `base`, above its parent. */
typedef struct {
    ml_term atom;
    size_t base;
    nest kind;
    int priority; /* its own */
    int highest;  /* that its next part may have */
    bool comma_ends;
    bool in_grammar; /* "text" here is a list of terminals */
} opening;

enum { OPENING_WORDS = (sizeof(opening) + sizeof(ml_term) - 1) / sizeof(ml_term) };

typedef struct {
    ml_query *query;
    ml_token token;
    size_t last_end;
    opening open;
    ml_term term; /* the latest finished part, or ML_NO_TERM when one is due */
    int priority;
    bool has_text; /* in double quotes */
} parser;

static void advance(parser *p)
{
    p->last_end = p->token.end;
    p->token = ml_query_next_token(p->query);
}

static bool accept(parser *p, int kind)
{
    bool found = p->token.kind == kind;
    if (found)
        advance(p);
    return found;
}

static bool is_attached(const parser *p, int kind)
{
    return p->token.kind == kind && p->token.start == p->last_end;
}

static void keep_part(parser *p)
{
    if (p->term)
        ml_terms_push(p->query, &p->query->stack, p->term);
    p->term = ML_NO_TERM;
}

static void begin(parser *p, nest kind, ml_term atom, int priority, int highest)
{
    ml_terms *stack = &p->query->stack;
    ml_terms_reserve(p->query, stack, OPENING_WORDS);
    memcpy(stack->items + stack->count, &p->open, sizeof p->open);
    stack->count += OPENING_WORDS;
    bool comma_ends = kind == IN_OPERATOR ? p->open.comma_ends : kind >= IN_ARGUMENTS;
    bool in_grammar =
        kind == IN_OPERATOR || kind == IN_BRACKETS ? p->open.in_grammar : atom == ML_KNOWN(PHRASE);
    p->open = (opening){atom, stack->count, kind, priority, highest, comma_ends, in_grammar};
    keep_part(p);
}

static void finish(parser *p, ml_term term)
{
    ml_terms *stack = &p->query->stack;
    p->term = term;
    p->priority = p->open.priority;
    stack->count = p->open.base - OPENING_WORDS;
    memcpy(&p->open, stack->items + stack->count, sizeof p->open);
}

static void finish_compound(parser *p)
{
    ml_query *query = p->query;
    keep_part(p);
    ml_term symbol = ml_term_symbol(query, p->open.atom, query->stack.count - p->open.base);
    finish(p, ml_term_compound(query, symbol, query->stack.items + p->open.base));
}

/* query->pending holds Name-Variable for each name in source.names. */
static ml_term variable_of(ml_query *query, ml_token token)
{
    const char *name = query->source.text + token.start;
    ml_state key = {(const uint8_t *)name, (uint32_t)(token.end - token.start), 0};
    if (key.size == 1 && *name == '_')
        return ml_term_variable(query);
    uint32_t id = 0;
    bool added = false;
    ml_query_check(query, ml_store_add(&query->source.names, key, ml_state_hash(key), &id, &added));
    if (added) {
        ml_term atom = ml_term_atom(query, name, key.size);
        ml_term pair = ML_MAKE(query, SUBTRACT, atom, ml_term_variable(query));
        ml_terms_push(query, &query->pending, pair);
    }
    return ml_argument(query, query->pending.items[id], 2);
}

static bool starts_operand(const parser *p)
{
    int kind = p->token.kind;
    if (kind != ML_TOKEN_NAME)
        return kind == ML_TOKEN_VARIABLE || kind == ML_TOKEN_NUMBER || kind == '(' || kind == '[' ||
               kind == '{';
    const ml_symbol_entry *entry = ml_entry(p->query, p->token.atom);
    return p->token.quote || !entry->infix.priority || entry->prefix.priority ||
           p->query->source.text[p->token.end] == '(';
}

static ml_text_form form_of(const parser *p, char quote)
{
    ml_text_form chosen = p->query->kb->double_quotes;
    return quote == '`' || (chosen == ML_TEXT_ATOM && p->open.in_grammar) ? ML_TEXT_CODES : chosen;
}

static void read_name(parser *p, ml_token name)
{
    ml_operator prefix = ml_entry(p->query, name.atom)->prefix;
    if (name.quote && name.quote != '\'' && !is_attached(p, '(')) {
        p->has_text = true;
        p->term = ml_term_text_as(p->query, name.atom, form_of(p, name.quote));
    } else if (is_attached(p, '(')) {
        advance(p);
        if (p->token.kind == ')')
            ml_query_syntax_error(p->query, name.end, "with no arguments, leave out the brackets.");
        begin(p, IN_ARGUMENTS, name.atom, 0, ML_HIGHEST_PRIORITY);
    } else if (name.atom == ML_KNOWN(DASH) && !name.quote && is_attached(p, ML_TOKEN_NUMBER)) {
        p->term = ml_term_from_number(p->query, ml_token_negated(p->token.number));
        advance(p);
    } else if (prefix.priority && !name.quote && starts_operand(p)) {
        begin(p, IN_OPERATOR, name.atom, ML_MIN(prefix.priority, p->open.highest),
              ML_MIN(prefix.right, p->open.highest));
    } else {
        p->term = name.atom;
    }
}

static void read_operand(parser *p)
{
    ml_query *query = p->query;
    ml_token token = p->token;
    if (token.kind != ML_TOKEN_NAME && !starts_operand(p))
        ml_query_syntax_error(query, token.kind == ML_TOKEN_END ? p->last_end : token.start,
                              "a term is missing here.");
    advance(p);
    p->priority = 0;
    if (token.kind == ML_TOKEN_NAME) {
        read_name(p, token);
    } else if (token.kind == ML_TOKEN_NUMBER) {
        p->term = ml_term_from_number(query, token.number);
    } else if (token.kind == ML_TOKEN_VARIABLE) {
        if (is_attached(p, '('))
            ml_query_syntax_error(query, token.start,
                                  "this is a variable. A predicate's name begins in lower case.");
        p->term = variable_of(query, token);
    } else if (token.kind == '(') {
        begin(p, IN_BRACKETS, ML_NO_TERM, 0, ML_HIGHEST_PRIORITY);
    } else if (token.kind == '[' && accept(p, ']')) {
        p->term = ML_KNOWN(NIL);
    } else if (token.kind == '[') {
        begin(p, IN_LIST, ML_NO_TERM, 0, ML_HIGHEST_PRIORITY);
    } else if (accept(p, '}')) {
        p->term = ml_term_symbol(query, ML_KNOWN(CURLY), 0);
    } else {
        begin(p, IN_BRACES, ML_KNOWN(CURLY), 0, ML_HIGHEST_PRIORITY);
    }
}

static bool fits(const parser *p, ml_operator op)
{
    return op.priority && op.priority <= p->open.highest && p->priority <= op.left;
}

static bool read_operator(parser *p)
{
    bool is_comma = p->token.kind == ',' && !p->open.comma_ends;
    bool is_bar = p->token.kind == '|' && !p->open.comma_ends;
    if (!is_comma && !is_bar && (p->token.kind != ML_TOKEN_NAME || p->token.quote))
        return false;
    ml_term atom = is_comma ? ML_KNOWN(COMMA) : is_bar ? ML_KNOWN(SEMICOLON) : p->token.atom;
    ml_symbol_entry entry = *ml_entry(p->query, atom);
    if (fits(p, entry.infix)) {
        begin(p, IN_OPERATOR, atom, entry.infix.priority, entry.infix.right);
    } else if (fits(p, entry.postfix)) {
        begin(p, IN_OPERATOR, atom, entry.postfix.priority, 0);
        finish_compound(p);
    } else {
        return false;
    }
    advance(p);
    return true;
}

static _Noreturn void unexpected(parser *p, const char *message)
{
    size_t at = p->token.start;
    const char *text = p->query->source.text;
    if (p->token.kind == ML_TOKEN_END || memchr(text + p->last_end, '\n', at - p->last_end))
        at = p->last_end;
    else if (p->token.kind == '(')
        message = "no space may stand between a name and its bracket.";
    else if (p->token.kind == ML_TOKEN_NAME && ml_entry(p->query, p->token.atom)->infix.priority)
        message = "this operator cannot follow the one before it. Add brackets, or a full stop.";
    else if (!strncmp(text + at, "<=", 2) || !strncmp(text + at, "=>", 2) ||
             !strncmp(text + at, "!=", 2))
        message = "the comparisons are written =<, >=, \\= and =\\=.";
    ml_query_syntax_error(p->query, at, message);
}

static void expect(parser *p, int kind, const char *message)
{
    if (!accept(p, kind))
        unexpected(p, message);
}

/* No operator takes the latest part, so it belongs to the term that is open. */
static void place_part(parser *p)
{
    nest kind = p->open.kind;
    if ((kind == IN_ARGUMENTS || kind == IN_LIST) && accept(p, ',')) {
        keep_part(p);
        p->open.in_grammar = false;
    } else if (kind == IN_LIST && accept(p, '|')) {
        keep_part(p);
        p->open.kind = IN_TAIL;
    } else if (kind == IN_LIST || kind == IN_TAIL) {
        expect(p, ']',
               kind == IN_LIST ? "expected a comma, | or ]." : "expected ] after the tail.");
        if (kind == IN_LIST)
            keep_part(p);
        finish(p, ml_term_list(p->query, p->open.base, p->term ? p->term : ML_KNOWN(NIL)));
    } else if (kind == IN_BRACKETS) {
        expect(p, ')', "expected an operator or ).");
        finish(p, p->term);
    } else {
        if (kind == IN_ARGUMENTS)
            expect(p, ')', "expected a comma or ).");
        else if (kind == IN_BRACES)
            expect(p, '}', "expected an operator or }.");
        finish_compound(p);
    }
}

static void read_end(parser *p, bool whole)
{
    if (!whole) {
        if (p->token.kind != ML_TOKEN_STOP)
            unexpected(p, "expected a full stop, a comma or an operator.");
        return;
    }
    bool stopped = accept(p, ML_TOKEN_STOP);
    if (p->token.kind != ML_TOKEN_END)
        unexpected(p, stopped ? "a query is one goal, or goals joined by commas."
                              : "expected a comma or an operator.");
}

/* Leaves no term at the end of a text of clauses. */
static parser read_term(ml_query *query, bool whole, bool in_grammar)
{
    parser p = {
        query,
        .open = {.kind = IN_CLAUSE, .highest = ML_HIGHEST_PRIORITY, .in_grammar = in_grammar}};
    ml_store_free(&query->source.names);
    query->pending.count = 0;
    advance(&p);
    if (p.token.kind == ML_TOKEN_END && !whole)
        return p;
    query->source.clause_start = p.token.start;
    for (;;) {
        if (!p.term)
            read_operand(&p);
        else if (read_operator(&p))
            continue;
        else if (p.open.kind != IN_CLAUSE)
            place_part(&p);
        else
            break;
    }
    read_end(&p, whole);
    return p;
}

ml_term ml_query_read(ml_query *query, bool whole, ml_term *variables)
{
    parser p = read_term(query, whole, false);
    /* Only now is it known to be a grammar rule, in which text has another meaning. */
    if (p.has_text && ml_head(query, p.term) == ML_KNOWN(GRAMMAR)) {
        query->source.at = query->source.clause_start;
        p = read_term(query, whole, true);
    }
    *variables = ML_KNOWN(NIL);
    while (query->pending.count > 0)
        *variables = ML_MAKE(query, CONS, ml_terms_pop(&query->pending), *variables);
    return p.term;
}

ml_term ml_query_read_text(ml_query *query, ml_term *variables)
{
    size_t size = query->text.size;
    char *text = ml_calloc(query->kb->alloc, size + 1, 1);
    if (!text)
        ml_query_fail(query, ML_NO_MEMORY);
    query->outer_source = query->source;
    query->source =
        (ml_source){memcpy(text, query->text.bytes, size), size, .names = {query->kb->alloc}};
    ml_term term = ml_query_read(query, true, variables);
    ml_query_restore_source(query);
    return term;
}

void ml_query_restore_source(ml_query *query)
{
    if (!query->outer_source.text)
        return;
    ml_free(query->kb->alloc, query->source.text);
    ml_store_free(&query->source.names);
    query->source = query->outer_source;
    query->outer_source.text = NULL;
}
