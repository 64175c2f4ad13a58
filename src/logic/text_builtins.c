/* Built-in predicates on names, output, operators and errors. */
#include <stdio.h>

#include "logic/tokens.h"

#define ARGUMENT(place) ml_argument(query, goal, place)

enum { HIGHEST = 1200, MOST_DECIMALS = 50, LONGEST_FLOAT = 400 };

static const char *plain_text(ml_query *query, ml_term term)
{
    query->text.size = 0;
    ml_term_write(query, term, false, 0);
    return (const char *)query->text.bytes;
}

static const char *atomic_text(ml_query *query, ml_term term)
{
    if (ml_is_variable(term) ||
        (ml_tag_of(term) == ML_TERM_COMPOUND && ml_is_callable(query, term)))
        ml_query_expected(query, "an atom or a number", term);
    return plain_text(query, term);
}

static bool unify_with_text(ml_query *query, ml_term term)
{
    return ml_term_unify(query, term,
                         ml_term_atom(query, (const char *)query->text.bytes, query->text.size));
}

static bool output(ml_query *query, const char *text)
{
    if (query->listener->output)
        query->listener->output(query->listener->self, text, query->text.size);
    return true;
}

static bool write_plain(ml_query *query, ml_term goal)
{
    return output(query, plain_text(query, ARGUMENT(1)));
}

static bool write_quoted(ml_query *query, ml_term goal)
{
    return output(query, ml_term_text(query, ARGUMENT(1), 0, NULL));
}

/* '$fixed'(Expression, Decimals, Atom) */
static bool fixed(ml_query *query, ml_term goal)
{
    ml_term_number number = ml_term_evaluate(query, ARGUMENT(1));
    int64_t decimals = ml_query_integer(query, ARGUMENT(2));
    if (decimals < 0 || decimals > MOST_DECIMALS)
        ml_query_expected(query, "at most 50 decimals", ARGUMENT(2));
    char text[LONGEST_FLOAT];
    snprintf(text, sizeof text, "%.*Lf", (int)decimals,
             number.is_float ? number.real : (long double)number.integer);
    return ml_term_unify(query, ARGUMENT(3), ml_term_atom(query, text, strlen(text)));
}

static bool atom_from_codes(ml_query *query, ml_term goal)
{
    size_t base = ml_query_spread_list(query, ARGUMENT(2));
    query->text.size = 0;
    for (size_t i = base; i < query->stack.count; i++) {
        char bytes[4];
        size_t size = ml_token_encode(ml_query_integer(query, query->stack.items[i]), bytes);
        if (size == 0)
            ml_query_expected(query, "a character's code", query->stack.items[i]);
        ml_query_add_text(query, bytes, size);
    }
    query->stack.count = base;
    return unify_with_text(query, ARGUMENT(1));
}

static bool atom_codes(ml_query *query, ml_term goal)
{
    if (ml_is_variable(ARGUMENT(1)))
        return atom_from_codes(query, goal);
    size_t base = query->stack.count;
    const char *text = atomic_text(query, ARGUMENT(1));
    for (size_t at = 0; at < query->text.size;) {
        int64_t code;
        at += ml_token_decode(text + at, &code);
        ml_terms_push(query, &query->stack, ML_SMALL(code));
    }
    return ml_term_unify(query, ARGUMENT(2), ml_term_list(query, base, ML_KNOWN(NIL)));
}

/* '$to_number'(Atom, Number) fails when the atom spells none. */
static bool to_number(ml_query *query, ml_term goal)
{
    const char *text = atomic_text(query, ARGUMENT(1));
    size_t sign = *text == '-' || *text == '+';
    ml_term_number number;
    size_t size = ml_token_number(text + sign, &number);
    if (size == 0 || sign + size != query->text.size)
        return false;
    return ml_term_unify(
        query, ARGUMENT(2),
        ml_term_from_number(query, *text == '-' ? ml_token_negated(number) : number));
}

static bool define_operator(ml_query *query, ml_term goal)
{
    int64_t priority = ml_query_integer(query, ARGUMENT(1));
    if (priority < 0 || priority > HIGHEST)
        ml_query_expected(query, "a priority from 0 to 1200", ARGUMENT(1));
    if (ml_tag_of(ARGUMENT(3)) != ML_TERM_SYMBOL || ARGUMENT(3) == ML_KNOWN(COMMA))
        ml_query_expected(query, "an operator's name", ARGUMENT(3));
    if (!ml_kb_set_operator(query->kb, ARGUMENT(3), (int)priority, atomic_text(query, ARGUMENT(2))))
        ml_query_expected(query, "one of xfx, xfy, yfx, fy, fx, xf and yf", ARGUMENT(2));
    return true;
}

/* '$expected'(Words, Term, Goal) is how the library reports that Goal was misused. */
static bool expected(ml_query *query, ml_term goal)
{
    char wanted[LONGEST_FLOAT];
    snprintf(wanted, sizeof wanted, "%s", atomic_text(query, ARGUMENT(1)));
    query->now.goal = ARGUMENT(3);
    ml_query_expected(query, wanted, ARGUMENT(2));
}

static bool throw_term(ml_query *query, ml_term goal)
{
    ml_query_raise(query, "the program threw %s.", ml_term_brief(query, ARGUMENT(1)));
}

const ml_builtin_row ml_text_builtins[] = {
    {"write", 1, write_plain},     {"writeq", 1, write_quoted},  {"$fixed", 3, fixed},
    {"atom_codes", 2, atom_codes}, {"$to_number", 2, to_number}, {"$op", 3, define_operator},
    {"$expected", 3, expected},    {"throw", 1, throw_term},     {NULL},
};
