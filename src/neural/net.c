#include "neural/net.h"

#include <math.h>
#include <string.h>

#include "neural/layer.h"

static const ml_layer_kind *const KINDS[] = {
    &ml_dense_layer,     &ml_conv_layer,      &ml_max_pool_layer,  &ml_average_pool_layer,
    &ml_dropout_layer,   &ml_embedding_layer, &ml_recurrent_layer, &ml_lstm_layer,
    &ml_pointwise_layer, &ml_norm_layer,      &ml_add_layer,       &ml_positions_layer,
    &ml_attention_layer,
};

const ml_layer_kind *ml_layer_kind_named(const char *name)
{
    for (size_t i = 0; i < sizeof KINDS / sizeof KINDS[0]; i++)
        if (strcmp(KINDS[i]->name, name) == 0)
            return KINDS[i];
    return NULL;
}

static bool within_limits(ml_shape shape)
{
    double size = (double)shape.height * (double)shape.width * (double)shape.channels;
    return size >= 1 && size <= ML_MOST_VALUES;
}

static bool steps_are_needed(const ml_net *net, size_t index)
{
    for (size_t later = index + 1; later < net->layer_count; later++) {
        const ml_layer *layer = &net->layers[later];
        if (layer->kind->needs_steps ||
            (layer->kind == &ml_add_layer && layer->span >= later - index))
            return true;
    }
    return false;
}

static ml_status shape_layer(ml_net *net, size_t index, ml_error *error)
{
    ml_layer *layer = &net->layers[index];
    layer->in = index ? layer[-1].out : net->input;
    layer->last_step_only = !steps_are_needed(net, index);
    layer->depth = layer->columns = 0;
    if (layer->kind->looks_up && index > 0)
        return ml_fail(error, ML_INVALID, "looks up symbols, so it must be the first layer.");
    if (layer->kind != &ml_add_layer)
        layer->span = 0;
    else if (layer->span < 1 || layer->span > index)
        return ml_fail(error, ML_INVALID, "ends a residual block that has no start.");
    ML_TRY(layer->kind->shape(layer, error));
    if (!within_limits(layer->out))
        return ml_fail(error, ML_LIMIT, "must give from 1 to %d values.", ML_MOST_VALUES);
    size_t rows = layer->depth + !layer->kind->lacks_biases;
    if ((double)rows * (double)layer->columns + (double)net->weight_count > ML_MOST_WEIGHTS)
        return ml_fail(error, ML_LIMIT, "takes the net past %d weights.", ML_MOST_WEIGHTS);
    layer->first_weight = net->weight_count;
    layer->weight_count = rows * layer->columns;
    net->weight_count += layer->weight_count;
    if (layer->kind == &ml_positions_layer && !net->context)
        net->context = layer->depth / ml_places(layer->in);
    return ML_OK;
}

static ml_status check_output(const ml_net *net, ml_error *error)
{
    const ml_layer *last = &net->layers[net->layer_count - 1];
    bool probable = last->activation == ML_SOFTMAX || last->activation == ML_SIGMOID;
    if (net->loss == ML_CROSS_ENTROPY && !(probable && last->kind == &ml_dense_layer))
        return ml_fail(
            error, ML_INVALID,
            "cross-entropy needs probabilities: end with a dense layer of \"softmax\" or "
            "\"sigmoid\", or use loss = \"squared\".");
    if (last->activation == ML_SOFTMAX && last->units == 1)
        return ml_fail(error, ML_INVALID,
                       "softmax over one unit always gives 1. Use a unit for each class, or one "
                       "\"sigmoid\" unit for two classes.");
    if (net->classes && net->outputs != net->classes && !(net->classes == 2 && net->outputs == 1))
        return ml_fail(error, ML_INVALID,
                       "the last layer has %zu output%s, but there are %zu classes.\n"
                       "End the layers with neural.dense(%zu, \"softmax\").",
                       net->outputs, net->outputs == 1 ? "" : "s", net->classes, net->classes);
    return ML_OK;
}

