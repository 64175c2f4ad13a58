/* Making, unifying and comparing terms. */
#include "logic/machine.h"

enum { LARGEST_HASHED = 512, BITS_IN_A_WORD = 64, MANY_GOALS = 4096 };

ml_term ml_term_resolve(const ml_query *query, ml_term term)
{
    return ml_resolve(query->heap.items, term);
}

ml_term ml_term_head(const ml_query *query, ml_term term)
{
    return ml_head(query, term);
}

ml_term ml_term_argument(const ml_query *query, ml_term term, size_t place)
{
    return ml_argument(query, term, place);
}

ml_term ml_term_variable(ml_query *query)
{
    ml_term variable = ML_TAGGED(ML_TERM_VARIABLE, query->heap.count);
    ml_terms_push(query, &query->heap, variable);
    return variable;
}

ml_term ml_term_compound(ml_query *query, ml_term symbol, const ml_term *arguments)
{
    size_t arity = ml_arity_of(symbol), top = query->heap.count;
    if (arity == 0)
        return symbol;
    ml_terms_reserve(query, &query->heap, arity + 1);
    ml_term *cells = query->heap.items + top;
    cells[0] = symbol;
    for (size_t i = 1; i <= arity; i++)
        cells[i] = arguments ? arguments[i - 1] : ML_TAGGED(ML_TERM_VARIABLE, top + i);
    query->heap.count += arity + 1;
    return ML_TAGGED(ML_TERM_COMPOUND, top);
}

ml_term ml_term_from_number(ml_query *query, ml_term_number number)
{
    if (!number.is_float && ml_small_of(ML_SMALL(number.integer)) == number.integer)
        return ML_SMALL(number.integer);
    uint64_t bits = (uint64_t)number.integer;
    ml_term halves[] = {ML_SMALL(bits >> 32), ML_SMALL(bits & UINT32_MAX)};
    return ml_term_compound(query, number.is_float ? ML_KNOWN(FLOAT) : ML_KNOWN(LARGE), halves);
}

bool ml_term_to_number(const ml_query *query, ml_term term, ml_term_number *out)
{
    if (ml_tag_of(term) == ML_TERM_SMALL) {
        *out = (ml_term_number){.integer = ml_small_of(term)};
        return true;
    }
    ml_term head = ml_head(query, term);
    if (head != ML_KNOWN(FLOAT) && head != ML_KNOWN(LARGE))
        return false;
    uint64_t high = (uint64_t)ml_small_of(ml_argument(query, term, 1));
    uint64_t bits = high << 32 | (uint64_t)ml_small_of(ml_argument(query, term, 2));
    *out = (ml_term_number){head == ML_KNOWN(FLOAT), .integer = (int64_t)bits};
    return true;
}

ml_term ml_term_list(ml_query *query, size_t base, ml_term tail)
{
    while (query->stack.count > base)
        tail = ML_MAKE(query, CONS, ml_terms_pop(&query->stack), tail);
    return tail;
}

ml_term ml_term_spread(ml_query *query, ml_term list)
{
    ml_term rest = list;
    for (size_t steps = 0; ml_head(query, rest) == ML_KNOWN(CONS);) {
        ml_term_count_step(query, &steps, list, list);
        ml_terms_push(query, &query->stack, ml_argument(query, rest, 1));
        rest = ml_argument(query, rest, 2);
    }
    return rest;
}

void ml_query_undo(ml_query *query, size_t trail_count)
{
    while (query->trail.count > trail_count) {
        ml_term variable = ml_terms_pop(&query->trail);
        query->heap.items[ml_index_of(variable)] = variable;
    }
}

/* A compound takes two cells or more, so it has two bits: entered, and left. */
bool ml_term_is_cyclic(ml_query *query, ml_term term)
{
    size_t words = query->heap.count / BITS_IN_A_WORD + 1, base = query->stack.count;
    ml_terms_reserve(query, &query->marks, words);
    uint64_t *marks = memset(query->marks.items, 0, words * sizeof *marks);
    ml_terms_push(query, &query->stack, term);
    while (query->stack.count > base) {
        term = ml_terms_pop(&query->stack);
        size_t entered = ml_index_of(term), left = entered + 1;
        if (ml_tag_of(term) == ML_TERM_SLOT)
            marks[left / BITS_IN_A_WORD] |= 1ULL << left % BITS_IN_A_WORD;
        if (ml_tag_of(term) != ML_TERM_COMPOUND ||
            marks[left / BITS_IN_A_WORD] >> left % BITS_IN_A_WORD & 1)
            continue;
        if (marks[entered / BITS_IN_A_WORD] >> entered % BITS_IN_A_WORD & 1) {
            query->stack.count = base;
            return true;
        }
        marks[entered / BITS_IN_A_WORD] |= 1ULL << entered % BITS_IN_A_WORD;
        ml_terms_push(query, &query->stack, ML_TAGGED(ML_TERM_SLOT, entered));
        for (size_t i = ml_arity_of(ml_head(query, term)); i > 0; i--)
            ml_terms_push(query, &query->stack, ml_argument(query, term, i));
    }
    return false;
}

