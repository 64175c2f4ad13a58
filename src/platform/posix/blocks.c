/* POSIX cannot tell a block's size, so a header before each block does. This is ISO C alone. */
#include "platform/blocks.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct {
    _Alignas(max_align_t) size_t size;
    void *allocation;
} header;

static header *header_of(void *block)
{
    return (header *)block - 1;
}

static void *place_block(char *allocation, size_t offset, size_t size)
{
    if (!allocation)
        return NULL;
    *header_of(allocation + offset) = (header){size, allocation};
    return allocation + offset;
}

/* A sum that would overflow becomes a size that no allocator grants. */
static size_t with_room(size_t size, size_t room)
{
    return size < PTRDIFF_MAX - room ? size + room : PTRDIFF_MAX;
}

void *ml_block_resize(void *block, size_t size)
{
    void *allocation = block ? header_of(block)->allocation : NULL;
    return place_block(realloc(allocation, with_room(size, sizeof(header))), sizeof(header), size);
}

void *ml_block_zeroed(size_t size)
{
    return place_block(calloc(1, with_room(size, sizeof(header))), sizeof(header), size);
}

void *ml_block_aligned(size_t size)
{
    char *allocation = malloc(with_room(size, sizeof(header) + ML_CACHE_LINE));
    size_t padding = -((uintptr_t)allocation + sizeof(header)) % ML_CACHE_LINE;
    return place_block(allocation, sizeof(header) + padding, size);
}

void ml_block_free(void *block)
{
    if (block)
        free(header_of(block)->allocation);
}

size_t ml_block_size(void *block)
{
    return block ? header_of(block)->size : 0;
}

void ml_blocks_keep_freed(int bytes)
{
    (void)bytes;
}
