/* A sound as a small picture that depends little on its length, loudness or sampling rate. */
#ifndef ML_SPECTROGRAM_H
#define ML_SPECTROGRAM_H
#include "data/sound.h"

/* Cuts off the silence at both ends, and spreads `width` moments over the rest. The `height` bands
 * are even on the mel scale, from `highest` hertz in the first row down to 0. The loudest cell is
 * 255, and 0 is 60 decibels below it. */
ml_status ml_spectrogram(const ml_sound *sound, size_t width, size_t height, double highest,
                         uint8_t *out);

#endif
