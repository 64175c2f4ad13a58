#include "minimax/table.h"

enum { FIRST_PAIRS = 1 << 6, MOST_PAIRS = 1 << 22, GROWTH = 4, PAIRS_A_STEP = 4, LINE = 64 };

/* From calloc, whose pages cost nothing until they are used. */
static bool allocate(ml_entries *out, ml_alloc *alloc, size_t pairs)
{
    uint8_t *block = ml_calloc(alloc, pairs + 1, 2 * sizeof(ml_entry));
    if (block)
        *out = (ml_entries){block, (ml_entry *)(block + -(uintptr_t)block % LINE), pairs};
    return block != NULL;
}

ml_status ml_table_grow(ml_table *table, ml_alloc *alloc)
{
    if (!table->old.block) {
        ml_entries old = table->now;
        if (old.pairs == MOST_PAIRS ||
            !allocate(&table->now, alloc, old.pairs ? old.pairs * GROWTH : FIRST_PAIRS)) {
            table->room = SIZE_MAX;
            return old.pairs ? ML_OK : ML_NO_MEMORY;
        }
        table->old = old;
        table->moved = 0;
    }
    size_t end = ML_MIN(table->moved + PAIRS_A_STEP, table->old.pairs);
    for (size_t i = 2 * table->moved; i < 2 * end; i++)
        if (table->old.entries[i].depth)
            ml_table_store(table, table->old.entries[i]);
    table->moved = end;
    if (end == table->old.pairs) {
        table->room = table->now.pairs - table->old.pairs; /* half of all the entries */
        ml_free(alloc, table->old.block);
        table->old = (ml_entries){0};
    }
    return ML_OK;
}

void ml_table_free(ml_table *table, ml_alloc *alloc)
{
    ml_free(alloc, table->now.block);
    ml_free(alloc, table->old.block);
}
