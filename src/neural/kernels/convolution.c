/* Filters that slide over an image. Weights are [y][x][channel][filter].
 * A patch is never copied: item k of patch i is image[corners[i] + taps[k]]. */
#include "core/lanes.h"
#include "neural/kernels/carver.h"
#include "neural/kernels/sliding.h"
#include "neural/sparse.h"

enum { PATCHES_AT_ONCE = 48, MOST_PAIRED_FILTERS = 8 };

/* Max pooling leaves most deltas 0. Up to this share of others, it pays to visit just those. */
static const float DENSEST = 0.3F;

typedef struct {
    size_t line, image;      /* floats in a line and in an image, with the padding */
    size_t places;           /* of the window on one image */
    size_t depth;            /* floats in a patch */
    const float *transposed; /* the weights, on the way back */
    uint32_t *corners, *taps;
    bool pads;
    float *padded, *padded_delta;
    float *patch_deltas;
    float *by_filter; /* the gradient, as [filter][y][x][channel] */
    size_t size;
} layout;

static size_t depth_of(const ml_sliding *sliding)
{
    return sliding->down.size * sliding->across.size * sliding->in.channels;
}

static layout lay_out(const ml_convolution *job, bool counting)
{
    const ml_sliding *sliding = &job->sliding;
    ml_carver carver = {job->scratch, counting};
    size_t images = job->most_images;
    layout l = {.line = (sliding->in.width + 2 * sliding->across.padding) * sliding->in.channels,
                .places = sliding->out.height * sliding->out.width};
    l.depth = depth_of(sliding);
    l.image = (sliding->in.height + 2 * sliding->down.padding) * l.line;
    l.corners = ml_carve(&carver, images * l.places);
    l.taps = ml_carve(&carver, l.depth);
    l.patch_deltas = ml_carve(&carver, PATCHES_AT_ONCE * l.depth);
    l.by_filter = ml_carve(&carver, l.depth * sliding->out.channels);
    l.pads = sliding->down.padding || sliding->across.padding;
    l.padded = ml_carve(&carver, l.pads ? images * l.image : 0);
    l.padded_delta = ml_carve(&carver, l.pads ? l.image : 0);
    l.size = carver.used;
    return l;
}

/* A few filters leave half of AVX-512's lanes empty. So two neighbouring places count as one, with
 * a wider window and twice the filters, which gives the same outputs in the same order. Every x86
 * does this, so that they all round alike. */
static bool pairs_places(const ml_sliding *sliding)
{
#ifdef __x86_64__
    return sliding->out.channels <= MOST_PAIRED_FILTERS && sliding->in.channels < ML_LANES &&
           sliding->out.width % 2 == 0 && sliding->across.size > 2 * sliding->across.stride;
#else
    (void)sliding;
    return false;
#endif
}

typedef struct {
    ml_convolution job;
    size_t depth, filters;
    float *weights, *biases, *transposed, *gradient;
    size_t size; /* of these, which stand before the job's own scratch */
} pairing;

static pairing pair_up(const ml_convolution *job, bool counting)
{
    pairing p = {*job};
    ml_sliding *sliding = &p.job.sliding;
    sliding->across.size += sliding->across.stride;
    sliding->across.stride *= 2;
    sliding->out.width /= 2;
    p.filters = sliding->out.channels *= 2;
    p.depth = depth_of(sliding);
    ml_carver carver = {job->scratch, counting};
    p.job.weights = p.weights = ml_carve(&carver, p.depth * p.filters);
    p.job.biases = p.biases = ml_carve(&carver, p.filters);
    p.transposed = ml_carve(&carver, p.depth * p.filters);
    p.gradient = ml_carve(&carver, p.depth * p.filters);
    p.job.scratch = ml_carve(&carver, 0);
    p.size = carver.used;
    return p;
}

/* Where row `k` of the weights stands in the pairing's, for its left or its right place. */
static size_t paired_row(const ml_sliding *sliding, size_t k, bool right)
{
    size_t channels = sliding->in.channels, filters = sliding->out.channels;
    size_t line = k / (sliding->across.size * channels), shift = sliding->across.stride * channels;
    return (k + (line + right) * shift) * 2 * filters + right * filters;
}