/* Looking for a cycle costs as much as a walk over the heap, so only long walks pay for it. */
void ml_term_check_walk(ml_query *query, size_t steps, ml_term a, ml_term b)
{
    if ((steps & (steps - 1)) != 0 || steps < query->heap.count / 2)
        return;
    if (ml_term_is_cyclic(query, a) || ml_term_is_cyclic(query, b))
        ml_query_raise(query, "a term contains itself, as X does after X = f(X): it is cyclic, "
                              "and has no end.\nunify_with_occurs_check/2 fails instead of "
                              "making such a term.");
    if (steps > query->options.memory / (2 * sizeof(ml_term)))
        ml_query_overflow(query);
}

void ml_term_check_finite(ml_query *query, ml_term term)
{
    size_t base = query->stack.count, steps = 0;
    ml_terms_push(query, &query->stack, term);
    while (query->stack.count > base) {
        ml_term part = ml_terms_pop(&query->stack);
        if (ml_tag_of(part) != ML_TERM_COMPOUND)
            continue;
        for (size_t i = ml_arity_of(ml_head(query, part)); i > 0; i--) {
            ml_term_count_step(query, &steps, term, term);
            ml_terms_push(query, &query->stack, ml_argument(query, part, i));
        }
    }
}

/* Two compounds have the same symbol: their arguments are to be visited in pairs, left first. */
static void push_pairs(ml_query *query, ml_term a, ml_term b)
{
    size_t arity = ml_arity_of(ml_head(query, a));
    ml_terms_reserve(query, &query->stack, 2 * arity);
    for (size_t i = arity; i > 0; i--) {
        query->stack.items[query->stack.count++] = query->heap.items[ml_index_of(a) + i];
        query->stack.items[query->stack.count++] = query->heap.items[ml_index_of(b) + i];
    }
}

static inline bool pop_pair(ml_query *query, size_t base, ml_term *a, ml_term *b)
{
    if (query->stack.count == base)
        return false;
    *b = ml_resolve(query->heap.items, ml_terms_pop(&query->stack));
    *a = ml_resolve(query->heap.items, ml_terms_pop(&query->stack));
    return true;
}

static bool occurs_in(ml_query *query, ml_term variable, ml_term term)
{
    size_t base = query->stack.count, steps = 0;
    ml_terms_push(query, &query->stack, term);
    while (query->stack.count > base) {
        ml_term part = ml_terms_pop(&query->stack);
        if (part == variable) {
            query->stack.count = base;
            return true;
        }
        if (ml_tag_of(part) != ML_TERM_COMPOUND)
            continue;
        ml_term_count_step(query, &steps, term, term);
        for (size_t place = ml_arity_of(ml_head(query, part)); place > 0; place--)
            ml_terms_push(query, &query->stack, ml_argument(query, part, place));
    }
    return false;
}

__attribute__((always_inline)) static inline bool unify(ml_query *query, ml_term a, ml_term b,
                                                        bool occurs_check)
{
    size_t base = query->stack.count, steps = 0;
    ml_term x = a = ml_resolve(query->heap.items, a), y = b = ml_resolve(query->heap.items, b);
    do {
        if (x == y)
            continue;
        if (occurs_check && ((ml_is_variable(x) && occurs_in(query, x, y)) ||
                             (ml_is_variable(y) && occurs_in(query, y, x)))) {
            query->stack.count = base;
            return false;
        }
        /* Of two variables the younger is bound, which seldom needs the trail. */
        if (ml_is_variable(x) && (!ml_is_variable(y) || x > y)) {
            ml_bind(query, x, y);
        } else if (ml_is_variable(y)) {
            ml_bind(query, y, x);
        } else if (ml_head(query, x) == ml_head(query, y)) {
            ml_term_count_step(query, &steps, a, b);
            push_pairs(query, x, y);
        } else {
            query->stack.count = base;
            return false;
        }
    } while (pop_pair(query, base, &x, &y));
    return true;
}

bool ml_term_unify(ml_query *query, ml_term a, ml_term b)
{
    return unify(query, a, b, false);
}

bool ml_term_unify_with_occurs_check(ml_query *query, ml_term a, ml_term b)
{
    return unify(query, a, b, true);
}

