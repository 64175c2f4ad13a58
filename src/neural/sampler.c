#include "neural/sampler.h"

#include <math.h>
#include <string.h>

ml_status ml_sampler_start(ml_sampler *sampler)
{
    const ml_net *net = sampler->net;
    if (!sampler->given || ml_net_target_size(net) != ml_shape_size(net->input) ||
        (net->classes && net->outputs < 2))
        return ML_INVALID;
    sampler->chances = ml_malloc(net->alloc, net->outputs, sizeof(float));
    if (!sampler->chances)
        return ML_NO_MEMORY;
    size_t steps = net->context ? ML_MIN(net->context, sampler->total) : 1;
    /* Only the last window of a long beginning bears on what follows. */
    if (net->context)
        sampler->read = sampler->given - 1;
    return ml_batch_new(net, (ml_batch_plan){.rows = 1, .steps = steps}, &sampler->batch);
}

static size_t draw(ml_sampler *sampler, const float *probabilities, size_t count)
{
    size_t likeliest = 0;
    for (size_t i = 1; i < count; i++)
        likeliest = probabilities[i] > probabilities[likeliest] ? i : likeliest;
    if (sampler->temperature == 0)
        return likeliest;
    float power = (float)(1 / sampler->temperature);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        float odds = probabilities[i] / probabilities[likeliest];
        total += sampler->chances[i] = power == 1 ? odds : powf(odds, power);
    }
    double left = ml_random_unit(&sampler->random) * total;
    for (size_t i = 0; i < count; i++)
        if ((left -= sampler->chances[i]) < 0)
            return i;
    return likeliest;
}

/* Positions are learned, so cached keys and values cannot slide: a new window reads its start
 * again. */
static void read_in_window(ml_sampler *sampler, size_t item)
{
    const ml_net *net = sampler->net;
    size_t size = ml_shape_size(net->input), hop = ml_net_hop(net);
    size_t window = item < net->context ? 0 : ((item - net->context) / hop + 1) * hop,
           step = item - window;
    if (step > 0 && (window != sampler->window || sampler->cached != step))
        ml_batch_read_on(sampler->batch, sampler->items + window * size, 0, step, false);
    ml_batch_read_on(sampler->batch, sampler->items + item * size, step, 1, true);
    sampler->window = window;
    sampler->cached = step + 1;
}

ml_status ml_sampler_step(ml_sampler *sampler, size_t budget)
{
    const ml_net *net = sampler->net;
    size_t size = ml_shape_size(net->input);
    for (; budget > 0 && sampler->read < sampler->total; budget--) {
        float *item = sampler->items + sampler->read * size;
        if (net->context)
            read_in_window(sampler, sampler->read);
        else
            ml_batch_forward(sampler->batch, item, 1, false, 0);
        sampler->read++;
        if (sampler->read < sampler->given || sampler->read == sampler->total)
            continue;
        const float *outputs = ml_batch_outputs(sampler->batch);
        if (net->classes)
            item[1] = (float)(1 + draw(sampler, outputs + 1, net->outputs - 1));
        else
            memcpy(item + size, outputs, size * sizeof *item);
    }
    return sampler->read < sampler->total ? ML_PAUSED : ML_OK;
}

void ml_sampler_free(ml_sampler *sampler, ml_alloc *alloc)
{
    ml_batch_free(sampler->batch);
    ml_free(alloc, sampler->chances);
}
