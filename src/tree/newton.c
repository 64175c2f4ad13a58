#include "tree/newton.h"

#include <string.h>

#include "tree/ranks.h"

/* The rows are cut into stripes, which threads divide among the children on their own. The smaller
 * child is grown first, so no more nodes wait than a count of rows has bits. */
enum { MOST_STRIPES = 8, FEWEST_STRIPE_ROWS = 4096, MOST_WAITING = 34 };

/* In cells of the table: what is worth waking a thread for, and what searching a bin costs. */
enum { FEWEST_SHARED_CELLS = 16384, WORK_PER_BIN = 8 };

typedef struct {
    ml_sums total;
    ml_bin_split split;
    size_t depth;
    uint32_t node;
    bool may_split;
    uint32_t starts[MOST_STRIPES], ends[MOST_STRIPES]; /* in `rows` */
} visit;

struct ml_newton {
    visit visits[MOST_WAITING];
    ml_sums stripe_totals[MOST_STRIPES];
    ml_sums *histograms[MOST_WAITING]; /* of the visit in the same place */
    size_t waiting;
    ml_alloc *alloc;
    const ml_bins *bins;
    ml_loss *loss;
    const ml_newton_settings *settings;
    size_t stripes;
    ml_sums *of_row;
    uint32_t *rows, *spare;
    uint32_t *columns;        /* in the order of the last draw */
    ml_bin_split *candidates; /* [2][columns], for two children */
    bool *is_drawn;           /* likewise */

    ml_tree *tree;
    size_t output;
    const bool *drawn;
    ml_random random;
    ml_sums_format format;

    /* The node in hand. */
    visit parent;
    uint8_t sides[ML_MOST_BINS + 1]; /* the branch of each bin */
    uint32_t middles[MOST_STRIPES];  /* where the second child's rows begin */
    double steps[2];
};

ml_status ml_newton_new(const ml_bins *bins, ml_loss *loss, const ml_newton_settings *settings,
                        ml_newton **out)
{
    ml_alloc *alloc = bins->alloc;
    size_t rows = bins->examples->rows, columns = bins->shape->columns;
    ml_newton *self = *out = ml_calloc_aligned(alloc, 1, sizeof *self);
    if (!self)
        return ML_NO_MEMORY;
    self->alloc = alloc;
    self->bins = bins;
    self->loss = loss;
    self->settings = settings;
    size_t threads = (size_t)ml_pool_threads(bins->pool);
    self->stripes = ML_MIN(ML_MIN(threads, MOST_STRIPES), rows / FEWEST_STRIPE_ROWS + 1);
    self->of_row = ml_calloc_aligned(alloc, rows, sizeof *self->of_row);
    self->rows = ml_malloc(alloc, rows, sizeof *self->rows);
    self->spare = ml_malloc(alloc, rows, sizeof *self->spare);
    self->columns = ml_malloc(alloc, columns, sizeof *self->columns);
    self->candidates = ml_calloc_aligned(alloc, columns, 2 * sizeof *self->candidates);
    self->is_drawn = ml_malloc(alloc, columns, 2 * sizeof *self->is_drawn);
    if (!self->of_row || !self->rows || !self->spare || !self->columns || !self->candidates ||
        !self->is_drawn)
        return ML_NO_MEMORY;
    for (uint32_t column = 0; column < columns; column++)
        self->columns[column] = column;
    return ML_OK;
}

static size_t count_rows(const ml_newton *self, const visit *at)
{
    size_t count = 0;
    for (size_t stripe = 0; stripe < self->stripes; stripe++)
        count += at->ends[stripe] - at->starts[stripe];
    return count;
}

/* Runs a task on each stripe of the node in hand. */
static void for_each_stripe(ml_newton *self, ml_task *task)
{
    bool is_large = count_rows(self, &self->parent) >= FEWEST_STRIPE_ROWS;
    ml_pool_run(is_large ? self->bins->pool : NULL, self->stripes, task, self);
}

static double step_of(const ml_newton *self, ml_sums total)
{
    double under = ml_sums_hessian(&self->format, total) + self->format.penalty;
    double gradient = (double)total[0] * self->format.gradient_unit;
    return under > 0 ? 0 - self->settings->rate * gradient / under : 0;
}

