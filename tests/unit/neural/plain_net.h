/* Every layer again, as plain loops over doubles, for one example. */
#ifndef PLAIN_NET_H
#define PLAIN_NET_H
#include <math.h>
#include <string.h>

#include "neural/layer.h"

enum { MOST_VALUES = 8192, MOST_LAYERS = 20 };

static double squash(ml_activation activation, double sum)
{
    switch (activation) {
    case ML_RELU:
        return fmax(sum, 0);
    case ML_LEAKY_RELU:
        return fmax(sum, 0.01 * sum);
    case ML_SIGMOID:
        return 1 / (1 + exp(-sum));
    case ML_TANH:
        return tanh(sum);
    case ML_GELU:
        return sum * (1 + erf(sum / sqrt(2))) / 2;
    default:
        return sum;
    }
}

static void activate(ml_activation activation, double *values, size_t width)
{
    double total = 0;
    for (size_t i = 0; i < width; i++)
        total += values[i] =
            activation == ML_SOFTMAX ? exp(values[i]) : squash(activation, values[i]);
    for (size_t i = 0; activation == ML_SOFTMAX && i < width; i++)
        values[i] /= total;
}

static void weigh(const ml_layer *layer, const double *weights, const double *in, double *out)
{
    for (size_t j = 0; j < layer->columns; j++) {
        out[j] = weights[layer->depth * layer->columns + j];
        for (size_t k = 0; k < layer->depth; k++)
            out[j] += in[k] * weights[k * layer->columns + j];
    }
}

static void plain_window(const ml_layer *layer, const double *weights, const double *in, size_t y,
                         size_t x, double *out)
{
    static double patch[MOST_VALUES];
    size_t channels = layer->in.channels, taps = layer->down.size * layer->across.size;
    for (size_t tap = 0; tap < taps; tap++) {
        size_t line = y * layer->down.stride + tap / layer->across.size - layer->down.padding;
        size_t column = x * layer->across.stride + tap % layer->across.size - layer->across.padding;
        bool within = line < layer->in.height && column < layer->in.width;
        for (size_t c = 0; c < channels; c++)
            patch[tap * channels + c] =
                within ? in[(line * layer->in.width + column) * channels + c] : 0;
    }
    if (layer->kind == &ml_conv_layer) {
        weigh(layer, weights, patch, out);
        return;
    }
    for (size_t c = 0; c < channels; c++) {
        double most = -INFINITY, sum = 0;
        for (size_t tap = 0; tap < taps; tap++) {
            most = fmax(most, patch[tap * channels + c]);
            sum += patch[tap * channels + c];
        }
        out[c] = layer->kind == &ml_max_pool_layer ? most : sum / (double)taps;
    }
}

static void plain_recurrence(const ml_layer *layer, const double *weights, const double *in,
                             size_t steps, double *out)
{
    size_t units = layer->units, inputs = layer->depth - units;
    double seen[256] = {0}, cell[64] = {0}, sums[256] = {0}, *hidden = seen + inputs;
    for (size_t step = 0; step < steps * layer->in.height; step++) {
        memcpy(seen, in + step * inputs, inputs * sizeof *in);
        weigh(layer, weights, seen, sums);
        for (size_t i = 0; i < units; i++) {
            hidden[i] = squash(layer->activation, sums[i]);
            if (layer->kind == &ml_lstm_layer) {
                cell[i] = squash(ML_SIGMOID, sums[units + i]) * cell[i] +
                          squash(ML_SIGMOID, sums[i]) * tanh(sums[2 * units + i]);
                hidden[i] = squash(ML_SIGMOID, sums[3 * units + i]) * tanh(cell[i]);
            }
        }
        memcpy(out + step / (layer->in.height / layer->out.height) * units, hidden,
               units * sizeof *out);
    }
}

static void plain_norm(const double *weights, const double *in, size_t width, double *out)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < width; i++)
        mean += in[i] / (double)width;
    for (size_t i = 0; i < width; i++)
        variance += (in[i] - mean) * (in[i] - mean) / (double)width;
    for (size_t i = 0; i < width; i++)
        out[i] = (in[i] - mean) / sqrt(variance + 1e-5) * weights[i] + weights[width + i];
}

