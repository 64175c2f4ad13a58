/* What the engine's files share.
 *
 * The goals that remain are a chain of frames on the heap, so nothing recurs in C and one collector
 * reclaims everything. A failure is a longjmp to ml_query_protect; the query owns all scratch. */
#ifndef ML_LOGIC_MACHINE_H
#define ML_LOGIC_MACHINE_H
#include <setjmp.h>

#include "core/store.h"
#include "logic/logic.h"

typedef struct {
    ml_term *items;
    size_t count, capacity;
} ml_terms;

/* In a stored term each compound's cells lie together, and its word says where and how many. */
#define ML_STORED(start, size) ((ml_term)(size) << 33 | ML_TAGGED(ML_TERM_COMPOUND, start))
#define ML_STORED_START(word) ((size_t)((word) >> 3 & 0x3FFFFFFF))
#define ML_STORED_SIZE(word) ((size_t)((word) >> 33))

/* A call sees the clauses that were alive in the generation in which it began. */
typedef struct ml_clause {
    struct ml_clause *next, *next_with_key;
    uint64_t born, died;
    ml_term key; /* the head of the first argument; ML_NO_TERM for a variable */
    ml_term head, body;
    uint32_t size, slots, line;
    ml_term cells[];
} ml_clause;

typedef struct {
    ml_clause *first, *last, *first_alive;
    size_t count, dead, dead_kept, keyless;
    bool in_library, indexed;
    ml_store keys; /* numbers the chains */
    struct ml_clause_chain {
        ml_clause *first, *last;
    } * chains;
    size_t chains_capacity;
} ml_predicate;

/* `goal` is resolved. */
typedef bool ml_builtin(ml_query *query, ml_term goal);

typedef struct {
    uint16_t priority, left, right; /* the highest that each operand may have */
} ml_operator;

typedef struct {
    ml_builtin *builtin;
    /* A user's definition hides the library's, but not from the library itself. */
    ml_predicate *user, *library;
    ml_term atom;
    ml_operator prefix, infix, postfix;
} ml_symbol_entry;

struct ml_kb {
    ml_alloc *alloc;
    ml_store names;
    ml_buffer key;
    ml_symbol_entry *symbols;
    size_t symbols_capacity, clause_bytes;
    uint64_t generation;
    ml_query *queries;
    bool abandoned;
};

/* A goal and all that it inherits from its clause. Every field is a valid term. */
typedef struct {
    ml_term goal, next;
    ml_term place; /* see ML_PLACE */
    ml_term line;  /* of the user's nearest clause */
    ml_term watch; /* the loop check's hash of an ancestor */
} ml_goal;

/* `cut` is the number of choices that a cut keeps. The depth wraps round at 2^30. */
#define ML_PLACE(depth, cut, in_library)                                                           \
    ML_SMALL((uint64_t)(depth) << 31 | (uint64_t)(cut) << 1 | (in_library))
#define ML_PLACE_DEPTH(place) ((uint32_t)((place) >> 34))
#define ML_PLACE_CUT(place) ((size_t)((place) >> 4 & 0x3FFFFFFF))
#define ML_PLACE_IN_LIBRARY(place) ((bool)((place) >> 3 & 1))

typedef enum {
    ML_CHOICE_GOAL,    /* run `now` */
    ML_CHOICE_CLAUSES, /* go on from `clause` */
    ML_CHOICE_FAIL,    /* these two only report to the trace */
    ML_CHOICE_REDO,
} ml_choice_kind;

typedef struct {
    ml_predicate *predicate;
    ml_clause *clause;
    uint64_t generation;
    bool by_key;
} ml_clause_cursor;

typedef struct {
    ml_choice_kind kind;
    ml_goal now;
    ml_term proof;
    size_t heap_count, trail_count;
    ml_clause_cursor cursor;
} ml_choice;

typedef struct {
    char *text; /* ends with a zero */
    size_t size, at, clause_start, counted, line;
    ml_store names; /* of the clause's variables */
} ml_source;