static ml_status describe_node(ml_newton *self, visit *at)
{
    int64_t rows = ml_sums_rows(&self->format, at->total);
    at->may_split = at->depth < self->settings->depth && rows / 2 >= self->format.min_leaf;
    at->split.gain = 0;
    self->tree->nodes[at->node].weight = (double)rows;
    double summary[ML_TREE_MOMENTS] = {(double)rows, step_of(self, at->total) * self->loss->unit};
    return ml_tree_set_summary(self->tree, at->node, summary);
}

/* Counts the rows of the last visit that waits. Unless it is the root, the one before it is its
 * sibling, which has their parent's histogram and gets the difference. */
static void search_band(void *user, size_t task, int worker)
{
    (void)worker;
    ml_newton *self = user;
    const ml_bins *bins = self->bins;
    const ml_band *band = &bins->bands[task];
    const ml_binned_column *last = &bins->columns[band->first_column + band->width - 1];
    size_t first = bins->columns[band->first_column].first_cell;
    size_t end = last->first_cell + last->count + 1, top = self->waiting - 1;
    const visit *counted = &self->visits[top];
    ml_sums *histogram = self->histograms[top];
    memset(histogram + first, 0, (end - first) * sizeof *histogram);
    if (counted->depth == 0) {
        ml_histogram_add(bins, band, self->of_row, NULL, bins->examples->rows, histogram);
    } else {
        for (size_t stripe = 0; stripe < self->stripes; stripe++)
            ml_histogram_add(bins, band, self->of_row, self->rows + counted->starts[stripe],
                             counted->ends[stripe] - counted->starts[stripe], histogram);
        ml_sums *restrict sibling = self->histograms[top - 1];
        for (size_t cell = first; cell < end; cell++)
            sibling[cell] -= histogram[cell];
    }
    for (size_t child = 0; child < (counted->depth == 0 ? 1U : 2U); child++) {
        for (size_t c = band->first_column; c < band->first_column + band->width; c++) {
            size_t place = child * bins->column_count + c;
            if (self->is_drawn[place])
                self->candidates[place] =
                    ml_histogram_split(bins, c, &self->format, self->histograms[top - child],
                                       self->visits[top - child].total);
        }
    }
}

static void draw_columns(ml_newton *self, const visit *at, bool *is_drawn)
{
    size_t columns = self->bins->column_count, features = self->settings->features;
    bool takes_all = features == 0 || features >= columns;
    memset(is_drawn, at->may_split && takes_all, columns);
    for (size_t i = 0; at->may_split && !takes_all && i < features; i++) {
        size_t other = i + ml_random_below(&self->random, columns - i);
        uint32_t column = self->columns[other];
        self->columns[other] = self->columns[i];
        self->columns[i] = column;
        is_drawn[column] = true;
    }
}

/* Finds the best split of each of the last `count` visits. Of equal gains, the first column wins.
 */
static ml_status search_splits(ml_newton *self, size_t count, int64_t *work)
{
    static const double TIE = 1e-9;
    const ml_bins *bins = self->bins;
    size_t top = self->waiting - 1, columns = bins->column_count;
    if (!self->histograms[top])
        self->histograms[top] = ml_calloc_aligned(self->alloc, bins->cells, sizeof(ml_sums));
    if (!self->histograms[top])
        return ML_NO_MEMORY;
    for (size_t child = 0; child < count; child++)
        draw_columns(self, &self->visits[top - child], self->is_drawn + child * columns);
    int64_t cells = (int64_t)count_rows(self, &self->visits[top]) * (int64_t)columns +
                    (int64_t)bins->cells * WORK_PER_BIN;
    ml_pool_run(cells >= FEWEST_SHARED_CELLS ? bins->pool : NULL, bins->band_count, search_band,
                self);
    *work -= cells;
    for (size_t child = 0; child < count; child++) {
        ml_bin_split *best = &self->visits[top - child].split;
        for (size_t place = child * columns; place < (child + 1) * columns; place++)
            if (self->is_drawn[place] && self->candidates[place].gain > best->gain * (1 + TIE))
                *best = self->candidates[place];
    }
    return ML_OK;
}

