#include "logic/propositional/clauses.h"

ml_status ml_clauses_close(ml_clauses *clauses, uint32_t origin)
{
    if (clauses->count == INT32_MAX)
        return ML_NO_MEMORY;
    /* Even an empty clause points into the array. */
    ML_TRY(ML_RESERVE(clauses->alloc, clauses->literals, clauses->literals_capacity, 1));
    ML_TRY(ML_RESERVE(clauses->alloc, clauses->ends, clauses->ends_capacity, clauses->count + 1));
    clauses->ends[clauses->count++] = (struct ml_clause_end){clauses->literal_count, origin};
    return ML_OK;
}

void ml_clauses_cut(ml_clauses *clauses, uint32_t count)
{
    clauses->count = count;
    clauses->literal_count = ml_clause_start(clauses, count);
}

static int by_symbol(const void *first, const void *second)
{
    return abs(*(const int32_t *)first) - abs(*(const int32_t *)second);
}

void ml_literals_sort(int32_t *literals, size_t count)
{
    if (count > 1)
        qsort(literals, count, sizeof *literals, by_symbol);
}

ml_status ml_literals_remember(ml_store *seen, const int32_t *literals, size_t count, bool *is_new)
{
    const void *bytes = count > 0 ? (const void *)literals : "";
    ml_state key = {bytes, (uint32_t)(count * sizeof *literals)};
    uint32_t id;
    return ml_store_add(seen, key, ml_state_hash(key), &id, is_new);
}

void ml_clauses_free(ml_clauses *clauses)
{
    ml_free(clauses->alloc, clauses->literals);
    ml_free(clauses->alloc, clauses->ends);
    *clauses = (ml_clauses){.alloc = clauses->alloc};
}

ml_status ml_occurrences_find(const ml_clauses *clauses, ml_occurrences *occurrences)
{
    size_t slots = ml_literal_slots(clauses);
    uint32_t *starts = ml_calloc(clauses->alloc, slots + 1, sizeof *starts);
    uint32_t *holders = ml_malloc(clauses->alloc, clauses->literal_count, sizeof *holders);
    *occurrences = (ml_occurrences){starts, holders};
    if (!starts || !holders)
        return ML_NO_MEMORY;
    for (uint32_t at = 0; at < clauses->literal_count; at++)
        starts[ml_literal_slot(clauses->literals[at])]++;
    for (size_t slot = 1; slot <= slots; slot++)
        starts[slot] += starts[slot - 1];
    /* Each list is filled from its end, which leaves `starts` at its start. */
    for (uint32_t index = clauses->count; index-- > 0;) {
        ml_disjunction clause = ml_clause_at(clauses, index);
        for (uint32_t i = 0; i < clause.length; i++)
            holders[--starts[ml_literal_slot(clause.literals[i])]] = index;
    }
    return ML_OK;
}

void ml_occurrences_free(ml_occurrences *occurrences, ml_alloc *alloc)
{
    ml_free(alloc, occurrences->starts);
    ml_free(alloc, occurrences->clauses);
}
