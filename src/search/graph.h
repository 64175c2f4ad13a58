/* A graph of named nodes. A state is a name, and an action is the name of a neighbour. */
#ifndef ML_SEARCH_GRAPH_H
#define ML_SEARCH_GRAPH_H
#include "search/network.h"

typedef struct {
    uint32_t from, to;
    double cost;
} ml_arc;

/* Start from {.names.alloc = alloc}; add the names, connect them, and then fill in the rest. */
typedef struct {
    ml_store names;
    double *estimates; /* of each node */
    uint8_t *goals;    /* a flag for each node */
    struct ml_adjacency {
        size_t *first; /* node n has edges first[n] to first[n + 1] - 1 */
        ml_edge *edges;
    } forward, backward;
} ml_graph;

/* Arcs join nodes by their numbers in `names`. Each node's edges keep the order of `arcs`. */
ml_status ml_graph_connect(ml_graph *graph, const ml_arc *arcs, size_t count);

/* With a NULL `goal`, the flagged nodes are the goals. */
ml_network ml_graph_network(const ml_graph *graph, const ml_state *goal, bool backward);

void ml_graph_free(ml_graph *graph);

#endif
