/* Where choices can lead, whatever the chances are. With no discount, this settles whether a policy
 * ends, and where one can go round for ever. Each function takes time in proportion to the world.
 */
#ifndef ML_RL_GRAPH_H
#define ML_RL_GRAPH_H
#include "rl/world.h"

/* A policy is a list that has a choice for each state, or this where it goes no further. */
#define ML_STOP UINT32_MAX

/* Start from zeroes. Callers read up to `owners`. */
typedef struct {
    const ml_world *world;
    bool *can_end;    /* of each state */
    uint32_t *order;  /* those that can, the nearest to an end first */
    uint32_t count;   /* of them */
    uint32_t *owners; /* the state of each choice */
    /* The choices that may lead to each state, and last those that end in no state. */
    uint32_t *arrivals, *first_arrival;
    uint32_t *loops_left; /* of each state */
    uint32_t *queue;
} ml_graph;

/* The world must not grow afterwards. Close it also after a failure. */
ml_status ml_graph_open(ml_graph *graph, const ml_world *world);
void ml_graph_close(ml_graph *graph);

/* Finds the states from which the policy can come to an end. */
void ml_graph_follow(ml_graph *graph, const uint32_t *policy);

/* After ml_graph_follow: gives other states an `allowed` choice that leads towards an end, where
 * they have one. NULL allows all. */
void ml_graph_steer(ml_graph *graph, uint32_t *policy, const bool *allowed);

/* Unmarks choices until those that are left can be taken for ever, whatever their outcomes. */
void ml_graph_keep_loops(ml_graph *graph, bool *marked);

#endif
