#include "prob/arena.h"

/* A block begins with the address of the one before it, and then skips to a multiple of this. */
enum { ALIGNMENT = 32, OVERHEAD = ALIGNMENT + sizeof(void *) };

void *ml_arena_take(ml_arena *arena, uint64_t count, size_t size)
{
    bool fits = count <= (SIZE_MAX - OVERHEAD) / size;
    void **block = fits ? ml_calloc(arena->alloc, (size_t)count * size + OVERHEAD, 1) : NULL;
    if (!block) {
        arena->status = ML_NO_MEMORY;
        return NULL;
    }
    *block = arena->newest;
    arena->newest = block;
    char *start = (char *)(block + 1);
    return start + -(uintptr_t)start % ALIGNMENT;
}

void ml_arena_free(ml_arena *arena)
{
    while (arena->newest) {
        void **block = arena->newest;
        arena->newest = *block;
        ml_free(arena->alloc, block);
    }
    arena->status = ML_OK;
}