static ml_status build(ml_net *net, const ml_design *design, ml_error *error)
{
    if (net->layer_count < 1 || net->layer_count > ML_MOST_LAYERS)
        return ml_fail(error, ML_INVALID, "a net has from 1 to %d layers.", ML_MOST_LAYERS);
    if (!within_limits(net->input))
        return ml_fail(error, ML_LIMIT, "a net has from 1 to %d inputs.", ML_MOST_VALUES);
    net->layers = ml_calloc(net->alloc, net->layer_count, sizeof *net->layers);
    if (!net->layers)
        return ML_NO_MEMORY;
    memcpy(net->layers, design->layers, net->layer_count * sizeof *net->layers);
    for (size_t i = 0; i < net->layer_count; i++) {
        ml_error why = {0};
        ml_status status = shape_layer(net, i, &why);
        if (status != ML_OK)
            return ml_fail(error, status, "layer %zu (%s) %s", i + 1, net->layers[i].kind->name,
                           why.text);
    }
    net->outputs = ml_shape_size(net->layers[net->layer_count - 1].out);
    ML_TRY(check_output(net, error));
    net->weights = ml_calloc_aligned(net->alloc, net->weight_count, sizeof(float));
    return net->weights ? ML_OK : ML_NO_MEMORY;
}

ml_status ml_net_new(ml_alloc *alloc, const ml_design *design, ml_net **out, ml_error *error)
{
    ml_net *net = ml_malloc(alloc, 1, sizeof *net);
    if (!net)
        return ML_NO_MEMORY;
    *net = (ml_net){.alloc = alloc,
                    .input = design->input,
                    .layer_count = design->layer_count,
                    .loss = design->loss,
                    .classes = design->classes,
                    .owners = 1};
    ml_status status = build(net, design, error);
    if (status == ML_OK)
        *out = net;
    else
        ml_net_free(net);
    return status;
}

/* He's rule for rectifiers and Glorot's for the rest keep a signal's size from layer to layer. */
static double initial_variance(const ml_layer *layer)
{
    if (layer->kind->lacks_biases)
        return 1;
    if (layer->kind->recurs)
        return 1.0 / (3.0 * (double)layer->units);
    if (layer->kind == &ml_attention_layer)
        return 1.0 / (double)layer->depth;
    if (layer->activation == ML_RELU || layer->activation == ML_LEAKY_RELU)
        return 2.0 / (double)layer->depth;
    return 2.0 / (double)(layer->depth + layer->columns);
}

/* Sines and cosines of falling frequencies, with a variance of 1. A step back is then the same turn
 * at every position, which attention learns much sooner than a pairing of random vectors. */
static void set_waves(const ml_layer *layer, float *weights)
{
    const double slowest = 1e-3; /* radians a position */
    for (size_t i = 0; i < layer->columns; i++) {
        double frequency = pow(slowest, (double)(i - i % 2) / (double)layer->columns);
        for (size_t position = 0; position < layer->depth; position++) {
            double angle = (double)position * frequency;
            weights[position * layer->columns + i] =
                (float)(sqrt(2) * (i % 2 ? cos(angle) : sin(angle)));
        }
    }
}

void ml_net_randomise(ml_net *net, uint64_t seed)
{
    ml_random random = ml_random_seeded(seed, 0);
    memset(net->weights, 0, net->weight_count * sizeof(float));
    for (ml_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        float *weights = net->weights + layer->first_weight;
        size_t count = layer->depth * layer->columns;
        double bound = count ? sqrt(3 * initial_variance(layer)) : 0;
        for (size_t i = 0; i < count; i++)
            weights[i] = (float)((2 * ml_random_unit(&random) - 1) * bound);
        for (size_t i = 0; layer->kind == &ml_norm_layer && i < count; i++)
            weights[i] = 1;
        if (layer->kind == &ml_positions_layer)
            set_waves(layer, weights);
        /* Where a whole sequence leads to one answer, the forget gates start open. */
        if (layer->kind == &ml_lstm_layer && layer->in.height > 1)
            for (size_t i = 0; i < layer->units; i++)
                weights[count + layer->units + i] = 1;
    }
}

void ml_net_forget(ml_net *net)
{
    net->memory.updates = 0;
    if (net->memory.moments)
        memset(net->memory.moments, 0, 2 * net->weight_count * sizeof(float));
}

ml_status ml_net_remember(ml_net *net, ml_optimizer optimizer)
{
    if (optimizer != net->memory.optimizer)
        ml_net_forget(net);
    net->memory.optimizer = optimizer;
    if (!net->memory.moments)
        net->memory.moments = ml_calloc_aligned(net->alloc, 2 * net->weight_count, sizeof(float));
    return net->memory.moments ? ML_OK : ML_NO_MEMORY;
}

ml_net *ml_net_retain(ml_net *net)
{
    net->owners++;
    return net;
}

void ml_net_free(ml_net *net)
{
    if (!net || --net->owners > 0)
        return;
    ml_free(net->alloc, net->memory.moments);
    ml_free(net->alloc, net->weights);
    ml_free(net->alloc, net->layers);
    ml_free(net->alloc, net);
}
