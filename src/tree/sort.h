/* Sorting by counting, for items that carry their key in the upper 32 bits. */
#ifndef ML_TREE_SORT_H
#define ML_TREE_SORT_H
#include "core/core.h"

static inline uint64_t ml_keyed(uint32_t key, uint32_t payload)
{
    return (uint64_t)key << 32 | payload;
}

static inline uint32_t ml_key_of(uint64_t item)
{
    return (uint32_t)(item >> 32);
}

static inline int ml_bit_length(uint64_t value)
{
    return 64 - __builtin_clzll(value | 1);
}

/* Stable. No key is above `largest`. The result is in `items` or in `spare`, which is as long. */
uint64_t *ml_sort_keyed(uint64_t *items, uint64_t *spare, size_t count, uint32_t largest);

#endif
