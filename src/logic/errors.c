/* Errors: the terms that catch/3 sees, and the messages that the user reads when nothing catches.
 */
#include <stdarg.h>
#include <stdio.h>

#include "logic/builtins.h"

enum { BRIEF = 160, LONGEST_TYPE = 64 };

/* The standard's types and domains, in a learner's words. */
static const struct {
    const char *name, *words;
} EXPECTED[] = {
    {"atom", "an atom"},
    {"atomic", "an atom or a number"},
    {"callable", "a goal"},
    {"character", "a single character"},
    {"character_code", "a character or its code"},
    {"compound", "a compound term"},
    {"integer", "an integer"},
    {"list", "a list"},
    {"number", "a number"},
    {"text", "an atom or a number"},
    {"pair", "a pair, Key-Value"},
    {"nonneg", "an integer of 0 or more"},
    {"btree", "an association list"},
    {"not_less_than_zero", "an integer of 0 or more"},
    {"not_less_than_one", "an integer of 1 or more"},
    {"non_empty_list", "a list that is not empty"},
    {"non_empty_atom", "an atom that is not empty"},
    {"order", "an order: <, = or > for compare, and @<, @=<, @> or @>= for sort"},
    {"operator_priority", "a priority from 0 to 1200"},
    {"operator_specifier", "one of xfx, xfy, yfx, fy, fx, xf and yf"},
    {"predicate_indicator", "Name/Arity"},
    {"flag_value", "a value that this flag can take"},
    {"stream_or_alias", "user_output or user_error"},
    {"output_sink", "atom(A), string(S), codes(Codes) or chars(Chars)"},
    {"aggregate", "count, sum(X), max(X), min(X), max(X, W), min(X, W), bag(X) or set(X)"},
};

static _Noreturn void escape(ml_query *query, ml_status status)
{
    query->status = status;
    longjmp(query->escape, 1);
}

void ml_query_fail(ml_query *query, ml_status status)
{
    escape(query, ml_fail(&query->error, status, "%s", ml_status_text(status)));
}

const char *ml_term_brief(ml_query *query, ml_term term)
{
    return ml_term_text(query, term, BRIEF, NULL);
}

__attribute__((format(printf, 2, 3))) static void append(ml_query *query, const char *format, ...)
{
    size_t used = strlen(query->error.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(query->error.text + used, sizeof query->error.text - used, format, arguments);
    va_end(arguments);
}

static void append_goal_and_line(ml_query *query)
{
    if (!query->running)
        return;
    /* The message must be written even when the allowance is spent. */
    uint64_t memory = query->options.memory;
    query->options.memory = UINT64_MAX;
    ml_term goal = ml_term_resolve(query, query->now.goal), head = ml_head(query, goal);
    if (ml_is_callable(query, goal) && *ml_term_name(query, head, NULL) != '$')
        append(query, "\n  goal: %s", ml_term_brief(query, goal));
    if (ml_small_of(query->now.line))
        append(query, "\n  in the clause at line %d", (int)ml_small_of(query->now.line));
    query->options.memory = memory;
}

void ml_query_raise(ml_query *query, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(query->error.text, sizeof query->error.text, format, arguments);
    va_end(arguments);
    append_goal_and_line(query);
    escape(query, ML_INVALID);
}

static _Noreturn void throw_ball(ml_query *query, ml_term ball)
{
    append_goal_and_line(query);
    query->ball = query->running ? ball : ML_NO_TERM;
    escape(query, ML_INVALID);
}

void ml_query_throw(ml_query *query, ml_term formal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(query->error.text, sizeof query->error.text, format, arguments);
    va_end(arguments);
    ml_term goal = ml_term_resolve(query, query->now.goal);
    ml_term culprit = ml_is_callable(query, goal) ? ml_term_indicator(query, ml_head(query, goal))
                                                  : ml_term_variable(query);
    ml_term context = ML_BUILD(query, "context", culprit, ml_term_variable(query));
    throw_ball(query, ML_BUILD(query, "error", formal, context));
}

static _Noreturn void throw_expected(ml_query *query, const char *error, const char *name,
                                     ml_term term)
{
    const char *words = name;
    for (size_t i = 0; i < ML_COUNT(EXPECTED); i++)
        if (!strcmp(EXPECTED[i].name, name))
            words = EXPECTED[i].words;
    if (ml_is_variable(term))
        ml_query_throw(query, ML_ATOM(query, "instantiation_error"),
                       "expected %s, got a variable that has no value yet.", words);
    ml_term formal = ML_BUILD(query, error, ML_ATOM(query, name), term);
    ml_query_throw(query, formal, "expected %s, got %s.", words, ml_term_brief(query, term));
}

void ml_query_type_error(ml_query *query, const char *type, ml_term term)
{
    throw_expected(query, "type_error", type, term);
}

void ml_query_domain_error(ml_query *query, const char *domain, ml_term term)
{
    throw_expected(query, "domain_error", domain, term);
}

void ml_query_overflow(ml_query *query)
{
    query->has_overflowed = true;
    ml_query_raise(query,
                   "the query needs more than its %u MB of memory, at depth %u.\n"
                   "Look for a recursion with no end, or raise the option `megabytes`.",
                   (unsigned)(query->options.memory >> 20), ML_PLACE_DEPTH(query->now.place));
}

/* The library's errors are (What, Term, Goal), where Goal is the call that the user made. */
static _Noreturn void throw_for_library(ml_query *query, ml_term goal, const char *error)
{
    char name[LONGEST_TYPE];
    snprintf(name, sizeof name, "%s", ml_term_brief(query, ARGUMENT(1)));
    query->now.goal = ARGUMENT(3);
    throw_expected(query, error, name, ARGUMENT(2));
}

static bool type_error(ml_query *query, ml_term goal)
{
    throw_for_library(query, goal, "type_error");
}

static bool domain_error(ml_query *query, ml_term goal)
{
    throw_for_library(query, goal, "domain_error");
}

/* '$error'(Formal, Message, Goal) */
static bool other_error(ml_query *query, ml_term goal)
{
    query->now.goal = ARGUMENT(3);
    query->text.size = 0;
    ml_query_add_text_of(query, ARGUMENT(2));
    ml_query_throw(query, ARGUMENT(1), "%s", (const char *)query->text.bytes);
}

static bool throw_term(ml_query *query, ml_term goal)
{
    if (ml_is_variable(ARGUMENT(1)))
        ml_query_type_error(query, "a term to throw", ARGUMENT(1));
    ml_fail(&query->error, ML_INVALID, "the program threw %s.", ml_term_brief(query, ARGUMENT(1)));
    throw_ball(query, ARGUMENT(1));
}

const ml_builtin_row ml_error_builtins[] = {
    {"$type_error", 3, type_error},
    {"$domain_error", 3, domain_error},
    {"$error", 3, other_error},
    {"throw", 1, throw_term},
    {NULL},
};