static void convolve_pairs(const ml_convolution *job, float *out)
{
    pairing p = pair_up(job, false);
    size_t filters = job->sliding.out.channels, bytes = filters * sizeof(float);
    for (int right = 0; right < 2; right++) {
        for (size_t k = 0, depth = depth_of(&job->sliding); k < depth; k++)
            memcpy(p.weights + paired_row(&job->sliding, k, right), job->weights + k * filters,
                   bytes);
        if (job->biases)
            memcpy(p.biases + right * filters, job->biases, bytes);
    }
    ml_convolve(&p.job, out);
}

static void convolve_pairs_backward(const ml_convolution *job, const float *out_delta,
                                    float *in_delta, float *gradient)
{
    pairing p = pair_up(job, false);
    if (in_delta)
        ml_transpose(p.weights, p.depth, p.filters, p.transposed, p.depth);
    ml_convolve_backward(&p.job, p.transposed, out_delta, in_delta, p.gradient);
    size_t filters = job->sliding.out.channels;
    for (size_t k = 0, depth = depth_of(&job->sliding); k < depth; k++)
        ml_sum_floats(p.gradient + paired_row(&job->sliding, k, false),
                      p.gradient + paired_row(&job->sliding, k, true), filters,
                      gradient + k * filters);
}

size_t ml_convolution_scratch(const ml_convolution *job)
{
    if (pairs_places(&job->sliding)) {
        pairing p = pair_up(job, true);
        return p.size + ml_convolution_scratch(&p.job);
    }
    return lay_out(job, true).size;
}

void ml_convolution_prepare(const ml_convolution *job)
{
    if (pairs_places(&job->sliding)) {
        pairing p = pair_up(job, false);
        ml_convolution_prepare(&p.job);
        return;
    }
    const ml_sliding *sliding = &job->sliding;
    layout l = lay_out(job, false);
    size_t channels = sliding->in.channels, span = sliding->across.size * channels;
    for (size_t k = 0; k < l.depth; k++)
        l.taps[k] = (uint32_t)(k / span * l.line + k % span);
    for (size_t image = 0; image < job->most_images; image++)
        for (size_t y = 0; y < sliding->out.height; y++)
            for (size_t x = 0; x < sliding->out.width; x++)
                *l.corners++ = (uint32_t)(image * l.image + y * sliding->down.stride * l.line +
                                          x * sliding->across.stride * channels);
}

/* Where line y of the image itself begins in its padded copy. */
static size_t inside(const ml_sliding *sliding, const layout *l, size_t y)
{
    return (y + sliding->down.padding) * l->line + sliding->across.padding * sliding->in.channels;
}

void ml_convolve(const ml_convolution *job, float *out)
{
    if (pairs_places(&job->sliding)) {
        convolve_pairs(job, out);
        return;
    }
    const ml_sliding *sliding = &job->sliding;
    layout l = lay_out(job, false);
    size_t images = job->images, line = sliding->in.width * sliding->in.channels;
    for (size_t image = 0; l.pads && image < images; image++)
        for (size_t y = 0; y < sliding->in.height; y++)
            memcpy(l.padded + image * l.image + inside(sliding, &l, y),
                   job->in + (image * sliding->in.height + y) * line, line * sizeof(float));
    size_t filters = sliding->out.channels;
    ml_multiply(&(ml_product){.rows = images * l.places,
                              .columns = filters,
                              .depth = l.depth,
                              .left = l.pads ? l.padded : job->in,
                              .down.offsets = l.corners,
                              .across.offsets = l.taps,
                              .right = job->weights,
                              .right_step = filters,
                              .start = job->biases,
                              .out = out,
                              .out_step = filters});
}

ML_VECTORISED static void add_patches(const ml_sliding *sliding, const layout *l, size_t first,
                                      size_t count, float *image)
{
    size_t span = sliding->across.size * sliding->in.channels;
    for (size_t y = 0; y < sliding->down.size; y++) {
        for (size_t i = 0; i < count; i++) {
            const float *from = l->patch_deltas + i * l->depth + y * span;
            float *to = image + l->corners[first + i] + y * l->line;
            ML_EACH_GROUP(j, n, span,
                          ML_STORE_FIRST(to + j, n, ml_load(to + j, n) + ml_load(from + j, n)));
        }
    }
}