struct ml_query {
    ml_terms heap, trail;
    size_t boundary; /* bindings below it are trailed */
    ml_goal now;
    ml_choice *choices;
    size_t choice_count, choices_capacity;
    ml_terms slots; /* a stored term's variables, while it is matched or copied */
    ml_terms stack; /* for walks over terms; each leaves it as it found it */
    ml_terms pending, stored, bags, marks;
    ml_term goal, variables, proof, unknown;
    size_t bag, collect_at, bytes;
    uint64_t inferences;
    bool must_backtrack, running;
    ml_kb *kb;
    ml_query *sibling;
    ml_query_options options;
    const ml_query_listener *listener;
    ml_source source;
    ml_buffer text;
    ml_status status;
    ml_error error;
    jmp_buf escape;
};

/* query.c */

/* While a goal runs, the message goes on to name it. */
_Noreturn void ml_query_raise(ml_query *query, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* "Expected `wanted`, got `term`." */
_Noreturn void ml_query_expected(ml_query *query, const char *wanted, ml_term term);
_Noreturn void ml_query_overflow(ml_query *query);
_Noreturn void ml_query_fail(ml_query *query, ml_status status);
/* As ml_grow, within the query's memory. */
void ml_query_grow(ml_query *query, void *array, size_t *capacity, size_t needed, size_t size);
void ml_query_add_text(ml_query *query, const char *text, size_t size);
/* Short text for a message. */
const char *ml_term_brief(ml_query *query, ml_term term);

static inline void ml_query_check(ml_query *query, ml_status status)
{
    if (status != ML_OK)
        ml_query_fail(query, status);
}

static inline void ml_terms_reserve(ml_query *query, ml_terms *list, size_t more)
{
    if (__builtin_expect(list->count + more > list->capacity, 0))
        ml_query_grow(query, &list->items, &list->capacity, list->count + more, sizeof(ml_term));
}

static inline void ml_terms_push(ml_query *query, ml_terms *list, ml_term term)
{
    ml_terms_reserve(query, list, 1);
    list->items[list->count++] = term;
}

static inline ml_term ml_terms_pop(ml_terms *list)
{
    return list->items[--list->count];
}

static inline ml_term ml_resolve(const ml_term *heap, ml_term term)
{
    while (ml_tag_of(term) == ML_TERM_VARIABLE && heap[ml_index_of(term)] != term)
        term = heap[ml_index_of(term)];
    return term;
}

static inline ml_term ml_head(const ml_query *query, ml_term term)
{
    return ml_tag_of(term) == ML_TERM_COMPOUND ? query->heap.items[ml_index_of(term)] : term;
}

static inline ml_term ml_argument(const ml_query *query, ml_term term, size_t place)
{
    return ml_resolve(query->heap.items, query->heap.items[ml_index_of(term) + place]);
}

static inline bool ml_is_variable(ml_term term)
{
    return ml_tag_of(term) == ML_TERM_VARIABLE;
}

/* An atom or a compound, and no number in two halves. */
static inline bool ml_is_callable(const ml_query *query, ml_term term)
{
    ml_term head = ml_head(query, term);
    return ml_tag_of(head) == ML_TERM_SYMBOL && head != ML_KNOWN(FLOAT) && head != ML_KNOWN(LARGE);
}

static inline void ml_bind(ml_query *query, ml_term variable, ml_term value)
{
    if (ml_index_of(variable) < query->boundary)
        ml_terms_push(query, &query->trail, variable);
    query->heap.items[ml_index_of(variable)] = value;
}

static inline ml_symbol_entry *ml_entry(const ml_query *query, ml_term symbol)
{
    return &query->kb->symbols[ml_id_of(symbol)];
}

#define ML_MAKE(query, key, ...) ml_term_compound(query, ML_KNOWN(key), (ml_term[]){__VA_ARGS__})

/* kb.c */
ml_status ml_kb_symbol(ml_kb *kb, const char *name, size_t size, size_t arity, ml_term *out);
/* False for a type other than xfx, fy and their kin. */
bool ml_kb_set_operator(ml_kb *kb, ml_term atom, int priority, const char *type);

/* terms.c */
/* Pops the stack down to `base` into a list that ends in `tail`. */
ml_term ml_term_list(ml_query *query, size_t base, ml_term tail);
/* Pushes a list's items on the stack, and gives what it ends in. */
ml_term ml_term_spread(ml_query *query, ml_term list);
bool ml_term_is_cyclic(ml_query *query, ml_term term);
int ml_term_compare(ml_query *query, ml_term a, ml_term b);
/* Equal for terms that differ only in their variables' names; 0 for a large term. */
uint64_t ml_term_variant_hash(ml_query *query, ml_term term, uint64_t seed);
void ml_query_undo(ml_query *query, size_t trail_count);
void ml_term_check_walk(ml_query *query, size_t steps, ml_term a, ml_term b);

/* Call for each compound of a walk over `a` and `b`: it ends one that would never end. */
static inline void ml_term_count_step(ml_query *query, size_t *steps, ml_term a, ml_term b)
{
    if (__builtin_expect((++*steps & 0xFFF) == 0, 0))
        ml_term_check_walk(query, *steps, a, b);
}

/* stored.c */
/* Writes the term into query->stored, and gives its word, which is also the first cell. Its
 * variables lie in order just past the end of the trail. In a `rule`, Head :- Body, the body is
 * checked, and a variable that stands as a goal is wrapped in call/1. */
ml_term ml_term_store(ml_query *query, ml_term term, bool rule, size_t *slots);

/* Makes ready to match and load the parts of one stored term. */
static inline void ml_query_open_stored(ml_query *query, size_t size, size_t slots)
{
    ml_terms_reserve(query, &query->heap, size + 1);
    ml_terms_reserve(query, &query->slots, slots + 4);
    /* Four at a time: most clauses have few, and a call to memset would cost more. */
    for (ml_term *slot = query->slots.items, *end = slot + slots; slot < end; slot += 4) {
        slot[0] = slot[1] = slot[2] = slot[3] = ML_NO_TERM;
        __asm__("" ::: "memory");
    }
}

/* Copies a part of the open stored term, which is no bare variable, to the heap. */
static inline ml_term ml_term_load(ml_query *query, const ml_term *cells, ml_term word)
{
    if (ml_tag_of(word) != ML_TERM_COMPOUND)
        return word;
    size_t start = ML_STORED_START(word), size = ML_STORED_SIZE(word), top = query->heap.count;
    ml_term *copy = query->heap.items + top, *slots = query->slots.items;
    for (size_t i = 0; i < size; i++) {
        ml_term cell = cells[start + i];
        if (ml_tag_of(cell) == ML_TERM_SLOT) {
            ml_term *slot = &slots[ml_index_of(cell)];
            cell = *slot ? *slot : (*slot = ML_TAGGED(ML_TERM_VARIABLE, top + i));
        } else if (ml_tag_of(cell) == ML_TERM_COMPOUND) {
            cell = ML_TAGGED(ML_TERM_COMPOUND, ML_STORED_START(cell) - start + top);
        }
        copy[i] = cell;
    }
    query->heap.count = top + size;
    return ML_TAGGED(ML_TERM_COMPOUND, top);
}

/* clauses.c */
/* The definition that a new clause for `head` belongs to; it is made when there is none. */
ml_predicate *ml_query_define(ml_query *query, ml_term head);
void ml_query_add_clause(ml_query *query, ml_term term, bool first, size_t line);
void ml_query_erase_clause(ml_query *query, ml_predicate *predicate, ml_clause *clause);
/* The first of the clauses with this key. */
ml_clause *ml_predicate_look_up(ml_query *query, ml_predicate *predicate, ml_term key);
void ml_predicate_free(ml_kb *kb, ml_predicate *predicate);

/* parser.c */
/* The next clause, or the goal; ML_NO_TERM at the end. Sets query->variables. */
ml_term ml_query_read(ml_query *query);
/* The line of a place in the source, from 1. */
size_t ml_source_line(ml_source *source, size_t at);

/* writer.c */
/* Adds to query->text. */
void ml_term_write(ml_query *query, ml_term term, bool quoted, size_t limit);

/* arithmetic.c */
ml_term_number ml_term_evaluate(ml_query *query, ml_term term);
int ml_term_number_compare(ml_term_number a, ml_term_number b);

/* collector.c */
void ml_query_collect(ml_query *query);

/* builtins.c and text_builtins.c: each list ends with a NULL name. */
typedef struct {
    const char *name;
    uint32_t arity;
    ml_builtin *run;
} ml_builtin_row;

extern const ml_builtin_row ml_term_builtins[], ml_text_builtins[];
int64_t ml_query_integer(ml_query *query, ml_term term);
/* As ml_term_spread, for a list that must be whole. Gives the stack's count before. */
size_t ml_query_spread_list(ml_query *query, ml_term list);

#endif
