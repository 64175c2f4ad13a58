/* Built-in predicates that gather answers into lists, and that walk and sort lists. */
#include "logic/builtins.h"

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
    ml_term_store_with_goals(query, ARGUMENT(1), &slots);
    ml_terms_push(query, bags, (ml_term)query->stored.count << 32 | slots);
    ml_terms_reserve(query, bags, query->stored.count);
    memcpy(bags->items + bags->count, query->stored.items, query->stored.count * sizeof(ml_term));
    bags->count += query->stored.count;
    return false;
}

void ml_query_drop_bags(ml_query *query, size_t kept)
{
    while (query->bag > kept) {
        query->bags.count = query->bag;
        query->bag = (size_t)ml_terms_pop(&query->bags);
    }
}

static bool close_bag(ml_query *query, ml_term goal)
{
    ml_terms *bags = &query->bags;
    size_t base = query->stack.count;
    if (query->bag == 0)
        return false;
    for (size_t at = query->bag, size; at < bags->count; at += size + 1) {
        size = (size_t)(bags->items[at] >> 32);
        ml_term item =
            ml_term_load_with_goals(query, bags->items + at + 1, size, (uint32_t)bags->items[at]);
        ml_terms_push(query, &query->stack, item);
    }
    ml_query_drop_bags(query, query->bag - 1);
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

/* '$drop'(Count, List, Left, Rest) passes over up to Count items. Left is how many it did not pass.
 * Only a cyclic list is longer than the heap. Prolog goes on with that, since it can be stopped. */
static bool drop(ml_query *query, ml_term goal)
{
    int64_t left = ml_query_integer(query, ARGUMENT(1));
    ml_term rest = ARGUMENT(2);
    for (size_t steps = 0; left > 0 && steps < query->heap.count; left--, steps++) {
        if (ml_head(query, rest) != ML_KNOWN(CONS))
            break;
        rest = ml_argument(query, rest, 2);
    }
    ml_term lacking = ml_term_from_number(query, (ml_term_number){.integer = left});
    return ml_term_unify(query, ARGUMENT(3), lacking) && ml_term_unify(query, ARGUMENT(4), rest);
}

/* '$seek'(Item, List, Rest) passes over the items at the front that cannot unify with Item. */
static bool seek(ml_query *query, ml_term goal)
{
    ml_term wanted = ARGUMENT(1), list = ARGUMENT(2), rest = list;
    for (size_t steps = 0; ml_head(query, rest) == ML_KNOWN(CONS);) {
        ml_term item = ml_argument(query, rest, 1);
        bool heads_differ = !ml_is_variable(item) && !ml_is_variable(wanted) &&
                            ml_head(query, item) != ml_head(query, wanted);
        if (!heads_differ && ml_term_may_unify(query, wanted, item))
            break;
        ml_term_count_step(query, &steps, list, list);
        rest = ml_argument(query, rest, 2);
    }
    return ml_term_unify(query, ARGUMENT(3), rest);
}

/* '$compare'(Order, A, B) */
static bool compare(ml_query *query, ml_term goal)
{
    static const ml_term ORDERS[] = {ML_KNOWN(LESS), ML_KNOWN(EQUAL), ML_KNOWN(GREATER)};
    int order = ml_term_compare(query, ARGUMENT(2), ARGUMENT(3));
    return ml_term_unify(query, ARGUMENT(1), ORDERS[order + 1]);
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
    size_t key = ml_query_count(query, ARGUMENT(1));
    const char *order =
        ml_tag_of(ARGUMENT(2)) == ML_TERM_SYMBOL ? ml_term_name(query, ARGUMENT(2), NULL) : "";
    bool unique = !strcmp(order, "@<") || !strcmp(order, "@>");
    if (!unique && strcmp(order, "@=<") != 0 && strcmp(order, "@>=") != 0)
        ml_query_domain_error(query, "order", ARGUMENT(2));
    size_t base = ml_query_spread_list(query, ARGUMENT(3)), kept = base;
    for (size_t i = base; key && i < query->stack.count; i++) {
        ml_term item = query->stack.items[i];
        if (!ml_is_compound(query, item) || ml_arity_of(ml_head(query, item)) < key)
            ml_query_type_error(query, "compound", item);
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

/* '$increment'(Counter, N) adds one to the first argument of Counter, and backtracking keeps it. */
static bool increment(ml_query *query, ml_term goal)
{
    if (!ml_is_compound(query, ARGUMENT(1)))
        return false;
    ml_term *count = &query->heap.items[ml_index_of(ARGUMENT(1)) + 1];
    if (ml_tag_of(*count) != ML_TERM_SMALL)
        return false;
    *count = ML_SMALL(ml_small_of(*count) + 1);
    return ml_term_unify(query, ARGUMENT(2), *count);
}

const ml_builtin_row ml_list_builtins[] = {
    {"$open_bag", 0, open_bag},   {"$add_to_bag", 1, add_to_bag},
    {"$close_bag", 1, close_bag}, {"$skip_list", 3, skip_list},
    {"$drop", 4, drop},           {"$seek", 3, seek},
    {"$compare", 3, compare},     {"sort", 4, sort},
    {"$increment", 2, increment}, {NULL},
};