static void pass_back(const ml_convolution *job, const layout *l, const float *deltas,
                      float *in_delta)
{
    size_t filters = job->sliding.out.channels, depth = l->depth;
    for (size_t first = 0; first < l->places; first += PATCHES_AT_ONCE) {
        size_t count = ML_MIN(PATCHES_AT_ONCE, l->places - first);
        ml_multiply(&(ml_product){.rows = count,
                                  .columns = depth,
                                  .depth = filters,
                                  .left = deltas + first * filters,
                                  .down = {filters},
                                  .across = {1},
                                  .right = l->transposed,
                                  .right_step = depth,
                                  .out = l->patch_deltas,
                                  .out_step = depth});
        add_patches(&job->sliding, l, first, count, in_delta);
    }
}

/* For each place in the mask, adds the patch to the filter's gradient and the filter to the patch's
 * deltas, both times the delta at that place. */
ML_VECTORISED static void pass_back_filter(const ml_convolution *job, const layout *l,
                                           size_t filter, uint64_t mask, const uint32_t *corners,
                                           const float *deltas, const float *image, float *in_delta)
{
    size_t depth = l->depth, filters = job->sliding.out.channels, line = l->line;
    size_t span = job->sliding.across.size * job->sliding.in.channels;
    float *gradient = l->by_filter + filter * depth;
    const float *weights = in_delta ? l->transposed + filter * depth : NULL;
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

static void pass_back_sparsely(const ml_convolution *job, const layout *l, const float *deltas,
                               const float *image, float *in_delta)
{
    size_t filters = job->sliding.out.channels;
    for (size_t first = 0; first < l->places; first += ML_MASK_BITS) {
        for (size_t filter = 0; filter < filters; filter += ML_LANES) {
            uint64_t masks[ML_LANES];
            size_t count = ML_MIN(ML_LANES, filters - filter);
            ml_mask_columns(deltas + first * filters + filter, filters,
                            ML_MIN(ML_MASK_BITS, l->places - first), count, masks);
            for (size_t i = 0; i < count; i++)
                pass_back_filter(job, l, filter + i, masks[i], l->corners + first,
                                 deltas + first * filters, image, in_delta);
        }
    }
}

void ml_convolve_backward(const ml_convolution *job, const float *transposed,
                          const float *out_delta, float *in_deltas, float *gradient)
{
    if (pairs_places(&job->sliding)) {
        convolve_pairs_backward(job, out_delta, in_deltas, gradient);
        return;
    }
    const ml_sliding *sliding = &job->sliding;
    layout l = lay_out(job, false);
    l.transposed = transposed;
    size_t images = job->images, filters = sliding->out.channels, depth = l.depth;
    size_t line = sliding->in.width * sliding->in.channels;
    const float *in = l.pads ? l.padded : job->in;
    bool sparse = sliding->across.size * sliding->in.channels % ML_LANES == 0 &&
                  ml_density(out_delta, images * l.places * filters) <= DENSEST;
    if (sparse)
        memset(l.by_filter, 0, depth * filters * sizeof(float));
    for (size_t image = 0; image < images; image++) {
        const float *deltas = out_delta + image * l.places * filters;
        float *in_delta = in_deltas ? in_deltas + image * sliding->in.height * line : NULL;
        float *sums = in_delta && l.pads ? l.padded_delta : in_delta;
        if (sums)
            memset(sums, 0, l.image * sizeof *sums);
        if (sparse)
            pass_back_sparsely(job, &l, deltas, in + image * l.image, sums);
        else if (sums)
            pass_back(job, &l, deltas, sums);
        for (size_t y = 0; sums && l.pads && y < sliding->in.height; y++)
            memcpy(in_delta + y * line, sums + inside(sliding, &l, y), line * sizeof *sums);
    }
    if (sparse)
        ml_transpose(l.by_filter, filters, depth, gradient, filters);
    else
        ml_multiply(&(ml_product){.rows = depth,
                                  .columns = filters,
                                  .depth = images * l.places,
                                  .left = in,
                                  .down.offsets = l.taps,
                                  .across.offsets = l.corners,
                                  .right = out_delta,
                                  .right_step = filters,
                                  .out = gradient,
                                  .out_step = filters});
}
