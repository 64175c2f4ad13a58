/* Variable elimination, for a posterior and for the likeliest explanation.
 *
 * Events: "table" for each factor that it starts with, "sum" or "max" for each variable that goes,
 * and "product" at the end. Each has the number of its `factor`, that factor's `variables`, its
 * `size` and, when it is small, its `entries`. A table and an elimination have their `variable`,
 * and all but a table have the numbers of their `operands`. */
#ifndef ML_PROB_ELIMINATION_H
#define ML_PROB_ELIMINATION_H
#include "prob/factor.h"
#include "prob/order.h"

/* A variable of this stage or later is maximised out. */
enum { ML_BN_FIRST_MAXIMISED_STAGE = 1 << 20 };

typedef struct {
    const ml_bn_query *query;
    const uint32_t *stages;
    ml_arena *arena;
    ml_bn_order order;
    /* The caller may set these before the first step. */
    bool keeps_factors; /* Otherwise each is freed as soon as it has been summed over. */
    double most_work;
    /* These are known before any arithmetic starts. */
    double largest, bytes, work; /* the largest factor; the most memory at once; all the terms */
    /* These are known at the end. */
    ml_chance *joint;     /* for each outcome */
    int32_t *explanation; /* the evidence, and the best value of each maximised variable */

    enum { ML_BN_ORDERING, ML_BN_BETWEEN_PRODUCTS, ML_BN_IN_A_PRODUCT } phase;
    ml_bn_factor *factors;  /* the tables, and then the products */
    ml_bn_factor *products; /* one for each bucket */
    ml_bn_factor **buckets; /* one for each variable of the order, and a last for the targets */
    uint32_t *rank;         /* each variable's bucket */
    uint32_t at;
    double work_done;
    ml_bn_product product;
    int64_t *listed; /* room for an event's lists */
    double *shown;
} ml_bn_elimination;

/* `stages` is as for ml_bn_order_begin. It, the query and the arena must outlive the engine. */
ml_status ml_bn_elimination_begin(ml_bn_elimination *self, const ml_bn_query *query,
                                  const uint32_t *stages, ml_arena *arena);

/* ML_LIMIT, before any arithmetic, when the factors would not fit in memory, or the work would be
 * more than `most_work`. */
ml_status ml_bn_elimination_step(ml_bn_elimination *self, size_t budget);

/* Frees the factors' entries, and so `joint`. It needs the arena, but not the query. */
void ml_bn_elimination_close(ml_bn_elimination *self);

#endif
