/* The transposition table. It starts small and grows with the search, up to 256 MB.
 *
 * Most positions are near the horizon, and waiting for a large table would cost more than they do.
 * So they have a part of their own, which fits the processor's cache. */
#ifndef ML_MINIMAX_TABLE_H
#define ML_MINIMAX_TABLE_H
#include "minimax/score.h"

typedef struct {
    uint64_t key;
    int64_t rank; /* with `nearness`, the mover's score, as seen from this position */
    int32_t nearness;
    int32_t depth; /* that was left to search; 0 in an empty entry */
    uint32_t move;
    uint16_t ply;   /* its low bits */
    uint8_t bounds; /* of the value at that depth */
    uint8_t proof;
} ml_entry;

typedef struct {
    void *block;
    ml_entry *entries; /* in pairs, each on a cache line */
    size_t pairs;
} ml_entries;

typedef struct {
    ml_entries now, old;
    size_t moved; /* of the old pairs */
    size_t room;  /* new entries before it grows */
} ml_table_part;

/* Start from zeroes. */
typedef struct {
    ml_table_part deep, shallow;
} ml_table;

enum { ML_MOST_SHALLOW_DEPTH = 4, ML_SHALLOW_PAIRS = 1 << 14, ML_DEEP_PAIRS = 1 << 22 };

static inline ml_entry *ml_part_pair(const ml_table_part *part, uint64_t key)
{
    return part->now.entries + 2 * (key & (part->now.pairs - 1));
}

static inline const ml_entry *ml_part_find(const ml_table_part *part, uint64_t key)
{
    const ml_entry *pair = ml_part_pair(part, key);
    const ml_entry *entry = pair + (pair->key != key);
    return entry->key == key && entry->depth ? entry : NULL;
}

/* The first of a pair is the deeper, and the second is the latest of the others. */
static inline void ml_part_store(ml_table_part *part, ml_entry entry)
{
    ml_entry *pair = ml_part_pair(part, entry.key);
    if (pair[0].key == entry.key) {
        pair[0] = entry;
        return;
    }
    part->room -= part->room && pair[1].key != entry.key;
    bool deeper = entry.depth >= pair[0].depth;
    pair[1] = deeper ? pair[0] : entry;
    if (deeper)
        pair[0] = entry;
}

/* `depth` is what is left to search. An earlier pass, or another line, may have left the position
 * in the other part, which is worth a look while it is small. */
static inline const ml_entry *ml_table_find(const ml_table *table, uint64_t key, int depth)
{
    bool is_deep = depth > ML_MOST_SHALLOW_DEPTH;
    const ml_table_part *other = is_deep ? &table->shallow : &table->deep;
    const ml_entry *entry = ml_part_find(is_deep ? &table->deep : &table->shallow, key);
    return entry || other->now.pairs > ML_SHALLOW_PAIRS ? entry : ml_part_find(other, key);
}

static inline void ml_table_store(ml_table *table, ml_entry entry)
{
    ml_part_store(entry.depth > ML_MOST_SHALLOW_DEPTH ? &table->deep : &table->shallow, entry);
}

static inline bool ml_table_is_ready(const ml_table *table)
{
    return table->deep.room > 0 && table->shallow.room > 0;
}

/* Does a little of the work of growing, so that a time limit is kept. Call it until the table is
 * ready, and use the table only then. A table that cannot grow stays as it is. */
ml_status ml_table_grow(ml_table *table, ml_alloc *alloc);

void ml_table_free(ml_table *table, ml_alloc *alloc);

#endif
