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

typedef struct {
    const ml_neighbours *model;
    const double *query;
    double *scratch;
    bool is_pixels; /* the query is whole pixels, which are in `scratch` */
    ml_neighbour *found;
    size_t count;
    double worst; /* the squared distance of the k-th nearest so far */
    ml_screen_query rough_query;
    float rough_worst;
} search;

/* Measures one point, and keeps it if it is among the nearest so far. */
static void consider(search *at, size_t place)
{
    const ml_neighbours *model = at->model;
    const ml_points *points = &model->points;
    ml_neighbour next = {.is = &model->sorted[place]}, *found = at->found;
    if (at->is_pixels)
        next.squared =
            ml_squared_pixels((uint8_t *)at->scratch, points->pixels + place * points->width,
                              points->width, at->worst);
    else
        next.squared =
            squared_distance(model, at->query, ml_point(points, place, at->scratch), at->worst);
    if (at->count == model->k && !is_nearer(next, found[at->count - 1]))
        return;
    size_t rank = at->count < model->k ? at->count++ : at->count - 1;
    for (; rank > 0 && is_nearer(next, found[rank - 1]); rank--)
        found[rank] = found[rank - 1];
    found[rank] = next;
    if (at->count == model->k) {
        at->worst = found[at->count - 1].squared;
        at->rough_worst = ml_screen_limit(&model->screen, at->rough_query, at->worst);
    }
}

static void consider_block(search *at, size_t first)
{
    float squares[ML_SCREEN_BLOCK];
    size_t count = ML_MIN(ML_SCREEN_BLOCK, at->model->points.rows - first);
    if (!ml_screen_block(&at->model->screen, at->rough_query, first / ML_SCREEN_BLOCK,
                         at->rough_worst, squares))
        return;
    for (size_t i = 0; i < count; i++)
        if (!(squares[i] > at->rough_worst))
            consider(at, first + i);
}

void ml_neighbours_find(const ml_neighbours *model, const double *query, ml_neighbour *found,
                        double *scratch)
{
    const ml_points *points = &model->points;
    search at = {model, query, scratch, .found = found, .worst = INFINITY, .rough_worst = INFINITY};
    at.is_pixels = points->pixels && as_pixels(query, points->width, (uint8_t *)scratch);
    bool is_screened = model->screen.blocks;
    if (is_screened)
        at.rough_query = ml_screen_ask(&model->screen, query, (float *)scratch);

    double key = points->width > model->coding.count ? query[model->axis] : 0;
    double unit = at.is_pixels ? 255.0 * 255 : 1;
    size_t stride = is_screened ? ML_SCREEN_BLOCK : 1;
    size_t below = first_not_below(model, key) / stride * stride, above = below;
    while (below > 0 || above < points->rows) {
        double up = above < points->rows ? ML_MAX(model->sorted[above].key - key, 0) : INFINITY;
        double down = below > 0 ? key - model->sorted[below - 1].key : INFINITY;
        bool upwards = below == 0 || (above < points->rows && up < down);
        double along_axis = upwards ? up : down;
        if (along_axis * along_axis * unit > at.worst * (1 + 1e-9))
            break;
        size_t first = upwards ? above : below - stride;
        if (upwards)
            above += stride;
        else
            below -= stride;
        if (is_screened)
            consider_block(&at, first);
        else
            consider(&at, first);
    }
    for (size_t i = 0; i < at.count; i++)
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
