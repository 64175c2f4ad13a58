#include "core/sort.h"

#include <string.h>

enum { FEW_BITS = 6, FEW = 1 << FEW_BITS, LANES = 8, WIDEST_DIGIT = 11 };

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

static void sort_by_insertion(uint64_t *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        size_t j = i;
        for (; j > 0 && ml_key_of(items[j - 1]) > ml_key_of(item); j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

/* An item's place is the number of smaller ones: quadratic, but with no branch to mispredict. */
ML_VECTORISED static void sort_few(const uint64_t *items, uint64_t *sorted, size_t count)
{
    int32_t keys[FEW + LANES], places[FEW];
    for (size_t i = 0; i < count; i++)
        keys[i] = (int32_t)(ml_key_of(items[i]) << FEW_BITS | i);
    memset(keys + count, 0, sizeof(lanes));
    for (size_t i = 0; i < count; i += LANES) {
        lanes block, smaller = {0};
        memcpy(&block, keys + i, sizeof block);
        for (size_t j = 0; j < count; j++)
            smaller -= block > keys[j];
        memcpy(places + i, &smaller, sizeof smaller);
    }
    for (size_t i = 0; i < count; i++)
        sorted[places[i]] = items[i];
}

ML_VECTORISED static uint64_t *sort_by_digits(uint64_t *items, uint64_t *spare, size_t count,
                                              int bits)
{
    int widest = ML_MAX(ML_MIN(ml_bit_length(count) + 1, WIDEST_DIGIT), FEW_BITS);
    int passes = (bits + widest - 1) / widest, width = (bits + passes - 1) / passes;
    uint32_t mask = (1U << width) - 1, tallies[2][1 << WIDEST_DIGIT];
    memset(tallies[0], 0, (mask + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        tallies[0][ml_key_of(items[i]) & mask]++;
    for (int pass = 0; pass < passes; pass++) {
        uint32_t *starts = tallies[pass % 2], *next = tallies[1 - pass % 2];
        for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
            uint32_t tally = starts[digit];
            starts[digit] = start;
            start += tally;
        }
        int shift = 32 + pass * width;
        if (pass + 1 < passes) {
            memset(next, 0, (mask + 1) * sizeof(uint32_t));
            for (size_t i = 0; i < count; i++) {
                uint64_t item = items[i];
                spare[starts[item >> shift & mask]++] = item;
                next[item >> (shift + width) & mask]++;
            }
        } else {
            for (size_t i = 0; i < count; i++)
                spare[starts[items[i] >> shift & mask]++] = items[i];
        }
        uint64_t *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

uint64_t *ml_sort_keyed(uint64_t *items, uint64_t *spare, size_t count, uint32_t largest)
{
    int bits = ml_bit_length(largest);
    if (count > FEW)
        return sort_by_digits(items, spare, count, bits);
    if (bits + FEW_BITS < 32) {
        sort_few(items, spare, count);
        return spare;
    }
    sort_by_insertion(items, count);
    return items;
}

/* Sorts by the upper half of the bits, and then each run of equals by the lower half. */
uint64_t *ml_sort_numbers(const double *numbers, uint64_t *items, uint64_t *spare, size_t count)
{
    uint64_t *sorted = ml_sort_keyed(items, spare, count, UINT32_MAX);
    spare = sorted == items ? spare : items;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && ml_key_of(sorted[end]) == ml_key_of(sorted[start]);)
            end++;
        if (end - start == 1)
            continue;
        bool ascending = true;
        for (size_t i = start; i < end; i++) {
            uint32_t row = (uint32_t)sorted[i];
            sorted[i] = ml_keyed((uint32_t)ml_sortable(numbers[row]), row);
            ascending &= i == start || sorted[i - 1] < sorted[i];
        }
        if (!ascending)
            memmove(sorted + start, ml_sort_keyed(sorted + start, spare, end - start, UINT32_MAX),
                    (end - start) * sizeof *sorted);
    }
    return sorted;
}
