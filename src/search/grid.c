#include "search/grid.h"

#include <math.h>

static bool is_open(const ml_grid *grid, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && x < grid->shape.width && y < grid->shape.height &&
           grid->terrain[y * grid->shape.width + x] != ML_GRID_WALL;
}

static uint8_t moves_from(const ml_grid *grid, int64_t x, int64_t y)
{
    uint8_t moves = 0;
    for (int i = 0; i < (grid->shape.diagonals ? ML_NETWORK_ROOM : ML_GRID_STRAIGHT); i++) {
        int64_t to_x = x + ML_GRID_DIRECTIONS[i].dx, to_y = y + ML_GRID_DIRECTIONS[i].dy;
        int open_sides = is_open(grid, to_x, y) + is_open(grid, x, to_y);
        if (is_open(grid, to_x, to_y) && open_sides >= (grid->shape.corners ? 1 : 2))
            moves |= 1 << i;
    }
    return moves;
}

ml_status ml_grid_init(ml_grid *grid, ml_alloc *alloc, const ml_grid_shape *shape,
                       const uint8_t *terrain)
{
    size_t cells = (size_t)shape->width * shape->height;
    *grid = (ml_grid){*shape, ml_malloc(alloc, cells, 1), ml_calloc(alloc, cells, 1),
                      .least_cost = INFINITY};
    if (!grid->terrain || !grid->moves)
        return ML_NO_MEMORY;
    memcpy(grid->terrain, terrain, cells);
    double most_cost = 0;
    for (int i = 0; i < ML_NETWORK_ROOM; i++)
        grid->offsets[i] =
            ML_GRID_DIRECTIONS[i].dy * (int32_t)shape->width + ML_GRID_DIRECTIONS[i].dx;
    for (size_t y = 0, cell = 0; y < shape->height; y++) {
        for (size_t x = 0; x < shape->width; x++, cell++) {
            if (terrain[cell] == ML_GRID_WALL)
                continue;
            grid->moves[cell] = moves_from(grid, (int64_t)x, (int64_t)y);
            grid->least_cost = ML_MIN(grid->least_cost, shape->costs[terrain[cell]]);
            most_cost = ML_MAX(most_cost, shape->costs[terrain[cell]]);
        }
    }
    grid->is_even = most_cost == grid->least_cost;
    return ML_OK;
}

static size_t edges(const ml_network *self, uint32_t from, ml_edge *room, const ml_edge **out)
{
    const ml_grid *grid = self->data;
    size_t count = 0;
    for (unsigned moves = grid->moves[from]; moves; moves &= moves - 1)
        room[count++] = ml_grid_edge(self, from, (uint32_t)__builtin_ctz(moves));
    *out = room;
    return count;
}

static ml_state state(const ml_network *self, uint32_t cell, uint8_t *room)
{
    uint32_t width = ((const ml_grid *)self->data)->shape.width;
    uint8_t *end = ml_put_table(room, 2, false);
    end = ml_put_integer(ml_put_integer(end, cell % width + 1), cell / width + 1);
    return (ml_state){room, (uint32_t)(end - room)};
}

static ml_state action(const ml_network *self, uint32_t direction, uint8_t *room)
{
    (void)self;
    const char *name = ML_GRID_DIRECTIONS[direction].name;
    return (ml_state){room, (uint32_t)(ml_put_string(room, name, strlen(name)) - room)};
}

/* 0, which is on no map, for anything but a positive integer. */
static int64_t take_coordinate(const uint8_t **at)
{
    uint8_t code = *(*at)++;
    int64_t value = code == ML_CODE_INTEGER ? ml_get_zigzag(at) : code < ML_SMALL_END ? code : 0;
    return ML_MAX(value, 0);
}

static uint32_t number(const ml_network *self, ml_state value)
{
    const ml_grid *grid = self->data;
    const uint8_t *at = value.bytes;
    if (*at++ != ML_CODE_SHORT_LIST + 2)
        return ML_NO_STATE;
    int64_t x = take_coordinate(&at), y = x ? take_coordinate(&at) : 0;
    return is_open(grid, x - 1, y - 1) ? (uint32_t)((y - 1) * grid->shape.width + x - 1)
                                       : ML_NO_STATE;
}

ml_network ml_grid_network(const ml_grid *grid, const ml_state *goal, bool backward)
{
    ml_network network = {.data = grid,
                          .count = grid->shape.width * grid->shape.height,
                          .backward = backward,
                          .goal = ML_NO_STATE,
                          .is_grid = true,
                          .edges = edges,
                          .estimate = ml_grid_estimate,
                          .state = state,
                          .action = action,
                          .number = number};
    if (goal)
        network.goal = number(&network, *goal);
    network.goal_x = network.goal % grid->shape.width;
    network.goal_y = network.goal / grid->shape.width;
    return network;
}

void ml_grid_free(ml_grid *grid, ml_alloc *alloc)
{
    ml_free(alloc, grid->terrain);
    ml_free(alloc, grid->moves);
}
