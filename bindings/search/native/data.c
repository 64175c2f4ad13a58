#include "search/native/data.h"

#include <float.h>
#include <math.h>

#include "search/graph.h"
#include "search/grid.h"
#include "support/native/codec.h"

typedef struct {
    ml_graph graph;
    mlb_codec codec;
} named_graph;

static void release_grid(void *grid, ml_alloc *alloc)
{
    ml_grid_free(grid, alloc);
}

static void release_graph(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_graph_free(&((named_graph *)payload)->graph);
    mlb_codec_free(&((named_graph *)payload)->codec);
}

static const mlb_type GRID = {"moonlab.GridData", sizeof(ml_grid), 0, release_grid};
static const mlb_type GRAPH = {"moonlab.GraphData", sizeof(named_graph), 0, release_graph};

/* Pushes a list that is a field of argument 1, and gives its index. */
static int push_list(lua_State *L, const char *name)
{
    if (lua_getfield(L, 1, name) != LUA_TTABLE)
        mlb_error(L, "%s must be a list, got %s", name, mlb_show(L, -1));
    return lua_gettop(L);
}

static double number_at(lua_State *L, int list, size_t nth, double least, double most)
{
    lua_rawgeti(L, list, (lua_Integer)nth + 1);
    double value = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || !(value >= least && value <= most))
        mlb_error(L, "expected a number from %g to %g, got %s", least, most, mlb_show(L, -1));
    lua_pop(L, 1);
    return value;
}

int mlb_search_grid(lua_State *L)
{
    ml_grid_shape shape = {(uint32_t)mlb_integer_field(L, 1, "width", 1, ML_GRID_MOST_CELLS, 1),
                           (uint32_t)mlb_integer_field(L, 1, "height", 1, ML_GRID_MOST_CELLS, 1),
                           mlb_boolean_field(L, 1, "diagonals", false),
                           mlb_boolean_field(L, 1, "corners", false)};
    int costs = push_list(L, "costs");
    for (size_t i = 0; i < ML_MIN(lua_rawlen(L, costs), ML_GRID_TERRAINS - 1); i++)
        shape.costs[i + 1] = number_at(L, costs, i, 0, DBL_MAX);
    size_t cells;
    lua_getfield(L, 1, "terrain");
    const char *terrain = luaL_checklstring(L, -1, &cells);
    if (cells != (size_t)shape.width * shape.height || cells > ML_GRID_MOST_CELLS)
        mlb_error(L, "the terrain does not fit the width and the height");
    ml_grid *grid = mlb_new(L, &GRID);
    mlb_check(L, ml_grid_init(grid, mlb_alloc(L), &shape, (const uint8_t *)terrain));
    lua_pushlstring(L, (const char *)grid->moves, cells);
    return 2;
}

static void add_names(lua_State *L, named_graph *self, int names)
{
    mlb_codec_enter(&self->codec, L, 0);
    for (size_t i = 0, count = lua_rawlen(L, names); i < count; i++) {
        uint32_t node;
        bool added;
        lua_rawgeti(L, names, (lua_Integer)i + 1);
        ml_state name = mlb_encode(&self->codec, -1, "a node's name");
        mlb_check(L, ml_store_add(&self->graph.names, name, ml_state_hash(name), &node, &added));
        if (!added)
            mlb_error(L, "two nodes are named %s", mlb_show(L, -1));
        lua_pop(L, 1);
    }
}

static uint32_t node_at(lua_State *L, const ml_graph *graph, int list, size_t nth)
{
    return (uint32_t)number_at(L, list, nth, 1, graph->names.count) - 1;
}

int mlb_search_graph(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int names = push_list(L, "names"), from = push_list(L, "from"), to = push_list(L, "to");
    int costs = push_list(L, "costs"), estimates = push_list(L, "estimates");
    int goals = push_list(L, "goals");
    size_t count = lua_rawlen(L, from);
    ml_arc *arcs = mlb_scratch(L, count, sizeof *arcs);
    named_graph *self = mlb_new(L, &GRAPH);
    ml_graph *graph = &self->graph;
    graph->names.alloc = mlb_alloc(L);
    add_names(L, self, names);
    for (size_t i = 0; i < count; i++)
        arcs[i] = (ml_arc){node_at(L, graph, from, i), node_at(L, graph, to, i),
                           number_at(L, costs, i, 0, INFINITY)};
    mlb_check(L, ml_graph_connect(graph, arcs, count));
    for (size_t node = 0; node < graph->names.count; node++)
        graph->estimates[node] = number_at(L, estimates, node, 0, INFINITY);
    for (size_t i = 0; i < lua_rawlen(L, goals); i++)
        graph->goals[node_at(L, graph, goals, i)] = true;
    return 1;
}

ml_network mlb_search_network(lua_State *L, int index, const ml_state *goal, bool backward)
{
    const ml_grid *grid = mlb_test(L, index, &GRID);
    if (grid)
        return ml_grid_network(grid, goal, backward);
    return ml_graph_network(&((named_graph *)mlb_object(L, index, &GRAPH))->graph, goal, backward);
}