static void plain_attention(const ml_layer *layer, const double *weights, const double *in,
                            size_t length, double *out)
{
    static double parts[4 * MOST_VALUES];
    size_t width = layer->depth, size = width / layer->heads, step = 4 * width;
    for (size_t place = 0; place < length; place++)
        weigh(layer, weights, in + place * width, parts + place * step);
    for (size_t query = 0; query < length; query++) {
        double mixed[64] = {0}, merged[256] = {0};
        size_t keys = layer->causal ? query + 1 : length;
        for (size_t head = 0; head < width; head += size) {
            double shares[128] = {0};
            for (size_t key = 0; key < keys; key++)
                for (size_t i = head; i < head + size; i++)
                    shares[key] += parts[query * step + i] * parts[key * step + width + i] /
                                   sqrt((double)size);
            activate(ML_SOFTMAX, shares, keys);
            for (size_t key = 0; key < keys; key++)
                for (size_t i = head; i < head + size; i++)
                    mixed[i] += shares[key] * parts[key * step + 2 * width + i];
        }
        weigh(layer, weights, mixed, merged);
        memcpy(out + query * width, merged + 3 * width, width * sizeof *out);
    }
}

/* `added` is what a residual block's end, or a layer of positions, adds to the input. */
static void plain_layer(const ml_layer *layer, const double *weights, const double *in,
                        const double *added, double *out)
{
    size_t width = layer->out.channels;
    for (size_t place = 0; place < layer->out.height * layer->out.width; place++, out += width) {
        if (layer->kind == &ml_dense_layer || layer->kind == &ml_pointwise_layer)
            weigh(layer, weights, in + place * layer->depth, out);
        else if (layer->kind == &ml_norm_layer)
            plain_norm(weights, in + place * width, width, out);
        else if (layer->kind == &ml_add_layer || layer->kind == &ml_positions_layer)
            for (size_t i = 0; i < width; i++)
                out[i] = in[place * width + i] + added[place * width + i];
        else if (layer->kind->looks_up)
            memcpy(out, weights + (size_t)in[place] * width, width * sizeof *out);
        else if (layer->kind == &ml_dropout_layer)
            memcpy(out, in + place * width, width * sizeof *out);
        else
            plain_window(layer, weights, in, place / layer->out.width, place % layer->out.width,
                         out);
        activate(layer->activation, out, width);
    }
}

/* Lends the outputs of each step until the next call. */
static const double *plain_outputs(const ml_net *net, const double *weights, const float *input,
                                   size_t steps)
{
    static double values[MOST_LAYERS + 1][MOST_VALUES];
    for (size_t i = 0; i < steps * ml_shape_size(net->input); i++)
        values[0][i] = input[i];
    for (size_t i = 0; i < net->layer_count; i++) {
        const ml_layer *layer = &net->layers[i];
        const double *own = weights + layer->first_weight, *in = values[i];
        const double *added = layer->span ? values[i - layer->span] : own;
        double *out = values[i + 1];
        size_t size = ml_shape_size(layer->in);
        if (layer->kind->recurs)
            plain_recurrence(layer, own, in, steps, out);
        else if (layer->kind == &ml_attention_layer)
            plain_attention(layer, own, in, steps * ml_places(layer->in), out);
        else
            for (size_t step = 0; step < steps; step++)
                plain_layer(layer, own, in + step * size, added + step * size,
                            out + step * ml_shape_size(layer->out));
    }
    return values[net->layer_count];
}

static double plain_loss(const ml_net *net, const double *outputs, const float *target)
{
    double loss = 0;
    for (size_t i = 0; i < net->outputs; i++) {
        double wanted =
            net->classes && net->outputs > 1 ? (double)(*target == (float)i) : target[i];
        if (net->loss == ML_SQUARED_ERROR)
            loss += (outputs[i] - wanted) * (outputs[i] - wanted) / 2;
        else if (net->layers[net->layer_count - 1].activation == ML_SOFTMAX)
            loss -= wanted * log(outputs[i]);
        else
            loss -= wanted * log(outputs[i]) + (1 - wanted) * log(1 - outputs[i]);
    }
    return loss;
}

#endif
