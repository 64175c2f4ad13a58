/* The order behind moonlab.heap: a binary heap of priorities, each with the turn at which it came.
 * The items themselves stay in Lua, under their turns. Compiled code cannot hold a userdata, so
 * compiler/infer/prelude.lua has a heap with the same order. */
#include "support/core/native/functions.h"

typedef struct {
    double priority;
    lua_Integer turn;
} entry;

typedef struct {
    ml_alloc *alloc;
    entry *entries;
    size_t count, capacity;
    lua_Integer turns;
} heap;

static void release(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((heap *)payload)->entries);
}

static const mlb_type HEAP = {"moonlab.HeapOrder", sizeof(heap), 0, release, false};

static bool precedes(entry a, entry b)
{
    return a.priority < b.priority || (a.priority == b.priority && a.turn < b.turn);
}

static void rise(heap *self, size_t at, entry rising)
{
    for (; at > 0 && precedes(rising, self->entries[(at - 1) / 2]); at = (at - 1) / 2)
        self->entries[at] = self->entries[(at - 1) / 2];
    self->entries[at] = rising;
}

/* heap() */
int mlb_heap_new(lua_State *L)
{
    ((heap *)mlb_new(L, &HEAP))->alloc = mlb_alloc(L);
    return 1;
}

/* heap_push(heap, priority) gives the turn. */
int mlb_heap_push(lua_State *L)
{
    heap *self = mlb_object(L, 1, &HEAP);
    double priority = luaL_checknumber(L, 2);
    mlb_check(L, ML_RESERVE(self->alloc, self->entries, self->capacity, self->count + 1));
    rise(self, self->count++, (entry){priority, ++self->turns});
    lua_pushinteger(L, self->turns);
    return 1;
}

/* heap_first(heap, take) gives the first turn and its priority, or nothing. */
int mlb_heap_first(lua_State *L)
{
    heap *self = mlb_object(L, 1, &HEAP);
    bool take = lua_toboolean(L, 2);
    if (!self->count)
        return 0;
    lua_pushinteger(L, self->entries[0].turn);
    mlb_push_number(L, self->entries[0].priority);
    if (take) {
        /* The gap sinks to the bottom, and the last entry rises from there: half the comparisons.
         */
        size_t at = 0, count = --self->count;
        for (size_t child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && precedes(self->entries[child + 1], self->entries[child]);
            self->entries[at] = self->entries[child];
        }
        rise(self, at, self->entries[count]);
    }
    return 2;
}

/* heap_priorities(heap) gives { [turn] = priority }. */
int mlb_heap_priorities(lua_State *L)
{
    const heap *self = mlb_object(L, 1, &HEAP);
    lua_newtable(L);
    for (size_t i = 0; i < self->count; i++) {
        lua_pushnumber(L, self->entries[i].priority);
        lua_rawseti(L, -2, self->entries[i].turn);
    }
    return 1;
}
