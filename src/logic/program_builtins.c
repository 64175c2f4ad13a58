/* Built-in predicates that change or describe the program: its clauses, operators and flags. */
#include "logic/builtins.h"

static bool assert_first(ml_query *query, ml_term goal)
{
    ml_query_add_clause(query, ARGUMENT(1), true, 0);
    return true;
}

static bool assert_last(ml_query *query, ml_term goal)
{
    ml_query_add_clause(query, ARGUMENT(1), false, 0);
    return true;
}

/* Adds the translation of the grammar rule that has just been read, with that rule's line. */
static bool add_rule(ml_query *query, ml_term goal)
{
    ml_query_add_clause(query, ARGUMENT(1), false, ml_index_of(query->now.line));
    return true;
}

static bool declare_dynamic(ml_query *query, ml_term goal)
{
    ml_query_define(query, ARGUMENT(1))->is_dynamic = true;
    return true;
}

/* '$origin'(Head, Origin, Clauses) gives dynamic, static or built_in, and fails for the unknown. */
static bool origin(ml_query *query, ml_term goal)
{
    if (!ml_is_callable(query, ARGUMENT(1)))
        return false;
    const ml_symbol_entry *entry = ml_entry(query, ml_head(query, ARGUMENT(1)));
    const ml_predicate *user = entry->user;
    if (!user && !entry->library && !entry->builtin && !entry->is_core)
        return false;
    const char *name = "built_in";
    if (user)
        name = user->is_dynamic ? "dynamic" : "static";
    return ml_term_unify(query, ARGUMENT(2), ML_ATOM(query, name)) &&
           ml_term_unify(query, ARGUMENT(3), ML_SMALL(user ? user->count - user->dead : 0));
}

/* '$predicates'(List) gives Name/Arity for each of the user's. */
static bool predicates(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    const char *name;
    uint32_t arity;
    for (size_t cursor = 0; ml_kb_next_predicate(query->kb, &cursor, &name, &arity);)
        ml_terms_push(query, &query->stack, ml_term_indicator(query, ML_SYMBOL(cursor - 1, arity)));
    return ml_term_unify(query, ARGUMENT(1), ml_term_list(query, base, ML_KNOWN(NIL)));
}

/* '$op'(Priority, Type, Name, Goal) */
static bool define_operator(ml_query *query, ml_term goal)
{
    query->now.goal = ARGUMENT(4);
    int64_t priority = ml_query_integer(query, ARGUMENT(1));
    if (priority < 0 || priority > ML_HIGHEST_PRIORITY)
        ml_query_domain_error(query, "operator_priority", ARGUMENT(1));
    for (size_t place = 2; place <= 3; place++)
        if (ml_tag_of(ARGUMENT(place)) != ML_TERM_SYMBOL)
            ml_query_type_error(query, "atom", ARGUMENT(place));
    if (ARGUMENT(3) == ML_KNOWN(COMMA))
        ml_query_throw(query,
                       ML_BUILD(query, "permission_error", ML_ATOM(query, "modify"),
                                ML_ATOM(query, "operator"), ARGUMENT(3)),
                       "the comma cannot be changed.");
    if (!ml_kb_set_operator(query->kb, ARGUMENT(3), (int)priority,
                            ml_term_name(query, ARGUMENT(2), NULL)))
        ml_query_domain_error(query, "operator_specifier", ARGUMENT(2));
    return true;
}

/* `type` has an x for each operand, which becomes y where the operand may have the same priority.
 */
static void push_operator(ml_query *query, ml_term atom, ml_operator op, char *type)
{
    if (op.priority == 0)
        return;
    char *last = type + strlen(type) - 1;
    if (*type == 'x' && op.left == op.priority)
        *type = 'y';
    if (*last == 'x' && op.right == op.priority)
        *last = 'y';
    ml_terms_push(query, &query->stack,
                  ML_BUILD(query, "op", ML_SMALL(op.priority), ML_ATOM(query, type), atom));
}

/* '$operators'(List) gives op(Priority, Type, Name) for each. */
static bool operators(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    for (uint32_t id = 0; id < query->kb->names.count; id++) {
        ml_symbol_entry entry = query->kb->symbols[id];
        push_operator(query, ML_SYMBOL(id, 0), entry.prefix, (char[]){"fx"});
        push_operator(query, ML_SYMBOL(id, 0), entry.infix, (char[]){"xfx"});
        push_operator(query, ML_SYMBOL(id, 0), entry.postfix, (char[]){"xf"});
    }
    return ml_term_unify(query, ARGUMENT(1), ml_term_list(query, base, ML_KNOWN(NIL)));
}

/* '$set_flag'(Flag, Value) sets one that the engine reads. The library has checked the value. */
static bool set_flag(ml_query *query, ml_term goal)
{
    ml_kb *kb = query->kb;
    ml_term flag = ARGUMENT(1), value = ARGUMENT(2);
    if (ml_term_is_named(query, flag, "double_quotes")) {
        kb->double_quotes = ML_TEXT_ATOM;
        if (ml_term_is_named(query, value, "codes"))
            kb->double_quotes = ML_TEXT_CODES;
        if (ml_term_is_named(query, value, "chars"))
            kb->double_quotes = ML_TEXT_CHARS;
    } else if (ml_term_is_named(query, flag, "unknown")) {
        kb->unknown_fails = value == ML_KNOWN(FAIL);
    } else if (ml_term_is_named(query, flag, "occurs_check")) {
        kb->occurs_check = value == ML_KNOWN(TRUE);
        /* The solver looks at this flag again after an urgent goal. */
        ml_terms_push(query, &query->urgent, ML_KNOWN(TRUE));
    }
    return true;
}

static bool set_seed(ml_query *query, ml_term goal)
{
    query->kb->random = ml_random_seeded((uint64_t)ml_query_integer(query, ARGUMENT(1)), 0);
    query->kb->has_random = true;
    return true;
}

/* Tells the loop check that something has changed which it cannot see. */
static bool note_change(ml_query *query, ml_term goal)
{
    (void)goal;
    query->kb->generation++;
    return true;
}

static bool inferences(ml_query *query, ml_term goal)
{
    return ml_term_unify(query, ARGUMENT(1), ML_SMALL(query->inferences));
}

const ml_builtin_row ml_program_builtins[] = {
    {"asserta", 1, assert_first},
    {"assertz", 1, assert_last},
    {"$add_rule", 1, add_rule},
    {"$dynamic", 1, declare_dynamic},
    {"$origin", 3, origin},
    {"$predicates", 1, predicates},
    {"$op", 4, define_operator},
    {"$operators", 1, operators},
    {"$set_flag", 2, set_flag},
    {"$set_seed", 1, set_seed},
    {"$note_change", 0, note_change},
    {"$inferences", 1, inferences},
    {NULL},
};
