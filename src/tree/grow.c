#include "tree/grow.h"

#include <stdlib.h>

#include "tree/choose.h"
#include "tree/focus.h"

/* In cells of the table: what is worth a thread's while, what one round of tasks may take, and
 * what a column or a node costs over and above its rows. */
enum { TASK_CELLS = 2048, ROUND_CELLS = 1 << 20, OVERHEAD = 16 };

/* A prime above any number of columns. */
static const uint64_t LEAP = 2654435761;

struct ml_grower {
    ml_alloc *alloc;
    const ml_tree_context *context;
    ml_pool *pool;
    const ml_trace *trace;
    size_t threads;
    ml_tree *tree;
    ml_random random;
    ml_router router;
    ml_focus focus;
    /* A survey first follows `path`, the nodes of `model` from the one asked for up to the root. */
    const ml_tree *model;
    uint32_t *path;
    size_t path_left;

    /* The node in hand. Its candidates are those of splits[0 .. wanted); `tried` have been. */
    ml_visit visit;
    ml_tree_entry *entries; /* its summary */
    size_t entry_count;
    double *values;   /* of those entries, for a trace */
    int64_t *indexes; /* likewise */
    ml_node_rows rows;
    ml_split *splits;
    size_t tried, wanted;
    _Atomic double bar; /* a gain that one of them has */
    _Atomic ml_status status;
    size_t round_end, columns_per_task;
    ml_split_scratch scratch[]; /* for each thread */
};

ml_status ml_grower_new(ml_alloc *alloc, const ml_tree_context *context, ml_pool *pool,
                        const ml_trace *trace, ml_grower **out)
{
    size_t threads = (size_t)ml_pool_threads(pool);
    ml_grower *grower = *out =
        ml_calloc_aligned(alloc, 1, sizeof *grower + threads * sizeof(ml_split_scratch));
    if (!grower)
        return ML_NO_MEMORY;
    *grower = (ml_grower){alloc,
                          context,
                          pool,
                          trace,
                          threads,
                          .router = {alloc, context->examples},
                          .focus = {alloc, context}};
    for (size_t i = 0; i < threads; i++)
        grower->scratch[i].alloc = alloc;
    grower->splits = ml_calloc(alloc, context->shape->columns, sizeof *grower->splits);
    grower->entries = ml_malloc(alloc, ml_tree_width(context->shape), sizeof *grower->entries);
    grower->values = ml_malloc(alloc, ml_tree_width(context->shape), sizeof *grower->values);
    grower->indexes = ml_malloc(alloc, ml_tree_width(context->shape), sizeof *grower->indexes);
    if (!grower->splits || !grower->entries || !grower->values || !grower->indexes)
        return ML_NO_MEMORY;
    return ml_node_rows_new(alloc, context, &grower->rows);
}

ml_status ml_grower_start(ml_grower *grower, ml_tree *tree, const uint8_t *copies, ml_random random)
{
    grower->tree = tree;
    grower->random = random;
    grower->tried = grower->wanted = 0;
    for (uint32_t column = 0; column < grower->context->shape->columns; column++)
        grower->splits[column].column = column;
    ML_TRY(ml_tree_add_children(tree, 0, 1));
    return ml_router_start(&grower->router, copies, 0);
}

ml_status ml_grower_survey(ml_grower *grower, const ml_tree *model, size_t node)
{
    grower->model = model;
    grower->path = ml_calloc(grower->alloc, model->depth + 1, sizeof *grower->path);
    if (!grower->path)
        return ML_NO_MEMORY;
    for (; node > 0; node = model->nodes[node].parent)
        grower->path[grower->path_left++] = (uint32_t)node;
    return ML_OK;
}

/* Keeps only the child that is next on the path. */
static ml_status follow_path(ml_grower *grower)
{
    ml_router *router = &grower->router;
    uint32_t child = grower->path[--grower->path_left];
    ML_TRY(ml_router_divide(router, grower->model, &grower->visit, NULL));
    router->visits[0] = router->visits[router->visits[0].node - child];
    router->waiting = 1;
    return ML_OK;
}

