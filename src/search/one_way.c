/* The searches that grow one frontier from the start. */
#include "search/frontier.h"

typedef struct {
    ml_search base;
    ml_frontier frontier;
    ml_search_outcome when_empty;
    double layer; /* the depth at which the beam was last narrowed */
    struct survivor {
        uint32_t node;
        ml_rank rank;
    } * survivors;
    size_t survivors_capacity;
} one_way;

static ml_status begin(ml_search *search)
{
    one_way *self = (one_way *)search;
    self->when_empty = ML_SEARCH_EXHAUSTED;
    return ml_frontier_begin(&self->frontier, search, &search->problem.forward, NULL);
}

/* The frontier holds one whole layer, best first. A dropped state may be found again later. */
static ml_status narrow_beam(one_way *self)
{
    ml_frontier *frontier = &self->frontier;
    size_t width = self->base.options.width;
    self->layer = ml_queue_first_rank(&frontier->queue).key;
    if (frontier->waiting <= width)
        return ML_OK;
    self->when_empty = ML_SEARCH_CUT_BY_WIDTH;
    ML_TRY(ML_RESERVE(self->base.alloc, self->survivors, self->survivors_capacity, width));
    for (size_t i = 0; i < width; i++) {
        self->survivors[i] = (struct survivor){ml_queue_first(&frontier->queue),
                                               ml_queue_first_rank(&frontier->queue)};
        ml_queue_pop(&frontier->queue);
    }
    while (!ml_queue_is_empty(&frontier->queue)) {
        uint32_t node = ml_frontier_take(frontier);
        frontier->nodes[node].stage = ML_UNSEEN;
        ML_TRY(ml_frontier_trace_node(frontier, "drop", node));
    }
    for (size_t i = 0; i < width; i++) {
        struct survivor kept = self->survivors[frontier->queue.last_first ? width - 1 - i : i];
        ML_TRY(ml_queue_push(&frontier->queue, kept.rank, kept.node));
    }
    return ml_frontier_trace_queue(frontier);
}

static ml_status succeed(one_way *self, uint32_t goal)
{
    self->frontier.found = goal;
    self->base.report.outcome = ML_SEARCH_SOLVED;
    return ml_frontier_trace_node(&self->frontier, "goal", goal);
}

static ml_status choose(ml_search *search)
{
    one_way *self = (one_way *)search;
    ml_frontier *frontier = &self->frontier;
    const ml_search_options *options = &search->options;
    if (frontier->found != ML_NO_NODE)
        return succeed(self, frontier->found);
    for (uint32_t node; (node = ml_frontier_first(frontier)) != ML_NO_NODE;) {
        double key = ml_queue_first_rank(&frontier->queue).key;
        if (options->algorithm->order == ML_BY_LAYER && key > self->layer) {
            ML_TRY(narrow_beam(self));
            continue;
        }
        bool is_goal = false;
        ML_TRY(ml_frontier_load(frontier, node, options->early_goal ? NULL : &is_goal));
        if (is_goal && !options->algorithm->explores)
            return succeed(self, node);
        if (is_goal) {
            search->report.goals++;
            ML_TRY(ml_frontier_trace_node(frontier, "goal", node));
        }
        /* Only the searches whose key is the depth have a limit on it. */
        if (options->depth == ML_SEARCH_NO_LIMIT || key < (double)options->depth)
            return ML_OK;
        self->when_empty = ML_SEARCH_CUT_BY_DEPTH;
        ML_TRY(ml_frontier_trace_node(frontier, "drop", ml_frontier_take(frontier)));
    }
    search->report.outcome = self->when_empty;
    return ML_OK;
}

static ml_status expand(ml_search *search, size_t most)
{
    return ml_frontier_expand(&((one_way *)search)->frontier, most);
}

static ml_status read_plan(ml_search *search, const ml_plan_reader *reader, double *cost,
                           ml_state *missed)
{
    return ml_frontier_read_plan(&((one_way *)search)->frontier, reader, cost, missed);
}

static void release(ml_search *search)
{
    one_way *self = (one_way *)search;
    ml_frontier_free(&self->frontier);
    ml_free(search->alloc, self->survivors);
}

const ml_search_engine ml_one_way_engine = {sizeof(one_way), begin,     choose,
                                            expand,          read_plan, release};

ml_state ml_search_reached(const ml_search *search, uint32_t nth, double *g)
{
    const ml_frontier *frontier = &((const one_way *)search)->frontier;
    *g = frontier->nodes[nth].g;
    return ml_frontier_state(frontier, nth);
}

uint32_t ml_search_layer_end(const ml_search *search, uint32_t first)
{
    const ml_node *nodes = ((const one_way *)search)->frontier.nodes;
    uint32_t end = first;
    while (end < search->report.reached && nodes[end].g == nodes[first].g)
        end++;
    return end;
}
