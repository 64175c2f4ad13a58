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

static bool is_known(const ml_net *net, const float *target)
{
    return net->classes ? *target >= 0 && *target < (float)net->classes : !isnan(*target);
}

/* Fills wanted[net->outputs]. */
static void spell_out(const ml_net *net, const float *target, float *wanted)
{
    for (size_t i = 0; i < net->outputs; i++)
        wanted[i] = net->classes && net->outputs > 1 ? (float)(*target == (float)i) : target[i];
}

static void count_item(const ml_net *net, const float *outputs, const float *target,
                       ml_tally *tally)
{
    tally->items += !isnan(*target);
    tally->correct += net->classes && (float)ml_class_of(net, outputs) == *target;
}

static double loss_of(const ml_net *net, float *outputs, const float *target, float scale,
                      float *deltas)
{
    size_t width = net->outputs;
    if (net->loss == ML_CROSS_ENTROPY && output_function(net) == ML_SOFTMAX)
        return ml_softmax_entropy(outputs, width, net->classes ? NULL : target,
                                  net->classes ? (size_t)*target : 0, scale, deltas);
    spell_out(net, target, deltas);
    if (net->loss == ML_SQUARED_ERROR)
        return ml_squared_error(outputs, deltas, width, scale, deltas);
    return ml_sigmoid_entropy(outputs, deltas, width, scale, deltas);
}

ml_tally ml_judge(const ml_net *net, float *outputs, const float *targets, size_t count,
                  float scale, float *deltas)
{
    ml_tally tally = {0};
    size_t width = net->outputs;
    for (size_t item = 0; item < count; item++, outputs += width, deltas += width) {
        const float *target = targets + item * ml_net_target_size(net);
        if (!is_known(net, target)) {
            memset(deltas, 0, width * sizeof *deltas);
            if (net->loss == ML_CROSS_ENTROPY)
                ml_activate(output_function(net), outputs, 1, width);
        } else {
            tally.loss += loss_of(net, outputs, target, scale, deltas);
        }
        count_item(net, outputs, target, &tally);
    }
    return tally;
}

ml_tally ml_judge_own(const ml_net *net, const ml_own_loss *loss, const float *outputs,
                      const float *targets, size_t count, float *deltas, float *room)
{
    ml_tally tally = {0};
    size_t width = net->outputs, target_size = ml_net_target_size(net), known = 0;
    float *given = room, *wanted = room + count * width;
    for (size_t item = 0; item < count; item++) {
        const float *target = targets + item * target_size;
        count_item(net, outputs + item * width, target, &tally);
        if (is_known(net, target)) {
            memcpy(given + known * width, outputs + item * width, width * sizeof *given);
            spell_out(net, target, wanted + known++ * width);
        }
    }
    if (known)
        tally.loss = (double)known * loss->judge(loss, given, wanted, known, deltas);
    /* The deltas go back to the places of their items, the last first. */
    for (size_t item = count; item-- > 0;) {
        if (is_known(net, targets + item * target_size))
            memmove(deltas + item * width, deltas + --known * width, width * sizeof *deltas);
        else
            memset(deltas + item * width, 0, width * sizeof *deltas);
    }
    return tally;
}