static void start_stripe(void *user, size_t stripe, int worker)
{
    (void)worker;
    ml_newton *self = user;
    uint32_t first = self->parent.starts[stripe], end = self->parent.ends[stripe];
    uint32_t *restrict rows = self->rows;
    for (uint32_t row = first; row < end; row++)
        rows[row] = row;
    self->stripe_totals[stripe] = ml_loss_derive(self->loss, self->output, &self->format,
                                                 self->drawn, first, end, self->of_row);
}

ml_status ml_newton_start(ml_newton *self, ml_tree *tree, size_t output, const bool *drawn,
                          ml_random random)
{
    self->tree = tree;
    self->output = output;
    self->drawn = drawn;
    self->random = random;
    self->format.penalty = self->settings->penalty;
    self->format.min_leaf = self->settings->min_leaf;
    ml_loss_choose_units(self->loss, &self->format);
    visit *root = &self->parent;
    *root = (visit){0};
    uint64_t rows = self->bins->examples->rows;
    for (size_t stripe = 0; stripe < self->stripes; stripe++) {
        root->starts[stripe] = (uint32_t)(rows * stripe / self->stripes);
        root->ends[stripe] = (uint32_t)(rows * (stripe + 1) / self->stripes);
    }
    for_each_stripe(self, start_stripe);
    for (size_t stripe = 0; stripe < self->stripes; stripe++)
        root->total += self->stripe_totals[stripe];
    ML_TRY(ml_tree_add_children(tree, 0, 1));
    ML_TRY(describe_node(self, root));
    self->visits[0] = *root;
    self->waiting = 1;
    int64_t work = 0;
    return root->may_split ? search_splits(self, 1, &work) : ML_OK;
}

static double *scores_of(const ml_newton *self)
{
    return self->loss->scores + self->output * self->bins->examples->rows;
}

static void add_step(void *user, size_t stripe, int worker)
{
    (void)worker;
    const ml_newton *self = user;
    double *restrict scores = scores_of(self), step = self->steps[0];
    for (size_t i = self->parent.starts[stripe]; i < self->parent.ends[stripe]; i++)
        scores[self->rows[i]] += step;
}

/* The rows of two leaves need not be parted first. */
static void add_two_steps(void *user, size_t stripe, int worker)
{
    (void)worker;
    const ml_newton *self = user;
    const uint8_t *bins = self->bins->columns[self->parent.split.column].of_row;
    double *restrict scores = scores_of(self);
    const double steps[2] = {self->steps[0], self->steps[1]};
    const uint32_t *rows = self->rows;
    size_t end = self->parent.ends[stripe];
#pragma GCC unroll 4
    for (size_t i = self->parent.starts[stripe]; i < end; i++)
        scores[rows[i]] += steps[self->sides[bins[rows[i]]]];
}

static void divide_stripe(void *user, size_t stripe, int worker)
{
    (void)worker;
    ml_newton *self = user;
    const uint8_t *bins = self->bins->columns[self->parent.split.column].of_row;
    const uint8_t *sides = self->sides;
    size_t start = self->parent.starts[stripe], count = self->parent.ends[stripe] - start;
    uint32_t *restrict rows = self->rows + start, *restrict spare = self->spare + start;
    size_t rights = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        rows[i - rights] = spare[rights] = row;
        rights += sides[bins[row]];
    }
    memcpy(rows + count - rights, spare, rights * sizeof *rows);
    self->middles[stripe] = (uint32_t)(start + count - rights);
}

/* The threshold stands halfway between the node's own values, but never inside a bin. */
static double place_threshold(ml_newton *self, const ml_binned_column *column, const ml_sums *cells)
{
    size_t low = self->parent.split.taken - 1, high = low + 1;
    while (high < column->count && cells[high][1] == 0)
        high++;
    double threshold = INFINITY;
    if (high < column->count) {
        threshold = ml_threshold_between(column->most[low], column->least[high]);
        while (column->most[low + 1] <= threshold)
            low++;
        if (column->least[low + 1] <= threshold)
            threshold = ml_threshold_between(column->most[low], column->least[low + 1]);
    }
    for (size_t bin = 0; bin < column->count; bin++)
        self->sides[bin] = column->least[bin] > threshold;
    if (cells[column->count][1] != 0)
        self->sides[column->count] = !self->parent.split.missing_left;
    return threshold;
}

