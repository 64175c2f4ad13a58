#include "tensor/shape.h"

#include <stdio.h>
#include <string.h>

#include "core/product.h"

ml_status ml_count_numbers(const ml_tensor_shape *shape, size_t *count, ml_error *error)
{
    uint64_t total = 1;
    for (int axis = 0; axis < shape->axes; axis++) {
        total *= shape->sizes[axis];
        if (total > ML_MOST_NUMBERS)
            return ml_fail(error, ML_LIMIT,
                           "a tensor of the shape %s is too large: the limit is %d numbers.",
                           ML_SHAPE_TEXT(shape), ML_MOST_NUMBERS);
    }
    *count = (size_t)total;
    return ML_OK;
}

bool ml_same_shape(const ml_tensor_shape *a, const ml_tensor_shape *b)
{
    bool same = a->axes == b->axes;
    for (int axis = 0; same && axis < a->axes; axis++)
        same = a->sizes[axis] == b->sizes[axis];
    return same;
}

void ml_remove_axis(ml_tensor_shape *shape, int axis)
{
    shape->axes--;
    for (; axis < shape->axes; axis++)
        shape->sizes[axis] = shape->sizes[axis + 1];
}

/* Shapes line up at their last axes, and an axis that one lacks has the size 1. */
static uint32_t size_from_end(const ml_tensor_shape *shape, int back)
{
    return back < shape->axes ? shape->sizes[shape->axes - 1 - back] : 1;
}

bool ml_broadcast(ml_tensor_shape *shape, const ml_tensor_shape *other)
{
    ml_tensor_shape wide = {ML_MAX(shape->axes, other->axes)};
    for (int back = 0; back < wide.axes; back++) {
        uint32_t a = size_from_end(shape, back), b = size_from_end(other, back);
        if (a != b && a != 1 && b != 1)
            return false;
        wide.sizes[wide.axes - 1 - back] = ML_MAX(a, b);
    }
    *shape = wide;
    return true;
}

ml_shape_words ml_describe_shape(const ml_tensor_shape *shape)
{
    ml_shape_words words = {"{"};
    size_t used = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        used += (size_t)snprintf(words.text + used, sizeof words.text - used, "%s%u",
                                 axis ? ", " : "", (unsigned)shape->sizes[axis]);
    words.text[used] = '}';
    return words;
}

size_t ml_place_in_small(size_t place, const ml_tensor_shape *large, const ml_tensor_shape *small)
{
    size_t found = 0, step = 1;
    for (int back = 0; back < small->axes; back++) {
        size_t size = size_from_end(large, back), own = size_from_end(small, back);
        if (own > 1)
            found += place % size * step;
        place /= size;
        step *= own;
    }
    return found;
}

/* Goes through one array in order, and through another by a step for each axis. Here the fastest
 * axis comes first, and axes that run on from each other are merged. */
typedef struct {
    int axes;
    size_t sizes[ML_MOST_AXES], steps[ML_MOST_AXES], indices[ML_MOST_AXES];
    size_t offset; /* in the other array */
} walk;

static const walk LONE_NUMBER = {.axes = 1, .sizes = {1}, .steps = {1}};

static void add_axis(walk *w, size_t size, size_t step)
{
    int last = w->axes - 1;
    if (size == 1)
        return;
    if (w->sizes[last] == 1)
        w->steps[last] = step;
    if (step == w->sizes[last] * w->steps[last]) {
        w->sizes[last] *= size;
    } else {
        w->sizes[w->axes] = size;
        w->steps[w->axes++] = step;
    }
}

/* Moves on along the axes from `first`. False at the end. */
static inline bool advance(walk *w, int first)
{
    for (int axis = first; axis < w->axes; axis++) {
        w->offset += w->steps[axis];
        if (++w->indices[axis] < w->sizes[axis])
            return true;
        w->offset -= w->sizes[axis] * w->steps[axis];
        w->indices[axis] = 0;
    }
    return false;
}

static walk broadcasting_walk(const ml_tensor_shape *small, const ml_tensor_shape *large)
{
    walk w = LONE_NUMBER;
    size_t step = 1;
    for (int back = 0; back < large->axes; back++) {
        size_t own = size_from_end(small, back);
        add_axis(&w, size_from_end(large, back), own == 1 ? 0 : step);
        step *= own;
    }
    return w;
}

ML_VECTORISED void ml_fill(float *to, size_t count, float value)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = value;
}

static void copy_along(walk *w, const float *from, float *to)
{
    size_t run = w->sizes[0], step = w->steps[0];
    do {
        const float *at = from + w->offset;
        if (step == 1)
            memcpy(to, at, run * sizeof *to);
        else if (step == 0)
            ml_fill(to, run, *at);
        else
            for (size_t i = 0; i < run; i++)
                to[i] = at[i * step];
        to += run;
    } while (advance(w, 1));
}

