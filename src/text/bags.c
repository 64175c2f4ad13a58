#include "text/bags.h"

ml_status ml_bags_add(ml_bags *bags, ml_bag bag)
{
    size_t start = bags->count > 0 ? bags->ends[bags->count - 1] : 0;
    ML_TRY(ML_RESERVE(bags->alloc, bags->ends, bags->ends_capacity, bags->count + 1));
    /* The spare entry keeps `entries` from being NULL while all the bags are empty. */
    ML_TRY(ML_RESERVE(bags->alloc, bags->entries, bags->entries_capacity, start + bag.count + 1));
    for (size_t i = 0; i < bag.count; i++)
        bags->entries[start + i] = bag.entries[i];
    bags->ends[bags->count++] = start + bag.count;
    return ML_OK;
}

void ml_bags_free(ml_bags *bags)
{
    if (!bags->alloc)
        return;
    ml_free(bags->alloc, bags->ends);
    ml_free(bags->alloc, bags->entries);
    *bags = (ml_bags){0};
}
