/* Self-attention over the places of an example, or over the steps of a stream.
 * The columns are four matrices, each [width][width]: for the queries, the keys and the values, and
 * the one that merges the heads. */
#include "core/product.h"
#include "neural/kernels/attention.h"
#include "neural/layer.h"

typedef struct {
    size_t width;
    size_t length, earlier; /* places of a row in this pass, and before it */
    /* [rows][places][query, key and value]. For one row, it is also the cache of keys and values.
     */
    float *parts;
    float *shares, *mixed; /* what ml_attend gives for each row */
    float *part_deltas, *mixed_deltas, *scratch;
    size_t size;
} layout;

static layout lay_out(const ml_pass *pass, bool counting)
{
    const ml_layer *layer = pass->layer;
    ml_carver carver = {pass->scratch, counting};
    size_t places = ml_places(layer->in), longest = pass->most_steps * places;
    layout l = {layer->depth, pass->steps * places, pass->first_step * places};
    size_t values = pass->most_rows * longest * l.width;
    l.parts = ml_carve(&carver, 3 * values);
    l.shares = ml_carve(&carver, pass->most_rows * layer->heads * longest * longest);
    l.mixed = ml_carve(&carver, values);
    l.part_deltas = ml_carve(&carver, pass->learns ? 3 * values : 0);
    l.mixed_deltas = ml_carve(&carver, pass->learns ? values : 0);
    l.scratch = ml_carve(&carver, ml_attention_scratch(&(ml_attention){
                                      .keys = longest, .head_size = l.width / layer->heads}));
    l.size = carver.used;
    return l;
}

static ml_status shape(ml_layer *layer, ml_error *error)
{
    size_t width = layer->in.channels;
    if (!layer->heads || width % layer->heads)
        return ml_fail(error, ML_INVALID,
                       "cannot share %zu number%s at each place equally among %zu heads.\n"
                       "Use a width that is a multiple of the heads.",
                       width, width == 1 ? "" : "s", layer->heads);
    layer->activation = ML_LINEAR;
    layer->out = layer->in;
    layer->depth = width;
    layer->columns = 4 * width;
    return ML_OK;
}

static size_t scratch_size(const ml_pass *pass)
{
    return lay_out(pass, true).size;
}

static ml_attention job_of(const ml_pass *pass, const layout *l, size_t row)
{
    size_t heads = pass->layer->heads, step = 3 * l->width;
    const float *parts = l->parts + row * l->length * step;
    return (ml_attention){.queries = l->length,
                          .keys = l->earlier + l->length,
                          .heads = heads,
                          .head_size = l->width / heads,
                          .causal = pass->layer->causal,
                          .query = parts + l->earlier * step,
                          .key = parts + l->width,
                          .value = parts + 2 * l->width,
                          .step = step,
                          .shares = l->shares + row * heads * l->length * l->length,
                          .scratch = l->scratch};
}

/* Some neighbouring columns of the weights, as a layer of their own. */
static ml_linear matrices(const ml_pass *pass, size_t first, size_t count, const float *in)
{
    size_t width = pass->layer->depth;
    return (ml_linear){ml_places_in(pass), first * width, count * width, in};
}

static void forward(const ml_pass *pass)
{
    layout l = lay_out(pass, false);
    ml_linear_forward(pass, matrices(pass, 0, 3, pass->in), l.parts + l.earlier * 3 * l.width);
    for (size_t row = 0; row < pass->rows; row++) {
        ml_attention job = job_of(pass, &l, row);
        ml_attend(&job, l.mixed + row * l.length * l.width);
    }
    ml_linear_forward(pass, matrices(pass, 3, 1, l.mixed), pass->out);
}

static void backward(const ml_pass *pass)
{
    layout l = lay_out(pass, false);
    ml_linear_backward(pass, matrices(pass, 3, 1, l.mixed), pass->out_delta, l.mixed_deltas);
    for (size_t row = 0; row < pass->rows; row++) {
        ml_attention job = job_of(pass, &l, row);
        float *deltas = l.part_deltas + row * l.length * job.step;
        ml_attend_backward(&job, l.mixed_deltas + row * l.length * l.width, deltas,
                           deltas + l.width, deltas + 2 * l.width);
    }
    ml_linear_backward(pass, matrices(pass, 0, 3, pass->in), l.part_deltas, pass->in_delta);
}

const float *ml_attention_shares(const ml_pass *pass)
{
    return lay_out(pass, false).shares;
}

const ml_layer_kind ml_attention_layer = {"attention",          shape,
                                          scratch_size,         .forward = forward,
                                          .backward = backward, .needs_steps = true};
