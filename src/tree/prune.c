/* The ways of pruning that need only the tree. Children stand after their parent, so a pass from
 * the last node to the first goes from the bottom up. */
#include "tree/prune.h"

static const double COST_TIE = 1e-12, ERRORS_TIE = 1e-3;

double ml_tree_errors(const double *summary, size_t classes, double weight)
{
    return fmax(weight - summary[ml_tree_majority(summary, classes)], 0);
}

/* The chance of a chi-square as large, by the recurrence of the incomplete gamma function. */
static double chi_square_tail(double chi_square, size_t freedom)
{
    if (freedom == 0 || chi_square <= 0)
        return 1;
    double x = chi_square / 2, tail = freedom % 2 ? erfc(sqrt(x)) : 0;
    for (size_t twice = freedom % 2; twice < freedom; twice += 2) {
        int sign;
        double a = (double)twice / 2;
        tail += exp(a * log(x) - x - lgamma_r(a + 1, &sign));
    }
    return fmin(tail, 1);
}

/* Empty branches and absent classes add no degrees of freedom. */
static double chi_square_of(const ml_tree *tree, size_t index, size_t *freedom)
{
    const ml_tree_node *node = &tree->nodes[index];
    const ml_tree_entry *totals = ml_tree_entries(tree, index);
    double observed[ML_TREE_MOST_CLASSES];
    size_t branches = 0, classes = 0;
    double chi_square = 0;
    for (size_t child = node->first_child; child < node->first_child + node->branches; child++) {
        if (tree->nodes[child].weight == 0)
            continue;
        branches++;
        classes = 0;
        ml_tree_get_summary(tree, child, observed);
        for (size_t i = 0; i < node->entry_count; i++) {
            double expected = totals[i].value * tree->nodes[child].weight / node->weight;
            double off = observed[totals[i].index] - expected;
            classes += expected > 0;
            chi_square += expected > 0 ? off * off / expected : 0;
        }
    }
    *freedom = branches > 0 ? (branches - 1) * (classes - 1) : 0;
    return chi_square;
}

ml_status ml_prune_insignificant(ml_tree *tree, double significance, const ml_trace *trace)
{
    for (size_t i = tree->size; i-- > 0;) {
        ml_tree_node *node = &tree->nodes[i];
        bool is_last = node->branches > 0;
        for (size_t b = 0; b < node->branches; b++)
            is_last &= tree->nodes[node->first_child + b].branches == 0;
        if (!is_last)
            continue;
        size_t freedom;
        double chi_square = chi_square_of(tree, i, &freedom);
        double p_value = chi_square_tail(chi_square, freedom);
        if (p_value > significance) {
            node->branches = 0;
            ML_TRY(ML_TRACE(trace, "prune", ML_INTEGER("node", i),
                            ML_NUMBER("chi_square", chi_square), ML_NUMBER("p_value", p_value)));
        }
    }
    return ML_OK;
}

typedef struct {
    ml_tree_criterion criterion;
    double alpha;
} cost_rule;

/* With no rule, a leaf costs its errors. */
static double leaf_cost(const ml_tree *tree, size_t node, const cost_rule *rule)
{
    double weight = tree->nodes[node].weight;
    if (!rule) {
        double summary[ML_TREE_MOST_CLASSES];
        ml_tree_get_summary(tree, node, summary);
        return ml_tree_errors(summary, tree->shape->classes, weight);
    }
    return weight / tree->nodes[0].weight * ml_tree_impurity(tree, node, rule->criterion) +
           rule->alpha;
}

static ml_status keep_cheapest(ml_tree *tree, const cost_rule *rule, const ml_trace *trace)
{
    for (size_t i = tree->size; i-- > 0;) {
        ml_tree_node *node = &tree->nodes[i];
        double as_leaf = leaf_cost(tree, i, rule), as_split = 0;
        for (size_t b = 0; b < node->branches; b++)
            as_split += tree->nodes[node->first_child + b].cost;
        if (node->branches && as_leaf <= as_split + (rule ? COST_TIE * as_split : ERRORS_TIE)) {
            node->branches = 0;
            ML_TRY(ML_TRACE(trace, "prune", ML_INTEGER("node", i), ML_NUMBER("before", as_split),
                            ML_NUMBER("after", as_leaf),
                            ML_TEXT("measure", rule ? "cost" : "training errors")));
        }
        node->cost = node->branches ? as_split : as_leaf;
    }
    return ML_OK;
}

ml_status ml_prune_by_cost(ml_tree *tree, ml_tree_criterion criterion, double alpha,
                           const ml_trace *trace)
{
    return keep_cheapest(tree, &(cost_rule){criterion, alpha}, trace);
}

ml_status ml_prune_useless(ml_tree *tree, const ml_trace *trace)
{
    return keep_cheapest(tree, NULL, trace);
}
