#include "minimax/table.h"

enum { FIRST_PAIRS = 1 << 6, GROWTH = 4, PAIRS_A_STEP = 4, LINE = 64 };

/* From calloc, whose pages cost nothing until they are used. */
static bool allocate(ml_entries *out, ml_alloc *alloc, size_t pairs)
{
    uint8_t *block = ml_calloc(alloc, pairs + 1, 2 * sizeof(ml_entry));
    if (block)
        *out = (ml_entries){block, (ml_entry *)(block + -(uintptr_t)block % LINE), pairs};
    return block != NULL;
}

static ml_status grow(ml_table_part *part, ml_alloc *alloc, size_t most_pairs)
{
    if (!part->old.block) {
        ml_entries old = part->now;
        size_t pairs = old.pairs ? ML_MIN(old.pairs * GROWTH, most_pairs) : FIRST_PAIRS;
        if (pairs == old.pairs || !allocate(&part->now, alloc, pairs)) {
            part->room = SIZE_MAX;
            return old.pairs ? ML_OK : ML_NO_MEMORY;
        }
        part->old = old;
        part->moved = 0;
    }
    size_t end = ML_MIN(part->moved + PAIRS_A_STEP, part->old.pairs);
    for (size_t i = 2 * part->moved; i < 2 * end; i++)
        if (part->old.entries[i].depth)
            ml_part_store(part, part->old.entries[i]);
    part->moved = end;
    if (end == part->old.pairs) {
        part->room = part->now.pairs - part->old.pairs; /* half of all the entries */
        ml_free(alloc, part->old.block);
        part->old = (ml_entries){0};
    }
    return ML_OK;
}

ml_status ml_table_grow(ml_table *table, ml_alloc *alloc)
{
    return table->deep.room ? grow(&table->shallow, alloc, ML_SHALLOW_PAIRS)
                            : grow(&table->deep, alloc, ML_DEEP_PAIRS);
}

void ml_table_free(ml_table *table, ml_alloc *alloc)
{
    ml_free(alloc, table->deep.now.block);
    ml_free(alloc, table->deep.old.block);
    ml_free(alloc, table->shallow.now.block);
    ml_free(alloc, table->shallow.old.block);
}
