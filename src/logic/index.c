/* Indexes on a predicate's clauses, each built when a call first needs it.
 *
 * An index serves one mode, which says for each argument how many of its symbols are known, from
 * the left, and which parts among them are holes to pass over, as the first is in _-7. A clause
 * lies on the chain for the hash of those symbols, or on the open chain when it has a variable
 * among them. A call follows its own chain and the open one, in the clauses' order. */
#include "logic/machine.h"

enum {
    MOST_INDEXES = 12,
    MOST_ARGUMENTS = 16,
    LEVEL_BITS = 4, /* of a mode, for each argument: the number of parts, or WHOLE */
    WHOLE = 15,
    MOST_SYMBOLS = 256, /* that WHOLE stands for */
    FEW_OPEN = 8,
};

typedef struct {
    ml_clause *first, *last;
} chain;

typedef struct {
    uint64_t levels;
    uint16_t holes[MOST_ARGUMENTS]; /* a bit for each of an argument's first parts */
} index_mode;

struct ml_clause_index {
    index_mode mode;
    bool is_built;
    ml_store keys; /* numbers the chains */
    chain *chains, open;
    ml_clause **next; /* by a clause's number */
    size_t chains_capacity, next_capacity;
};

/* What the clauses hold in one argument. */
typedef struct {
    uint32_t variables, partial; /* clauses with a variable there, and with one inside it */
    unsigned least_level;        /* among the partial ones */
} argument_counts;

typedef struct ml_indexes {
    bool is_counted;
    argument_counts arguments[MOST_ARGUMENTS];
    size_t count;
    ml_clause_index items[MOST_INDEXES];
} ml_indexes;

/* The head of a call, on the heap, or of a clause, in its own cells. */
typedef struct {
    const ml_term *cells;
    size_t start, arity;
    bool is_stored;
} head_view;

static head_view view_of_clause(const ml_clause *clause)
{
    size_t start = ML_STORED_START(clause->head);
    return (head_view){clause->cells, start,
                       ML_MIN(ml_arity_of(clause->cells[start]), MOST_ARGUMENTS), true};
}

/* Adds up to `level` parts of an argument to the hash, except for the holes. Gives how many came
 * before a variable, or WHOLE when it met none. With `found`, it notes an early variable there as
 * a hole, and goes on. */
