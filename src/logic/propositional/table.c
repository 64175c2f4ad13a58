/* Model checking: goes through the rows of the truth table, 64 at a time. */
#include "logic/propositional/inference.h"

enum { ROWS };

typedef struct {
    ml_inference base;
    uint64_t *words, models; /* of the last 64 rows */
} table;

static ml_status start(ml_inference *base)
{
    if (ml_symbol_count(base->sentences) > ML_MOST_TABLE_SYMBOLS)
        return ML_LIMIT;
    return ML_ZEROED(base, ((table *)base)->words, ml_sentences_word_count(base->sentences));
}

static ml_status move(ml_inference *base)
{
    table *self = (table *)base;
    const ml_sentences *sentences = base->sentences;
    int32_t symbols = ml_symbol_count(sentences);
    uint64_t rows = (uint64_t)1 << symbols;
    if (base->counts[ROWS] == rows)
        return ml_inference_conclude(base, false);
    if (self->models) {
        int row = __builtin_ctzll(self->models);
        for (int32_t symbol = 1; symbol <= symbols; symbol++)
            base->values[symbol] = self->words[symbol] >> row & 1 ? 1 : -1;
        base->counts[ROWS] += (uint64_t)row + 1;
        return ml_inference_conclude(base, true);
    }
    ml_table_block(sentences, base->counts[ROWS] / 64, self->words);
    self->models = ml_sentences_evaluate(sentences, self->words);
    base->work = sentences->part_count + sentences->count;
    if (!self->models)
        base->counts[ROWS] += ML_MIN(rows, 64);
    return ML_OK;
}

static void release(ml_inference *base)
{
    ml_free(base->alloc, ((table *)base)->words);
}

const ml_inference_method ml_by_table = {
    .name = "table",
    .counts = {"rows"},
    .needs_no_clauses = true,
    .size = sizeof(table),
    .start = start,
    .move = move,
    .release = release,
};