static ml_status try_column(ml_grower *grower, ml_split *split, int worker)
{
    const ml_tree_context *context = grower->context;
    *split = (ml_split){.column = split->column};
    ml_focus_fill(&grower->focus, split->column);
    ml_split_scratch *scratch = &grower->scratch[worker];
    /* A trace shows every gain, and C4.5 averages them and counts the cuts. */
    bool needs_all = grower->trace || context->settings.method == ML_TREE_C45;
    ml_window window;
    window.narrowed = false;
    if (context->shape->levels[split->column])
        ML_TRY(ml_split_category(context, &grower->rows, scratch, split));
    else if (needs_all ||
             ml_split_screen(context, &grower->rows, split->column, grower->bar, &window))
        ML_TRY(ml_split_number(context, &grower->rows, &window, scratch, split));
    if (split->gain < grower->rows.tie)
        split->gain = 0;
    /* A race between threads only leaves the bar lower. */
    if (split->kind == ML_SPLIT_FOUND && split->gain > grower->bar)
        grower->bar = split->gain;
    return ML_OK;
}

/* Neighbouring columns gain alike, so leaping about among them raises the bar sooner. */
static ml_split *split_in_turn(ml_grower *grower, size_t turn)
{
    size_t features = grower->context->settings.features;
    bool is_drawn = features > 0 && features < grower->context->shape->columns;
    return &grower->splits[is_drawn ? turn : turn * LEAP % grower->wanted];
}

static void try_columns(void *user, size_t task, int worker)
{
    ml_grower *grower = user;
    size_t first = grower->tried + task * grower->columns_per_task;
    for (size_t i = first; i < ML_MIN(first + grower->columns_per_task, grower->round_end); i++)
        if (try_column(grower, split_in_turn(grower, i), worker) != ML_OK)
            grower->status = ML_NO_MEMORY;
}

static ml_status try_a_round(ml_grower *grower, int64_t *work)
{
    size_t cells = grower->rows.count + OVERHEAD, threads = grower->threads;
    size_t count = ML_MIN(grower->wanted - grower->tried, threads * (ROUND_CELLS / cells + 1));
    grower->round_end = grower->tried + count;
    grower->columns_per_task = TASK_CELLS / cells + 1;
    ml_pool_run(grower->pool, (count - 1) / grower->columns_per_task + 1, try_columns, grower);
    *work -= (int64_t)(count * cells);
    for (size_t i = 0; i < threads; i++) {
        *work -= (int64_t)grower->scratch[i].effort;
        grower->scratch[i].effort = 0;
    }
    grower->tried = grower->round_end;
    return grower->status;
}

/* The next steps of a Fisher-Yates shuffle, unless every column is wanted anyway. */
static void draw_columns(ml_grower *grower)
{
    size_t columns = grower->context->shape->columns, features = grower->context->settings.features;
    if (features == 0 || features >= columns) {
        grower->wanted = columns;
        return;
    }
    for (size_t count = grower->wanted == 0 ? features : 1; count > 0; count--) {
        ml_split *next = &grower->splits[grower->wanted++];
        ml_split *drawn = next + ml_random_below(&grower->random, columns - grower->wanted + 1);
        uint32_t column = drawn->column;
        drawn->column = next->column;
        next->column = column;
    }
}

/* What `min_leaf` is held to, at the node in hand. */
static double rows_in_hand(const ml_grower *grower, double weight)
{
    if (!ml_counts_rows(grower->context))
        return weight;
    const ml_sample *samples = grower->router.samples + grower->visit.start;
    double rows = 0;
    for (size_t i = 0; i < grower->visit.count; i++)
        rows += ml_copies_of(grower->context, samples[i].row, samples[i].weight);
    return rows;
}

static const char *reason_to_stop(const ml_grower *grower, double weight)
{
    const ml_tree_context *context = grower->context;
    if (weight == 0)
        return "empty";
    if (grower->model)
        return NULL;
    if (context->shape->classes ? grower->entry_count == 1
                                : grower->entries[ML_TREE_DEVIATION].value == 0)
        return "pure";
    if (grower->visit.depth >= context->settings.depth)
        return "depth";
    if (rows_in_hand(grower, weight) < 2 * context->settings.min_leaf - ML_WEIGHT_SLACK)
        return "few";
    return context->shape->columns == 0 ? "no_split" : NULL;
}

static ml_status make_leaf(const ml_grower *grower, const char *reason)
{
    return ML_TRACE(grower->trace, "leaf", ML_TEXT("reason", reason));
}

