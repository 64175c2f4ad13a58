/* Sound files, through libsndfile, which is loaded on first use. */
#ifndef ML_SOUND_H
#define ML_SOUND_H
#include "core/core.h"

enum { ML_LONGEST_SOUND = 600, ML_LOWEST_RATE = 1000, ML_HIGHEST_RATE = 384000 };

/* Start from {.alloc = alloc}, and end with ml_sound_free. It can be used for many files. */
typedef struct {
    ml_alloc *alloc;
    float *samples; /* the mean of the channels */
    size_t count, capacity;
    int rate; /* samples a second */
    struct ml_sound_library *library;
} ml_sound;

ml_status ml_sound_read(ml_sound *sound, const char *path, ml_error *error);

void ml_sound_free(ml_sound *sound);

#endif
