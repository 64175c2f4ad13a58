/* Horn clauses in Prolog's syntax: a knowledge base, and queries that can pause and go on. */
#ifndef ML_LOGIC_H
#define ML_LOGIC_H
#include "core/random.h"
#include "core/trace.h"
#include "logic/term.h"

typedef struct ml_kb ml_kb;
typedef struct ml_query ml_query;

/* It knows the built-in predicates; the list library is a text to consult. */
ml_status ml_kb_new(ml_alloc *alloc, ml_kb **out);
/* One that shares the library of `base`, which must have no other clauses. It keeps `base` alive.
 */
ml_status ml_kb_new_sharing(ml_kb *base, ml_kb **out);
/* Accepts NULL. Queries that are still open keep it alive. */
void ml_kb_free(ml_kb *kb);
/* Steps through the user's predicates; start `cursor` at 0. Lends the name. */
bool ml_kb_next_predicate(const ml_kb *kb, size_t *cursor, const char **name, uint32_t *arity);

typedef enum { ML_READ_GOAL, ML_READ_CLAUSES, ML_READ_LIBRARY } ml_query_reading;

typedef struct {
    ml_query_reading reading; /* clauses are added, and then the query has its one answer */
    uint64_t memory;          /* bytes for terms and open choices; see ML_QUERY_MOST_MEMORY */
    bool proving;             /* keep the steps of each answer's proof */
    bool loop_check;
    ml_random *random; /* lent for the query's life; without it, `seed` starts a generator */
    uint64_t seed;
} ml_query_options;

/* A larger allowance is cut to this. Arrays grow by doubling, so it leaves room in 32 bits. */
#define ML_QUERY_MOST_MEMORY (SIZE_MAX > UINT32_MAX ? UINT64_C(4) << 30 : UINT64_C(512) << 20)

/* Either may be NULL. They may longjmp; afterwards the query is only freed. */
typedef struct {
    const ml_trace *trace;
    void (*output)(void *self, const char *text, size_t size);
    void *self;
} ml_query_listener;

/* Copies the text. Free `*out` also after a failure, which ml_query_error explains when `*out` is
 * not NULL. After any failure of any call, the query is only asked for its error and freed. */
ml_status ml_query_new(ml_kb *kb, const char *text, size_t size, ml_query_options options,
                       ml_query **out);
/* Accepts NULL. */
void ml_query_free(ml_query *query);

/* Runs at most `budget` goals towards the next answer; ML_PAUSED means call again. */
ml_status ml_query_step(ml_query *query, size_t budget, const ml_query_listener *listener,
                        bool *found);
uint64_t ml_query_inferences(const ml_query *query);
const ml_error *ml_query_error(const ml_query *query);
/* Whether the failure was for want of memory: the query's allowance, or the whole program's. */
bool ml_query_ran_out_of_memory(const ml_query *query);
/* Lends the name of the predicate whose absence was the error; otherwise NULL. */
const char *ml_query_unknown(const ml_query *query);

/* The functions below fail by leaving `work`, which must hold nothing that needs freeing. */
ml_status ml_query_protect(ml_query *query, void (*work)(ml_query *, void *), void *user);

/* A list of Name-Variable, for the goal's variables in the order of their first use. */
ml_term ml_query_variables(const ml_query *query);

typedef enum { ML_BY_FACT, ML_BY_RULE, ML_BY_BUILT_IN, ML_BY_NEGATION } ml_proof_reason;

typedef struct {
    ml_term goal;
    ml_proof_reason by;
    uint32_t depth, line; /* its parent is the nearest earlier step of less depth */
} ml_proof_step;

/* Steps through the answer's proof from its last step to its first; start `cursor` at 0. */
bool ml_query_proof_step(const ml_query *query, ml_term *cursor, ml_proof_step *out);
ml_term ml_query_goal(const ml_query *query);

/* What a term stands for now. The others expect and give terms that are resolved. */
ml_term ml_term_resolve(const ml_query *query, ml_term term);
/* The symbol of an atom or a compound; any other term as it is. */
ml_term ml_term_head(const ml_query *query, ml_term term);
/* `place` counts from 1. */
ml_term ml_term_argument(const ml_query *query, ml_term term, size_t place);
bool ml_term_to_number(const ml_query *query, ml_term term, ml_term_number *out);
/* Lends the name until the next new symbol. `size` may be NULL. */
const char *ml_term_name(const ml_query *query, ml_term symbol, size_t *size);
/* Fails for a cyclic term, and for one that outgrows the memory when it is written in full. */
void ml_term_check_finite(ml_query *query, ml_term term);
/* Lends text that reads back as the term. A `limit` other than 0 cuts it near that many bytes. */
const char *ml_term_text(ml_query *query, ml_term term, size_t limit, size_t *size);

ml_term ml_term_atom(ml_query *query, const char *name, size_t size);
ml_term ml_term_symbol(ml_query *query, ml_term atom, size_t arity);
ml_term ml_term_from_number(ml_query *query, ml_term_number number);
ml_term ml_term_variable(ml_query *query);
/* With `arguments` NULL, each is a fresh variable. */
ml_term ml_term_compound(ml_query *query, ml_term symbol, const ml_term *arguments);
bool ml_term_unify(ml_query *query, ml_term a, ml_term b);

#endif