void ml_repeat_to(const float *from, const ml_tensor_shape *small, float *to,
                  const ml_tensor_shape *large)
{
    walk w = broadcasting_walk(small, large);
    copy_along(&w, from, to);
}

/* A float would stop growing when millions have been added. The parts have a fixed order, so every
 * machine gives the same sum. */
ML_VECTORISED double ml_total_of(const float *values, size_t count)
{
    enum { PARTS = 16 };
    double parts[PARTS] = {0}, total = 0;
    size_t i = 0;
    for (; i + PARTS <= count; i += PARTS)
#pragma GCC unroll 16
        for (size_t part = 0; part < PARTS; part++)
            parts[part] += values[i + part];
    for (size_t part = 0; i > 0 && part < PARTS; part++)
        total += parts[part];
    for (; i < count; i++)
        total += values[i];
    return total;
}

enum { SUMMED_COLUMNS = 1024 };

/* Adds the first `columns` of rows[count][width] to the sums. Whole rows are first added as floats,
 * which is quicker, in blocks that are too short to gather much rounding. */
ML_VECTORISED static void add_rows(const float *rows, size_t count, size_t width, size_t columns,
                                   double *sums)
{
    enum { BLOCK_ROWS = 128 };
    float block_sums[SUMMED_COLUMNS];
    size_t block = columns == width ? BLOCK_ROWS : 1;
    for (size_t first = 0; first < count; first += block) {
        const float *part = rows + first * width;
        if (block > 1) {
            ml_sum_rows(part, ML_MIN(block, count - first), width, block_sums);
            part = block_sums;
        }
#pragma omp simd
        for (size_t i = 0; i < columns; i++)
            sums[i] += part[i];
    }
}

/* One number, where the fastest axis is summed. */
static float sum_runs(const float *from, walk *summed)
{
    double total = 0;
    do
        total += ml_total_of(from + summed->offset, summed->sizes[0]);
    while (advance(summed, 1));
    return (float)total;
}

/* One row, where the fastest axis is kept. */
static void sum_columns(const float *from, walk *summed, size_t width, float *to)
{
    double sums[SUMMED_COLUMNS];
    for (size_t first = 0; first < width; first += SUMMED_COLUMNS) {
        size_t columns = ML_MIN(width - first, (size_t)SUMMED_COLUMNS);
        memset(sums, 0, columns * sizeof *sums);
        do
            add_rows(from + summed->offset + first, summed->sizes[0], width, columns, sums);
        while (advance(summed, 1));
        for (size_t i = 0; i < columns; i++)
            to[first + i] = (float)sums[i];
    }
}

void ml_sum_to(const float *from, const ml_tensor_shape *large, float *to,
               const ml_tensor_shape *small)
{
    walk kept = LONE_NUMBER, summed = LONE_NUMBER;
    size_t count = 1;
    for (int back = 0; back < large->axes; back++) {
        size_t size = size_from_end(large, back);
        add_axis(size_from_end(small, back) == 1 ? &summed : &kept, size, count);
        count *= size;
    }
    if (summed.sizes[0] == 1) {
        memcpy(to, from, count * sizeof *to);
    } else if (summed.steps[0] == 1) {
        do
            *to++ = sum_runs(from + kept.offset, &summed);
        while (advance(&kept, 0));
    } else {
        do {
            sum_columns(from + kept.offset, &summed, kept.sizes[0], to);
            to += kept.sizes[0];
        } while (advance(&kept, 1));
    }
}

void ml_permute(const float *from, const ml_tensor_shape *shape, const int *order, float *to)
{
    walk w = LONE_NUMBER;
    for (int axis = shape->axes - 1; axis >= 0; axis--)
        add_axis(&w, shape->sizes[order[axis]],
                 ml_count_between(shape, order[axis] + 1, shape->axes));
    if (w.axes == 1 || w.steps[1] != 1) {
        copy_along(&w, from, to);
        return;
    }
    do {
        ml_transpose_part(from + w.offset, w.steps[0], w.sizes[0], w.sizes[1], to, w.sizes[0]);
        to += w.sizes[0] * w.sizes[1];
    } while (advance(&w, 2));
}

ML_VECTORISED void ml_scale(float *values, size_t count, float factor)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] *= factor;
}

void ml_copy_rows(const float *from, size_t from_step, float *to, size_t to_step, size_t rows,
                  size_t width)
{
    for (size_t row = 0; row < rows; row++) {
        if (width == 1)
            to[row * to_step] = from[row * from_step];
        else
            memcpy(to + row * to_step, from + row * from_step, width * sizeof *to);
    }
}
