/* The tree of a Monte Carlo search, and the two rules for going down it: UCB1 and PUCT. */
#ifndef ML_MINIMAX_MCTS_TREE_H
#define ML_MINIMAX_MCTS_TREE_H
#include "minimax/engine.h"

/* A node's children lie side by side, in the order of the actions. */
typedef struct {
    double total, mean; /* of player 1's payoffs */
    uint64_t visits;
    uint32_t first_child, child_count;
    union {
        uint32_t untried; /* UCB1: how many children have had no visit */
        float prior;      /* PUCT: of the move that leads here */
    };
    float inverse_sqrt; /* UCB1: 1 / sqrt(visits) */
} ml_mcts_node;

/* Start from zeroes, and add the root. */
typedef struct {
    ml_mcts_node *nodes;
    size_t count, capacity;
    float *sqrt_logs; /* UCB1: sqrt(log(visits)), for the few visits that most nodes have */
    size_t sqrt_log_count, sqrt_logs_capacity;
} ml_mcts_tree;

ml_status ml_mcts_add_nodes(ml_mcts_tree *tree, ml_alloc *alloc, size_t count);

/* Call it before each playout of UCB1. */
ml_status ml_mcts_prepare(ml_mcts_tree *tree, ml_alloc *alloc);

void ml_mcts_free(ml_mcts_tree *tree, ml_alloc *alloc);

/* Gives a node its children, unless the tree is full. Pointers to nodes do not outlast it. */
ml_status ml_mcts_expand(ml_mcts_tree *tree, ml_alloc *alloc, uint32_t id, size_t count);

static inline ml_mcts_node *ml_mcts_children(const ml_mcts_tree *tree, const ml_mcts_node *parent)
{
    return tree->nodes + parent->first_child;
}

static inline void ml_mcts_add_payoff(ml_mcts_node *node, double payoff)
{
    double visits = (double)(int64_t)++node->visits;
    node->total += payoff;
    node->mean = node->total / visits;
    node->inverse_sqrt = 1 / sqrtf((float)visits);
}

/* Each gives the index of a child. `sign` is 1 for player 1 and -1 for the others, and
 * `exploration` is in the units of the payoffs. */
size_t ml_mcts_ucb1(ml_mcts_tree *tree, ml_mcts_node *parent, double sign, double exploration,
                    ml_random *random);
size_t ml_mcts_puct(const ml_mcts_tree *tree, const ml_mcts_node *parent, double sign,
                    double exploration);
size_t ml_mcts_most_visited(const ml_mcts_tree *tree, const ml_mcts_node *parent, double sign);

/* Scales the children's weights to add up to 1. With none, or only zeroes, they are all alike. */
void ml_mcts_set_priors(ml_mcts_tree *tree, const ml_mcts_node *parent, const double *weights);

/* Deals out this share of the children's priors at random, by a flat Dirichlet distribution. */
void ml_mcts_add_noise(ml_mcts_tree *tree, const ml_mcts_node *parent, double share,
                       ml_random *random);

#endif
