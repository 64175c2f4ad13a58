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

/* In place of the generation in which a clause died: no call that is under way can reach it. */
#define ML_UNSEEN 0

/* A call sees the clauses that were alive in the generation in which it began. */
typedef struct ml_clause {
    struct ml_clause *next;
    uint64_t born, died; /* see ML_UNSEEN */
    int64_t order;       /* rises along the predicate's list */
    ml_term key;         /* the head of the first argument; ML_NO_TERM for a variable */
    ml_term head, body;
    uint32_t size, slots, line;
    uint32_t number; /* its place in the arrays of an index */
    ml_term cells[];
} ml_clause;

typedef struct ml_clause_index ml_clause_index;

typedef struct {
    ml_clause *first, *last, *first_alive;
    size_t count, dead, dead_kept; /* `count` includes the dead */
    bool in_library, is_dynamic;
    struct ml_indexes *indexes; /* NULL until a call needs one */
} ml_predicate;

/* `goal` is resolved. */
typedef bool ml_builtin(ml_query *query, ml_term goal);

enum { ML_HIGHEST_PRIORITY = 1200 };

typedef struct {
    uint16_t priority, left, right; /* the highest that each operand may have */
} ml_operator;

typedef struct {
    ml_builtin *builtin;
    /* A user's definition hides the library's, but not from the library itself. */
    ml_predicate *user, *library;
    ml_term atom;        /* of the same name; ML_NO_TERM until it is asked for */
    ml_term last_symbol; /* of the same name and the arity that was last asked for */
    uint32_t characters; /* in the name */
    ml_operator prefix, infix, postfix;
    bool is_core; /* a user cannot define it */
    bool is_test; /* a core predicate that binds no variable */
} ml_symbol_entry;

typedef enum { ML_TEXT_ATOM, ML_TEXT_CODES, ML_TEXT_CHARS } ml_text_form;

struct ml_kb {
    ml_alloc *alloc;
    ml_store names;
    ml_buffer key;
    ml_symbol_entry *symbols;
    size_t symbols_capacity, clause_bytes;
    uint64_t generation; /* rises with each change that backtracking does not undo */
    ml_query *queries;
    ml_kb *base;      /* that lends the library's clauses */
    size_t borrowers; /* whose base this is */
    size_t column;    /* that the output has reached */
    ml_text_form double_quotes;
    ml_random random; /* in use once the program has called set_random/1 */
    bool has_random, occurs_check, unknown_fails, abandoned;
};

/* A goal and all that it inherits from its clause. Every field is a valid term. */
typedef struct {
    ml_term goal, next;
    ml_term place; /* see ML_PLACE */
    ml_term line;  /* of the user's nearest clause */
    ml_term watch; /* what the loop check knows of an ancestor */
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
    ML_CHOICE_CATCH,   /* the state that a throw returns to; it offers nothing to a failure */
    ML_CHOICE_SPENT,   /* an else that a soft cut has taken away */
    ML_CHOICE_FAIL,    /* these two only report to the trace */
    ML_CHOICE_REDO,
} ml_choice_kind;

typedef struct {
    ml_predicate *predicate;
    ml_clause *clause;
    uint64_t generation;
    /* With an index the candidates lie on two chains, and `other` is next on the second. */
    ml_clause_index *index;
    ml_clause *other;
} ml_clause_cursor;

typedef struct {
    ml_choice_kind kind;
    ml_goal now;
    ml_term proof;
    size_t heap_count, trail_count;
    union {
        ml_clause_cursor cursor;
        struct {
            size_t bag, captures;
        } open; /* of a catch: what had been opened before it */
    };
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
    ml_terms urgent;   /* goals to run before any other, such as those that a binding has woken */
    ml_terms captures; /* for each with_output_to: where its text begins, and the column before */
    ml_term goal, variables, proof, unknown;
    ml_term ball; /* what is being thrown */
    size_t bag, collect_at;
    uint64_t bytes, inferences;
    struct {
        ml_store answers;
        uint64_t new_answers, watches;
    } loops;
    struct {
        ml_term atom;
        size_t character, byte;
    } last_offset; /* saves sub_atom from counting a long name's characters again */
    ml_random random;
    bool must_backtrack, running, has_overflowed;
    ml_kb *kb;
    ml_query *sibling;
    ml_query_options options;
    const ml_query_listener *listener;
    ml_source source;
    ml_source outer_source; /* set aside while an atom is read as a term */
    ml_buffer text, captured;
    ml_status status;
    ml_error error;
    jmp_buf escape;
};

