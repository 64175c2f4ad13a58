/* Reclaims the heap by marking and sliding. Cells keep their order, and so their age. */
#include "logic/machine.h"

enum { GROUP = 64 };

/* For each group of cells `marks` has two words: its bits, and the marked cells before it. */
static bool is_marked(const uint64_t *marks, size_t cell)
{
    return marks[cell / GROUP * 2] >> cell % GROUP & 1;
}

static size_t new_index(const uint64_t *marks, size_t cell)
{
    const uint64_t *group = &marks[cell / GROUP * 2];
    return (size_t)group[1] + (size_t)__builtin_popcountll(group[0] & ((1ULL << cell % GROUP) - 1));
}

static bool refers(ml_term term)
{
    return ml_tag_of(term) <= ML_TERM_COMPOUND;
}

static void mark(ml_query *query, ml_term *root)
{
    uint64_t *marks = query->marks.items;
    const ml_term *heap = query->heap.items;
    size_t base = query->stack.count;
    if (refers(*root))
        ml_terms_push(query, &query->stack, *root);
    while (query->stack.count > base) {
        ml_term term = ml_terms_pop(&query->stack);
        if (ml_is_variable(term) && ml_is_suspended(query, term))
            term = ML_TAGGED(ML_TERM_COMPOUND, ml_index_of(term) - 1);
        size_t first = ml_index_of(term);
        if (is_marked(marks, first))
            continue;
        size_t arity = ml_is_variable(term) ? 0 : ml_arity_of(heap[first]);
        for (size_t cell = first + arity + 1; cell-- > first;) {
            if (!is_marked(marks, cell) && refers(heap[cell]))
                ml_terms_push(query, &query->stack, heap[cell]);
            marks[cell / GROUP * 2] |= 1ULL << cell % GROUP;
        }
    }
}

static void forward(ml_query *query, ml_term *term)
{
    if (refers(*term))
        *term = ML_TAGGED(ml_tag_of(*term), new_index(query->marks.items, ml_index_of(*term)));
}

static void visit_roots(ml_query *query, void (*visit)(ml_query *, ml_term *))
{
    ml_term *roots[] = {&query->now.goal, &query->now.next,  &query->proof,
                        &query->goal,     &query->variables, &query->now.watch};
    for (size_t i = 0; i < ML_COUNT(roots); i++)
        visit(query, roots[i]);
    for (size_t i = 0; i < query->choice_count; i++) {
        visit(query, &query->choices[i].now.goal);
        visit(query, &query->choices[i].now.next);
        visit(query, &query->choices[i].now.watch);
        visit(query, &query->choices[i].proof);
    }
}

/* Keeps the entries for cells that live on and are older than the choice that would undo them. */
static void slide_trail(ml_query *query)
{
    const uint64_t *marks = query->marks.items;
    size_t kept = 0, entry = 0, boundary = 0;
    for (size_t i = 0; i <= query->choice_count; i++) {
        ml_choice *choice = i < query->choice_count ? &query->choices[i] : NULL;
        for (; entry < (choice ? choice->trail_count : query->trail.count); entry++) {
            size_t cell = ml_index_of(query->trail.items[entry]);
            if (cell < boundary && is_marked(marks, cell))
                query->trail.items[kept++] = ML_TAGGED(ML_TERM_VARIABLE, new_index(marks, cell));
        }
        if (choice) {
            boundary = choice->heap_count;
            choice->heap_count = new_index(marks, boundary);
            choice->trail_count = kept;
        }
    }
    query->trail.count = kept;
    query->boundary = new_index(marks, boundary);
}

ML_VECTORISED static void slide_heap(ml_query *query, size_t groups)
{
    uint64_t *marks = query->marks.items;
    ml_term *heap = query->heap.items;
    size_t kept = 0;
    for (size_t group = 0; group < groups; group++) {
        marks[2 * group + 1] = kept;
        kept += (size_t)__builtin_popcountll(marks[2 * group]);
    }
    query->heap.count = kept;
    for (size_t group = 0, to = 0; group < groups; group++) {
        for (uint64_t bits = marks[2 * group]; bits; bits &= bits - 1, to++) {
            heap[to] = heap[group * GROUP + (size_t)__builtin_ctzll(bits)];
            forward(query, &heap[to]);
        }
    }
}

void ml_query_collect(ml_query *query)
{
    size_t groups = query->heap.count / GROUP + 1;
    ml_terms_reserve(query, &query->marks, 2 * groups);
    memset(query->marks.items, 0, 2 * groups * sizeof(uint64_t));
    query->marks.items[0] = 1; /* cell 0 stays out of use */
    visit_roots(query, mark);
    slide_heap(query, groups);
    slide_trail(query);
    visit_roots(query, forward);
    size_t live = query->heap.count + query->choice_count;
    size_t half = (size_t)(query->options.memory / sizeof(ml_term) / 2);
    size_t next = 3 * live > half ? ML_MAX(half, live + live / 2) : 3 * live;
    query->collect_at = ML_MAX(query->collect_at, next);
}
