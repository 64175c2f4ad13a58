/* Stands in for sound.c in a build without libsndfile. */
#include "data/sound.h"

#include "platform/absent.h"

ml_status ml_sound_read(ml_sound *sound, const char *path, ml_error *error)
{
    return ml_library_absent("sndfile", error);
}

void ml_sound_free(ml_sound *sound)
{
}
