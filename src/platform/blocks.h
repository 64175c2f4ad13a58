/* Memory from the system. Engines use core/memory.h, which counts it. Safe from many threads. */
#ifndef ML_BLOCKS_H
#define ML_BLOCKS_H
#include <stdbool.h>
#include <stddef.h>

enum { ML_CACHE_LINE = 64 };

/* As realloc, calloc and free, for blocks that know their size. `size` is never 0. */
void *ml_block_resize(void *block, size_t size);
void *ml_block_zeroed(size_t size);
void ml_block_free(void *block);

/* Starts on a cache line, and is not set. Not for ml_block_resize. */
void *ml_block_aligned(size_t size);

/* At least what was asked for, and 0 for NULL. */
size_t ml_block_size(void *block);

/* Advises the allocator that many jobs will follow, so that it keeps this many freed bytes. */
void ml_blocks_keep_freed(int bytes);

/* Whole pages, for the Lua heap of src/host. NULL on failure. Any run of them can be unmapped. */
void *ml_pages_map(size_t size);
bool ml_pages_unmap(void *pages, size_t size);

#endif
