/* A map of square cells. A state is {x, y}, from 1, and an action is a direction's name. */
#ifndef ML_SEARCH_GRID_H
#define ML_SEARCH_GRID_H
#include "search/network.h"

enum { ML_GRID_MOST_CELLS = 1 << 26, ML_GRID_TERRAINS = 256, ML_GRID_WALL = 0 };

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
} ml_grid;

/* Copies `terrain`. Call ml_grid_free even when it fails. */
ml_status ml_grid_init(ml_grid *grid, ml_alloc *alloc, const ml_grid_shape *shape,
                       const uint8_t *terrain);

/* Its estimate is the cost across an empty map of the cheapest terrain. `goal` may be NULL. */
ml_network ml_grid_network(const ml_grid *grid, const ml_state *goal, bool backward);

void ml_grid_free(ml_grid *grid, ml_alloc *alloc);

#endif
