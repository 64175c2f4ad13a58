#include "core/store.h"

typedef struct ml_store_slot slot;

/* While slots are few, moving them costs more than having too many. */
enum { FIRST_SLOTS = 128, FEW_SLOTS = 1 << 18 };
#define MOST_STATES ((uint32_t)3 << 30)

/* The slot that holds the state, or the empty one where it belongs. */
static inline slot *probe(const ml_store *store, ml_state state, uint32_t hash)
{
    size_t mask = store->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        slot *at = &store->slots[i];
        if (!at->id_after ||
            (at->hash == hash && ml_state_equal(ml_store_get(store, at->id_after - 1), state)))
            return at;
    }
}

static ml_status add_slots(ml_store *store)
{
    size_t growth = store->slot_count < FEW_SLOTS ? 4 : 2, used = 0;
    size_t count = store->slot_count ? growth * store->slot_count : FIRST_SLOTS;
    slot *slots = ml_calloc(store->alloc, count, sizeof *slots), *old = store->slots;
    if (!slots)
        return ML_NO_MEMORY;
    /* Which slots are used cannot be predicted, so they are gathered with no branch. */
    for (size_t i = 0; i < store->slot_count; i++) {
        old[used] = old[i];
        used += old[i].id_after != 0;
    }
    for (size_t nth = 0; nth < used; nth++) {
        size_t i = old[nth].hash & (count - 1);
        while (slots[i].id_after)
            i = (i + 1) & (count - 1);
        slots[i] = old[nth];
    }
    ml_free(store->alloc, store->slots);
    store->slots = slots;
    store->slot_count = count;
    return ML_OK;
}

/* Notes that the next state's record lies at the end of `packed`, and has that length. */
static ml_status place_record(ml_store *store, size_t length)
{
    if (store->count == 0)
        store->stride = length;
    if (!store->offsets_capacity && length == store->stride)
        return ML_OK;
    uint32_t placed = store->offsets_capacity ? store->count : 0;
    ML_TRY(ML_RESERVE(store->alloc, store->offsets, store->offsets_capacity, store->count + 1));
    for (; placed < store->count; placed++)
        store->offsets[placed] = placed * store->stride;
    store->offsets[store->count] = store->packed.size;
    return ML_OK;
}

static ml_status pack(ml_store *store, ml_state state)
{
    ml_buffer *packed = &store->packed;
    size_t size = (size_t)state.size + state.notes;
    packed->alloc = store->alloc;
    ML_TRY(ml_buffer_reserve(packed, size + (size_t)2 * ML_CODE_MAX_SIZE));
    uint8_t *record = packed->bytes + packed->size;
    uint8_t *end =
        ml_state_copy(ml_put_varint(ml_put_varint(record, state.size), state.notes), state);
    ML_TRY(place_record(store, (size_t)(end - record)));
    packed->size += (size_t)(end - record);
    store->count++;
    return ML_OK;
}

ml_status ml_store_add(ml_store *store, ml_state state, uint64_t hash, uint32_t *id, bool *added)
{
    if (store->count == MOST_STATES)
        return ML_NO_MEMORY;
    if (store->count >= store->slot_count / 4 * 3)
        ML_TRY(add_slots(store));
    slot *at = probe(store, state, (uint32_t)hash);
    *added = !at->id_after;
    if (*added) {
        ML_TRY(pack(store, state));
        *at = (slot){(uint32_t)hash, store->count};
    }
    *id = at->id_after - 1;
    return ML_OK;
}

uint32_t ml_store_find(const ml_store *store, ml_state state, uint64_t hash)
{
    return store->slots ? probe(store, state, (uint32_t)hash)->id_after - 1 : ML_NO_STATE;
}

void ml_store_free(ml_store *store)
{
    ml_buffer_free(&store->packed);
    ml_free(store->alloc, store->offsets);
    ml_free(store->alloc, store->slots);
    *store = (ml_store){.alloc = store->alloc};
}
