/* Filters that slide over an image. Weights are [y][x][channel][filter].
 * A patch is never copied: item k of patch i is image[corners[i] + taps[k]]. */
#include "core/lanes.h"
#include "neural/layer.h"
#include "neural/sparse.h"

enum { PATCHES_AT_ONCE = 48 };

/* Max pooling leaves most deltas 0. Up to this share of others, it pays to visit just those. */
static const float DENSEST = 0.3F;

typedef struct {
    size_t line, image; /* floats in a line and in an image, with the padding */
    size_t places;      /* of the window on one image */
    uint32_t *corners, *taps;
    bool pads;
    float *padded, *padded_delta;
    float *patch_deltas;
    float *by_filter; /* the gradient, as [filter][y][x][channel] */
    size_t size;
} layout;

static layout lay_out(const ml_pass *pass, bool counting)
{
    const ml_layer *layer = pass->layer;
    ml_carver carver = {pass->scratch, counting};
    size_t images = pass->most_rows * pass->steps;
    layout l = {.line = (layer->in.width + 2 * layer->across.padding) * layer->in.channels,
                .places = layer->out.height * layer->out.width};
    l.image = (layer->in.height + 2 * layer->down.padding) * l.line;
    l.corners = ml_carve(&carver, images * l.places);
    l.taps = ml_carve(&carver, layer->depth);
    l.patch_deltas = ml_carve(&carver, PATCHES_AT_ONCE * layer->depth);
    l.by_filter = ml_carve(&carver, layer->depth * layer->columns);
    l.pads = layer->down.padding || layer->across.padding;
    l.padded = ml_carve(&carver, l.pads ? images * l.image : 0);
    l.padded_delta = ml_carve(&carver, l.pads ? l.image : 0);
    l.size = carver.used;
    return l;
}

static ml_status shape(ml_layer *layer, ml_error *error)
{
    ML_TRY(ml_slide_window(layer, error));
    double area = (double)layer->down.size * (double)layer->across.size;
    if (area * (double)layer->in.channels > ML_MOST_VALUES)
        return ml_fail(error, ML_LIMIT, "has filters of more than %d weights.", ML_MOST_VALUES);
    double padded = (double)(layer->in.height + 2 * layer->down.padding) *
                    (double)(layer->in.width + 2 * layer->across.padding);
    if (padded * (double)layer->in.channels > 2 * ML_MOST_VALUES)
        return ml_fail(error, ML_LIMIT, "pads its image to more than %d values.",
                       2 * ML_MOST_VALUES);
    layer->out.channels = layer->columns = layer->units;
    layer->depth = layer->down.size * layer->across.size * layer->in.channels;
    return ML_OK;
}

static size_t scratch_size(const ml_pass *pass)
{
    return lay_out(pass, true).size;
}

static void prepare(const ml_pass *pass)
{
    const ml_layer *layer = pass->layer;
    layout l = lay_out(pass, false);
    size_t channels = layer->in.channels, span = layer->across.size * channels;
    for (size_t k = 0; k < layer->depth; k++)
        l.taps[k] = (uint32_t)(k / span * l.line + k % span);
    for (size_t image = 0; image < pass->most_rows * pass->steps; image++)
        for (size_t y = 0; y < layer->out.height; y++)
            for (size_t x = 0; x < layer->out.width; x++)
                *l.corners++ = (uint32_t)(image * l.image + y * layer->down.stride * l.line +
                                          x * layer->across.stride * channels);
}

/* Where line y of the image itself begins in its padded copy. */
static size_t inside(const ml_layer *layer, const layout *l, size_t y)
{
    return (y + layer->down.padding) * l->line + layer->across.padding * layer->in.channels;
}

static void forward(const ml_pass *pass)
{
    const ml_layer *layer = pass->layer;
    layout l = lay_out(pass, false);
    size_t images = pass->rows * pass->steps, line = layer->in.width * layer->in.channels;
    for (size_t image = 0; l.pads && image < images; image++)
        for (size_t y = 0; y < layer->in.height; y++)
            memcpy(l.padded + image * l.image + inside(layer, &l, y),
                   pass->in + (image * layer->in.height + y) * line, line * sizeof(float));
    size_t filters = layer->columns;
    ml_multiply(&(ml_product){
        images * l.places, filters, layer->depth, .left = l.pads ? l.padded : pass->in,
        .down.offsets = l.corners, .across.offsets = l.taps, .right = pass->weights, filters,
        .start = pass->weights + layer->depth * filters, .out = pass->out, filters});
}

ML_VECTORISED static void add_patches(const ml_layer *layer, const layout *l, size_t first,
                                      size_t count, float *image)
{
    size_t span = layer->across.size * layer->in.channels;
    for (size_t y = 0; y < layer->down.size; y++) {
        for (size_t i = 0; i < count; i++) {
            const float *from = l->patch_deltas + i * layer->depth + y * span;
            float *to = image + l->corners[first + i] + y * l->line;
            ML_EACH_GROUP(j, n, span,
                          ML_STORE_FIRST(to + j, n, ml_load(to + j, n) + ml_load(from + j, n)));
        }
    }
}

