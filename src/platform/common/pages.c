#include <sys/mman.h>

#include "platform/blocks.h"

void *ml_pages_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

bool ml_pages_unmap(void *pages, size_t size)
{
    return munmap(pages, size) == 0;
}
