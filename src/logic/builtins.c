/* Built-in predicates on terms, numbers, lists and the database. Each has at most one answer. */
#include "logic/machine.h"

#define ARGUMENT(place) ml_argument(query, goal, place)

int64_t ml_query_integer(ml_query *query, ml_term term)
{
    ml_term_number number;
    if (!ml_term_to_number(query, term, &number) || number.is_float)
        ml_query_expected(query, "an integer", term);
    return number.integer;
}

size_t ml_query_spread_list(ml_query *query, ml_term list)
{
    size_t base = query->stack.count;
    if (ml_term_spread(query, list) != ML_KNOWN(NIL))
        ml_query_expected(query, "a list", list);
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

static bool is_compound(const ml_query *query, ml_term term)
{
    return ml_tag_of(term) == ML_TERM_COMPOUND && ml_is_callable(query, term);
}

static bool is_integer(const ml_query *query, ml_term term)
{
    return ml_tag_of(term) == ML_TERM_SMALL || ml_head(query, term) == ML_KNOWN(LARGE);
}

/* clang-format off */
#define TESTS(X)                                                                                   \
    X(unify, "=", 2, ml_term_unify(query, ARGUMENT(1), ARGUMENT(2)))                               \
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
    X(atomic, "atomic", 1, !ml_is_variable(ARGUMENT(1)) && !is_compound(query, ARGUMENT(1)))       \
    X(compound, "compound", 1, is_compound(query, ARGUMENT(1)))                                    \
    X(callable, "callable", 1, ml_is_callable(query, ARGUMENT(1)))                                 \
    X(acyclic, "acyclic_term", 1, !ml_term_is_cyclic(query, ARGUMENT(1)))                          \
    X(dynamic, "$dynamic", 1, ml_query_define(query, ARGUMENT(1)) != NULL)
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

static bool cannot_unify(ml_query *query, ml_term goal)
{
    size_t boundary = query->boundary, trail_count = query->trail.count;
    query->boundary = query->heap.count;
    bool unified = test_unify(query, goal);
    ml_query_undo(query, trail_count);
    query->boundary = boundary;
    return !unified;
}

static bool is(ml_query *query, ml_term goal)
{
    ml_term value = ml_term_from_number(query, ml_term_evaluate(query, ARGUMENT(2)));
    return ml_term_unify(query, ARGUMENT(1), value);
}

static ml_term renamed(ml_query *query, ml_term name, size_t arity, const ml_term *arguments)
{
    if (arity == 0 && !ml_is_variable(name) && !is_compound(query, name))
        return name;
    if (ml_tag_of(name) != ML_TERM_SYMBOL)
        ml_query_expected(query, "an atom", name);
    if (arity > ML_MOST_ARGUMENTS)
        ml_query_raise(query, "a term has from 0 to %d arguments.", ML_MOST_ARGUMENTS);
    return ml_term_compound(query, ml_term_symbol(query, name, arity), arguments);
}

/* The name of a compound, and any other term as it is. */
static ml_term name_of(ml_query *query, ml_term term, size_t *arity)
{
    *arity = is_compound(query, term) ? ml_arity_of(ml_head(query, term)) : 0;
    return *arity ? ml_term_symbol(query, ml_head(query, term), 0) : term;
}

static bool functor(ml_query *query, ml_term goal)
{
    size_t arity;
    if (ml_is_variable(ARGUMENT(1))) {
        arity = (size_t)ml_query_integer(query, ARGUMENT(3));
        return ml_term_unify(query, ARGUMENT(1), renamed(query, ARGUMENT(2), arity, NULL));
    }
    ml_term name = name_of(query, ARGUMENT(1), &arity);
    return ml_term_unify(query, ARGUMENT(2), name) &&
           ml_term_unify(query, ARGUMENT(3), ML_SMALL(arity));
}

static bool argument(ml_query *query, ml_term goal)
{
    int64_t place = ml_query_integer(query, ARGUMENT(1));
    ml_term term = ARGUMENT(2);
    if (!is_compound(query, term))
        ml_query_expected(query, "a compound term", term);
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
    return renamed(query, parts[0], arity, parts + 1);
}

static bool univ(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    if (!ml_is_variable(ARGUMENT(1))) {
        spread_term(query, ARGUMENT(1));
        return ml_term_unify(query, ARGUMENT(2), ml_term_list(query, base, ML_KNOWN(NIL)));
    }
    if (ml_query_spread_list(query, ARGUMENT(2)) == query->stack.count)
        ml_query_expected(query, "a list that begins with a name", ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(1), gather_term(query, base));
}

/* '$extend'(Goal, More, Longer) */
static bool extend(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    if (!ml_is_callable(query, ARGUMENT(1)))
        ml_query_expected(query, "a goal", ARGUMENT(1));
    spread_term(query, ARGUMENT(1));
    ml_query_spread_list(query, ARGUMENT(2));
    return ml_term_unify(query, ARGUMENT(3), gather_term(query, base));
}

static ml_term load(ml_query *query, const ml_term *cells, size_t size, size_t slots)
{
    ml_query_open_stored(query, size, slots);
    return ml_tag_of(cells[0]) == ML_TERM_SLOT ? ml_term_variable(query)
                                               : ml_term_load(query, cells, cells[0]);
}

static bool copy_term(ml_query *query, ml_term goal)
{
    size_t slots;
    ml_term_store(query, ARGUMENT(1), false, &slots);
    return ml_term_unify(query, ARGUMENT(2),
                         load(query, query->stored.items, query->stored.count, slots));
}

/* An open bag holds where the one before it begins, and then each item's size, slots and cells. */
static bool open_bag(ml_query *query, ml_term goal)
{
    (void)goal;
    ml_terms_push(query, &query->bags, query->bag);
    query->bag = query->bags.count;
    return true;
}

static bool add_to_bag(ml_query *query, ml_term goal)
{
    ml_terms *bags = &query->bags;
    size_t slots;
    ml_term_store(query, ARGUMENT(1), false, &slots);
    ml_terms_push(query, bags, query->stored.count << 32 | slots);
    ml_terms_reserve(query, bags, query->stored.count);
    memcpy(bags->items + bags->count, query->stored.items, query->stored.count * sizeof(ml_term));
    bags->count += query->stored.count;
    return false;
}

static bool close_bag(ml_query *query, ml_term goal)
{
    ml_terms *bags = &query->bags;
    size_t base = query->stack.count;
    if (query->bag == 0)
        return false;
    for (size_t at = query->bag, size; at < bags->count; at += size + 1) {
        size = bags->items[at] >> 32;
        ml_term item = load(query, bags->items + at + 1, size, (uint32_t)bags->items[at]);
        ml_terms_push(query, &query->stack, item);
    }
    bags->count = query->bag;
    query->bag = ml_terms_pop(bags);
    return ml_term_unify(query, ARGUMENT(1), ml_term_list(query, base, ML_KNOWN(NIL)));
}

/* '$skip_list'(List, Length, Tail) */
static bool skip_list(ml_query *query, ml_term goal)
{
    size_t base = query->stack.count;
    ml_term tail = ml_term_spread(query, ARGUMENT(1)), length = ML_SMALL(query->stack.count - base);
    query->stack.count = base;
    return ml_term_unify(query, ARGUMENT(2), length) && ml_term_unify(query, ARGUMENT(3), tail);
}

static int compare_keys(ml_query *query, ml_term a, ml_term b, size_t key)
{
    return key ? ml_term_compare(query, ml_argument(query, a, key), ml_argument(query, b, key))
               : ml_term_compare(query, a, b);
}

/* Stable. A comparison may fail and may move the stack, which rules out the C library's sort. */
static void merge_sort(ml_query *query, size_t base, size_t key, int direction)
{
    size_t count = query->stack.count - base;
    ml_terms_reserve(query, &query->pending, count + 1);
    ml_term *from = query->pending.items + query->pending.count;
    for (size_t width = 1; width < count; width *= 2) {
        memcpy(from, query->stack.items + base, count * sizeof *from);
        for (size_t to = 0; to < count;) {
            size_t left = to, middle = ML_MIN(to + width, count), right = middle;
            for (size_t end = ML_MIN(middle + width, count); to < end; to++) {
                bool takes_left =
                    right == end ||
                    (left < middle &&
                     direction * compare_keys(query, from[left], from[right], key) <= 0);
                query->stack.items[base + to] = from[takes_left ? left++ : right++];
            }
        }
    }
}

/* sort(Key, Order, List, Sorted) */
static bool sort(ml_query *query, ml_term goal)
{
    size_t key = (size_t)ml_query_integer(query, ARGUMENT(1));
    const char *order =
        ml_tag_of(ARGUMENT(2)) == ML_TERM_SYMBOL ? ml_term_name(query, ARGUMENT(2), NULL) : "";
    bool unique = !strcmp(order, "@<") || !strcmp(order, "@>");
    if (!unique && strcmp(order, "@=<") != 0 && strcmp(order, "@>=") != 0)
        ml_query_expected(query, "one of @<, @=<, @> and @>=", ARGUMENT(2));
    size_t base = ml_query_spread_list(query, ARGUMENT(3)), kept = base;
    for (size_t i = base; key && i < query->stack.count; i++) {
        ml_term item = query->stack.items[i];
        if (!is_compound(query, item) || ml_arity_of(ml_head(query, item)) < key)
            ml_query_expected(query, "a term with a key to sort by", item);
    }
    merge_sort(query, base, key, order[1] == '>' ? -1 : 1);
    for (size_t i = base; i < query->stack.count; i++) {
        ml_term item = query->stack.items[i];
        if (!unique || kept == base || compare_keys(query, query->stack.items[kept - 1], item, key))
            query->stack.items[kept++] = item;
    }
    query->stack.count = kept;
    return ml_term_unify(query, ARGUMENT(4), ml_term_list(query, base, ML_KNOWN(NIL)));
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

static bool assert_first(ml_query *query, ml_term goal)
{
    ml_query_add_clause(query, ARGUMENT(1), true, 0);
    return true;
}

static bool assert_last(ml_query *query, ml_term goal)
{
    bool consulting = query->options.reading != ML_READ_GOAL;
    ml_query_add_clause(query, ARGUMENT(1), false, consulting ? ml_index_of(query->now.line) : 0);
    return true;
}

#define TEST_ROW(function, name, arity, condition) {name, arity, test_##function},

const ml_builtin_row ml_term_builtins[] = {
    {"fail", 0, fail},
    {"false", 0, fail},
    {"\\=", 2, cannot_unify},
    {"is", 2, is},
    {"functor", 3, functor},
    {"$arg", 3, argument},
    {"=..", 2, univ},
    {"$extend", 3, extend},
    {"copy_term", 2, copy_term},
    {"term_variables", 2, term_variables},
    {"$open_bag", 0, open_bag},
    {"$add_to_bag", 1, add_to_bag},
    {"$close_bag", 1, close_bag},
    {"$skip_list", 3, skip_list},
    {"sort", 4, sort},
    {"asserta", 1, assert_first},
    {"assertz", 1, assert_last},
    TESTS(TEST_ROW){NULL},
};
