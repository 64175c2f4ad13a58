/* A map of square cells. A state is {x, y}, from 1, and an action is a direction's name. */
#ifndef ML_SEARCH_GRID_H
#define ML_SEARCH_GRID_H
#include <stdlib.h>

#include "search/network.h"

enum { ML_GRID_MOST_CELLS = 1 << 26, ML_GRID_TERRAINS = 256, ML_GRID_WALL = 0 };

enum { ML_GRID_STRAIGHT = 4 }; /* the directions that come before the diagonal ones */

/* The square root of 2 to 36 binary places. Sums of it are exact, so equal paths really tie. */
#define ML_GRID_DIAGONAL 0x1.6A09E667Fp0

static const struct {
    const char *name;
    int dx, dy;
} ML_GRID_DIRECTIONS[ML_NETWORK_ROOM] = {
    {"up", 0, -1},       {"down", 0, 1},      {"left", -1, 0},      {"right", 1, 0},
    {"up-left", -1, -1}, {"up-right", 1, -1}, {"down-left", -1, 1}, {"down-right", 1, 1},
};

typedef struct {
    uint32_t width, height; /* neither is 0, and there are at most ML_GRID_MOST_CELLS cells */
    bool diagonals;
    bool corners;                   /* a diagonal step may pass one wall, though never two */
    double costs[ML_GRID_TERRAINS]; /* of a straight step onto each terrain; finite */
} ml_grid_shape;

typedef struct {
    ml_grid_shape shape;
    uint8_t *terrain; /* height x width */
    uint8_t *moves;   /* for each cell, a bit for each direction that is open */
    int32_t offsets[ML_NETWORK_ROOM];
    double least_cost;
    bool is_even; /* every open cell has that cost */
} ml_grid;

/* Copies `terrain`. Call ml_grid_free even when it fails. */
ml_status ml_grid_init(ml_grid *grid, ml_alloc *alloc, const ml_grid_shape *shape,
                       const uint8_t *terrain);

/* Its estimate is the cost across an empty map of the cheapest terrain. `goal` may be NULL. */
ml_network ml_grid_network(const ml_grid *grid, const ml_state *goal, bool backward);

void ml_grid_free(ml_grid *grid, ml_alloc *alloc);

/* The network's edges and estimates, for an engine to inline. `direction` is a bit of `moves`. */

static inline ml_edge ml_grid_edge(const ml_network *network, uint32_t from, uint32_t direction)
{
    const ml_grid *grid = network->data;
    uint32_t to = from + grid->offsets[direction];
    double cost = grid->is_even ? grid->least_cost
                                : grid->shape.costs[grid->terrain[network->backward ? from : to]];
    return (ml_edge){to, direction, direction < ML_GRID_STRAIGHT ? cost : cost * ML_GRID_DIAGONAL};
}

static inline double ml_grid_estimate_at(const ml_network *network, int64_t x, int64_t y)
{
    const ml_grid *grid = network->data;
    int64_t across = llabs(x - network->goal_x);
    int64_t down = llabs(y - network->goal_y);
    double steps = (double)(across + down);
    if (grid->shape.diagonals)
        steps -= (2 - ML_GRID_DIAGONAL) * (double)ML_MIN(across, down);
    return steps * grid->least_cost;
}

static inline double ml_grid_estimate(const ml_network *network, uint32_t cell)
{
    uint32_t width = ((const ml_grid *)network->data)->shape.width;
    return ml_grid_estimate_at(network, cell % width, cell / width);
}

#endif
