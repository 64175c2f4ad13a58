/* The textbook's ways to tell whether sentences can all be true. Entailment is the same question,
 * asked of the knowledge base and the denial of the query, whose model is a counterexample.
 *
 * Events name symbols and literals by their numbers, and clauses by their places from 1. */
#ifndef ML_INFERENCE_H
#define ML_INFERENCE_H
#include "core/trace.h"
#include "logic/propositional/clauses.h"

typedef struct {
    bool units, pure, by_frequency; /* DPLL */
    double noise;                   /* WalkSAT: the chance of a random flip */
    uint64_t seed;
    uint64_t cap; /* the most flips of WalkSAT, or new clauses of resolution */
} ml_inference_settings;

enum { ML_INFERENCE_COUNTS = 3, ML_MOST_TABLE_SYMBOLS = 40 };

typedef struct ml_inference_method ml_inference_method;

/* Each method's own state starts with this. It borrows the sentences and their clauses. */
typedef struct {
    const ml_inference_method *method;
    ml_alloc *alloc;
    const ml_sentences *sentences;
    const ml_clauses *clauses;
    ml_inference_settings settings;
    const ml_trace *trace; /* the caller may change it between steps */
    bool finished, satisfiable;
    int8_t *values; /* by symbol: 1, -1, or 0 where either will do. A model, when satisfiable. */
    uint64_t counts[ML_INFERENCE_COUNTS];
    uint64_t work; /* since the last move: about how many literals were looked at */
} ml_inference;

struct ml_inference_method {
    const char *name;
    const char *counts[ML_INFERENCE_COUNTS]; /* their names; the last may be NULL */
    bool needs_no_clauses, needs_horn_clauses;
    size_t size;
    ml_status (*start)(ml_inference *self);
    /* Does one small thing, and sets `finished` when it knows the answer. */
    ml_status (*move)(ml_inference *self);
    /* Optional. Tells why there is no model, as events in which each step follows its premises. */
    ml_status (*prove)(ml_inference *self, const ml_trace *proof);
    /* Frees the method's own arrays, perhaps after a start that failed. */
    void (*release)(ml_inference *self);
};

extern const ml_inference_method ml_by_table, ml_by_dpll, ml_by_walksat, ml_by_resolution,
    ml_by_forward_chaining, ml_by_backward_chaining;

/* Whatever the status, free `*inference`. ML_LIMIT says that a table would be too large, and
 * ML_INVALID that a method which needs Horn clauses was given others. */
ml_status ml_inference_new(const ml_inference_method *method, const ml_sentences *sentences,
                           const ml_clauses *clauses, ml_inference_settings settings,
                           ml_inference **inference);
/* ML_OK when it has finished, and ML_LIMIT at the cap. */
ml_status ml_inference_step(ml_inference *inference, size_t budget);
/* Accepts NULL. */
void ml_inference_free(ml_inference *inference);

/* The index of the first clause with two positive literals, or else the count of clauses. */
uint32_t ml_first_clause_not_horn(const ml_clauses *clauses);

/* For the methods. */

static inline ml_status ml_inference_conclude(ml_inference *self, bool satisfiable)
{
    self->finished = true;
    self->satisfiable = satisfiable;
    return ML_OK;
}

/* 1 when the literal is true, -1 when it is false, and 0 when its symbol has no value. */
static inline int ml_literal_value(const ml_inference *self, int32_t literal)
{
    return literal < 0 ? -self->values[-literal] : self->values[literal];
}

/* Points `array` at `count` zeroed items, and gives a status. */
#define ML_ZEROED(self, array, count)                                                              \
    (((array) = ml_calloc((self)->alloc, count, sizeof *(array))) ? ML_OK : ML_NO_MEMORY)

#endif
