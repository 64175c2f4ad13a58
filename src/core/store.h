/* A set of states that numbers them from 0, in the order in which they were first added. */
#ifndef ML_STORE_H
#define ML_STORE_H
#include "core/state.h"

#define ML_NO_STATE UINT32_MAX

/* Start from {.alloc = alloc}. Read `count`; the rest is private. */
typedef struct {
    ml_alloc *alloc;
    uint32_t count;
    ml_buffer packed; /* for each state: its size, its notes' size, its bytes */
    size_t stride;    /* of those records, for as long as all have one length */
    size_t *offsets;  /* NULL until then */
    size_t offsets_capacity;
    struct ml_store_slot {
        uint32_t hash, id_after; /* id + 1, so that zeroed memory is empty */
    } * slots;
    size_t slot_count; /* a power of two */
} ml_store;

/* `hash` is ml_state_hash(state). Copies the state when it is new. */
ml_status ml_store_add(ml_store *store, ml_state state, uint64_t hash, uint32_t *id, bool *added);

/* ML_NO_STATE when absent. */
uint32_t ml_store_find(const ml_store *store, ml_state state, uint64_t hash);

static inline const uint8_t *ml_store_record(const ml_store *store, uint32_t id)
{
    return store->packed.bytes + (store->offsets ? store->offsets[id] : id * store->stride);
}

/* Lends the state until the next add. */
static inline ml_state ml_store_get(const ml_store *store, uint32_t id)
{
    const uint8_t *at = ml_store_record(store, id);
    uint32_t size = (uint32_t)ml_get_varint(&at), notes = (uint32_t)ml_get_varint(&at);
    return (ml_state){at, size, notes};
}

/* Starts the memory read that a later add or find with this hash will wait for. */
static inline void ml_store_prefetch(const ml_store *store, uint64_t hash)
{
    if (store->slots)
        __builtin_prefetch(&store->slots[(uint32_t)hash & (store->slot_count - 1)]);
}

/* Some time after that, starts the read of the state that it will first be compared with. */
static inline void ml_store_prefetch_record(const ml_store *store, uint64_t hash)
{
    if (store->count == 0)
        return;
    const struct ml_store_slot *at = &store->slots[(uint32_t)hash & (store->slot_count - 1)];
    uint32_t may_match = -(uint32_t)(at->hash == (uint32_t)hash && at->id_after);
    __builtin_prefetch(ml_store_record(store, (at->id_after - 1) & may_match));
}

/* Leaves it empty and usable. */
void ml_store_free(ml_store *store);

#endif
