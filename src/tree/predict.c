#include "tree/predict.h"

#include <string.h>

/* A chunk of rows goes down one tree after another while that tree is in the cache. */
enum { CHUNK_ROWS = 2048, CHUNK_CELLS = 1 << 16, ROUND_TREES = 16, WORK_PER_WALK = 16 };

/* A split whose branches share a row: those from `next` on are still to be followed. */
typedef struct ml_tree_frame {
    uint32_t node, next;
    double share, weight; /* of the row here, and of all the branches */
} frame;

typedef struct {
    const ml_tree *tree;
    const ml_tree_column *columns;
    const ml_trace *trace;
    frame *frames;
    double scale; /* of each tree's answer, so that a sum of huge numbers stays finite */
    bool picks_class;
    size_t candidates; /* in AdaBoost, the classes; `scale` is then the tree's vote */
} walker;

/* When each row ends at one node of one tree, that node's class needs no sum for every class. */
static bool picks_class(const ml_prediction *self)
{
    return self->trees->shape->classes && self->tree_count == 1 && !self->trees->share_missing &&
           !self->probabilities && !self->ensemble.votes;
}

/* A row's sums are those of each class, or the number or the class that was picked, and then the
 * trees that had a say. */
static size_t sums_per_row(const ml_prediction *self)
{
    return (picks_class(self) ? 1 : ML_MAX(ml_prediction_classes(self), 1)) + 1;
}

static uint32_t heaviest_child(const ml_tree *tree, const ml_tree_node *node)
{
    uint32_t best = node->first_child;
    for (uint32_t child = best; child < node->first_child + node->branches; child++)
        if (tree->nodes[child].weight > tree->nodes[best].weight)
            best = child;
    return best;
}

static ml_status report_test(const walker *w, uint32_t node, int64_t child, double share)
{
    return ML_TRACE(w->trace, "test", ML_INTEGER("node", node),
                    ML_WHEN(child >= 0, ML_INTEGER("child", child)), ML_NUMBER("share", share));
}

static ml_status end_at(const walker *w, uint32_t node, double share, double *sums)
{
    size_t source = ml_tree_nearest_with_rows(w->tree, node);
    const ml_tree_node *counted = &w->tree->nodes[source];
    const ml_tree_entry *entries = ml_tree_entries(w->tree, source);
    if (w->picks_class) {
        sums[0] = (double)ml_tree_node_majority(w->tree, source);
    } else if (w->candidates) {
        size_t class = ml_tree_node_majority(w->tree, source);
        if (class < w->candidates) /* a file may say otherwise */
            sums[class] += share * w->scale;
    } else if (w->tree->shape->classes) {
        for (size_t i = 0; i < counted->entry_count; i++)
            sums[entries[i].index] += share * w->scale * (entries[i].value / counted->weight);
    } else {
        sums[0] += share * w->scale * entries[ML_TREE_MEAN].value;
    }
    return ML_TRACE(w->trace, "end", ML_INTEGER("node", node), ML_NUMBER("share", share));
}

/* Follows single branches, until the row ends or has to be shared. */
static ml_status descend(const walker *w, size_t row, frame at, size_t *depth, double *sums)
{
    const ml_tree *tree = w->tree;
    for (const ml_tree_node *node; (node = &tree->nodes[at.node])->branches > 0;) {
        int64_t branch = ml_tree_branch(tree, node, ml_tree_value(&w->columns[node->column], row));
        uint32_t child = node->first_child + (uint32_t)branch;
        if (__builtin_expect(branch < 0, 0)) {
            child = heaviest_child(tree, node);
            if (branch == ML_TREE_NO_BRANCH || tree->nodes[child].weight == 0) {
                ML_TRY(report_test(w, at.node, -1, at.share));
                break;
            }
            if (tree->share_missing) {
                double weight = 0;
                for (uint32_t b = 0; b < node->branches; b++)
                    weight += tree->nodes[node->first_child + b].weight;
                w->frames[(*depth)++] = (frame){at.node, 0, at.share, weight};
                return ML_OK;
            }
        }
        if (w->trace)
            ML_TRY(report_test(w, at.node, child, at.share));
        at.node = child;
    }
    return end_at(w, at.node, at.share, sums);
}

