/* Lua's memory. Rules make and drop millions of small tables, so small blocks come from slabs;
 * Lua tells a block's size, so they need no header. A ceiling turns endless growth into an error.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/core.h"
#include "host/host.h"
#include "platform/blocks.h"
#include "platform/machine.h"

#ifdef ML_ADDRESS_SANITIZER
enum { LARGEST_SMALL = 0 }; /* it must see every block */
#else
enum { LARGEST_SMALL = 512 };
#endif
enum {
    GRAIN = 16,
    SLAB_SIZE = 1 << 16,
    SLABS_AT_ONCE = 64,
    SPARE_SLABS = 1024,
    ALWAYS_ALLOWED = 32 << 20
};

typedef struct free_block {
    struct free_block *next;
} free_block;

/* Blocks of one size, after this header. A slab is aligned to its size. */
typedef struct slab {
    _Alignas(GRAIN) struct slab *next, *previous; /* among those of its size that have room */
    free_block *freed;
    uint32_t untouched; /* the offset of the first block never handed out */
    uint32_t live, capacity;
} slab;

static struct {
    slab *with_room[LARGEST_SMALL / GRAIN + 1];
    slab *spare;
    char *fresh;
    size_t spare_count, fresh_count;
    size_t used;    /* by slabs with live blocks, and by large blocks */
    size_t ceiling; /* 0 until it is looked up */
    lua_Integer refusals;
} heap;

static bool has_room(size_t more)
{
    if (!heap.ceiling && more <= ALWAYS_ALLOWED && heap.used <= ALWAYS_ALLOWED)
        return true;
    if (!heap.ceiling)
        heap.ceiling = ml_machine_memory() / 2;
    if (more <= heap.ceiling && heap.used <= heap.ceiling - more)
        return true;
    heap.refusals++;
    return false;
}

static void *resize_large(void *block, size_t old_size, size_t size)
{
    void *moved = size <= old_size || has_room(size - old_size) ? realloc(block, size) : NULL;
    if (moved)
        heap.used += size - old_size;
    return moved;
}

static size_t grains_in(size_t size)
{
    return (size + GRAIN - 1) / GRAIN;
}

static void link_slab(slab *joining, size_t grains)
{
    joining->previous = NULL;
    joining->next = heap.with_room[grains];
    if (joining->next)
        joining->next->previous = joining;
    heap.with_room[grains] = joining;
}

static void unlink_slab(slab *leaving, size_t grains)
{
    *(leaving->previous ? &leaving->previous->next : &heap.with_room[grains]) = leaving->next;
    if (leaving->next)
        leaving->next->previous = leaving->previous;
}

/* Slabs are mapped in batches, since aligned_alloc would leave a gap beside each. */
static bool map_slabs(void)
{
    size_t size = (size_t)(SLABS_AT_ONCE + 1) * SLAB_SIZE;
    char *mapped = ml_pages_map(size);
    if (!mapped)
        return false;
    heap.fresh = mapped + (-(uintptr_t)mapped & (SLAB_SIZE - 1));
    heap.fresh_count = SLABS_AT_ONCE;
    return true;
}

static __attribute__((noinline)) slab *open_slab(size_t grains)
{
    if (!has_room(SLAB_SIZE) || (!heap.spare && !heap.fresh_count && !map_slabs()))
        return NULL;
    slab *opened = heap.spare;
    if (opened) {
        heap.spare = opened->next;
        heap.spare_count--;
    } else {
        opened = (slab *)(heap.fresh + --heap.fresh_count * SLAB_SIZE);
    }
    *opened = (slab){.untouched = sizeof(slab),
                     .capacity = (uint32_t)((SLAB_SIZE - sizeof(slab)) / (grains * GRAIN))};
    heap.used += SLAB_SIZE;
    link_slab(opened, grains);
    return opened;
}

/* Past a store of spares, an empty slab goes back to the system. */
static __attribute__((noinline)) void close_slab(slab *empty, size_t grains)
{
    unlink_slab(empty, grains);
    heap.used -= SLAB_SIZE;
    if (heap.spare_count >= SPARE_SLABS && ml_pages_unmap(empty, SLAB_SIZE))
        return;
    empty->next = heap.spare;
    heap.spare = empty;
    heap.spare_count++;
}

static inline void *take(size_t size)
{
    if (size > LARGEST_SMALL)
        return resize_large(NULL, 0, size);
    size_t grains = grains_in(size);
    slab *from = heap.with_room[grains] ? heap.with_room[grains] : open_slab(grains);
    if (!from)
        return NULL;
    free_block *block = from->freed;
    if (block) {
        from->freed = block->next;
    } else {
        block = (free_block *)((char *)from + from->untouched);
        from->untouched += (uint32_t)(grains * GRAIN);
    }
    if (++from->live == from->capacity)
        unlink_slab(from, grains);
    return block;
}

static inline void give_back(void *block, size_t size)
{
    if (size > LARGEST_SMALL) {
        heap.used -= size;
        free(block);
        return;
    }
    slab *to = (slab *)((char *)block - ((uintptr_t)block & (SLAB_SIZE - 1)));
    ((free_block *)block)->next = to->freed;
    to->freed = block;
    if (to->live-- == to->capacity)
        link_slab(to, grains_in(size));
    else if (to->live == 0)
        close_slab(to, grains_in(size));
}

void *host_allocate(void *unused, void *block, size_t old_size, size_t size)
{
    (void)unused;
    if (!block)
        return size ? take(size) : NULL;
    if (!size) {
        give_back(block, old_size);
        return NULL;
    }
    if (old_size > LARGEST_SMALL && size > LARGEST_SMALL)
        return resize_large(block, old_size, size);
    if (grains_in(size) == grains_in(old_size))
        return block;
    void *moved = take(size);
    if (moved) {
        memcpy(moved, block, ML_MIN(size, old_size));
        give_back(block, old_size);
    }
    return moved;
}

/* limit_heap([bytes]) gives how often the ceiling has refused. */
int host_limit_heap(lua_State *L)
{
    if (!lua_isnoneornil(L, 1))
        heap.ceiling = ml_size_from(luaL_checkinteger(L, 1));
    lua_pushinteger(L, heap.refusals);
    return 1;
}