static void pass_back(const ml_pass *pass, const layout *l, const float *deltas, float *in_delta)
{
    size_t filters = pass->layer->columns, depth = pass->layer->depth;
    for (size_t first = 0; first < l->places; first += PATCHES_AT_ONCE) {
        size_t count = ML_MIN(PATCHES_AT_ONCE, l->places - first);
        ml_multiply(&(ml_product){count, depth, filters, .left = deltas + first * filters,
                                  .down = {filters}, .across = {1}, .right = pass->transposed,
                                  depth, .out = l->patch_deltas, depth});
        add_patches(pass->layer, l, first, count, in_delta);
    }
}

/* For each place in the mask, adds the patch to the filter's gradient and the filter to the patch's
 * deltas, both times the delta at that place. */
ML_VECTORISED static void blame_filter(const ml_pass *pass, const layout *l, size_t filter,
                                       uint64_t mask, const uint32_t *corners, const float *deltas,
                                       const float *image, float *in_delta)
{
    size_t depth = pass->layer->depth, filters = pass->layer->columns, line = l->line;
    size_t span = pass->layer->across.size * pass->layer->in.channels;
    float *gradient = l->by_filter + filter * depth;
    const float *weights = in_delta ? pass->transposed + filter * depth : NULL;
    for (; mask; mask &= mask - 1) {
        size_t place = (size_t)__builtin_ctzll(mask), at = corners[place];
        float delta = deltas[place * filters + filter];
        for (size_t k = 0; k < depth; at += line - span) {
            for (size_t end = k + span; k < end; k += ML_LANES, at += ML_LANES) {
                ML_STORE(gradient + k, ML_LOAD(gradient + k) + ML_LOAD(image + at) * delta);
                if (in_delta)
                    ML_STORE(in_delta + at, ML_LOAD(in_delta + at) + ML_LOAD(weights + k) * delta);
            }
        }
    }
}

static void blame_sparsely(const ml_pass *pass, const layout *l, const float *deltas,
                           const float *image, float *in_delta)
{
    size_t filters = pass->layer->columns;
    for (size_t first = 0; first < l->places; first += ML_MASK_BITS) {
        for (size_t filter = 0; filter < filters; filter += ML_LANES) {
            uint64_t masks[ML_LANES];
            size_t count = ML_MIN(ML_LANES, filters - filter);
            ml_mask_columns(deltas + first * filters + filter, filters,
                            ML_MIN(ML_MASK_BITS, l->places - first), count, masks);
            for (size_t i = 0; i < count; i++)
                blame_filter(pass, l, filter + i, masks[i], l->corners + first,
                             deltas + first * filters, image, in_delta);
        }
    }
}

static void backward(const ml_pass *pass)
{
    const ml_layer *layer = pass->layer;
    layout l = lay_out(pass, false);
    size_t images = pass->rows * pass->steps, filters = layer->columns, depth = layer->depth;
    size_t line = layer->in.width * layer->in.channels;
    const float *in = l.pads ? l.padded : pass->in;
    bool sparse = layer->across.size * layer->in.channels % ML_LANES == 0 &&
                  ml_density(pass->out_delta, images * l.places * filters) <= DENSEST;
    if (sparse)
        memset(l.by_filter, 0, depth * filters * sizeof(float));
    for (size_t image = 0; image < images; image++) {
        const float *deltas = pass->out_delta + image * l.places * filters;
        float *in_delta = pass->in_delta ? pass->in_delta + image * layer->in.height * line : NULL;
        float *sums = in_delta && l.pads ? l.padded_delta : in_delta;
        if (sums)
            memset(sums, 0, l.image * sizeof *sums);
        if (sparse)
            blame_sparsely(pass, &l, deltas, in + image * l.image, sums);
        else if (sums)
            pass_back(pass, &l, deltas, sums);
        for (size_t y = 0; sums && l.pads && y < layer->in.height; y++)
            memcpy(in_delta + y * line, sums + inside(layer, &l, y), line * sizeof *sums);
    }
    if (sparse)
        ml_transpose(l.by_filter, filters, depth, pass->gradient, filters);
    else
        ml_multiply(&(ml_product){depth, filters, images * l.places, .left = in,
                                  .down.offsets = l.taps, .across.offsets = l.corners,
                                  .right = pass->out_delta, filters, .out = pass->gradient,
                                  filters});
    ml_sum_rows(pass->out_delta, images * l.places, filters, pass->gradient + depth * filters);
}

const ml_layer_kind ml_conv_layer = {"conv", shape, scratch_size, prepare, forward, backward};
