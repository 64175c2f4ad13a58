/* A counting allocator with a ceiling, and arrays that grow. Safe from many threads. */
#ifndef ML_MEMORY_H
#define ML_MEMORY_H
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "core/status.h"

typedef struct {
    size_t ceiling; /* bytes; 0 is half of what the machine allows, looked up when it matters */
    atomic_size_t used;
    atomic_size_t refusals; /* how often the ceiling has refused */
    atomic_long fail_in;    /* for tests: when positive, that allocation from now fails */
} ml_alloc;

/* A count of bytes as a size. One that is too large for this machine becomes the largest. */
static inline size_t ml_size_from(int64_t bytes)
{
    return (uint64_t)bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

size_t ml_alloc_ceiling(const ml_alloc *alloc);

/* Each gives NULL past the ceiling or when count * size overflows, and never for a size of 0. */
void *ml_malloc(ml_alloc *alloc, size_t count, size_t size);
void *ml_calloc(ml_alloc *alloc, size_t count, size_t size);
/* Zeroed, on a cache line. Not for ml_realloc. */
void *ml_calloc_aligned(ml_alloc *alloc, size_t count, size_t size);
/* On failure the old block stays valid. */
void *ml_realloc(ml_alloc *alloc, void *block, size_t count, size_t size);
/* Accepts NULL. */
void ml_free(ml_alloc *alloc, void *block);

/* `array` is the address of a pointer. Use ML_RESERVE. */
ml_status ml_grow(ml_alloc *alloc, void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` items in `array`, whose `capacity` is a size_t. New items are not set. */
#define ML_RESERVE(alloc, array, capacity, needed)                                                 \
    ((size_t)(needed) <= (capacity)                                                                \
         ? ML_OK                                                                                   \
         : ml_grow(alloc, &(array), &(capacity), needed, sizeof(__typeof__(*(array)))))

typedef struct {
    ml_alloc *alloc;
    uint8_t *bytes;
    size_t size, capacity;
} ml_buffer;

static inline ml_status ml_buffer_reserve(ml_buffer *buffer, size_t more)
{
    if (more > SIZE_MAX - buffer->size)
        return ML_NO_MEMORY;
    return ML_RESERVE(buffer->alloc, buffer->bytes, buffer->capacity, buffer->size + more);
}

ml_status ml_buffer_add(ml_buffer *buffer, const void *bytes, size_t size);
/* Leaves it empty and usable. */
void ml_buffer_free(ml_buffer *buffer);

#endif
