#include "logic/propositional/cdcl_heap.h"

#include <stdalign.h>
#include <stdlib.h>

typedef struct ml_cdcl_block {
    alignas(max_align_t) struct ml_cdcl_block *older;
    struct ml_cdcl_block **link; /* the pointer that leads here */
} block;

/* The operators have no argument that could carry it. */
static _Thread_local ml_cdcl_heap *in_use;

void ml_cdcl_heap_use(ml_cdcl_heap *heap)
{
    in_use = heap;
}

void ml_cdcl_heap_free(ml_cdcl_heap *heap)
{
    while (heap->newest) {
        block *older = heap->newest->older;
        ml_free(heap->alloc, heap->newest);
        heap->newest = older;
    }
}

static void *try_to_take(size_t size)
{
    ml_cdcl_heap *heap = in_use;
    if (!heap)
        return malloc(ML_MAX(size, 1));
    block *taken = size < SIZE_MAX / 2 ? ml_malloc(heap->alloc, 1, sizeof *taken + size) : NULL;
    if (!taken)
        return NULL;
    *taken = (block){heap->newest, &heap->newest};
    if (taken->older)
        taken->older->link = &taken->older;
    heap->newest = taken;
    return taken + 1;
}

static void *take(size_t size)
{
    ml_cdcl_heap *heap = in_use;
    void *taken = try_to_take(size);
    if (taken)
        return taken;
    if (!heap)
        abort(); /* other C++ in the process, whose exception C could not catch either */
    in_use = NULL;
    longjmp(heap->exhausted, 1);
}

static void give_back(void *memory)
{
    if (!in_use || !memory) {
        free(memory);
        return;
    }
    block *given = (block *)memory - 1;
    *given->link = given->older;
    if (given->older)
        given->older->link = given->link;
    ml_free(in_use->alloc, given);
}

/* A CaDiCaL that is loaded later must be able to find the operators. */
#ifdef ML_CADICAL_IS_LINKED
#define OPERATOR
#else
#define OPERATOR __attribute__((visibility("default")))
#endif

/* The operators' names in the Itanium C++ ABI, where "m" is a size_t that is an unsigned long. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

OPERATOR void *_Znwm(size_t size) /* new */
{
    return take(size);
}

OPERATOR void *_Znam(size_t size) /* new[] */
{
    return take(size);
}

OPERATOR void *_ZnwmRKSt9nothrow_t(size_t size, const void *tag) /* new (std::nothrow) */
{
    return try_to_take(size);
}

OPERATOR void _ZdlPv(void *memory) /* delete */
{
    give_back(memory);
}

OPERATOR void _ZdlPvm(void *memory, size_t size)
{
    give_back(memory);
}

OPERATOR void _ZdaPv(void *memory) /* delete[] */
{
    give_back(memory);
}

OPERATOR void _ZdaPvm(void *memory, size_t size)
{
    give_back(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters) */