static ml_status report_node(const ml_grower *grower)
{
    size_t node = grower->visit.node, count = grower->tree->nodes[node].entry_count;
    const ml_tree_entry *entries = ml_tree_entries(grower->tree, node);
    int64_t *indexes = grower->indexes;
    double *values = grower->values;
    for (size_t i = 0; i < count; i++) {
        indexes[i] = entries[i].index;
        values[i] = entries[i].value;
    }
    return ML_TRACE(grower->trace, "node", ML_INTEGER("node", node),
                    ML_INTEGER("depth", grower->visit.depth),
                    ML_INTEGERS("indexes", indexes, count), ML_NUMBERS("values", values, count));
}

static ml_status open_node(ml_grower *grower, int64_t *work)
{
    const ml_tree_context *context = grower->context;
    ml_visit *visit = &grower->visit;
    ML_TRY(ml_router_pop(&grower->router, visit));
    *work -= (int64_t)(2 * visit->count + context->shape->classes + OVERHEAD);
    if (grower->path_left > 0)
        return follow_path(grower);
    if (grower->model)
        visit->node = 0;
    double weight = grower->tree->nodes[visit->node].weight = ml_router_entries(
        &grower->router, visit, context->shape->classes, grower->entries, &grower->entry_count);
    ML_TRY(ml_tree_set_entries(grower->tree, visit->node, grower->entries, grower->entry_count));
    if (grower->trace)
        ML_TRY(report_node(grower));
    const char *reason = reason_to_stop(grower, weight);
    if (reason)
        return make_leaf(grower, reason);
    grower->bar = 0;
    draw_columns(grower);
    ML_TRY(ml_node_rows_load(grower->alloc, context, grower->router.samples + visit->start,
                             visit->count, grower->entries, grower->entry_count, &grower->rows));
    return ml_focus_on(&grower->focus, visit->depth, &grower->rows);
}

static double gain_in_units(const ml_grower *grower, const ml_split *split)
{
    if (grower->context->shape->classes || split->gain == 0)
        return split->gain;
    return split->gain * ml_tree_impurity(grower->tree, grower->visit.node, ML_TREE_VARIANCE);
}

