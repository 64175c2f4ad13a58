/* The bags of many texts, end to end, for a learner that reads them again and again. */
#ifndef ML_BAGS_H
#define ML_BAGS_H
#include "text/vocabulary.h"

/* Start from {.alloc = alloc, .terms = terms}. */
typedef struct {
    ml_alloc *alloc;
    size_t terms; /* of their vocabulary */
    size_t count;
    size_t *ends; /* of each bag, in `entries` */
    ml_bag_entry *entries;
    size_t ends_capacity, entries_capacity;
} ml_bags;

/* Copies the bag. */
ml_status ml_bags_add(ml_bags *bags, ml_bag bag);

static inline ml_bag ml_bags_get(const ml_bags *bags, size_t index)
{
    size_t start = index > 0 ? bags->ends[index - 1] : 0;
    return (ml_bag){bags->entries + start, bags->ends[index] - start};
}

/* Accepts one that is still zeroed. */
void ml_bags_free(ml_bags *bags);

#endif
