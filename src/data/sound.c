#include "data/sound.h"

#include <math.h>
#include <sndfile.h>

#include "platform/library.h"

#define SNDFILE_FUNCTIONS(X) X(sf_open) X(sf_readf_float) X(sf_strerror) X(sf_close)

struct ml_sound_library {
    SNDFILE_FUNCTIONS(ML_LIBRARY_FIELD)
};

static ml_status load(ml_sound *sound, ml_error *error)
{
    static const char *const names[] = {SNDFILE_FUNCTIONS(ML_LIBRARY_NAME)};
    struct ml_sound_library library;
    ML_TRY(ml_library_load("sndfile", names, ML_COUNT(names), &library, error));
    sound->library = ml_malloc(sound->alloc, 1, sizeof library);
    if (!sound->library)
        return ML_NO_MEMORY;
    *sound->library = library;
    return ML_OK;
}

static ml_status read_samples(ml_sound *sound, SNDFILE *file, const SF_INFO *info, ml_error *error)
{
    enum { BLOCK = 4096 }; /* libsndfile allows 1,024 channels */
    if (info->samplerate < ML_LOWEST_RATE || info->samplerate > ML_HIGHEST_RATE)
        return ml_fail(error, ML_LIMIT, "it has %d samples a second, and %d to %d are read.",
                       info->samplerate, ML_LOWEST_RATE, ML_HIGHEST_RATE);
    sound->rate = info->samplerate;
    sound->count = 0;
    float block[BLOCK];
    for (sf_count_t got;
         (got = sound->library->sf_readf_float(file, block, BLOCK / info->channels)) > 0;) {
        if (sound->count + (size_t)got > (size_t)ML_LONGEST_SOUND * (size_t)sound->rate)
            return ml_fail(error, ML_LIMIT, "it lasts over %d seconds.", ML_LONGEST_SOUND);
        ML_TRY(ML_RESERVE(sound->alloc, sound->samples, sound->capacity, sound->count + got));
        for (const float *at = block; got-- > 0;) {
            float mean = 0;
            for (int channel = 0; channel < info->channels; channel++)
                mean += *at++ / (float)info->channels;
            if (!isfinite(mean))
                return ml_fail(error, ML_INVALID, "it has a sample that is not a finite number.");
            sound->samples[sound->count++] = mean;
        }
    }
    return sound->count ? ML_OK : ml_fail(error, ML_INVALID, "it holds no sound.");
}

ml_status ml_sound_read(ml_sound *sound, const char *path, ml_error *error)
{
    if (!sound->library)
        ML_TRY(load(sound, error));
    SF_INFO info = {0};
    SNDFILE *file = sound->library->sf_open(path, SFM_READ, &info);
    if (!file)
        return ml_fail(error, ML_INVALID, "%s", sound->library->sf_strerror(NULL));
    ml_status status = read_samples(sound, file, &info, error);
    sound->library->sf_close(file);
    return status;
}

void ml_sound_free(ml_sound *sound)
{
    ml_free(sound->alloc, sound->samples);
    ml_free(sound->alloc, sound->library);
    *sound = (ml_sound){.alloc = sound->alloc};
}