static int compare_groups(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* Candidates do not keep their groups, so those that are needed are found again. The first branch
 * is the one with the first level. */
static ml_status find_groups(ml_grower *grower, ml_split split)
{
    ml_split_scratch *scratch = &grower->scratch[0];
    scratch->group_count = 0;
    if (grower->context->settings.method != ML_TREE_CART ||
        !grower->context->shape->levels[split.column])
        return ML_OK;
    ML_TRY(try_column(grower, &split, 0));
    qsort(scratch->groups, scratch->group_count, sizeof *scratch->groups, compare_groups);
    for (size_t i = scratch->group_count; i-- > 0;)
        scratch->groups[i] ^= scratch->groups[0] & 1;
    return ML_OK;
}

static double threshold_of(const ml_grower *grower, const ml_split *split)
{
    const ml_tree_context *context = grower->context;
    if (context->shape->levels[split->column])
        return 0;
    return ml_ranks_threshold(&context->ranks[split->column], split->low, split->high,
                              context->settings.method != ML_TREE_C45);
}

static ml_status report(ml_grower *grower, const char *kind, const ml_split *split)
{
    ml_split_scratch *scratch = &grower->scratch[0];
    ML_TRY(find_groups(grower, *split));
    size_t count = scratch->group_count;
    ML_TRY(ML_RESERVE(grower->alloc, scratch->weights, scratch->weights_capacity, count));
    for (size_t i = 0; i < count; i++)
        scratch->weights[i] = scratch->groups[i];
    return ML_TRACE(grower->trace, kind, ML_INTEGER("column", split->column),
                    ML_NUMBER("gain", gain_in_units(grower, split)),
                    ML_INTEGER("first_child", grower->tree->size),
                    ML_WHEN(grower->context->settings.method == ML_TREE_C45,
                            ML_NUMBER("ratio", ml_gain_ratio(split))),
                    ML_WHEN(!grower->context->shape->levels[split->column],
                            ML_NUMBER("threshold", threshold_of(grower, split))),
                    ML_WHEN(count > 0, ML_INTEGERS("groups", scratch->weights, count)));
}

static bool is_tested_above(const ml_grower *grower, uint32_t column)
{
    const ml_tree_node *nodes = (grower->model ? grower->model : grower->tree)->nodes;
    for (uint32_t node = grower->model ? grower->path[0] : grower->visit.node; node > 0;) {
        node = nodes[node].parent;
        if (nodes[node].column == column)
            return true;
    }
    return false;
}

/* The textbook's ID3 may take any attribute that is not used up, even one that parts nothing. */
static void admit_lopsided(ml_grower *grower)
{
    const ml_tree_context *context = grower->context;
    if (context->settings.method != ML_TREE_ID3 || context->settings.min_leaf > 1)
        return;
    for (ml_split *split = grower->splits; split < grower->splits + grower->tried; split++)
        if (split->kind == ML_SPLIT_LOPSIDED && context->shape->levels[split->column] > 1 &&
            !is_tested_above(grower, split->column))
            split->kind = ML_SPLIT_FOUND;
}

/* The ranks are in the cache by now, and the numbers are not. Overwrites the payloads. */
static const uint32_t *branches_by_rank(ml_node_rows *rows, const ml_split *split)
{
    const ml_ranks ranks = rows->ranks[split->column];
    uint32_t *restrict branches = rows->payloads, low = split->low;
    for (size_t i = 0, count = rows->count; i < count; i++) {
        uint32_t rank = ml_rank_at(&ranks, rows->places[i]);
        branches[i] = rank == ranks.distinct ? (uint32_t)ML_TREE_MISSING : rank > low;
    }
    return branches;
}

static ml_status make_split(ml_grower *grower, const ml_split *split)
{
    ml_tree *tree = grower->tree;
    const ml_split_scratch *scratch = &grower->scratch[0];
    size_t node = grower->visit.node, levels = tree->shape->levels[split->column];
    ML_TRY(grower->trace ? report(grower, "split", split) : find_groups(grower, *split));
    tree->nodes[node].column = split->column;
    tree->nodes[node].threshold = threshold_of(grower, split);
    if (scratch->group_count)
        ML_TRY(ml_tree_set_groups(tree, node, scratch->groups, scratch->group_count));
    ML_TRY(ml_tree_add_children(tree, node, levels && !scratch->group_count ? levels : 2));
    return ml_router_divide(&grower->router, tree, &grower->visit,
                            levels ? NULL : branches_by_rank(&grower->rows, split));
}

static ml_status close_node(ml_grower *grower)
{
    admit_lopsided(grower);
    size_t count = grower->tried;
    const ml_split *best =
        ml_choose_split(grower->context, grower->splits, count, grower->rows.tie);
    if (!best && count < grower->context->shape->columns) {
        draw_columns(grower);
        return ML_OK;
    }
    grower->tried = grower->wanted = 0;
    for (size_t i = 0; grower->trace && i < count; i++)
        if (grower->splits[i].kind == ML_SPLIT_FOUND)
            ML_TRY(report(grower, "candidate", &grower->splits[i]));
    if (!best || grower->model)
        return make_leaf(grower, "no_split");
    if (gain_in_units(grower, best) < grower->context->settings.min_gain)
        return make_leaf(grower, "low_gain");
    return make_split(grower, best);
}

ml_status ml_grower_step(ml_grower *grower, int64_t *work)
{
    while (*work > 0) {
        if (grower->tried < grower->wanted)
            ML_TRY(try_a_round(grower, work));
        else if (grower->wanted > 0)
            ML_TRY(close_node(grower));
        else if (grower->router.waiting > 0)
            ML_TRY(open_node(grower, work));
        else
            return ML_OK;
    }
    return ML_PAUSED;
}

void ml_grower_free(ml_grower *grower)
{
    if (!grower)
        return;
    for (size_t i = 0; i < grower->threads; i++)
        ml_split_scratch_free(&grower->scratch[i]);
    ml_router_free(&grower->router);
    ml_focus_free(&grower->focus);
    ml_node_rows_free(grower->alloc, &grower->rows);
    ml_free(grower->alloc, grower->splits);
    ml_free(grower->alloc, grower->entries);
    ml_free(grower->alloc, grower->values);
    ml_free(grower->alloc, grower->indexes);
    ml_free(grower->alloc, grower->path);
    ml_free(grower->alloc, grower);
}
