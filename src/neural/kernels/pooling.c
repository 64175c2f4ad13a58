/* The greatest or the mean value of each window, channel by channel. */
#include "core/lanes.h"
#include "neural/kernels/sliding.h"

typedef struct {
    size_t height, width, line, channels;
    bool greatest, overlapping;
} window;

typedef struct {
    ml_sliding sliding;
    size_t images;
    const float *in;
    float *out;
    const float *out_delta;
    float *in_delta;
} pooling_pass;

#define EACH_TAP(w, tap)                                                                           \
    for (size_t y = 0; y < (w).height; y++)                                                        \
        for (size_t x = 0, (tap) = y * (w).line; x < (w).width; x++, (tap) += (w).channels)

ML_INLINE void pool(window w, const float *in, float *out, size_t lanes)
{
    ml_lanes result = w.greatest ? ml_load(in, lanes) : ML_ALL(0.0F);
    EACH_TAP(w, tap)
    {
        ml_lanes value = ml_load(in + tap, lanes);
        result = w.greatest ? ML_CHOOSE(value > result, value, result) : result + value;
    }
    ML_STORE_FIRST(out, lanes, w.greatest ? result : result / (float)(w.height * w.width));
}

/* Of several greatest values, the first gets all of the slope. */
ML_INLINE void spread(window w, const pooling_pass *pass, size_t from, size_t to, size_t lanes)
{
    ml_lanes left = ml_load(pass->out_delta + to, lanes), greatest = ml_load(pass->out + to, lanes);
    const float *in = pass->in + from;
    float *in_delta = pass->in_delta + from;
    EACH_TAP(w, tap)
    {
        ml_lanes share = left / (float)(w.height * w.width);
        if (w.greatest) {
            ml_mask wins = ml_load(in + tap, lanes) == greatest;
            share = ML_WHERE(wins, left);
            left = ML_WHERE(~wins, left);
        }
        if (w.overlapping)
            share += ml_load(in_delta + tap, lanes);
        ML_STORE_FIRST(in_delta + tap, lanes, share);
    }
}

ML_INLINE void slide(const pooling_pass *given, window w, bool backward)
{
    const pooling_pass pass = *given;
    const ml_sliding sliding = pass.sliding;
    size_t to = 0, step = sliding.across.stride * w.channels;
    for (size_t image = 0; image < pass.images; image++) {
        for (size_t y = 0; y < sliding.out.height; y++) {
            size_t from = (image * sliding.in.height + y * sliding.down.stride) * w.line;
            for (size_t x = 0; x < sliding.out.width; x++, from += step, to += w.channels) {
                if (backward)
                    ML_EACH_GROUP(c, n, w.channels, spread(w, &pass, from + c, to + c, n));
                else
                    ML_EACH_GROUP(c, n, w.channels,
                                  pool(w, pass.in + from + c, pass.out + to + c, n));
            }
        }
    }
}

ML_INLINE void run(const pooling_pass *pass, bool greatest, bool backward)
{
    const ml_sliding *sliding = &pass->sliding;
    ml_window down = sliding->down, across = sliding->across;
    size_t channels = sliding->in.channels, line = sliding->in.width * channels;
    window w = {.height = down.size,
                .width = across.size,
                .line = line,
                .channels = channels,
                .greatest = greatest,
                .overlapping = down.stride < down.size || across.stride < across.size};
    bool covered = sliding->out.height * down.size == sliding->in.height &&
                   sliding->out.width * across.size == sliding->in.width;
    if (backward && (w.overlapping || !covered))
        memset(pass->in_delta, 0, pass->images * sliding->in.height * line * sizeof(float));
    /* The commonest window gets a copy of the loops with its sizes built in. */
    if (w.height == 2 && w.width == 2 && w.greatest && !w.overlapping)
        slide(
            pass,
            (window){.height = 2, .width = 2, .line = line, .channels = channels, .greatest = true},
            backward);
    else
        slide(pass, w, backward);
}

ML_VECTORISED void ml_pool_windows(const ml_pooling *job)
{
    run(&(pooling_pass){job->sliding, job->images, job->in, job->out}, job->greatest, false);
}

ML_VECTORISED void ml_pool_windows_backward(const ml_pooling *job, const float *out_delta,
                                            float *in_delta)
{
    run(&(pooling_pass){job->sliding, job->images, job->in, job->out, out_delta, in_delta},
        job->greatest, true);
}
