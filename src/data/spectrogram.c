#include "data/spectrogram.h"

#include <complex.h>
#include <math.h>

static const double WINDOW_SECONDS = 0.032, BLOCK_SECONDS = 0.01;
static const double SILENCE = 1e-3; /* of the loudest block's power: 30 decibels below it */
static const double DECIBELS = 60;

typedef struct {
    const ml_sound *sound;
    double offset; /* the mean sample, which some recorders leave away from 0 */
    size_t window, size;
    double complex *bins, *turns;
    double *taper, *mels; /* the Hann window; each bin's pitch, counted in bands */
} analysis;

static double block_power(const analysis *self, size_t from, size_t block)
{
    double power = 0;
    for (size_t i = from; i < from + block && i < self->sound->count; i++)
        power += pow(self->sound->samples[i] - self->offset, 2);
    return power;
}

static void find_sound(const analysis *self, size_t *first, size_t *end)
{
    size_t block = (size_t)(BLOCK_SECONDS * self->sound->rate), count = self->sound->count;
    double loudest = 0;
    for (size_t from = 0; from < count; from += block)
        loudest = fmax(loudest, block_power(self, from, block));
    *first = *end = 0;
    for (size_t from = 0; from < count; from += block) {
        if (block_power(self, from, block) >= SILENCE * loudest) {
            *first = *end ? *first : from;
            *end = ML_MIN(from + block, count);
        }
    }
}

/* The radix-2 Fourier transform by decimation in frequency, which leaves bit-reversed order. */
static void transform(const analysis *self)
{
    for (size_t half = self->size / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
        for (double complex *pair = self->bins; pair < self->bins + self->size; pair += 2 * half) {
            for (size_t i = 0; i < half; i++) {
                double complex difference = pair[i] - pair[i + half];
                pair[i] += pair[i + half];
                pair[i + half] = difference * self->turns[i * stride];
            }
        }
    }
}

static double mel(double hertz)
{
    return log1p(hertz / 700);
}

static void prepare(const analysis *self, size_t bands, double highest)
{
    for (size_t i = 0; i < self->window; i++)
        self->taper[i] = pow(sin(M_PI * ((double)i + 0.5) / (double)self->window), 2);
    for (size_t i = 0; i < self->size / 2; i++)
        self->turns[i] = cexp(-2 * M_PI * I * (double)i / (double)self->size);
    for (size_t i = 0; i < self->size; i++) {
        size_t bin = 0;
        for (size_t bit = 1; bit < self->size; bit *= 2)
            bin = 2 * bin + ((i & bit) != 0);
        double hertz = (double)bin * self->sound->rate / (double)self->size;
        bool wanted = bin <= self->size / 2 && hertz < highest;
        self->mels[i] = wanted ? mel(hertz) / mel(highest) * (double)(bands + 1) : -1;
    }
}

/* Each bin is shared between the two nearest bands. `powers` has a spare band at either end. */
static void add_window(const analysis *self, double centre, double *powers)
{
    int64_t from = (int64_t)centre - (int64_t)self->window / 2;
    for (size_t i = 0; i < self->size; i++) {
        size_t at = (size_t)(from + (int64_t)i);
        bool heard = i < self->window && at < self->sound->count;
        self->bins[i] = heard ? (self->sound->samples[at] - self->offset) * self->taper[i] : 0;
    }
    transform(self);
    for (size_t i = 0; i < self->size; i++) {
        if (self->mels[i] < 0)
            continue;
        size_t band = (size_t)self->mels[i];
        double power = creal(self->bins[i] * conj(self->bins[i]));
        powers[band] += power * ((double)band + 1 - self->mels[i]);
        powers[band + 1] += power * (self->mels[i] - (double)band);
    }
}

static void paint(const double *powers, size_t stride, size_t width, size_t height, uint8_t *out)
{
    double loudest = 0;
    for (size_t x = 0; x < width; x++)
        for (size_t band = 1; band <= height; band++)
            loudest = fmax(loudest, powers[x * stride + band]);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            double level = 1 + 10 * log10(powers[x * stride + height - y] / loudest) / DECIBELS;
            *out++ = level > 0 ? (uint8_t)lround(255 * level) : 0; /* silence gives NaN */
        }
    }
}

ml_status ml_spectrogram(const ml_sound *sound, size_t width, size_t height, double highest,
                         uint8_t *out)
{
    analysis self = {.sound = sound, .window = (size_t)(WINDOW_SECONDS * sound->rate), .size = 1};
    while (self.size < 2 * self.window)
        self.size *= 2;
    size_t stride = height + 3, first, end;
    self.bins = ml_calloc(sound->alloc, 6 * self.size + width * stride, sizeof(double));
    if (!self.bins)
        return ML_NO_MEMORY;
    self.turns = self.bins + self.size;
    self.taper = (double *)(self.turns + self.size);
    self.mels = self.taper + self.size;
    double *powers = self.mels + self.size;
    for (size_t i = 0; i < sound->count; i++)
        self.offset += sound->samples[i] / (double)sound->count;
    prepare(&self, height, highest);
    find_sound(&self, &first, &end);
    /* A long moment is the sum of several windows, so that nothing falls between them. */
    size_t each = 2 * (end - first) / (width * self.window) + 1, windows = each * width;
    for (size_t i = 0; i < windows; i++) {
        double centre = (double)first + ((double)i + 0.5) * (double)(end - first) / (double)windows;
        add_window(&self, centre, powers + i / each * stride);
    }
    paint(powers, stride, width, height, out);
    ml_free(sound->alloc, self.bins);
    return ML_OK;
}