static ml_status walk(const walker *w, size_t row, uint32_t from, double *sums)
{
    size_t depth = 0;
    ML_TRY(descend(w, row, (frame){.node = from, .share = 1}, &depth, sums));
    while (depth > 0) {
        frame *top = &w->frames[depth - 1];
        const ml_tree_node *node = &w->tree->nodes[top->node];
        if (top->next == node->branches) {
            depth--;
            continue;
        }
        uint32_t child = node->first_child + top->next++;
        double share = top->share * (w->tree->nodes[child].weight / top->weight);
        if (share > 0) {
            ML_TRY(report_test(w, top->node, child, share));
            ML_TRY(descend(w, row, (frame){.node = child, .share = share}, &depth, sums));
        }
    }
    return ML_OK;
}

/* A head start: moves all the rows down a level at a time, while each has one plain branch to take.
 * One row's reads wait for each other, but those of many rows overlap. */
static void advance_together(const walker *w, const uint32_t *rows, uint32_t *nodes, size_t count)
{
    const ml_tree *tree = w->tree;
    uint16_t moving[CHUNK_ROWS];
    for (size_t i = 0; i < count; i++)
        moving[i] = (uint16_t)i;
    while (count > 0 && tree->size > 1) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            size_t at = moving[i];
            const ml_tree_node *node = &tree->nodes[nodes[at]];
            double value = ml_tree_value(&w->columns[node->column], rows[at]);
            int64_t branch = ml_tree_branch(tree, node, value);
            if (branch < 0)
                continue;
            nodes[at] = node->first_child + (uint32_t)branch;
            moving[kept] = (uint16_t)at;
            kept += tree->nodes[nodes[at]].branches > 0;
        }
        count = kept;
    }
}

static double tree_scale(const ml_prediction *self)
{
    return self->ensemble.starts ? 1 : ldexp(1, -ilogb((double)(2 * self->tree_count - 1)));
}

static void walk_chunk(void *user, size_t chunk, int worker)
{
    ml_prediction *self = user;
    size_t rows = self->examples->rows, width = sums_per_row(self);
    size_t first = self->done + chunk * self->chunk_rows;
    size_t end = ML_MIN(first + self->chunk_rows, rows);
    walker w = {NULL,
                self->examples->columns,
                self->trace,
                self->frames + (size_t)worker * self->frames_each,
                tree_scale(self),
                picks_class(self),
                self->ensemble.votes ? self->ensemble.classes : 0};
    for (size_t t = self->next_tree; t < self->next_tree + self->round_trees; t++) {
        const uint8_t *bag = self->bags ? self->bags + t * ((rows + 7) / 8) : NULL;
        w.tree = &self->trees[t];
        if (self->ensemble.votes)
            w.scale = self->ensemble.votes[t];
        size_t output = self->ensemble.starts ? t % self->ensemble.outputs : 0;
        uint32_t chosen[CHUNK_ROWS], nodes[CHUNK_ROWS];
        size_t count = 0;
        for (size_t row = first; row < end; row++) {
            chosen[count] = (uint32_t)row;
            nodes[count] = 0;
            count += !(bag && bag[row / 8] >> row % 8 & 1);
        }
        if (!self->trace)
            advance_together(&w, chosen, nodes, count);
        for (size_t i = 0; i < count; i++) {
            double *sums = self->sums + (chosen[i] - self->done) * width;
            sums[width - 1]++;
            if (self->ensemble.starts && w.tree->nodes[nodes[i]].branches == 0) {
                sums[output] += ml_tree_moment(w.tree, nodes[i], ML_TREE_MEAN);
                continue;
            }
            ml_status status = walk(&w, chosen[i], nodes[i], sums + output);
            if (status != ML_OK)
                self->status = status; /* only a trace can fail, and it has one thread */
        }
    }
}

