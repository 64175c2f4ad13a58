#include "rl/replay.h"

#include <string.h>

ml_status ml_replay_add(ml_replay *replay, ml_experience **out)
{
    size_t size = ml_experience_size(replay);
    if (replay->count < replay->most) {
        replay->bytes.alloc = replay->alloc;
        ML_TRY(ml_buffer_reserve(&replay->bytes, size));
        replay->bytes.size += size;
        *out = ml_replay_at(replay, replay->count++);
    } else {
        *out = ml_replay_at(replay, replay->oldest);
        replay->oldest = (replay->oldest + 1) % replay->most;
    }
    memset(*out, 0, size);
    return ML_OK;
}
