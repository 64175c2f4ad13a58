#include "core/memory.h"

#include <stdbool.h>
#include <string.h>

#include "platform/blocks.h"
#include "platform/machine.h"

enum { FIRST_CAPACITY = 8 };

/* Any machine allows this much, so small jobs never pay for reading the cgroup's files. */
#define ALWAYS_ALLOWED ((size_t)32 << 20)

size_t ml_alloc_ceiling(const ml_alloc *alloc)
{
    return alloc->ceiling ? alloc->ceiling : ml_machine_memory() / 2;
}

static bool admit(ml_alloc *alloc, size_t count, size_t size, size_t freed, size_t *bytes)
{
    if (atomic_load(&alloc->fail_in) > 0 && atomic_fetch_sub(&alloc->fail_in, 1) == 1)
        return false;
    size_t total;
    if (__builtin_mul_overflow(count, size, bytes) ||
        __builtin_add_overflow(atomic_load(&alloc->used) - freed, *bytes, &total))
        return false;
    if (*bytes == 0)
        *bytes = 1;
    if ((!alloc->ceiling && total <= ALWAYS_ALLOWED) || total <= ml_alloc_ceiling(alloc))
        return true;
    alloc->refusals++;
    return false;
}

static void *counted(ml_alloc *alloc, void *block)
{
    atomic_fetch_add(&alloc->used, ml_block_size(block));
    return block;
}

void *ml_malloc(ml_alloc *alloc, size_t count, size_t size)
{
    return ml_realloc(alloc, NULL, count, size);
}

void *ml_calloc(ml_alloc *alloc, size_t count, size_t size)
{
    size_t bytes;
    return admit(alloc, count, size, 0, &bytes) ? counted(alloc, ml_block_zeroed(bytes)) : NULL;
}

void *ml_calloc_aligned(ml_alloc *alloc, size_t count, size_t size)
{
    size_t bytes;
    void *block = admit(alloc, count, size, 0, &bytes) ? ml_block_aligned(bytes) : NULL;
    return block ? counted(alloc, memset(block, 0, bytes)) : NULL;
}

void *ml_realloc(ml_alloc *alloc, void *block, size_t count, size_t size)
{
    size_t bytes, before = ml_block_size(block);
    if (!admit(alloc, count, size, before, &bytes))
        return NULL;
    void *moved = ml_block_resize(block, bytes);
    if (!moved)
        return NULL;
    if (before > 0)
        atomic_fetch_sub(&alloc->used, before);
    return counted(alloc, moved);
}

void ml_free(ml_alloc *alloc, void *block)
{
    if (!block)
        return;
    atomic_fetch_sub(&alloc->used, ml_block_size(block));
    ml_block_free(block);
}

ml_status ml_grow(ml_alloc *alloc, void *array, size_t *capacity, size_t needed, size_t size)
{
    size_t wanted = *capacity + *capacity / 2 + FIRST_CAPACITY;
    if (wanted < needed)
        wanted = needed;
    void *block;
    memcpy(&block, array, sizeof block);
    block = ml_realloc(alloc, block, wanted, size);
    if (!block)
        return ML_NO_MEMORY;
    memcpy(array, &block, sizeof block);
    *capacity = wanted;
    return ML_OK;
}

ml_status ml_buffer_add(ml_buffer *buffer, const void *bytes, size_t size)
{
    if (size == 0)
        return ML_OK;
    ML_TRY(ml_buffer_reserve(buffer, size));
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return ML_OK;
}

void ml_buffer_free(ml_buffer *buffer)
{
    ml_free(buffer->alloc, buffer->bytes);
    *buffer = (ml_buffer){.alloc = buffer->alloc};
}
