/* Convolution and pooling of images, which are {..., height, width, channels}. */
#include "core/product.h"
#include "tensor/tensor.h"

enum { CONVOLUTION, MAX_POOL, AVERAGE_POOL };

static ml_status slide(const ml_tensor *result, ml_sliding *sliding, ml_error *error)
{
    const ml_tensor_shape *images = &ml_input_of(result, 0)->shape;
    const uint32_t *sizes = images->sizes + images->axes - 3;
    *sliding = (ml_sliding){.in = {sizes[0], sizes[1], sizes[2]},
                            .down = result->settings.window.down,
                            .across = result->settings.window.across};
    if (result->operation->variant != CONVOLUTION)
        return ml_shape_pooling(sliding, error);
    const uint32_t *filters = ml_input_of(result, 1)->shape.sizes;
    sliding->down.size = filters[0];
    sliding->across.size = filters[1];
    return ml_shape_convolution(sliding, filters[3], error);
}

static ml_status shape_windows(ml_tensor *result, ml_error *error)
{
    const ml_tensor_shape *images = &ml_input_of(result, 0)->shape;
    if (images->axes < 3)
        return ml_fail(error, ML_INVALID,
                       "images have the shape {images, height, width, channels}, got %s.\nA grey "
                       "image has one channel: reshape adds it.",
                       ML_SHAPE_TEXT(images));
    ml_sliding sliding;
    ml_error reason;
    ml_status status = slide(result, &sliding, &reason);
    if (status != ML_OK)
        return ml_fail(error, status, "for the shape %s, it %s", ML_SHAPE_TEXT(images),
                       reason.text);
    result->shape = *images;
    uint32_t *sizes = result->shape.sizes + images->axes - 3;
    sizes[0] = (uint32_t)sliding.out.height;
    sizes[1] = (uint32_t)sliding.out.width;
    sizes[2] = (uint32_t)sliding.out.channels;
    return ML_OK;
}

static size_t count_images(const ml_tensor *result)
{
    return ml_count_between(&result->shape, 0, result->shape.axes - 3);
}

static ml_status shape_convolution(ml_tensor *result, ml_error *error)
{
    const ml_tensor_shape *images = &ml_input_of(result, 0)->shape;
    const ml_tensor_shape *filters = &ml_input_of(result, 1)->shape;
    if (images->axes >= 3 && (filters->axes != 4 || filters->sizes[2] != ml_last_size(images)))
        return ml_fail(error, ML_INVALID,
                       "images of the shape %s need filters of the shape {height, width, %zu, "
                       "filters}, got %s.\nThe channels of an image are its last axis.",
                       ML_SHAPE_TEXT(images), ml_last_size(images), ML_SHAPE_TEXT(filters));
    ML_TRY(shape_windows(result, error));
    const ml_tensor *biases = result->input_count > 2 ? ml_input_of(result, 2) : NULL;
    if (biases && !ml_is_row_of(biases, filters->sizes[3]))
        return ml_fail(
            error, ML_INVALID, "filters of the shape %s need biases of the shape {%u}, got %s.",
            ML_SHAPE_TEXT(filters), (unsigned)filters->sizes[3], ML_SHAPE_TEXT(&biases->shape));
    const uint32_t *sizes = images->sizes + images->axes - 3;
    double height = sizes[0] + 2.0 * (double)result->settings.window.down.padding;
    double width = sizes[1] + 2.0 * (double)result->settings.window.across.padding;
    if ((double)count_images(result) * height * width * sizes[2] > ML_MOST_NUMBERS)
        return ml_fail(error, ML_LIMIT,
                       "with its padding, the shape %s holds more than %d numbers.",
                       ML_SHAPE_TEXT(images), ML_MOST_NUMBERS);
    return ML_OK;
}

static ml_convolution convolution_of(const ml_tensor *result)
{
    ml_convolution job = {.images = count_images(result),
                          .most_images = count_images(result),
                          .in = ml_input_of(result, 0)->values,
                          .weights = ml_input_of(result, 1)->values,
                          .biases = ml_optional_values(result, 2),
                          .scratch = result->kept};
    slide(result, &job.sliding, NULL);
    return job;
}

static ml_status convolve(ml_tensor *result)
{
    ml_convolution job = convolution_of(result);
    job.scratch =
        ml_calloc_aligned(result->tape->alloc, ml_convolution_scratch(&job), sizeof(float));
    result->kept = job.scratch;
    if (!job.scratch)
        return ML_NO_MEMORY;
    ml_convolution_prepare(&job);
    ml_convolve(&job, result->values);
    return ML_OK;
}

static ml_status convolve_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_convolution job = convolution_of(result);
    size_t weights = ml_input_of(result, 1)->count, filters = job.sliding.out.channels;
    /* The kernel gives the filters' gradient, so there is room for it when it is not wanted. */
    float *transposed = ml_floats_for(result, 2 * weights);
    if (!transposed)
        return ML_NO_MEMORY;
    ml_transpose(job.weights, weights / filters, filters, transposed, weights / filters);
    float *wanted = result->inputs[1].gradient;
    ml_convolve_backward(&job, transposed, gradient, result->inputs[0].gradient,
                         wanted ? wanted : transposed + weights);
    ml_free_for(result, transposed);
    if (ml_optional_gradient(result, 2))
        ml_sum_rows(gradient, result->count / filters, filters, result->inputs[2].gradient);
    return ML_OK;
}

static ml_pooling pooling_of(const ml_tensor *result)
{
    ml_pooling job = {.images = count_images(result),
                      .greatest = result->operation->variant == MAX_POOL,
                      .in = ml_input_of(result, 0)->values,
                      .out = result->values};
    slide(result, &job.sliding, NULL);
    return job;
}

static ml_status pool(ml_tensor *result)
{
    ml_pooling job = pooling_of(result);
    ml_pool_windows(&job);
    return ML_OK;
}

static ml_status pool_back(const ml_tensor *result, const float *gradient, ml_error *error)
{
    (void)error;
    ml_pooling job = pooling_of(result);
    ml_pool_windows_backward(&job, gradient, result->inputs[0].gradient);
    return ML_OK;
}

const ml_operation ml_images[] = {
    {"conv", shape_convolution, convolve, convolve_back, CONVOLUTION},
    {"max_pool", shape_windows, pool, pool_back, MAX_POOL},
    {"average_pool", shape_windows, pool, pool_back, AVERAGE_POOL},
    {0},
};
