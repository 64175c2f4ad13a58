/* A net: its layers, their shapes, and all their weights in one array. */
#ifndef ML_NEURAL_NET_H
#define ML_NEURAL_NET_H
#include "neural/kernels/activation.h"
#include "neural/kernels/optimizer.h"
#include "neural/kernels/sliding.h"

enum {
    ML_MOST_LAYERS = 256,
    ML_MOST_WEIGHTS = 1 << 28,
};

/* What a layer does: see layer.h. */
typedef struct ml_layer_kind ml_layer_kind;

/* NULL when there is none of that name. */
const ml_layer_kind *ml_layer_kind_named(const char *name);

typedef struct {
    const ml_layer_kind *kind;
    ml_activation activation;
    size_t units;           /* or filters */
    ml_window down, across; /* of a convolution or a pooling */
    float rate;             /* of dropout */
    size_t symbols;         /* of an embedding, whose inputs are whole numbers below this */
    size_t positions;       /* that have a vector each; 0 for as many as reach the layer */
    size_t heads;           /* of attention */
    bool causal;            /* its places attend to no later ones */
    size_t span; /* of the end of a residual block: how many layers before it are in the block */

    /* The rest is worked out by ml_net_new. */
    bool last_step_only; /* a recurrent layer whose steps no later layer needs */
    ml_shape in, out;
    /* From `first_weight` on stand a matrix [depth][columns], and then any biases [columns]. */
    size_t first_weight, weight_count, depth, columns;
} ml_layer;

typedef enum { ML_SQUARED_ERROR, ML_CROSS_ENTROPY } ml_loss;

typedef struct {
    ml_shape input;
    ml_layer layers[ML_MOST_LAYERS];
    size_t layer_count;
    ml_loss loss;   /* cross-entropy needs a softmax or sigmoid output */
    size_t classes; /* a target is one class from 0; or, with 0 here, a number for each output */
} ml_design;

/* What an optimiser remembers, so that training can go on where it stopped. */
typedef struct {
    ml_optimizer optimizer;
    uint64_t updates;
    float *moments; /* [2][weight_count], or NULL before any training */
} ml_memory;

typedef struct {
    ml_alloc *alloc;
    ml_shape input;
    ml_layer *layers;
    size_t layer_count;
    ml_loss loss;
    size_t classes, outputs;
    size_t context; /* the most steps of a stream that it has positions for; 0 for any */
    float *weights;
    size_t weight_count;
    uint64_t edits; /* whoever changes the weights adds 1 */
    size_t owners;
    ml_memory memory;
} ml_net;

/* Every weight starts at 0. `error` says which layer does not fit, and why. */
ml_status ml_net_new(ml_alloc *alloc, const ml_design *design, ml_net **out, ml_error *error);

/* Small random weights, of a size that suits each layer's activation. */
void ml_net_randomise(ml_net *net, uint64_t seed);

/* Makes room for the moments. They start from zero unless they are this optimiser's. */
ml_status ml_net_remember(ml_net *net, ml_optimizer optimizer);
void ml_net_forget(ml_net *net);

static inline size_t ml_net_target_size(const ml_net *net)
{
    return net->classes ? 1 : net->outputs;
}

/* A net with a context reads a long stream in windows that start this far apart. Each but the first
 * begins with items that it only looks back on, so no guess is made from too little. */
static inline size_t ml_net_hop(const ml_net *net)
{
    return net->context - net->context / 2;
}

/* Adds an owner, who calls ml_net_free too. Not safe from many threads. */
ml_net *ml_net_retain(ml_net *net);

/* Drops an owner, and frees the net after the last. Accepts NULL. */
void ml_net_free(ml_net *net);

#endif
