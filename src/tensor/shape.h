/* The shapes of tensors, and copying between shapes. The last axis varies fastest, as in NumPy. */
#ifndef ML_TENSOR_SHAPE_H
#define ML_TENSOR_SHAPE_H
#include "core/core.h"

enum {
    ML_MOST_AXES = 8,
    ML_MOST_NUMBERS = 1 << 29, /* in one tensor */
    ML_MOST_INDEX = 1 << 24,   /* from here on, a float cannot tell one index from the next */
};

/* No size is 0. A lone number has no axes. */
typedef struct {
    int axes;
    uint32_t sizes[ML_MOST_AXES];
} ml_tensor_shape;

/* The product of the sizes of axes `first` to `end` - 1, in a shape that is within the limit. */
static inline size_t ml_count_between(const ml_tensor_shape *shape, int first, int end)
{
    size_t count = 1;
    for (int axis = first; axis < end; axis++)
        count *= shape->sizes[axis];
    return count;
}

static inline size_t ml_last_size(const ml_tensor_shape *shape)
{
    return shape->axes ? shape->sizes[shape->axes - 1] : 1;
}

/* A tensor as [before][size][after], around one axis. */
typedef struct {
    size_t before, size, after;
} ml_around;

static inline ml_around ml_around_axis(const ml_tensor_shape *shape, int axis)
{
    return (ml_around){ml_count_between(shape, 0, axis), shape->sizes[axis],
                       ml_count_between(shape, axis + 1, shape->axes)};
}

/* How many numbers any shape holds, or an error when they are too many. */
ml_status ml_count_numbers(const ml_tensor_shape *shape, size_t *count, ml_error *error);

bool ml_same_shape(const ml_tensor_shape *a, const ml_tensor_shape *b);

void ml_remove_axis(ml_tensor_shape *shape, int axis);

/* Widens `shape` to suit `other` too, by NumPy's rule. False when they do not fit. */
bool ml_broadcast(ml_tensor_shape *shape, const ml_tensor_shape *other);

typedef struct {
    char text[12 * ML_MOST_AXES + 4];
} ml_shape_words;

ml_shape_words ml_describe_shape(const ml_tensor_shape *shape);
/* Such as "{2, 3}". It lasts until the end of the statement. */
#define ML_SHAPE_TEXT(shape) (ml_describe_shape(shape).text)

/* Repeats `from`, whose shape is `small`, to fill the shape `large` that it broadcasts to. */
void ml_repeat_to(const float *from, const ml_tensor_shape *small, float *to,
                  const ml_tensor_shape *large);

/* The reverse: each number of `to` is the sum of those that it would be repeated to. */
void ml_sum_to(const float *from, const ml_tensor_shape *large, float *to,
               const ml_tensor_shape *small);

/* Axis i of `to` is axis order[i] of `from`, which has this shape. */
void ml_permute(const float *from, const ml_tensor_shape *shape, const int *order, float *to);

/* The place in a tensor of the shape `small` that is repeated to this place in `large`. */
size_t ml_place_in_small(size_t place, const ml_tensor_shape *large, const ml_tensor_shape *small);

/* Copies rows of `width` floats, which lie a step apart on each side. */
void ml_copy_rows(const float *from, size_t from_step, float *to, size_t to_step, size_t rows,
                  size_t width);

void ml_fill(float *to, size_t count, float value);
void ml_scale(float *values, size_t count, float factor);
double ml_total_of(const float *values, size_t count);

#endif
