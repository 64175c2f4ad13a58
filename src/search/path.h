/* The path of a depth-first search: frame n is the node in the provider's slot n. */
#ifndef ML_SEARCH_PATH_H
#define ML_SEARCH_PATH_H
#include "core/rules.h"

#define ML_NOT_ON_PATH SIZE_MAX

typedef struct {
    double g, h;
    double least_h; /* of this frame and all before it */
    size_t tried, count;
    int64_t id; /* in the trace */
    uint32_t hash, same_bucket;
} ml_frame;

/* Start from zeroes, `alloc` and `rules`. */
typedef struct {
    ml_alloc *alloc;
    ml_rules *rules;
    ml_frame *frames;
    size_t length, capacity;
    /* A long path is searched by hash. Its first `indexed` frames are chained, newest first. */
    uint32_t *buckets; /* a frame's number + 1 */
    size_t bucket_count, indexed;
} ml_path;

static inline ml_status ml_path_push(ml_path *path, double g, double h, int64_t id)
{
    ML_TRY(ML_RESERVE(path->alloc, path->frames, path->capacity, path->length + 1));
    ml_frame *frame = &path->frames[path->length++];
    *frame = (ml_frame){g, h, path->length > 1 ? ML_MIN(h, frame[-1].least_h) : h, .id = id};
    return ML_OK;
}

static inline void ml_path_pop(ml_path *path)
{
    if (path->indexed == path->length--) {
        const ml_frame *frame = &path->frames[--path->indexed];
        path->buckets[frame->hash & (path->bucket_count - 1)] = frame->same_bucket;
    }
}

/* The frame whose state is in the slot after the path's end, and has that `h`. */
ml_status ml_path_find(ml_path *path, double h, size_t *found);

void ml_path_free(ml_path *path);

#endif
