/* CaDiCaL is C++. It takes no allocator, and its C interface aborts when memory runs out. So this
 * replaces C++'s `new` and `delete`, as that language allows. While a heap is in use, their blocks
 * count against the ceiling and are listed, so that a solver can be left at any point and freed. */
#ifndef ML_CDCL_HEAP_H
#define ML_CDCL_HEAP_H
#include <setjmp.h>

#include "core/core.h"

typedef struct {
    ml_alloc *alloc;
    struct ml_cdcl_block *newest;
    jmp_buf exhausted; /* where a refused `new` jumps, with no heap in use any more */
} ml_cdcl_heap;

/* For this thread. With NULL, `new` and `delete` are plain malloc and free. */
void ml_cdcl_heap_use(ml_cdcl_heap *heap);

/* Frees every block that has not been deleted. */
void ml_cdcl_heap_free(ml_cdcl_heap *heap);

#endif
