#include "minimax/mcts_tree.h"

enum { MOST_NODES = 1 << 24, FEW_VISITS = 1 << 12 };

typedef ml_mcts_node node;

ml_status ml_mcts_add_nodes(ml_mcts_tree *tree, ml_alloc *alloc, size_t count)
{
    ML_TRY(ML_RESERVE(alloc, tree->nodes, tree->capacity, tree->count + count));
    memset(tree->nodes + tree->count, 0, count * sizeof *tree->nodes);
    tree->count += count;
    return ML_OK;
}

ml_status ml_mcts_expand(ml_mcts_tree *tree, ml_alloc *alloc, uint32_t id, size_t count)
{
    size_t first = tree->count;
    if (first >= MOST_NODES)
        return ML_OK;
    ML_TRY(ml_mcts_add_nodes(tree, alloc, count));
    tree->nodes[id].first_child = (uint32_t)first;
    tree->nodes[id].child_count = (uint32_t)count;
    return ML_OK;
}

static float sqrt_log_of(uint64_t visits)
{
    return sqrtf(logf((float)(int64_t)visits));
}

ml_status ml_mcts_prepare(ml_mcts_tree *tree, ml_alloc *alloc)
{
    size_t visits = tree->sqrt_log_count;
    if (visits == FEW_VISITS)
        return ML_OK;
    ML_TRY(ML_RESERVE(alloc, tree->sqrt_logs, tree->sqrt_logs_capacity, visits + 1));
    tree->sqrt_logs[tree->sqrt_log_count++] = visits ? sqrt_log_of(visits) : 0;
    return ML_OK;
}

void ml_mcts_free(ml_mcts_tree *tree, ml_alloc *alloc)
{
    ml_free(alloc, tree->nodes);
    ml_free(alloc, tree->sqrt_logs);
}

static size_t any_untried(const node *children, node *parent, ml_random *random)
{
    size_t chosen = 0, skip = ml_random_below(random, parent->untried--);
    while (children[chosen].visits || skip--)
        chosen++;
    return chosen;
}

size_t ml_mcts_ucb1(ml_mcts_tree *tree, node *parent, double sign, double exploration,
                    ml_random *random)
{
    const node *children = ml_mcts_children(tree, parent);
    if (parent->untried)
        return any_untried(children, parent, random);
    if (parent->child_count == 1)
        return 0;
    uint64_t visits = parent->visits;
    float sqrt_log = visits < tree->sqrt_log_count ? tree->sqrt_logs[visits] : sqrt_log_of(visits);
    double bonus = exploration * sqrt_log, highest = -INFINITY;
    size_t chosen = 0;
    for (size_t i = 0; i < parent->child_count; i++) {
        double bound = sign * children[i].mean + bonus * children[i].inverse_sqrt;
        chosen = bound > highest ? i : chosen;
        highest = ML_MAX(bound, highest);
    }
    return chosen;
}

/* A move that has had no visit is taken to be as good as its parent's mean. */
size_t ml_mcts_puct(const ml_mcts_tree *tree, const node *parent, double sign, double exploration)
{
    const node *children = ml_mcts_children(tree, parent);
    double bonus = exploration * sqrt((double)parent->visits), highest = -INFINITY;
    size_t chosen = 0;
    for (size_t i = 0; i < parent->child_count; i++) {
        const node *child = &children[i];
        double bound = sign * (child->visits ? child->mean : parent->mean) +
                       bonus * child->prior / (double)(1 + child->visits);
        chosen = bound > highest ? i : chosen;
        highest = ML_MAX(bound, highest);
    }
    return chosen;
}

size_t ml_mcts_most_visited(const ml_mcts_tree *tree, const node *parent, double sign)
{
    const node *children = ml_mcts_children(tree, parent);
    size_t chosen = 0;
    for (size_t i = 1; i < parent->child_count; i++) {
        const node *child = &children[i], *rival = &children[chosen];
        if (child->visits > rival->visits ||
            (child->visits == rival->visits && sign * child->mean > sign * rival->mean))
            chosen = i;
    }
    return chosen;
}

void ml_mcts_set_priors(ml_mcts_tree *tree, const node *parent, const double *weights)
{
    node *children = ml_mcts_children(tree, parent);
    /* Dividing by the largest first keeps the sum finite. */
    double largest = 0, sum = 0;
    for (size_t i = 0; weights && i < parent->child_count; i++)
        largest = ML_MAX(largest, weights[i]);
    for (size_t i = 0; i < parent->child_count; i++)
        sum += children[i].prior = weights && largest > 0 ? (float)(weights[i] / largest) : 1;
    for (size_t i = 0; i < parent->child_count; i++)
        children[i].prior /= (float)sum;
}

static double draw_exponential(ml_random *random)
{
    return -log(1 - ml_random_unit(random));
}

void ml_mcts_add_noise(ml_mcts_tree *tree, const node *parent, double share, ml_random *random)
{
    node *children = ml_mcts_children(tree, parent);
    ml_random same_draws = *random;
    double sum = 0;
    for (size_t i = 0; i < parent->child_count; i++)
        sum += draw_exponential(&same_draws);
    for (size_t i = 0; i < parent->child_count && sum > 0; i++)
        children[i].prior =
            (float)((1 - share) * children[i].prior + share * draw_exponential(random) / sum);
}
