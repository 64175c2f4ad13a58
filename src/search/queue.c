#include "search/queue.h"

static inline bool before(const ml_queue *queue, const ml_run *a, const ml_run *b)
{
    if (a->rank.key != b->rank.key)
        return a->rank.key < b->rank.key;
    if (a->rank.tie != b->rank.tie)
        return a->rank.tie < b->rank.tie;
    int order = queue->compare ? queue->compare(queue->context, queue->links[a->head].item,
                                                queue->links[b->head].item)
                               : 0;
    return order ? order < 0 : a->turn < b->turn;
}

static void rise(const ml_queue *queue, ml_run *heap, size_t hole, ml_run run)
{
    for (; hole > 0 && before(queue, &run, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = run;
}

/* The last run nearly always belongs at the bottom, so the hole sinks all the way first. */
static void remove_first(const ml_queue *queue, ml_run *heap, size_t count)
{
    size_t hole = 0, last = count - 1;
    for (size_t child = 1; child < last; hole = child, child = 2 * hole + 1) {
        child += before(queue, &heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
    }
    if (hole != last)
        rise(queue, heap, hole, heap[last]);
}

ml_status ml_queue_add_link(ml_queue *queue)
{
    if (queue->link_count == UINT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(queue->alloc, queue->links, queue->links_capacity, queue->link_count + 2));
    queue->spare = (uint32_t)++queue->link_count;
    queue->links[queue->spare].next = 0;
    return ML_OK;
}

ml_status ml_queue_begin_run(ml_queue *queue, ml_rank rank, uint32_t link)
{
    ML_TRY(ML_RESERVE(queue->alloc, queue->runs, queue->runs_capacity, queue->run_count + 1));
    queue->turns += queue->last_first ? -1 : 1;
    rise(queue, queue->runs, queue->run_count++, (ml_run){rank, queue->turns, link});
    if (!queue->last_first && !queue->compare)
        *ml_queue_recent(queue, rank) = (struct ml_recent){rank, link};
    return ML_OK;
}

void ml_queue_end_run(ml_queue *queue)
{
    struct ml_recent *recent = ml_queue_recent(queue, queue->runs[0].rank);
    if (recent->tail == queue->runs[0].head)
        recent->tail = 0;
    remove_first(queue, queue->runs, queue->run_count--);
}

static ml_status copy_run(ml_queue *queue, size_t place, size_t *count)
{
    if (place >= queue->run_count)
        return ML_OK;
    ML_TRY(ML_RESERVE(queue->alloc, queue->copies, queue->copies_capacity, *count + 1));
    ml_run run = queue->runs[place];
    run.place = (uint32_t)place;
    rise(queue, queue->copies, (*count)++, run);
    return ML_OK;
}

/* A second heap holds copies of the runs whose parents have been visited. */
ml_status ml_queue_visit(ml_queue *queue, bool (*visit)(void *user, uint32_t item), void *user)
{
    size_t count = 0;
    ML_TRY(copy_run(queue, 0, &count));
    while (count > 0) {
        ml_run run = queue->copies[0];
        remove_first(queue, queue->copies, count--);
        for (uint32_t link = run.head; link; link = queue->links[link].next)
            if (!visit(user, queue->links[link].item))
                return ML_OK;
        ML_TRY(copy_run(queue, 2 * (size_t)run.place + 1, &count));
        ML_TRY(copy_run(queue, 2 * (size_t)run.place + 2, &count));
    }
    return ML_OK;
}

void ml_queue_free(ml_queue *queue)
{
    ml_free(queue->alloc, queue->runs);
    ml_free(queue->alloc, queue->copies);
    ml_free(queue->alloc, queue->links);
}
