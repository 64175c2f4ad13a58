#include "learn/screen.h"

#include <float.h>

#include "core/lanes.h"

enum { BLOCK = ML_SCREEN_BLOCK, VECTORS = BLOCK / ML_LANES };

/* Between these two, the square of a distance fits a float. */
static const double NEAREST = 1e-18, FARTHEST = 1e18;

size_t ml_screen_size(size_t rows, size_t features)
{
    size_t blocks = (rows + BLOCK - 1) / BLOCK;
    return (features + 1) * sizeof(double) + blocks * BLOCK * features * sizeof(float);
}

bool ml_screen_fill(const ml_points *points, size_t features, void *room)
{
    double *origin = room, radius = 0;
    float *blocks = (float *)(origin + features + 1);
    memcpy(origin, points->numbers + points->rows / 2 * points->width, features * sizeof *origin);
    for (size_t row = 0; row < points->rows; row++) {
        const double *point = points->numbers + row * points->width;
        double distance = sqrt(ml_squared_distance(point, origin, features, INFINITY));
        if (!(distance < FARTHEST))
            return false;
        radius = ML_MAX(radius, distance);
        float *block = blocks + row / BLOCK * BLOCK * features;
        for (size_t i = 0; i < features; i++)
            block[i * BLOCK + row % BLOCK] = (float)(point[i] - origin[i]);
    }
    origin[features] = radius;
    return true;
}

ml_screen ml_screen_in(const void *room, size_t features)
{
    const double *origin = room;
    return (ml_screen){features, origin, (const float *)(origin + features + 1)};
}

ml_screen_query ml_screen_ask(const ml_screen *screen, const double *point, float *room)
{
    size_t features = screen->features;
    double distance = sqrt(ml_squared_distance(point, screen->origin, features, INFINITY));
    if (!(distance < FARTHEST))
        return (ml_screen_query){memset(room, 0, features * sizeof *room), INFINITY};
    for (size_t i = 0; i < features; i++)
        room[i] = (float)(point[i] - screen->origin[i]);
    return (ml_screen_query){room, FLT_EPSILON * (distance + screen->origin[features]) + NEAREST};
}

float ml_screen_limit(const ml_screen *screen, ml_screen_query query, double squared)
{
    double reach = sqrt(squared) + query.rounding;
    double rounding_of_sum = FLT_EPSILON * (double)(screen->features + 4);
    return reach < FARTHEST ? (float)(reach * reach * (1 + rounding_of_sum)) : INFINITY;
}

ML_VECTORISED bool ml_screen_block(const ml_screen *screen, ml_screen_query query, size_t block,
                                   float limit, float squares[BLOCK])
{
    const float *values = screen->blocks + block * BLOCK * screen->features;
    ml_lanes sums[VECTORS] = {{0}};
    for (size_t i = 0; i < screen->features; i++, values += BLOCK) {
        ML_UNROLLED for (size_t v = 0; v < VECTORS; v++)
        {
            ml_lanes difference = ML_LOAD(values + v * ML_LANES) - query.point[i];
            sums[v] += difference * difference;
        }
    }
    ML_UNROLLED for (size_t v = 0; v < VECTORS; v++) ML_STORE(squares + v * ML_LANES, sums[v]);
    int too_far = 0;
    for (size_t i = 0; i < BLOCK; i++)
        too_far += squares[i] > limit;
    return too_far < BLOCK;
}
