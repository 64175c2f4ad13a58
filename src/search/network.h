/* A problem that is data: numbered states with weighted edges, and the provider of its rules. */
#ifndef ML_SEARCH_NETWORK_H
#define ML_SEARCH_NETWORK_H
#include "core/rules.h"
#include "core/store.h"

typedef struct {
    uint32_t to, label; /* the label stands for the action */
    double cost;
} ml_edge;

enum { ML_NETWORK_ROOM = 8, ML_NETWORK_STATE_ROOM = 3 * ML_CODE_MAX_SIZE };

typedef struct ml_network ml_network;

/* A grid or a graph, seen in one direction and with one goal. */
struct ml_network {
    const void *data;
    uint32_t count;
    bool backward;        /* edges lead to where a state can be reached from */
    uint32_t goal;        /* or ML_NO_STATE */
    const uint8_t *goals; /* optional: further goals, a flag for each state */
    int64_t goal_x, goal_y;
    bool is_grid; /* `data` is an ml_grid */

    /* Lends the edges that leave a state, perhaps from `room`, and gives their count. */
    size_t (*edges)(const ml_network *self, uint32_t from, ml_edge *room, const ml_edge **out);
    double (*estimate)(const ml_network *self, uint32_t number);
    /* These lend an encoding, perhaps from `room`, which has ML_NETWORK_STATE_ROOM bytes. */
    ml_state (*state)(const ml_network *self, uint32_t number, uint8_t *room);
    ml_state (*action)(const ml_network *self, uint32_t label, uint8_t *room);
    /* ML_NO_STATE for any value that is not one of its states. */
    uint32_t (*number)(const ml_network *self, ml_state state);
};

static inline bool ml_network_is_goal(const ml_network *network, uint32_t number)
{
    return number == network->goal || (network->goals && network->goals[number]);
}

/* Start from zeroes, `alloc` and `network`. */
typedef struct {
    ml_alloc *alloc;
    ml_network network;
    struct ml_network_slot {
        uint32_t number;
        const ml_edge *edges; /* NULL when they are in `room`, which moves with the slots */
        ml_edge room[ML_NETWORK_ROOM];
    } * slots;
    size_t capacity;
    uint8_t lent[ML_NETWORK_STATE_ROOM];
} ml_network_provider;

/* For problems only. Loading what is not one of the states gives ML_INVALID. */
extern const ml_rules_ops ml_network_ops;

void ml_network_provider_free(ml_network_provider *provider);

#endif
