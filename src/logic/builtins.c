/* Built-in predicates on terms and numbers: the core, which a program cannot define again. */
#include "logic/builtins.h"

int64_t ml_query_integer(ml_query *query, ml_term term)
{
    ml_term_number number;
    if (!ml_term_to_number(query, term, &number) || number.is_float)
        ml_query_type_error(query, "integer", term);
    return number.integer;
}

size_t ml_query_count(ml_query *query, ml_term term)
{
    int64_t count = ml_query_integer(query, term);
    if (count < 0)
        ml_query_type_error(query, "not_less_than_zero", term);
    return (size_t)ML_MIN((uint64_t)count, SIZE_MAX);
}

size_t ml_query_spread_list(ml_query *query, ml_term list)
{
    size_t base = query->stack.count;
    ml_term tail = ml_term_spread(query, list);
    if (tail != ML_KNOWN(NIL))
        ml_query_type_error(query, "list", ml_is_variable(tail) ? tail : list);
    return base;
}

static int compare_values(ml_query *query, ml_term goal)
{
    ml_term_number left = ml_term_evaluate(query, ARGUMENT(1));
    return ml_term_number_compare(left, ml_term_evaluate(query, ARGUMENT(2)));
}

static int compare_terms(ml_query *query, ml_term goal)
{
    return ml_term_compare(query, ARGUMENT(1), ARGUMENT(2));
}

static bool is_integer(const ml_query *query, ml_term term)
{
    return ml_tag_of(term) == ML_TERM_SMALL || ml_head(query, term) == ML_KNOWN(LARGE);
}

/* Predicates that bind no variable. */
/* clang-format off */
#define TESTS(X)                                                                                   \
    X(equal, "=:=", 2, compare_values(query, goal) == 0)                                           \
    X(unequal, "=\\=", 2, compare_values(query, goal) != 0)                                        \
    X(less, "<", 2, compare_values(query, goal) < 0)                                               \
    X(greater, ">", 2, compare_values(query, goal) > 0)                                            \
    X(at_most, "=<", 2, compare_values(query, goal) <= 0)                                          \
    X(at_least, ">=", 2, compare_values(query, goal) >= 0)                                         \
    X(same, "==", 2, compare_terms(query, goal) == 0)                                              \
    X(different, "\\==", 2, compare_terms(query, goal) != 0)                                       \
    X(before, "@<", 2, compare_terms(query, goal) < 0)                                             \
    X(after, "@>", 2, compare_terms(query, goal) > 0)                                              \
    X(not_after, "@=<", 2, compare_terms(query, goal) <= 0)                                        \
    X(not_before, "@>=", 2, compare_terms(query, goal) >= 0)                                       \
    X(var, "var", 1, ml_is_variable(ARGUMENT(1)))                                                  \
    X(nonvar, "nonvar", 1, !ml_is_variable(ARGUMENT(1)))                                           \
    X(atom, "atom", 1, ml_tag_of(ARGUMENT(1)) == ML_TERM_SYMBOL && ARGUMENT(1) != ML_KNOWN(NIL))   \
    X(number, "number", 1, ml_term_to_number(query, ARGUMENT(1), &(ml_term_number){0}))            \
    X(integer, "integer", 1, is_integer(query, ARGUMENT(1)))                                       \
    X(real, "float", 1, ml_head(query, ARGUMENT(1)) == ML_KNOWN(FLOAT))                            \
    X(atomic, "atomic", 1, !ml_is_variable(ARGUMENT(1)) && !ml_is_compound(query, ARGUMENT(1)))    \
    X(compound, "compound", 1, ml_is_compound(query, ARGUMENT(1)))                                 \
    X(callable, "callable", 1, ml_is_callable(query, ARGUMENT(1)))                                 \
    X(acyclic, "acyclic_term", 1, !ml_term_is_cyclic(query, ARGUMENT(1)))
/* clang-format on */

#define DEFINE_TEST(function, name, arity, condition)                                              \
    static bool test_##function(ml_query *query, ml_term goal)                                     \
    {                                                                                              \
        return condition;                                                                          \
    }
TESTS(DEFINE_TEST)

static bool fail(ml_query *query, ml_term goal)
{
    (void)query;
    (void)goal;
    return false;
}

static bool unify_with_occurs_check(ml_query *query, ml_term goal)
{
    return ml_term_unify_with_occurs_check(query, ARGUMENT(1), ARGUMENT(2));
}

static bool unify(ml_query *query, ml_term goal)
{
    if (query->kb->occurs_check)
        return unify_with_occurs_check(query, goal);
    return ml_term_unify(query, ARGUMENT(1), ARGUMENT(2));
}

static bool cannot_unify(ml_query *query, ml_term goal)
{
    size_t boundary = query->boundary, trail_count = query->trail.count;
    query->boundary = query->heap.count;
    bool unified = unify(query, goal);
    ml_query_undo(query, trail_count);
    query->boundary = boundary;
    if (!unified || query->urgent.count == 0) {
        query->urgent.count = 0;
        return !unified;
    }
    /* The goals that were woken may yet refuse the bindings. */
    query->urgent.count = 0;
    ml_terms_push(query, &query->urgent,
                  ML_MAKE(query, NOT, ML_MAKE(query, UNIFY, ARGUMENT(1), ARGUMENT(2))));
    return true;
}

static bool is(ml_query *query, ml_term goal)
{
    ml_term value = ml_term_from_number(query, ml_term_evaluate(query, ARGUMENT(2)));
    return ml_term_unify(query, ARGUMENT(1), value);
}

