/* Blocks of memory that are freed together. An engine of this folder takes what it needs from the
 * arena that it is given, and so has nothing to free itself unless its header says so. */
#ifndef ML_PROB_ARENA_H
#define ML_PROB_ARENA_H
#include "core/core.h"

/* Start from {.alloc = alloc}. */
typedef struct {
    ml_alloc *alloc;
    void *newest;
    ml_status status; /* ML_NO_MEMORY once a block was refused, so that one test serves for many */
} ml_arena;

/* Zeroed, and aligned for vectors. NULL when it is refused. */
void *ml_arena_take(ml_arena *arena, uint64_t count, size_t size);

#define ML_TAKE(arena, pointer, count) ((pointer) = ml_arena_take(arena, count, sizeof *(pointer)))

/* Leaves it empty and usable. */
void ml_arena_free(ml_arena *arena);

#endif
