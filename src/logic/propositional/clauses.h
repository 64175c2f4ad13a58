/* Lists of clauses, and the conversion of sentences to them. */
#ifndef ML_PROPOSITIONAL_CLAUSES_H
#define ML_PROPOSITIONAL_CLAUSES_H
#include <stdlib.h>

#include "logic/propositional/sentences.h"

/* Start from {.alloc = alloc}. Literals that follow the last clause's belong to the open one. */
typedef struct {
    ml_alloc *alloc;
    int32_t symbols;
    int32_t *literals;
    struct ml_clause_end {
        uint32_t end;
        uint32_t origin; /* the index of the sentence that it comes from */
    } * ends;
    uint32_t count, literal_count;
    size_t literals_capacity, ends_capacity;
} ml_clauses;

/* It is lent until a literal is added. */
typedef struct {
    const int32_t *literals;
    uint32_t length;
} ml_disjunction;

static inline uint32_t ml_clause_start(const ml_clauses *clauses, uint32_t index)
{
    return index > 0 ? clauses->ends[index - 1].end : 0;
}

static inline ml_disjunction ml_clause_at(const ml_clauses *clauses, uint32_t index)
{
    uint32_t start = ml_clause_start(clauses, index), length = clauses->ends[index].end - start;
    return (ml_disjunction){clauses->literals + start, length};
}

/* Where a literal stands in an array that has ml_literal_slots items. */
static inline size_t ml_literal_slot(int32_t literal)
{
    return 2 * (size_t)abs(literal) + (literal < 0);
}

static inline size_t ml_literal_slots(const ml_clauses *clauses)
{
    return 2 * (size_t)clauses->symbols + 2;
}

static inline ml_status ml_clauses_push(ml_clauses *clauses, int32_t literal)
{
    if (clauses->literal_count == UINT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(clauses->alloc, clauses->literals, clauses->literals_capacity,
                      clauses->literal_count + 1));
    clauses->literals[clauses->literal_count++] = literal;
    return ML_OK;
}

/* Ends the open clause. */
ml_status ml_clauses_close(ml_clauses *clauses, uint32_t origin);
/* Keeps just the first `count`. */
void ml_clauses_cut(ml_clauses *clauses, uint32_t count);
/* Sorts literals by their symbols. */
void ml_literals_sort(int32_t *literals, size_t count);
/* Adds sorted literals to a set of clauses, and says whether they were new. */
ml_status ml_literals_remember(ml_store *seen, const int32_t *literals, size_t count, bool *is_new);
void ml_clauses_free(ml_clauses *clauses);

/* The clauses that hold each literal, in order: those of a slot are from starts[slot] up to
 * starts[slot + 1]. */
typedef struct {
    uint32_t *starts, *clauses;
} ml_occurrences;

ml_status ml_occurrences_find(const ml_clauses *clauses, ml_occurrences *occurrences);
void ml_occurrences_free(ml_occurrences *occurrences, ml_alloc *alloc);

typedef enum {
    /* The textbook's way. It gives ML_LIMIT where it would add over ML_MOST_DISTRIBUTED clauses. */
    ML_BY_DISTRIBUTION,
    /* Where distribution would multiply, a new symbol implies the part that it replaces (Plaisted
     * and Greenbaum). The clauses grow linearly, and have the same models of the other symbols. */
    ML_BY_DEFINITION,
} ml_conversion;

enum { ML_MOST_DISTRIBUTED = 1000000 };

/* Fills empty clauses, sentence by sentence. None holds a symbol twice, and those that are always
 * true are left out. Any new symbols are added to `sentences`. */
ml_status ml_clauses_convert(ml_sentences *sentences, ml_conversion way, ml_clauses *clauses);

#endif
