/* Expands the nodes of a graph or a grid straight from its edges. No rule is called, and no state
 * is hashed. */
#include "search/expansion.h"
#include "search/grid.h"

/* On a grid, `cell` is the x and y that the edge leads to. */
ALWAYS_INLINE ml_status follow_edge(ml_frontier *self, origin from, ml_edge edge, size_t action,
                                    const int64_t *cell)
{
    ml_search *search = self->search;
    const ml_network *network = self->network;
    double g = from.g + edge.cost, h = 0;
    ml_fate fate = fate_of(search, &self->nodes[edge.to], from, g);
    search->report.generated++;
    if (fate == ML_DUPLICATE) {
        search->report.duplicates++;
        return ML_OK;
    }
    if (cell) /* the cell one step farther on is wanted before long */
        __builtin_prefetch(&self->nodes[ML_MIN(2 * edge.to - from.node, network->count)]);
    if (search->problem.has_heuristic)
        h = cell ? ml_grid_estimate_at(network, cell[0], cell[1])
                 : network->estimate(network, edge.to);
    search->report.reached += fate == ML_NEW;
    return enter(self, from, edge.to, action, g, h, fate);
}

static ml_status expand_edges(ml_frontier *self, origin from)
{
    ml_edge room[ML_NETWORK_ROOM];
    const ml_edge *edges;
    size_t count = self->network->edges(self->network, from.node, room, &edges);
    for (size_t nth = 0; nth < count; nth++) {
        size_t action = ml_search_nth_action(self->search, nth, count);
        ML_TRY(follow_edge(self, from, edges[action], action, NULL));
    }
    return ML_OK;
}

/* As expand_edges. With the loop unrolled, each direction has branches of its own to predict. */
ALWAYS_INLINE ml_status expand_cell(ml_frontier *self, origin from)
{
    const ml_grid *grid = self->network->data;
    unsigned moves = grid->moves[from.node];
    int64_t x = from.node % grid->shape.width, y = from.node / grid->shape.width;
    size_t action = 0;
#pragma GCC unroll 8
    for (uint32_t direction = 0; direction < ML_NETWORK_ROOM; direction++) {
        const int64_t cell[] = {x + ML_GRID_DIRECTIONS[direction].dx,
                                y + ML_GRID_DIRECTIONS[direction].dy};
        if (moves >> direction & 1)
            ML_TRY(follow_edge(self, from, ml_grid_edge(self->network, from.node, direction),
                               action++, cell));
    }
    return ML_OK;
}

/* On a grid, the calls between two expansions would cost as much as the expansions. */
static ml_status expand_many_cells(ml_frontier *self, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        uint32_t node = ml_frontier_first(self);
        if (node == ML_NO_NODE || node == self->network->goal)
            break;
        self->search->report.expanded++;
        ML_TRY(expand_cell(self, take_origin(self, ML_BY_F)));
        note_size(self);
    }
    return ML_OK;
}

ml_status ml_frontier_expand_network(ml_frontier *self, size_t most)
{
    const ml_search_options *options = &self->search->options;
    ml_search_order order = options->algorithm->order;
    if (order == ML_BY_F && self->network->is_grid && !options->reverse)
        return expand_many_cells(self, most);
    self->search->report.expanded++;
    ML_TRY(expand_edges(self, take_origin(self, order)));
    note_size(self);
    return ML_OK;
}
