#include "neural/kernels/sliding.h"

static size_t places(size_t length, ml_window window)
{
    size_t padded = length + 2 * window.padding;
    return padded < window.size ? 0 : (padded - window.size) / window.stride + 1;
}

static ml_status slide(ml_sliding *sliding, ml_error *error)
{
    ml_shape in = sliding->in;
    ml_window down = sliding->down, across = sliding->across;
    if (!down.size || !down.stride || !across.size || !across.stride)
        return ml_fail(error, ML_INVALID, "needs a size and a stride of 1 or more.");
    if (down.padding >= down.size || across.padding >= across.size)
        return ml_fail(error, ML_INVALID,
                       "has padding as wide as its window, which would then see nothing else.");
    sliding->out.height = places(in.height, down);
    sliding->out.width = places(in.width, across);
    if (sliding->out.height && sliding->out.width)
        return ML_OK;
    return ml_fail(error, ML_INVALID,
                   "has a %zu×%zu window, but the image that reaches it is only %zu×%zu.\n"
                   "Use a smaller window, add padding, or pool less before it.",
                   down.size, across.size, in.height, in.width);
}

ml_status ml_shape_convolution(ml_sliding *sliding, size_t filters, ml_error *error)
{
    ML_TRY(slide(sliding, error));
    double area = (double)sliding->down.size * (double)sliding->across.size;
    if (area * (double)sliding->in.channels > ML_MOST_VALUES)
        return ml_fail(error, ML_LIMIT, "has filters of more than %d weights.", ML_MOST_VALUES);
    double padded = (double)(sliding->in.height + 2 * sliding->down.padding) *
                    (double)(sliding->in.width + 2 * sliding->across.padding);
    if (padded * (double)sliding->in.channels > 2 * ML_MOST_VALUES)
        return ml_fail(error, ML_LIMIT, "pads its image to more than %d values.",
                       2 * ML_MOST_VALUES);
    sliding->out.channels = filters;
    return ML_OK;
}

ml_status ml_shape_pooling(ml_sliding *sliding, ml_error *error)
{
    sliding->down.padding = sliding->across.padding = 0;
    sliding->out.channels = sliding->in.channels;
    return slide(sliding, error);
}
