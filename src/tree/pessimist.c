/* Error-based pruning with subtree raising, after Quinlan's "C4.5", chapter 4. */
#include "tree/prune.h"

/* The smaller tree wins unless it is estimated to make this many more errors. */
static const double ALLOWANCE = 0.1 + 1e-6, WEIGHT_TIE = 1e-6;

/* Why a node is visited: to count its rows and go on down; to try its heaviest branch on all its
 * rows, once its children are pruned; as a part of that trial; to take the best of the three. */
enum { ENTER, TRY_RAISING, TRIAL, DECIDE };

/* The point of the standard normal distribution that has `tail` above it. */
static double deviations_for(double tail)
{
    double low = 0, high = 40;
    for (int halving = 0; halving < 60; halving++) {
        double middle = (low + high) / 2;
        if (erfc(middle / M_SQRT2) / 2 > tail)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The upper confidence limit by Wilson's score interval, with a continuity correction. */
static double upper_limit(const ml_pessimist *self, double rows, double errors)
{
    if (errors + 0.5 >= rows)
        return fmax(rows, errors);
    double z = self->deviations, rate = (errors + 0.5) / rows, pull = z * z / rows;
    double spread = z * sqrt((rate * (1 - rate) + pull / 4) / rows);
    return rows * (rate + pull / 2 + spread) / (1 + pull);
}

/* That approximation is poor below one error, where a line leads to the exact limit for none. */
static double estimate(const ml_pessimist *self, const double *summary, double rows)
{
    if (rows < WEIGHT_TIE)
        return 0;
    double errors = ml_tree_errors(summary, self->tree->shape->classes, rows);
    if (errors >= 1)
        return upper_limit(self, rows, errors);
    double for_none = rows * (1 - pow(self->confidence, 1 / rows));
    return for_none + errors * (upper_limit(self, rows, 1) - for_none);
}

ml_status ml_pessimist_start(ml_pessimist *self, ml_tree *tree, const ml_tree_examples *examples,
                             double confidence, bool raising, const ml_trace *trace)
{
    *self = (ml_pessimist){tree, trace, confidence, deviations_for(confidence), raising};
    self->router = (ml_router){tree->alloc, examples};
    self->summary = ml_malloc(tree->alloc, tree->shape->classes, sizeof(double));
    return self->summary ? ml_router_start(&self->router, NULL, ENTER) : ML_NO_MEMORY;
}

static ml_status visit_again(ml_pessimist *self, ml_visit visit, uint32_t node, int purpose)
{
    visit.node = node;
    visit.purpose = purpose;
    return ml_router_push(&self->router, visit);
}

/* Of equals, the last. */
static uint32_t heaviest_child(const ml_tree *tree, const ml_tree_node *node)
{
    uint32_t best = node->first_child;
    for (uint32_t child = best; child < node->first_child + node->branches; child++)
        if (tree->nodes[child].weight > tree->nodes[best].weight - WEIGHT_TIE)
            best = child;
    return best;
}

static ml_status enter(ml_pessimist *self, const ml_visit *visit)
{
    ml_tree *tree = self->tree;
    ml_tree_node *node = &tree->nodes[visit->node];
    node->weight = ml_router_summarise(&self->router, visit, tree->shape->classes, self->summary);
    node->cost = estimate(self, self->summary, node->weight);
    ML_TRY(ml_tree_set_summary(tree, visit->node, self->summary));
    if (node->branches == 0)
        return ML_OK;
    ML_TRY(visit_again(self, *visit, visit->node, TRY_RAISING));
    return ml_router_divide(&self->router, tree, visit, NULL);
}

static ml_status try_raising(ml_pessimist *self, const ml_visit *visit)
{
    uint32_t child = heaviest_child(self->tree, &self->tree->nodes[visit->node]);
    bool worth_trying = self->raising && self->tree->nodes[child].branches > 0;
    self->trial = worth_trying ? 0 : INFINITY;
    ML_TRY(visit_again(self, *visit, visit->node, DECIDE));
    return worth_trying ? visit_again(self, *visit, child, TRIAL) : ML_OK;
}

static ml_status run_trial(ml_pessimist *self, const ml_visit *visit)
{
    const ml_tree *tree = self->tree;
    if (tree->nodes[visit->node].branches > 0)
        return ml_router_divide(&self->router, tree, visit, NULL);
    double rows = ml_router_summarise(&self->router, visit, tree->shape->classes, self->summary);
    self->trial += estimate(self, self->summary, rows);
    return ML_OK;
}

static ml_status decide(ml_pessimist *self, const ml_visit *visit)
{
    ml_tree_node *nodes = self->tree->nodes, *node = &nodes[visit->node];
    double as_leaf = node->cost, as_split = 0;
    for (uint32_t b = 0; b < node->branches; b++)
        as_split += nodes[node->first_child + b].cost;
    if (as_leaf <= fmin(as_split, self->trial) + ALLOWANCE) {
        node->branches = 0;
        return ML_TRACE(self->trace, "prune", ML_INTEGER("node", visit->node),
                        ML_NUMBER("before", as_split), ML_NUMBER("after", as_leaf),
                        ML_TEXT("measure", "estimated errors"));
    }
    node->cost = as_split;
    if (self->trial > as_split + ALLOWANCE)
        return ML_OK;
    uint32_t child = heaviest_child(self->tree, node);
    *node = nodes[child]; /* compaction mends the links to parents */
    ML_TRY(visit_again(self, *visit, visit->node, ENTER));
    return ML_TRACE(self->trace, "raise", ML_INTEGER("node", visit->node),
                    ML_INTEGER("child", child), ML_NUMBER("before", as_split),
                    ML_NUMBER("after", self->trial), ML_TEXT("measure", "estimated errors"));
}

ml_status ml_pessimist_step(ml_pessimist *self, int64_t *work)
{
    static ml_status (*const act[])(ml_pessimist *, const ml_visit *) = {
        [ENTER] = enter, [TRY_RAISING] = try_raising, [TRIAL] = run_trial, [DECIDE] = decide};
    while (self->router.waiting > 0) {
        if (*work <= 0)
            return ML_PAUSED;
        ml_visit visit;
        ML_TRY(ml_router_pop(&self->router, &visit));
        *work -= (int64_t)(2 * visit.count + self->tree->shape->classes + 16);
        ML_TRY(act[visit.purpose](self, &visit));
    }
    return ML_OK;
}

void ml_pessimist_free(ml_pessimist *self)
{
    if (self->tree) {
        ml_router_free(&self->router);
        ml_free(self->router.alloc, self->summary);
    }
    *self = (ml_pessimist){0};
}
