/* Sorting by counting, for items that carry their key in the upper 32 bits. */
#ifndef ML_SORT_H
#define ML_SORT_H
#include <string.h>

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

/* Bits that sort as the numbers do. Adding 0 turns -0 into 0. */
static inline uint64_t ml_sortable(double value)
{
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

/* The item for ml_sort_numbers that stands for numbers[row], which is not NaN. */
static inline uint64_t ml_number_item(double value, uint32_t row)
{
    return ml_keyed(ml_key_of(ml_sortable(value)), row);
}

/* Sorts such items by their numbers, as ml_sort_keyed does. Only their rows are kept. */
uint64_t *ml_sort_numbers(const double *numbers, uint64_t *items, uint64_t *spare, size_t count);

#endif