static ml_status group_levels(ml_newton *self, const ml_binned_column *column,
                              const ml_sums *histogram)
{
    uint8_t order[ML_MOST_BINS + 1];
    uint32_t groups[ML_MOST_BINS];
    size_t count = ml_order_levels(column, &self->format, histogram, order);
    for (size_t i = 0; i < count; i++)
        self->sides[order[i]] = i >= self->parent.split.taken;
    for (size_t bin = 0; bin < column->count; bin++)
        groups[bin] = 2 * (uint32_t)column->least[bin] + self->sides[bin];
    return ml_tree_set_groups(self->tree, self->parent.node, groups, column->count);
}

/* Gives the node in hand its test, and each bin its side. A bin without rows goes with the most. */
static ml_status write_test(ml_newton *self, bool right_has_most)
{
    const ml_bin_split *split = &self->parent.split;
    const ml_binned_column *column = &self->bins->columns[split->column];
    const ml_sums *histogram = self->histograms[self->waiting];
    ml_tree_node *node = &self->tree->nodes[self->parent.node];
    memset(self->sides, right_has_most, column->count + 1);
    if (self->bins->shape->levels[split->column])
        ML_TRY(group_levels(self, column, histogram));
    else
        node->threshold = place_threshold(self, column, histogram + column->first_cell);
    node->column = split->column;
    node->missing_branch = column->has_missing ? 1 + self->sides[column->count] : 0;
    node->cost = split->gain;
    return ml_tree_add_children(self->tree, self->parent.node, 2);
}

static ml_status split_node(ml_newton *self, int64_t *work)
{
    const visit *parent = &self->parent;
    visit children[2] = {*parent, *parent};
    children[0].total = parent->split.left;
    children[1].total -= parent->split.left;
    bool right_has_most = ml_sums_rows(&self->format, children[1].total) >
                          ml_sums_rows(&self->format, children[0].total);
    ML_TRY(write_test(self, right_has_most));
    for (uint32_t side = 0; side < 2; side++) {
        children[side].node = self->tree->nodes[parent->node].first_child + side;
        children[side].depth++;
        self->steps[side] = step_of(self, children[side].total);
        ML_TRY(describe_node(self, &children[side]));
    }
    if (!children[0].may_split && !children[1].may_split) {
        for_each_stripe(self, add_two_steps);
        return ML_OK;
    }
    for_each_stripe(self, divide_stripe);
    memcpy(children[0].ends, self->middles, sizeof self->middles);
    memcpy(children[1].starts, self->middles, sizeof self->middles);
    self->visits[self->waiting++] = children[right_has_most];
    self->visits[self->waiting++] = children[!right_has_most];
    return search_splits(self, 2, work);
}

/* Until now, a node's `cost` is the gain of its own split. */
static ml_status finish_tree(const ml_newton *self)
{
    ml_tree *tree = self->tree;
    for (size_t i = tree->size; i-- > 0;) {
        const ml_tree_node *node = &tree->nodes[i];
        tree->entries[node->first_entry + ML_TREE_DEVIATION].value =
            sqrt(node->cost / node->weight) * self->loss->unit;
        if (i > 0)
            tree->nodes[node->parent].cost += node->cost;
    }
    return ml_tree_compact(tree);
}

ml_status ml_newton_step(ml_newton *self, int64_t *work)
{
    while (self->waiting > 0) {
        if (*work <= 0)
            return ML_PAUSED;
        self->parent = self->visits[--self->waiting];
        *work -= (int64_t)count_rows(self, &self->parent) + ML_MOST_BINS;
        if (self->parent.split.gain > 0) {
            ML_TRY(split_node(self, work));
        } else {
            self->steps[0] = step_of(self, self->parent.total);
            for_each_stripe(self, add_step);
        }
    }
    return finish_tree(self);
}

void ml_newton_free(ml_newton *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < MOST_WAITING; i++)
        ml_free(self->alloc, self->histograms[i]);
    ml_free(self->alloc, self->of_row);
    ml_free(self->alloc, self->rows);
    ml_free(self->alloc, self->spare);
    ml_free(self->alloc, self->columns);
    ml_free(self->alloc, self->candidates);
    ml_free(self->alloc, self->is_drawn);
    ml_free(self->alloc, self);
}