bool ml_term_may_unify(ml_query *query, ml_term a, ml_term b)
{
    size_t boundary = query->boundary, trail_count = query->trail.count;
    size_t urgent_count = query->urgent.count;
    query->boundary = query->heap.count;
    bool unified = ml_term_unify(query, a, b);
    ml_query_undo(query, trail_count);
    query->boundary = boundary;
    query->urgent.count = urgent_count;
    return unified;
}

/* The stack holds the cells of the copy that still refer to the original. */
ml_term ml_term_as_body(ml_query *query, ml_term goal)
{
    if (!ml_joins_goals(ml_head(query, goal)))
        return goal;
    size_t base = query->stack.count, root = query->heap.count, steps = 0;
    ml_terms_push(query, &query->heap, goal);
    ml_terms_push(query, &query->stack, root);
    while (query->stack.count > base) {
        size_t cell = (size_t)ml_terms_pop(&query->stack);
        ml_term part = ml_resolve(query->heap.items, query->heap.items[cell]);
        if (ml_is_variable(part)) {
            part = ML_MAKE(query, CALL, part);
        } else if (!ml_is_callable(query, part)) {
            ml_query_type_error(query, "callable", goal);
        } else if (ml_joins_goals(ml_head(query, part))) {
            /* Copying fills the heap as fast as it walks, so the search for a cycle is its own. */
            if (++steps == MANY_GOALS)
                ml_term_check_finite(query, goal);
            ml_term original = part;
            part = ml_term_compound(query, ml_head(query, original), NULL);
            for (size_t side = 1; side <= 2; side++) {
                query->heap.items[ml_index_of(part) + side] = ml_argument(query, original, side);
                ml_terms_push(query, &query->stack, ml_index_of(part) + side);
            }
        }
        query->heap.items[cell] = part;
    }
    return query->heap.items[root];
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The standard order: variables, numbers, atoms, and compounds by arity and then by name. */
static int compare_heads(const ml_query *query, ml_term a, ml_term b)
{
    if (ml_tag_of(a) == ML_TERM_SMALL && ml_tag_of(b) == ML_TERM_SMALL)
        return ORDER(ml_small_of(a), ml_small_of(b));
    if (ml_is_variable(a) != ml_is_variable(b))
        return ml_is_variable(a) ? -1 : 1;
    if (ml_is_variable(a))
        return ORDER(a, b);
    ml_term_number x, y;
    bool a_is_number = ml_term_to_number(query, a, &x),
         b_is_number = ml_term_to_number(query, b, &y);
    if (a_is_number != b_is_number)
        return a_is_number ? -1 : 1;
    if (a_is_number) {
        int order = ml_term_number_compare(x, y);
        return order ? order : y.is_float - x.is_float;
    }
    a = ml_head(query, a);
    b = ml_head(query, b);
    if (a == b || ml_arity_of(a) != ml_arity_of(b))
        return ORDER(ml_arity_of(a), ml_arity_of(b));
    size_t a_size, b_size;
    const char *a_name = ml_term_name(query, a, &a_size), *b_name = ml_term_name(query, b, &b_size);
    int order = memcmp(a_name, b_name, ML_MIN(a_size, b_size));
    return order ? ORDER(order, 0) : ORDER(a_size, b_size);
}

int ml_term_compare(ml_query *query, ml_term a, ml_term b)
{
    size_t base = query->stack.count, steps = 0;
    ml_term x = a, y = b;
    do {
        int order = x == y ? 0 : compare_heads(query, x, y);
        if (order) {
            query->stack.count = base;
            return order;
        }
        if (x != y && ml_tag_of(x) == ML_TERM_COMPOUND) {
            ml_term_count_step(query, &steps, a, b);
            push_pairs(query, x, y);
        }
    } while (pop_pair(query, base, &x, &y));
    return 0;
}

uint64_t ml_term_variant_hash(ml_query *query, ml_term term, uint64_t seed)
{
    ml_term cells[LARGEST_HASHED], variables[LARGEST_HASHED];
    cells[0] = term;
    size_t count = 1, variable_count = 0;
    for (size_t i = 0; i < count; i++) {
        ml_term part = cells[i];
        cells[i] = ml_head(query, part);
        if (ml_is_variable(part)) {
            if (ml_is_suspended(query, part))
                return 0;
            size_t slot = 0;
            for (variables[variable_count] = part; variables[slot] != part;)
                slot++;
            variable_count += slot == variable_count;
            cells[i] = ML_TAGGED(ML_TERM_SLOT, slot);
        } else if (ml_tag_of(part) == ML_TERM_COMPOUND) {
            size_t arity = ml_arity_of(cells[i]);
            if (count + arity > LARGEST_HASHED)
                return 0;
            for (size_t place = 1; place <= arity; place++)
                cells[count++] = ml_argument(query, part, place);
        }
    }
    return XXH3_64bits_withSeed(cells, count * sizeof *cells, seed) | 1;
}