static ml_term term_with_name(ml_query *query, ml_term name, size_t arity, const ml_term *arguments)
{
    if (arity == 0 && !ml_is_variable(name) && !ml_is_compound(query, name))
        return name;
    if (ml_tag_of(name) != ML_TERM_SYMBOL)
        ml_query_type_error(query, ml_is_compound(query, name) ? "atomic" : "atom", name);
    if (arity > ML_MOST_ARGUMENTS)
        ml_query_raise(query, "a term has from 0 to %d arguments.", ML_MOST_ARGUMENTS);
    return ml_term_compound(query, ml_term_symbol(query, name, arity), arguments);
}

/* The name of a compound, and any other term as it is. */
static ml_term name_of(ml_query *query, ml_term term, size_t *arity)
{
    *arity = ml_is_compound(query, term) ? ml_arity_of(ml_head(query, term)) : 0;
    return *arity ? ml_term_symbol(query, ml_head(query, term), 0) : term;
}

static bool functor(ml_query *query, ml_term goal)
{
    size_t arity;
    if (ml_is_variable(ARGUMENT(1))) {
        arity = ml_query_count(query, ARGUMENT(3));
        return ml_term_unify(query, ARGUMENT(1), term_with_name(query, ARGUMENT(2), arity, NULL));
    }
    ml_term name = name_of(query, ARGUMENT(1), &arity);
    return ml_term_unify(query, ARGUMENT(2), name) &&
           ml_term_unify(query, ARGUMENT(3), ML_SMALL(arity));
}

static bool argument(ml_query *query, ml_term goal)
{
    int64_t place = ml_query_integer(query, ARGUMENT(1));
    ml_term term = ARGUMENT(2);
    if (!ml_is_compound(query, term))
        ml_query_type_error(query, "compound", term);
    return place >= 1 && place <= ml_arity_of(ml_head(query, term)) &&
           ml_term_unify(query, ARGUMENT(3), ml_argument(query, term, (size_t)place));
}

/* Pushes a term's name and its arguments. */
static void spread_term(ml_query *query, ml_term term)
{
    size_t arity;
    ml_terms_push(query, &query->stack, name_of(query, term, &arity));
    for (size_t place = 1; place <= arity; place++)
        ml_terms_push(query, &query->stack, ml_argument(query, term, place));
}

static ml_term gather_term(ml_query *query, size_t base)
{
    const ml_term *parts = query->stack.items + base;
    size_t arity = query->stack.count - base - 1;
    query->stack.count = base;
    return term_with_name(query, parts[0], arity, parts + 1);
}

static bool univ(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    if (!ml_is_variable(ARGUMENT(1))) {
        spread_term(query, ARGUMENT(1));
        return ml_term_unify(query, ARGUMENT(2), ml_term_list(query, base, ML_KNOWN(NIL)));
    }
    if (ml_query_spread_list(query, ARGUMENT(2)) == query->stack.count)
        ml_query_domain_error(query, "non_empty_list", ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(1), gather_term(query, base));
}

/* '$extend'(Goal, More, Longer) */
static bool extend(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    ml_term closure = ARGUMENT(1);
    if (ml_head(query, closure) == ML_KNOWN(MODULE))
        closure = ml_argument(query, closure, 2);
    if (!ml_is_callable(query, closure))
        ml_query_type_error(query, "callable", closure);
    spread_term(query, closure);
    ml_query_spread_list(query, ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(3), gather_term(query, base));
}

static bool copy_term(ml_query *query, ml_term goal)
{
    size_t slots;
    ml_term_store_with_goals(query, ARGUMENT(1), &slots);
    ml_term copy = ml_term_load_with_goals(query, query->stored.items, query->stored.count, slots);
    return ml_term_unify(query, ARGUMENT(2), copy);
}

/* '$copy_plain'(Term, Copy) leaves out the goals that wait. */
static bool copy_plain(ml_query *query, ml_term goal)
{
    size_t slots;
    ml_term_store(query, ARGUMENT(1), false, &slots);
    ml_term copy = ml_term_load_all(query, query->stored.items, query->stored.count, slots);
    return ml_term_unify(query, ARGUMENT(2), copy);
}

/* Storing a term numbers its variables, and leaves them behind the end of the trail in order. */
static bool term_variables(ml_query *query, ml_term goal)
{
    size_t slots, base = query->stack.count;
    ml_term_store(query, ARGUMENT(1), false, &slots);
    for (size_t i = 0; i < slots; i++)
        ml_terms_push(query, &query->stack, query->trail.items[query->trail.count + i]);
    return ml_term_unify(query, ARGUMENT(2), ml_term_list(query, base, ML_KNOWN(NIL)));
}

#define TEST_ROW(function, name, arity, condition) {name, arity, test_##function},

const ml_builtin_row ml_test_builtins[] = {TESTS(TEST_ROW){NULL}};

const ml_builtin_row ml_term_builtins[] = {
    {"fail", 0, fail},
    {"false", 0, fail},
    {"=", 2, unify},
    {"$unify", 2, unify_with_occurs_check},
    {"\\=", 2, cannot_unify},
    {"is", 2, is},
    {"functor", 3, functor},
    {"$arg", 3, argument},
    {"=..", 2, univ},
    {"$extend", 3, extend},
    {"copy_term", 2, copy_term},
    {"$copy_plain", 2, copy_plain},
    {"term_variables", 2, term_variables},
    {NULL},
};
