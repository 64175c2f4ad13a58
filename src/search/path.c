#include "search/path.h"

enum { LONGEST_SCAN = 24, FIRST_BUCKETS = 256 };

static void chain(ml_path *path, size_t frame)
{
    uint32_t *bucket = &path->buckets[path->frames[frame].hash & (path->bucket_count - 1)];
    path->frames[frame].same_bucket = *bucket;
    *bucket = (uint32_t)frame + 1;
}

static ml_status hash_slot(ml_path *path, size_t slot, uint32_t *hash)
{
    ml_state state;
    ML_TRY(ML_RULES(path->rules, save, slot, &state));
    *hash = (uint32_t)ml_state_hash(state);
    return ML_OK;
}

static ml_status add_buckets(ml_path *path)
{
    size_t count = FIRST_BUCKETS;
    while (count < 2 * path->length)
        count *= 2;
    uint32_t *buckets = ml_calloc(path->alloc, count, sizeof *buckets);
    if (!buckets)
        return ML_NO_MEMORY;
    ml_free(path->alloc, path->buckets);
    path->buckets = buckets;
    path->bucket_count = count;
    for (size_t frame = 0; frame < path->indexed; frame++)
        chain(path, frame);
    return ML_OK;
}

static ml_status compare(ml_path *path, size_t frame, size_t *found)
{
    bool same;
    ML_TRY(ML_RULES(path->rules, same, path->length, frame, &same));
    if (same)
        *found = frame;
    return ML_OK;
}

static ml_status find_by_hash(ml_path *path, size_t *found)
{
    if (path->length > path->bucket_count)
        ML_TRY(add_buckets(path));
    for (; path->indexed < path->length; path->indexed++) {
        ML_TRY(hash_slot(path, path->indexed, &path->frames[path->indexed].hash));
        chain(path, path->indexed);
    }
    uint32_t hash;
    ML_TRY(hash_slot(path, path->length, &hash));
    for (uint32_t after = path->buckets[hash & (path->bucket_count - 1)];
         after && *found == ML_NOT_ON_PATH; after = path->frames[after - 1].same_bucket)
        if (path->frames[after - 1].hash == hash)
            ML_TRY(compare(path, after - 1, found));
    return ML_OK;
}

/* Equal states have an equal h, and h falls along a path of IDA*: so few frames can match. */
ml_status ml_path_find(ml_path *path, double h, size_t *found)
{
    const ml_frame *frames = path->frames;
    *found = ML_NOT_ON_PATH;
    if (path->length > LONGEST_SCAN && frames[path->length - LONGEST_SCAN].least_h <= h)
        return find_by_hash(path, found);
    for (size_t i = path->length; i-- > 0 && frames[i].least_h <= h && *found == ML_NOT_ON_PATH;)
        if (frames[i].h == h)
            ML_TRY(compare(path, i, found));
    return ML_OK;
}

void ml_path_free(ml_path *path)
{
    ml_free(path->alloc, path->frames);
    ml_free(path->alloc, path->buckets);
}