__attribute__((always_inline)) static inline unsigned hash_argument(const head_view *head,
                                                                    size_t argument, unsigned level,
                                                                    unsigned holes, uint16_t *found,
                                                                    uint64_t *hash)
{
    struct {
        size_t at, end;
    } open[MOST_SYMBOLS + 1];
    size_t depth = 0, most = level == WHOLE ? MOST_SYMBOLS : level;
    open[0].at = head->start + 1 + argument;
    open[0].end = open[0].at + 1;
    for (size_t count = 0; count < most; count++, holes >>= 1) {
        for (; open[depth].at == open[depth].end; depth--)
            if (depth == 0)
                return WHOLE;
        ml_term part = head->cells[open[depth].at++];
        if (holes & 1)
            continue;
        if (!head->is_stored)
            part = ml_resolve(head->cells, part);
        if (ml_is_variable(part) || ml_tag_of(part) == ML_TERM_SLOT) {
            if (!found || count == 0 || count >= WHOLE - 1)
                return (unsigned)ML_MIN(count, WHOLE - 1);
            *found |= 1U << count;
            continue;
        }
        if (ml_tag_of(part) == ML_TERM_COMPOUND) {
            size_t start = head->is_stored ? ML_STORED_START(part) : ml_index_of(part);
            part = head->cells[start];
            open[++depth].at = start + 1;
            open[depth].end = start + 1 + ml_arity_of(part);
        }
        *hash = (ml_rotate_left(*hash, 29) ^ part) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return WHOLE;
}

/* False when the head has a variable where the mode needs a symbol. */
static bool hash_head(const head_view *head, const index_mode *mode, uint64_t *hash)
{
    *hash = 0;
    uint64_t levels = mode->levels;
    for (size_t argument = 0; levels; argument++, levels >>= LEVEL_BITS) {
        unsigned level = levels & WHOLE;
        if (level &&
            hash_argument(head, argument, level, mode->holes[argument], NULL, hash) != WHOLE)
            return false;
    }
    return true;
}

static void count_clause(ml_indexes *indexes, const ml_clause *clause)
{
    head_view head = view_of_clause(clause);
    for (size_t argument = 0; argument < head.arity; argument++) {
        argument_counts *counts = &indexes->arguments[argument];
        unsigned level = hash_argument(&head, argument, WHOLE, 0, NULL, &(uint64_t){0});
        if (level == 0) {
            counts->variables++;
        } else if (level != WHOLE) {
            counts->least_level = counts->partial++ ? ML_MIN(counts->least_level, level) : level;
        }
    }
}

static void link_clause(ml_query *query, ml_clause_index *index, ml_clause *clause, bool first)
{
    ml_alloc *alloc = query->kb->alloc;
    ml_query_check(query, ML_RESERVE(alloc, index->next, index->next_capacity, clause->number + 1));
    head_view head = view_of_clause(clause);
    chain *list = &index->open;
    uint64_t hash;
    if (hash_head(&head, &index->mode, &hash)) {
        uint32_t id = 0;
        bool added = false;
        ml_state key = {(const uint8_t *)&hash, sizeof hash, 0};
        ml_query_check(
            query, ML_RESERVE(alloc, index->chains, index->chains_capacity, index->keys.count + 1));
        ml_query_check(query, ml_store_add(&index->keys, key, ml_state_hash(key), &id, &added));
        list = &index->chains[id];
        if (added)
            list->first = NULL;
    }
    index->next[clause->number] = first ? list->first : NULL;
    if (!list->first)
        *list = (chain){clause, clause};
    else if (first)
        list->first = clause;
    else
        list->last = index->next[list->last->number] = clause;
}

/* A clause's chain depends on the mode alone, so a call that is under way is not disturbed. */
static void build(ml_query *query, const ml_predicate *predicate, ml_clause_index *index)
{
    ml_store_free(&index->keys);
    index->open.first = NULL;
    for (ml_clause *clause = predicate->first; clause; clause = clause->next)
        link_clause(query, index, clause, false);
    index->is_built = true;
}

static ml_indexes *counted_indexes(ml_query *query, ml_predicate *predicate)
{
    if (!predicate->indexes)
        predicate->indexes = ml_calloc(query->kb->alloc, 1, sizeof(ml_indexes));
    ml_indexes *indexes = predicate->indexes;
    if (!indexes)
        ml_query_fail(query, ML_NO_MEMORY);
    if (!indexes->is_counted) {
        memset(indexes->arguments, 0, sizeof indexes->arguments);
        for (const ml_clause *clause = predicate->first; clause; clause = clause->next)
            count_clause(indexes, clause);
        indexes->is_counted = true;
    }
    return indexes;
}

/* All that the call knows, less what would put more than `most_open` clauses on the open chain. */
static index_mode mode_of(const ml_indexes *indexes, const head_view *call, size_t most_open)
{
    index_mode mode = {0};
    for (size_t argument = 0; argument < call->arity; argument++) {
        const argument_counts *counts = &indexes->arguments[argument];
        if (counts->variables > most_open)
            continue;
        bool many_partial = counts->partial && counts->variables + counts->partial > most_open;
        unsigned most = many_partial ? counts->least_level : WHOLE;
        /* With holes a mode reaches further in, so it needs clauses that have no variable there. */
        uint16_t *holes = many_partial || counts->partial > FEW_OPEN ? NULL : &mode.holes[argument];
        unsigned known = hash_argument(call, argument, most, 0, holes, &(uint64_t){0});
        mode.levels |= (uint64_t)ML_MIN(known, most) << argument * LEVEL_BITS;
    }
    return mode;
}

/* When there is no room for another index, any that the call can use will do. */
static ml_clause_index *index_for(ml_query *query, ml_indexes *indexes, const head_view *call,
                                  const index_mode *mode)
{
    for (size_t i = 0; i < indexes->count; i++)
        if (!memcmp(&indexes->items[i].mode, mode, sizeof *mode))
            return &indexes->items[i];
    if (indexes->count < MOST_INDEXES) {
        indexes->items[indexes->count] = (ml_clause_index){*mode, .keys = {query->kb->alloc}};
        return &indexes->items[indexes->count++];
    }
    ml_clause_index *best = NULL;
    for (ml_clause_index *index = indexes->items; index < indexes->items + MOST_INDEXES; index++)
        if (hash_head(call, &index->mode, &(uint64_t){0}) &&
            (!best || index->keys.count > best->keys.count))
            best = index;
    return best;
}

/* Erased clauses that no call can reach are cut out on the way, except the chain's last. */
static ml_clause *next_on_chain(const ml_clause_index *index, const ml_clause *clause)
{
    ml_clause **link = &index->next[clause->number];
    while (*link && (*link)->died == ML_UNSEEN && index->next[(*link)->number])
        *link = index->next[(*link)->number];
    return *link;
}

static ml_clause *candidate(const ml_clause_cursor *cursor, ml_clause *clause, ml_term key)
{
    while (clause && !ml_is_candidate(clause, key, cursor->generation))
        clause = next_on_chain(cursor->index, clause);
    return clause;
}

/* No new call can see an erased clause, so those at the front are dropped for good. */
static ml_clause *first_alive(const ml_clause_index *index, chain *list)
{
    while (list->first && list->first->died != UINT64_MAX)
        list->first = index->next[list->first->number];
    return list->first;
}

static void put_earlier_first(ml_clause_cursor *cursor)
{
    ml_clause *clause = cursor->clause, *other = cursor->other;
    if (other && (!clause || other->order < clause->order)) {
        cursor->clause = other;
        cursor->other = clause;
    }
}

bool ml_index_look_up(ml_query *query, ml_clause_cursor *cursor, ml_term head, ml_term key)
{
    if (ml_tag_of(head) != ML_TERM_COMPOUND)
        return false;
    ml_predicate *predicate = cursor->predicate;
    ml_indexes *indexes = counted_indexes(query, predicate);
    head_view call = {query->heap.items, ml_index_of(head),
                      ML_MIN(ml_arity_of(ml_head(query, head)), MOST_ARGUMENTS), false};
    index_mode mode = mode_of(indexes, &call, ML_MIN(FEW_OPEN, predicate->count / 4));
    if (!mode.levels)
        mode = mode_of(indexes, &call, predicate->count / 2);
    ml_clause_index *index = cursor->index =
        mode.levels ? index_for(query, indexes, &call, &mode) : NULL;
    if (!index)
        return false;
    if (!index->is_built)
        build(query, predicate, index);
    uint64_t hash;
    hash_head(&call, &index->mode, &hash);
    ml_state bytes = {(const uint8_t *)&hash, sizeof hash, 0};
    uint32_t id = ml_store_find(&index->keys, bytes, ml_state_hash(bytes));
    if (id != ML_NO_STATE)
        cursor->clause = candidate(cursor, first_alive(index, &index->chains[id]), key);
    cursor->other = candidate(cursor, first_alive(index, &index->open), key);
    put_earlier_first(cursor);
    return true;
}

void ml_index_advance(ml_query *query, ml_clause_cursor *cursor, ml_term key)
{
    if (!cursor->index->is_built)
        build(query, cursor->predicate, cursor->index);
    cursor->clause = candidate(cursor, next_on_chain(cursor->index, cursor->clause), key);
    put_earlier_first(cursor);
}

void ml_indexes_add(ml_query *query, ml_predicate *predicate, ml_clause *clause, bool first)
{
    ml_indexes *indexes = predicate->indexes;
    if (!indexes)
        return;
    count_clause(indexes, clause);
    /* If memory runs out half way, no index that lacks the clause may count as built. */
    bool was_built[MOST_INDEXES];
    size_t count = indexes->count;
    for (size_t i = 0; i < count; i++) {
        was_built[i] = indexes->items[i].is_built;
        indexes->items[i].is_built = false;
    }
    for (size_t i = 0; i < count; i++) {
        if (was_built[i])
            link_clause(query, &indexes->items[i], clause, first);
        indexes->items[i].is_built = was_built[i];
    }
}

void ml_indexes_invalidate(ml_predicate *predicate)
{
    if (!predicate->indexes)
        return;
    predicate->indexes->is_counted = false;
    for (size_t i = 0; i < predicate->indexes->count; i++)
        predicate->indexes->items[i].is_built = false;
}

void ml_indexes_free(ml_kb *kb, ml_predicate *predicate)
{
    for (size_t i = 0; predicate->indexes && i < predicate->indexes->count; i++) {
        ml_clause_index *index = &predicate->indexes->items[i];
        ml_store_free(&index->keys);
        ml_free(kb->alloc, index->chains);
        ml_free(kb->alloc, index->next);
    }
    ml_free(kb->alloc, predicate->indexes);
}
