/* Finds a cheap order of elimination. It tries the greedy rules (smallest factor, least weighted
 * fill, least fill) and then noisy copies of them, for as long as the best order so far would take
 * much longer than the search has. The same query always gets the same order. */
#ifndef ML_PROB_ORDER_H
#define ML_PROB_ORDER_H
#include "prob/network.h"

typedef struct {
    uint32_t variable, stage;
    double values, score;
    bool is_gone;
} ml_bn_vertex;

typedef struct {
    uint32_t *best; /* the variables to eliminate, in order */
    uint32_t length;
    double best_cost; /* the entries of all products; infinite when every order was hopeless */

    ml_bn_vertex *vertices; /* the unknown variables, and then the targets */
    uint32_t count, words;
    uint64_t *moral, *graph; /* a set of neighbours for each vertex: at the start, and now */
    uint64_t *stale;         /* the vertices whose scores are out of date */
    uint32_t *trial, placed, attempt;
    double cost;
    ml_random random;
} ml_bn_order;

/* A variable of a lower stage goes before any of a higher one. */
ml_status ml_bn_order_begin(ml_bn_order *self, const ml_bn_query *query, const uint32_t *stages,
                            ml_arena *arena);

/* Places one variable. ML_PAUSED until the search is over. */
ml_status ml_bn_order_advance(ml_bn_order *self);

#endif
