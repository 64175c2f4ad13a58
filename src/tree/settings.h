/* ID3, C4.5, CART and the trees of a forest are one grower with different settings. */
#ifndef ML_TREE_SETTINGS_H
#define ML_TREE_SETTINGS_H
#include "tree/tree.h"

typedef enum {
    ML_TREE_ID3,  /* a branch for each level; goes on until the attributes are used up */
    ML_TREE_C45,  /* a branch for each level; gain ratio, and Quinlan's guards on splits */
    ML_TREE_CART, /* two branches */
} ml_tree_method;

typedef struct {
    ml_tree_method method;
    ml_tree_criterion criterion;
    size_t depth;    /* the most splits on a path */
    double min_leaf; /* the weight that two branches of a split must have */
    double min_gain;
    size_t features; /* the columns drawn at each node; 0 takes all, in order */

    /* Pruning; 0 is none. */
    double significance; /* chi-square */
    double confidence;   /* pessimistic */
    double alpha;        /* cost-complexity */
    bool raising;        /* in pessimistic pruning */

    bool bootstrap;
    uint64_t seed;
} ml_tree_settings;

#endif
