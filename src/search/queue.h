/* A priority queue of node numbers, for keys that are often equal.
 *
 * Items with the same rank wait in a linked run, and only runs are in the heap. So a search with
 * few distinct keys, as most are, pushes and pops in constant time. */
#ifndef ML_SEARCH_QUEUE_H
#define ML_SEARCH_QUEUE_H
#include <string.h>

#include "core/core.h"

typedef struct {
    double key, tie; /* the lowest key leaves first, and then the lowest tie; never NaN */
} ml_rank;

typedef struct {
    ml_rank rank;
    int64_t turn;
    uint32_t head;
    uint32_t place; /* in a copy: where the run stands in the heap */
} ml_run;

enum { ML_RECENT_BITS = 8 };

/* Start from zeroes and `alloc`. Equal ranks leave first in, first out. */
typedef struct {
    ml_alloc *alloc;
    bool last_first;
    /* Optional: orders items of equal rank, as strcmp does. */
    int (*compare)(const void *context, uint32_t item, uint32_t other);
    const void *context;

    ml_run *runs, *copies;
    size_t run_count, runs_capacity, copies_capacity;
    int64_t turns;
    struct ml_link {
        uint32_t item, next; /* links count from 1, so that 0 is none */
    } * links;
    size_t link_count, links_capacity;
    uint32_t spare;
    /* The end of the newest run of a rank. A rank that is forgotten just begins another run. */
    struct ml_recent {
        ml_rank rank;
        uint32_t tail;
    } recent[1 << ML_RECENT_BITS];
} ml_queue;

/* Gives the items in the order in which they would leave, until `visit` returns false. */
ml_status ml_queue_visit(ml_queue *queue, bool (*visit)(void *user, uint32_t item), void *user);

void ml_queue_free(ml_queue *queue);

/* The slow halves of push and pop. */
ml_status ml_queue_add_link(ml_queue *queue);
ml_status ml_queue_begin_run(ml_queue *queue, ml_rank rank, uint32_t link);
void ml_queue_end_run(ml_queue *queue);

static inline struct ml_recent *ml_queue_recent(ml_queue *queue, ml_rank rank)
{
    double mixed = rank.key + rank.tie * 0x1.3p-9 + 0.0; /* the last sum turns -0 into 0 */
    uint64_t bits;
    memcpy(&bits, &mixed, sizeof bits);
    return &queue->recent[(bits ^ bits >> 32) * 0x9E3779B97F4A7C15 >> (64 - ML_RECENT_BITS)];
}

static inline ml_status ml_queue_push(ml_queue *queue, ml_rank rank, uint32_t item)
{
    if (!queue->spare)
        ML_TRY(ml_queue_add_link(queue));
    uint32_t link = queue->spare;
    queue->spare = queue->links[link].next;
    queue->links[link] = (struct ml_link){item, 0};
    struct ml_recent *recent = ml_queue_recent(queue, rank);
    if (!recent->tail || recent->rank.key != rank.key || recent->rank.tie != rank.tie)
        return ml_queue_begin_run(queue, rank, link);
    queue->links[recent->tail].next = link;
    recent->tail = link;
    return ML_OK;
}

static inline bool ml_queue_is_empty(const ml_queue *queue)
{
    return queue->run_count == 0;
}

/* The next three are for a queue that is not empty. */

static inline uint32_t ml_queue_first(const ml_queue *queue)
{
    return queue->links[queue->runs[0].head].item;
}

static inline ml_rank ml_queue_first_rank(const ml_queue *queue)
{
    return queue->runs[0].rank;
}

static inline void ml_queue_pop(ml_queue *queue)
{
    uint32_t link = queue->runs[0].head, next = queue->links[link].next;
    __builtin_prefetch(&queue->links[next]);
    if (next)
        queue->runs[0].head = next;
    else
        ml_queue_end_run(queue);
    queue->links[link].next = queue->spare;
    queue->spare = link;
}

#endif
