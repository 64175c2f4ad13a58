/* The greatest or the mean value of each window, channel by channel. */
#include "core/lanes.h"
#include "neural/layer.h"

static ml_status shape(ml_layer *layer, ml_error *error)
{
    layer->activation = ML_LINEAR;
    layer->down.padding = layer->across.padding = 0;
    layer->out.channels = layer->in.channels;
    return ml_slide_window(layer, error);
}

typedef struct {
    size_t height, width, line, channels;
    bool greatest, overlapping;
} window;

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
ML_INLINE void spread(window w, const ml_pass *pass, size_t from, size_t to, size_t lanes)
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

ML_INLINE void slide(const ml_pass *given, window w, bool backward)
{
    const ml_pass pass = *given;
    const ml_layer layer = *pass.layer;
    size_t to = 0, step = layer.across.stride * w.channels;
    for (size_t image = 0; image < pass.rows * pass.steps; image++) {
        for (size_t y = 0; y < layer.out.height; y++) {
            size_t from = (image * layer.in.height + y * layer.down.stride) * w.line;
            for (size_t x = 0; x < layer.out.width; x++, from += step, to += w.channels) {
                if (backward)
                    ML_EACH_GROUP(c, n, w.channels, spread(w, &pass, from + c, to + c, n));
                else
                    ML_EACH_GROUP(c, n, w.channels,
                                  pool(w, pass.in + from + c, pass.out + to + c, n));
            }
        }
    }
}

ML_INLINE void run(const ml_pass *pass, bool backward)
{
    const ml_layer *layer = pass->layer;
    ml_window down = layer->down, across = layer->across;
    size_t channels = layer->in.channels, line = layer->in.width * channels;
    window w = {down.size,
                across.size,
                line,
                channels,
                layer->kind == &ml_max_pool_layer,
                down.stride < down.size || across.stride < across.size};
    bool covered = layer->out.height * down.size == layer->in.height &&
                   layer->out.width * across.size == layer->in.width;
    if (backward && (w.overlapping || !covered))
        memset(pass->in_delta, 0,
               pass->rows * pass->steps * layer->in.height * line * sizeof(float));
    /* The commonest window gets a copy of the loops with its sizes built in. */
    if (w.height == 2 && w.width == 2 && w.greatest && !w.overlapping)
        slide(pass, (window){2, 2, line, channels, true, false}, backward);
    else
        slide(pass, w, backward);
}

ML_VECTORISED static void forward(const ml_pass *pass)
{
    run(pass, false);
}

ML_VECTORISED static void backward(const ml_pass *pass)
{
    run(pass, true);
}

const ml_layer_kind ml_max_pool_layer = {"max_pool", shape, .forward = forward,
                                         .backward = backward};
const ml_layer_kind ml_average_pool_layer = {"average_pool", shape, .forward = forward,
                                             .backward = backward};
