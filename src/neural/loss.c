#include "neural/loss.h"

#include <math.h>
#include <string.h>

#include "neural/kernels/losses.h"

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

static double loss_of(const ml_net *net, float *outputs, const float *target, float scale,
                      float *deltas)
{
    size_t width = net->outputs;
    if (net->loss == ML_CROSS_ENTROPY && output_function(net) == ML_SOFTMAX)
        return ml_softmax_entropy(outputs, width, net->classes ? NULL : target,
                                  net->classes ? (size_t)*target : 0, scale, deltas);
    if (net->classes && width > 1) {
        for (size_t i = 0; i < width; i++)
            deltas[i] = (float)(*target == (float)i);
        target = deltas;
    }
    if (net->loss == ML_SQUARED_ERROR)
        return ml_squared_error(outputs, target, width, scale, deltas);
    return ml_sigmoid_entropy(outputs, target, width, scale, deltas);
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
        } else {
            tally.loss += loss_of(net, outputs, target, scale, deltas);
        }
        tally.items += !isnan(*target);
        tally.correct += net->classes && known && (float)ml_class_of(net, outputs) == *target;
    }
    return tally;
}