/* errors.c */

/* Ends the query, whatever catch/3 is waiting. While a goal runs, the message goes on to name it.
 */
_Noreturn void ml_query_raise(ml_query *query, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Throws error(formal, Context). The message is for when nothing catches it. */
_Noreturn void ml_query_throw(ml_query *query, ml_term formal, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Each throws an instantiation error when the term is a variable. */
_Noreturn void ml_query_type_error(ml_query *query, const char *type, ml_term term);
_Noreturn void ml_query_domain_error(ml_query *query, const char *domain, ml_term term);
_Noreturn void ml_query_overflow(ml_query *query);
_Noreturn void ml_query_fail(ml_query *query, ml_status status);
/* Short text for a message. */
const char *ml_term_brief(ml_query *query, ml_term term);

/* query.c */

/* As ml_grow, within the query's memory. */
void ml_query_grow(ml_query *query, void *array, size_t *capacity, size_t needed, size_t size);
void ml_query_add_text(ml_query *query, const char *text, size_t size);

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

static inline bool ml_is_compound(const ml_query *query, ml_term term)
{
    return ml_tag_of(term) == ML_TERM_COMPOUND && ml_is_callable(query, term);
}

/* Whether the symbol is a comma, a semicolon or an arrow, whose two arguments are goals. */
static inline bool ml_joins_goals(ml_term symbol)
{
    return symbol == ML_KNOWN(AND) || symbol == ML_KNOWN(OR) || symbol == ML_KNOWN(IF) ||
           symbol == ML_KNOWN(SOFT_IF);
}

static inline void ml_bind_without_waking(ml_query *query, ml_term variable, ml_term value)
{
    if (ml_index_of(variable) < query->boundary)
        ml_terms_push(query, &query->trail, variable);
    query->heap.items[ml_index_of(variable)] = value;
}

/* A variable on which goals wait is the first argument of '$suspended'(Variable, Goals). */
static inline bool ml_is_suspended(const ml_query *query, ml_term variable)
{
    return query->heap.items[ml_index_of(variable) - 1] == ML_KNOWN(SUSPENDED);
}

static inline void ml_bind(ml_query *query, ml_term variable, ml_term value)
{
    if (__builtin_expect(ml_is_suspended(query, variable), 0))
        ml_terms_push(query, &query->urgent, query->heap.items[ml_index_of(variable) + 1]);
    ml_bind_without_waking(query, variable, value);
}

static inline ml_symbol_entry *ml_entry(const ml_query *query, ml_term symbol)
{
    return &query->kb->symbols[ml_id_of(symbol)];
}

#define ML_MAKE(query, key, ...) ml_term_compound(query, ML_KNOWN(key), (ml_term[]){__VA_ARGS__})
/* As ML_MAKE, for a name that the engine does not know by number. */
#define ML_BUILD(query, name, ...)                                                                 \
    ml_term_named(query, name, sizeof((ml_term[]){__VA_ARGS__}) / sizeof(ml_term),                 \
                  (ml_term[]){__VA_ARGS__})
#define ML_ATOM(query, name) ml_term_named(query, name, 0, NULL)

/* kb.c */
ml_term ml_term_named(ml_query *query, const char *name, size_t arity, const ml_term *arguments);
/* Name/Arity. */
ml_term ml_term_indicator(ml_query *query, ml_term symbol);
/* Whether the term is the atom of that name. */
bool ml_term_is_named(const ml_query *query, ml_term term, const char *name);
/* False for a type other than xfx, fy and their kin. */
bool ml_kb_set_operator(ml_kb *kb, ml_term atom, int priority, const char *type);

/* terms.c */
/* Pops the stack down to `base` into a list that ends in `tail`. */
ml_term ml_term_list(ml_query *query, size_t base, ml_term tail);
/* Pushes a list's items on the stack, and gives what it ends in. */
ml_term ml_term_spread(ml_query *query, ml_term list);
bool ml_term_unify_with_occurs_check(ml_query *query, ml_term a, ml_term b);
/* Whether the terms unify, if the goals that this would wake agree. It leaves nothing bound. */
bool ml_term_may_unify(ml_query *query, ml_term a, ml_term b);
/* The goal that call/1 runs: each variable that stands as a goal in it is wrapped in call/1. */
ml_term ml_term_as_body(ml_query *query, ml_term goal);
bool ml_term_is_cyclic(ml_query *query, ml_term term);
int ml_term_compare(ml_query *query, ml_term a, ml_term b);
/* Equal for terms that differ only in their variables' names; 0 for a large term, and for one on
 * which goals wait. */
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

/* Copies a whole stored term to the heap. */
ml_term ml_term_load_all(ml_query *query, const ml_term *cells, size_t size, size_t slots);

/* clauses.c */
/* The definition that a new clause for `head` belongs to; it is made when there is none. */
ml_predicate *ml_query_define(ml_query *query, ml_term head);
void ml_query_add_clause(ml_query *query, ml_term term, bool first, size_t line);
void ml_query_erase_clause(ml_query *query, ml_predicate *predicate, ml_clause *clause);
void ml_predicate_free(ml_kb *kb, ml_predicate *predicate);

/* Whether a call sees the clause, and its first argument, whose head is `key`, may match. */
static inline bool ml_is_candidate(const ml_clause *clause, ml_term key, uint64_t generation)
{
    return (clause->key == key || !key || !clause->key) && clause->born <= generation &&
           generation < clause->died;
}

/* index.c */
/* Moves a new cursor to the first candidate for `head`. False when no index can help. */
bool ml_index_look_up(ml_query *query, ml_clause_cursor *cursor, ml_term head, ml_term key);
/* Moves a cursor that has an index to its next candidate. */
void ml_index_advance(ml_query *query, ml_clause_cursor *cursor, ml_term key);
void ml_indexes_add(ml_query *query, ml_predicate *predicate, ml_clause *clause, bool first);
/* Call when clauses have been freed. Each index is built again when it is next used. */
void ml_indexes_invalidate(ml_predicate *predicate);
void ml_indexes_free(ml_kb *kb, ml_predicate *predicate);

/* loops.c */
enum { ML_LOOP_PERIOD = 8192, ML_LOOP_WINDOW_START = 4096, ML_LOOP_WINDOW = 256 };
/* Raises when the call is endless. Gives a goal to run each time that it succeeds, or none. */
ml_term ml_query_check_loop(ml_query *query, ml_term goal, bool first_in_window);
/* Runs that goal. */
void ml_query_note_answer(ml_query *query, ml_term answered);

/* parser.c */
/* The next clause, or ML_NO_TERM at the end; or with `whole` the one term that the source holds.
 * Gives a list of Name-Variable too. */
ml_term ml_query_read(ml_query *query, bool whole, ml_term *variables);
/* Reads the term in query->text. */
ml_term ml_query_read_text(ml_query *query, ml_term *variables);
/* Goes back to the source that ml_query_read_text set aside, if there is one. */
void ml_query_restore_source(ml_query *query);
/* The line of a place in the source, from 1. */
size_t ml_source_line(ml_source *source, size_t at);

/* writer.c */
typedef struct {
    bool quoted;
    bool spaced; /* a space follows each comma, as in a listing */
    bool ignore_operators;
    int priority; /* the highest that needs no brackets; 0 stands for 1200 */
    size_t limit; /* other than 0, it cuts the text near that many bytes */
} ml_write_style;

/* Adds to query->text. */
void ml_term_write(ml_query *query, ml_term term, ml_write_style style);

/* arithmetic.c */
ml_term_number ml_term_evaluate(ml_query *query, ml_term term);
ml_random *ml_query_random(ml_query *query);
int ml_term_number_compare(ml_term_number a, ml_term_number b);

/* collector.c */
void ml_query_collect(ml_query *query);

#endif
