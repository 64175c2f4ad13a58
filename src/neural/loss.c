#include "neural/loss.h"

#include <math.h>
#include <string.h>

static ml_activation output_function(const ml_net *net)
{
    return net->layers[net->layer_count - 1].activation;
}

ML_VECTORISED static size_t place_of_greatest(const float *values, size_t count)
{
    float most = values[0];
#pragma omp simd reduction(max : most)
    for (size_t i = 0; i < count; i++)
        most = ML_MAX(values[i], most);
    size_t place = 0;
    while (place + 1 < count && values[place] != most)
        place++;
    return place;
}

size_t ml_class_of(const ml_net *net, const float *outputs)
{
    return net->outputs == 1 ? outputs[0] >= 0.5F : place_of_greatest(outputs, net->outputs);
}

static float wanted(const ml_net *net, const float *target, size_t output)
{
    return net->classes && net->outputs > 1 ? (float)(*target == (float)output) : target[output];
}

/* Half the squared error, summed over the outputs. */
static double squared_error(const ml_net *net, const float *outputs, const float *target,
                            float scale, float *deltas)
{
    double loss = 0;
    for (size_t i = 0; i < net->outputs; i++) {
        float error = outputs[i] - wanted(net, target, i);
        loss += 0.5 * error * error;
        deltas[i] = error * scale;
    }
    return loss;
}

static double sigmoid_entropy(const ml_net *net, float *outputs, const float *target, float scale,
                              float *deltas)
{
    double loss = 0;
    for (size_t i = 0; i < net->outputs; i++) {
        float sum = outputs[i], goal = wanted(net, target, i), small = expf(-fabsf(sum));
        loss += ML_MAX(sum, 0) - goal * sum + log(1.0 + small);
        outputs[i] = (sum >= 0 ? 1 : small) / (1 + small);
        deltas[i] = (outputs[i] - goal) * scale;
    }
    return loss;
}

ML_VECTORISED static double softmax_entropy(const ml_net *net, float *outputs, const float *target,
                                            float scale, float *deltas)
{
    size_t width = net->outputs, class = net->classes ? (size_t)*target : 0;
    double share = net->classes ? 1 : 0, hit = net->classes ? outputs[class] : 0;
    for (size_t i = 0; !net->classes && i < width; i++) {
        share += target[i];
        hit += (double)target[i] * outputs[i];
    }
    float greatest, sum = ml_softmax(outputs, width, &greatest);
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        deltas[i] = outputs[i] * (float)share * scale;
    if (net->classes)
        deltas[class] -= scale;
    for (size_t i = 0; !net->classes && i < width; i++)
        deltas[i] -= target[i] * scale;
    return share * greatest - hit + share * logf(sum);
}

ml_tally ml_judge(const ml_net *net, float *outputs, const float *targets, size_t count,
                  float scale, float *deltas)
{
    ml_tally tally = {0};
    size_t width = net->outputs;
    for (size_t item = 0; item < count; item++, outputs += width, deltas += width) {
        const float *target = targets + item * ml_net_target_size(net);
        bool known = net->classes ? *target >= 0 && *target < (float)net->classes : !isnan(*target);
        if (!known) {
            memset(deltas, 0, width * sizeof *deltas);
            if (net->loss == ML_CROSS_ENTROPY)
                ml_activate(output_function(net), outputs, 1, width);
        } else if (net->loss == ML_SQUARED_ERROR) {
            tally.loss += squared_error(net, outputs, target, scale, deltas);
        } else if (output_function(net) == ML_SIGMOID) {
            tally.loss += sigmoid_entropy(net, outputs, target, scale, deltas);
        } else {
            tally.loss += softmax_entropy(net, outputs, target, scale, deltas);
        }
        tally.items += !isnan(*target);
        tally.correct += net->classes && known && (float)ml_class_of(net, outputs) == *target;
    }
    return tally;
}