/* Turns the sums of boosted trees into each class's log-probability, less a constant. */
static void find_logits(const ml_ensemble *ensemble, double *sums)
{
    size_t classes = ensemble->classes;
    if (ensemble->starts) {
        for (size_t output = 0; output < ensemble->outputs; output++)
            sums[output] += ensemble->starts[output];
        if (classes == 2) {
            sums[1] = sums[0];
            sums[0] = 0;
        }
        return;
    }
    /* The symmetric coding of Zhu and others (2009), on each class's share of the votes. */
    double total = 0, others = (double)ML_MAX(classes, 2) - 1;
    for (size_t c = 0; c < classes; c++)
        total += sums[c];
    for (size_t c = 0; total > 0 && c < classes; c++)
        sums[c] *= (others + 1) / (others * others * total);
}

/* Leaves an amount in proportion to each class's probability, and gives their total. */
static double finish_boosted(const ml_ensemble *ensemble, double *sums)
{
    find_logits(ensemble, sums);
    double top = -INFINITY, total = 0;
    for (size_t c = 0; c < ensemble->classes; c++)
        top = fmax(top, sums[c]);
    for (size_t c = 0; c < ensemble->classes; c++)
        total += sums[c] = exp(sums[c] - top);
    return ensemble->classes ? total : 1;
}

static void finish_rows(ml_prediction *self, size_t count)
{
    size_t classes = ml_prediction_classes(self), width = sums_per_row(self);
    double scale = tree_scale(self);
    for (size_t i = 0; i < count; i++, self->done++) {
        double *sums = self->sums + i * width, divisor = sums[width - 1] * scale;
        if (self->ensemble.votes || self->ensemble.starts)
            divisor = finish_boosted(&self->ensemble, sums);
        if (divisor == 0)
            self->predictions[self->done] = NAN;
        else if (picks_class(self))
            self->predictions[self->done] = sums[0];
        else
            self->predictions[self->done] =
                classes ? (double)ml_tree_majority(sums, classes) : sums[0] / divisor;
        for (size_t c = 0; self->probabilities && c < classes; c++)
            self->probabilities[self->done * classes + c] = sums[c] / divisor;
    }
    memset(self->sums, 0, count * width * sizeof *self->sums);
}

static ml_status prepare(ml_prediction *self)
{
    size_t threads = (size_t)ml_pool_threads(self->pool), width = sums_per_row(self);
    size_t longest_walk = 1;
    for (size_t t = 0; t < self->tree_count; t++) {
        const ml_tree *tree = &self->trees[t];
        self->frames_each = ML_MAX(self->frames_each, tree->share_missing ? tree->depth : 0);
        longest_walk =
            ML_MAX(longest_walk, tree->share_missing ? tree->size / 16 : tree->depth / 16);
    }
    self->chunk_rows = ML_MIN(CHUNK_ROWS, CHUNK_CELLS / ML_MAX(width, longest_walk) + 1);
    self->round_rows = ML_MIN(threads * self->chunk_rows, self->examples->rows);
    self->sums = ml_calloc(self->trees->alloc, self->round_rows, width * sizeof *self->sums);
    self->frames = ml_malloc(self->trees->alloc, threads * self->frames_each, sizeof(frame));
    return self->sums && self->frames ? ML_OK : ML_NO_MEMORY;
}

ml_status ml_prediction_step(ml_prediction *self, int64_t *work)
{
    if (!self->sums)
        ML_TRY(prepare(self));
    while (self->done < self->examples->rows) {
        if (*work <= 0)
            return ML_PAUSED;
        size_t rows = ML_MIN(self->round_rows, self->examples->rows - self->done);
        self->round_trees = ML_MIN(ROUND_TREES, self->tree_count - self->next_tree);
        ml_pool_run(self->pool, (rows - 1) / self->chunk_rows + 1, walk_chunk, self);
        ML_TRY(self->status);
        *work -= (int64_t)(rows * self->round_trees * WORK_PER_WALK);
        self->next_tree += self->round_trees;
        if (self->next_tree == self->tree_count) {
            self->next_tree = 0;
            finish_rows(self, rows);
        }
    }
    return ML_OK;
}

void ml_prediction_free(ml_prediction *self, ml_alloc *alloc)
{
    ml_free(alloc, self->sums);
    ml_free(alloc, self->frames);
    self->sums = NULL;
    self->frames = NULL;
}
