#include "search/graph.h"

static ml_status sort_arcs(ml_graph *graph, const ml_arc *arcs, size_t count, bool backward)
{
    struct ml_adjacency *sorted = backward ? &graph->backward : &graph->forward;
    size_t nodes = graph->names.count;
    sorted->first = ml_calloc(graph->names.alloc, nodes + 1, sizeof *sorted->first);
    sorted->edges = ml_malloc(graph->names.alloc, count, sizeof *sorted->edges);
    if (!sorted->first || !sorted->edges)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        sorted->first[backward ? arcs[i].to : arcs[i].from]++;
    for (size_t node = 0; node < nodes; node++)
        sorted->first[node + 1] += sorted->first[node];
    for (size_t i = count; i-- > 0;) {
        uint32_t from = backward ? arcs[i].to : arcs[i].from;
        uint32_t to = backward ? arcs[i].from : arcs[i].to;
        sorted->edges[--sorted->first[from]] = (ml_edge){to, to, arcs[i].cost};
    }
    return ML_OK;
}

ml_status ml_graph_connect(ml_graph *graph, const ml_arc *arcs, size_t count)
{
    graph->estimates = ml_calloc(graph->names.alloc, graph->names.count, sizeof *graph->estimates);
    graph->goals = ml_calloc(graph->names.alloc, graph->names.count, sizeof *graph->goals);
    if (!graph->estimates || !graph->goals)
        return ML_NO_MEMORY;
    ML_TRY(sort_arcs(graph, arcs, count, false));
    return sort_arcs(graph, arcs, count, true);
}

static size_t edges(const ml_network *self, uint32_t from, ml_edge *room, const ml_edge **out)
{
    (void)room;
    const ml_graph *graph = self->data;
    const struct ml_adjacency *sorted = self->backward ? &graph->backward : &graph->forward;
    *out = sorted->edges + sorted->first[from];
    return sorted->first[from + 1] - sorted->first[from];
}

static double estimate(const ml_network *self, uint32_t node)
{
    return ((const ml_graph *)self->data)->estimates[node];
}

static ml_state name(const ml_network *self, uint32_t node, uint8_t *room)
{
    (void)room;
    return ml_store_get(&((const ml_graph *)self->data)->names, node);
}

static uint32_t number(const ml_network *self, ml_state state)
{
    return ml_store_find(&((const ml_graph *)self->data)->names, state, ml_state_hash(state));
}

ml_network ml_graph_network(const ml_graph *graph, const ml_state *goal, bool backward)
{
    ml_network network = {.data = graph,
                          .count = graph->names.count,
                          .backward = backward,
                          .goal = ML_NO_STATE,
                          .edges = edges,
                          .estimate = estimate,
                          .state = name,
                          .action = name,
                          .number = number};
    if (goal)
        network.goal = number(&network, *goal);
    else
        network.goals = graph->goals;
    return network;
}

void ml_graph_free(ml_graph *graph)
{
    ml_alloc *alloc = graph->names.alloc;
    ml_free(alloc, graph->estimates);
    ml_free(alloc, graph->goals);
    ml_free(alloc, graph->forward.first);
    ml_free(alloc, graph->forward.edges);
    ml_free(alloc, graph->backward.first);
    ml_free(alloc, graph->backward.edges);
    ml_store_free(&graph->names);
}
