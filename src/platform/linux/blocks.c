#include "platform/blocks.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WORTH_HUGE_PAGES = 2 << 20 };

/* Page faults and TLB misses are a quarter of a large search. It is only advice. The whole mapping
 * gets it, since realloc can move a mapping cheaply only while it is one piece. */
static void *advise_huge_pages(void *block, size_t size)
{
    if (block && size >= WORTH_HUGE_PAGES) {
        uintptr_t within = (uintptr_t)block % (uintptr_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - within, malloc_usable_size(block) + within, MADV_HUGEPAGE);
    }
    return block;
}

void *ml_block_resize(void *block, size_t size)
{
    return advise_huge_pages(realloc(block, size), size);
}

void *ml_block_zeroed(size_t size)
{
    return advise_huge_pages(calloc(1, size), size);
}

void *ml_block_aligned(size_t size)
{
    void *block;
    return posix_memalign(&block, ML_CACHE_LINE, size) == 0 ? advise_huge_pages(block, size) : NULL;
}

void ml_block_free(void *block)
{
    free(block);
}

size_t ml_block_size(void *block)
{
    return malloc_usable_size(block);
}

/* Fresh pages cost a sixth of a short search. */
void ml_blocks_keep_freed(int bytes)
{
#ifdef __GLIBC__
    enum { LARGEST_THRESHOLD = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, bytes / 4 < LARGEST_THRESHOLD ? bytes / 4 : LARGEST_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, bytes);
#else
    (void)bytes;
#endif
}
