#include "learn/neighbours.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_ROWS = 256 };

static int by_key(const void *first, const void *second)
{
    const ml_sorted_row *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->row > b->row) * 2 - 1;
}

size_t ml_neighbours_sort(const ml_points *points, size_t codes, ml_sorted_row *sorted,
                          double *scratch)
{
    size_t axis = 0, axes = points->width - codes, stride = points->rows / SAMPLED_ROWS + 1;
    memset(scratch, 0, points->width * sizeof *scratch);
    for (size_t row = stride; row < points->rows; row += stride)
        for (size_t i = 0; i < axes; i++)
            scratch[i] +=
                fabs(ml_point_value(points, row, i) - ml_point_value(points, row - stride, i));
    for (size_t i = 0; i < axes; i++)
        axis = scratch[i] > scratch[axis] ? i : axis;
    for (size_t row = 0; row < points->rows; row++) {
        sorted[row].key = axes ? ml_point_value(points, row, axis) : 0;
        sorted[row].row = row;
    }
    qsort(sorted, points->rows, sizeof *sorted, by_key);
    return axis;
}

static bool is_nearer(ml_neighbour a, ml_neighbour b)
{
    return a.squared < b.squared || (a.squared == b.squared && a.is->row < b.is->row);
}

/* Whole pixels give exact distances, and so exact ties. */
static bool as_pixels(const double *query, size_t width, uint8_t *out)
{
    for (size_t i = 0; i < width; i++) {
        if (!(query[i] >= 0 && query[i] <= 1))
            return false;
        out[i] = (uint8_t)(query[i] * 255 + 0.5);
        if (fabs(query[i] * 255 - out[i]) > 1e-9)
            return false;
    }
    return true;
}

static size_t first_not_below(const ml_neighbours *model, double key)
{
    size_t low = 0, high = model->points.rows;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (model->sorted[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double squared_distance(const ml_neighbours *model, const double *a, const double *b,
                               double enough)
{
    size_t features = model->points.width - model->coding.count;
    if (model->coding.count == 0)
        return ml_squared_distance(a, b, features, enough);
    double coded = ml_coding_distance(&model->coding, a + features, b + features);
    return coded > enough ? coded : coded + ml_squared_distance(a, b, features, enough);
}

void ml_neighbours_find(const ml_neighbours *model, const double *query, ml_neighbour *found,
                        double *scratch)
{
    const ml_points *points = &model->points;
    size_t width = points->width, count = 0;
    bool exact = points->pixels && as_pixels(query, width, (uint8_t *)scratch);
    double key = width > model->coding.count ? query[model->axis] : 0;
    double unit = exact ? 255.0 * 255 : 1, worst = INFINITY;
    size_t below = first_not_below(model, key), above = below;
    while (below > 0 || above < points->rows) {
        bool upwards =
            below == 0 || (above < points->rows &&
                           model->sorted[above].key - key < key - model->sorted[below - 1].key);
        size_t place = upwards ? above++ : --below;
        double difference = model->sorted[place].key - key;
        if (difference * difference * unit > worst * (1 + 1e-9))
            break;
        ml_neighbour next = {
            exact ? ml_squared_pixels((uint8_t *)scratch, points->pixels + place * width, width,
                                      worst)
                  : squared_distance(model, query, ml_point(points, place, scratch), worst),
            &model->sorted[place]};
        if (count == model->k && !is_nearer(next, found[count - 1]))
            continue;
        size_t at = count < model->k ? count++ : count - 1;
        for (; at > 0 && is_nearer(next, found[at - 1]); at--)
            found[at] = found[at - 1];
        found[at] = next;
        worst = count == model->k ? found[count - 1].squared : INFINITY;
    }
    for (size_t i = 0; i < count; i++)
        found[i].squared /= unit;
}

/* Weighted, a neighbour at no distance leaves no say to those farther off. */
static double weight_of(const ml_neighbours *model, const ml_neighbour *found, size_t i)
{
    double own = model->row_weights ? model->row_weights[found[i].is - model->sorted] : 1;
    if (!model->weighted || found[i].squared == found[0].squared)
        return own;
    return own * sqrt(found[0].squared / found[i].squared);
}

static size_t class_of(const ml_neighbours *model, ml_neighbour neighbour)
{
    double code = neighbour.is->target; /* from a file, it may be anything */
    return code >= 0 && code < (double)model->classes ? (size_t)code : 0;
}

size_t ml_neighbours_vote(const ml_neighbours *model, const ml_neighbour *found, double *out)
{
    size_t outputs = ML_MAX(model->classes, 1), winner = class_of(model, found[0]);
    double total = 0;
    memset(out, 0, outputs * sizeof *out);
    for (size_t i = 0; i < model->k; i++) {
        double weight = weight_of(model, found, i);
        out[class_of(model, found[i])] += model->classes ? weight : weight * found[i].is->target;
        total += weight;
    }
    for (size_t i = 0; i < model->k; i++)
        winner = out[class_of(model, found[i])] > out[winner] ? class_of(model, found[i]) : winner;
    for (size_t i = 0; i < outputs; i++)
        out[i] /= total;
    return winner;
}
