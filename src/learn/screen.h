/* A quick test that rules out points that are too far from a query. It keeps a copy of the points
 * in floats, block by block, and allows for their rounding, so it never rules out a near one. */
#ifndef ML_LEARN_SCREEN_H
#define ML_LEARN_SCREEN_H
#include "learn/points.h"

enum { ML_SCREEN_BLOCK = 32 };

/* It goes by the first `features` numbers of each point, and borrows its room. */
typedef struct {
    size_t features;
    const double *origin; /* taken from every point, and followed by the farthest one's distance */
    const float *blocks;  /* within a block, feature by feature */
} ml_screen;

/* In bytes. */
size_t ml_screen_size(size_t rows, size_t features);

/* Fills a zeroed room from points that are numbers. False when floats cannot hold them. */
bool ml_screen_fill(const ml_points *points, size_t features, void *room);

ml_screen ml_screen_in(const void *room, size_t features);

typedef struct {
    const float *point;
    double rounding; /* the most by which the floats can lengthen a distance */
} ml_screen_query;

/* The result borrows `room`, which holds `features`. */
ml_screen_query ml_screen_ask(const ml_screen *screen, const double *point, float *room);

/* A point whose rough squared distance is above the result is farther than `squared`. */
float ml_screen_limit(const ml_screen *screen, ml_screen_query query, double squared);

/* Sets the rough squared distances of a block's points. False when all are above the limit. */
bool ml_screen_block(const ml_screen *screen, ml_screen_query query, size_t block, float limit,
                     float squares[ML_SCREEN_BLOCK]);

#endif
