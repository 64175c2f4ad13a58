#include "neural/examples.h"

#include <math.h>
#include <string.h>

static void copy_steps(const float *from, size_t size, size_t present, size_t steps, float filler,
                       float *to)
{
    memcpy(to, from, present * size * sizeof *to);
    for (size_t i = present * size; i < steps * size; i++)
        to[i] = filler;
}

static void fetch(const ml_examples *self, const uint32_t *rows, size_t count, size_t steps,
                  float *inputs, float *targets)
{
    const ml_arrays *arrays = (const ml_arrays *)self;
    size_t in = arrays->input_size, out = arrays->target_size;
    for (size_t i = 0; i < count; i++) {
        size_t row = ML_MIN(rows[i], self->count), present = ML_MIN(steps, self->count - row);
        copy_steps(arrays->inputs + row * in, in, present, steps, 0, inputs + i * steps * in);
        if (targets)
            copy_steps(arrays->targets + row * out, out, present, steps, NAN,
                       targets + i * steps * out);
    }
}

ml_arrays ml_arrays_of(size_t count, const float *inputs, size_t input_size, const float *targets,
                       size_t target_size)
{
    return (ml_arrays){{count, false, fetch}, inputs, targets, input_size, target_size};
}

ml_arrays ml_stream_of(size_t count, const float *items, size_t size)
{
    return (ml_arrays){{count ? count - 1 : 0, true, fetch}, items, items + size, size, size};
}
