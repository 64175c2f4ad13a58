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
    return ml_batch_new(net, (ml_batch_plan){.rows = 1, .steps = 1}, &sampler->batch);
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

ml_status ml_sampler_step(ml_sampler *sampler, size_t budget)
{
    const ml_net *net = sampler->net;
    size_t size = ml_shape_size(net->input);
    for (; budget > 0 && sampler->read < sampler->total; budget--) {
        float *item = sampler->items + sampler->read++ * size;
        ml_arrays one = ml_arrays_of(1, item, size, NULL, 0);
        ml_batch_run(sampler->batch, &one.examples, &(uint32_t){0}, 1, ML_PREDICT, 0);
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
