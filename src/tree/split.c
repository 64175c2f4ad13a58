#include "tree/split.h"

#include <string.h>

ml_status ml_split_reserve_cells(ml_split_scratch *scratch, size_t count)
{
    if (count > scratch->cells_capacity) {
        ML_TRY(ML_RESERVE(scratch->alloc, scratch->cells, scratch->cells_capacity, count));
        memset(scratch->cells, 0, scratch->cells_capacity * sizeof *scratch->cells);
    }
    return ML_OK;
}

void ml_split_scratch_free(ml_split_scratch *scratch)
{
    ml_free(scratch->alloc, scratch->items);
    ml_free(scratch->alloc, scratch->weights);
    ml_free(scratch->alloc, scratch->cells);
    ml_free(scratch->alloc, scratch->table);
    ml_free(scratch->alloc, scratch->levels);
    ml_free(scratch->alloc, scratch->groups);
}
