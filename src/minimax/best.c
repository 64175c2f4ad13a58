/* The strong engine: ever deeper passes, until the value is proved or a limit is reached. When it
 * may be that positions repeat, the passes take turns with a listing of the whole game. */
#include "minimax/graph.h"
#include "minimax/pvs.h"

/* The listing gets one node for this many of the passes'. */
enum { SHARE_WITH_NO_LIMIT = 2, SHARE_WITH_A_LIMIT = 16 };
enum { LEAST_DEPTH_TO_LEAP = 8 };

typedef struct {
    ml_minimax base;
    ml_pvs search;
    ml_game_graph *graph;
    enum { STARTING, SEARCHING, EXPLORING, SOLVING, DONE } stage;
    bool graph_is_too_large;
    int stride;
    uint64_t pass_began_at, explore_until; /* in nodes */
    uint64_t earlier_costs[2];             /* of the passes before this one */
} best;

static bool has_work_limit(const ml_minimax *base)
{
    return base->options.timed || base->options.max_nodes;
}

static int last_horizon(const ml_minimax *base)
{
    return base->options.depth == ML_MINIMAX_NO_DEPTH ? ML_MINIMAX_LONGEST_GAME
                                                      : base->options.depth;
}

static ml_status begin_pass(best *self)
{
    ml_minimax *base = &self->base;
    if (!self->search.engine) {
        self->search.engine = base;
        self->search.strict = base->options.depth != ML_MINIMAX_NO_DEPTH;
        self->search.estimates = self->search.strict || has_work_limit(base);
        self->stride = 1;
    }
    if (self->search.horizon == ML_MINIMAX_LONGEST_GAME) {
        self->stage = DONE;
        ML_TRY(ML_RULES(base->rules, load, 0, base->start));
        return has_work_limit(base) ? ML_OK : ml_game_fail(base, ML_GAME_TOO_LONG, 0, 0);
    }
    self->stage = SEARCHING;
    self->pass_began_at = base->result.nodes;
    int horizon = ML_MIN(self->search.horizon + self->stride, last_horizon(base));
    return ml_pvs_begin(&self->search, horizon);
}

static ml_status trace_result(ml_minimax *base, const char *kind)
{
    const ml_minimax_result *result = &base->result;
    size_t end = result->line.packed.size;
    return ML_TRACE(
        base->options.trace, kind, ML_INTEGER("depth", result->depth),
        ML_NUMBER("value", result->value), ML_BOOLEAN("exact", result->exact),
        ML_INTEGER("nodes", result->nodes),
        ML_WHEN(result->line.length, ML_STATE("action", ml_line_next(&result->line, &end))));
}

/* In a long, narrow game, a pass for each depth would cost far more than the last one. */
static void adapt_stride(best *self, uint64_t cost)
{
    bool grows_slowly = 2 * cost < 3 * self->earlier_costs[1];
    if (self->search.horizon >= LEAST_DEPTH_TO_LEAP && grows_slowly)
        self->stride = ML_MIN(2 * self->stride, self->search.horizon);
    self->earlier_costs[1] = self->earlier_costs[0];
    self->earlier_costs[0] = cost;
}

static ml_status end_pass(best *self)
{
    ml_minimax *base = &self->base;
    ml_minimax_result *result = &base->result;
    ml_choice outcome = self->search.outcome;
    bool proved = outcome.proof == ML_PROVED;
    uint64_t cost = result->nodes - self->pass_began_at;
    result->has_value = true;
    result->value = ml_score_value(base, outcome.score);
    result->exact = proved || ml_score_is_decisive(outcome.score);
    result->distance = proved ? ml_score_distance(outcome.score) : -1;
    result->depth = cost > 1 ? self->search.horizon : 0;
    ML_TRY(trace_result(base, "iteration"));

    adapt_stride(self, cost);
    if (proved || self->search.horizon == base->options.depth) {
        self->stage = DONE;
    } else if (self->search.met_at_two_depths && !self->search.strict &&
               !self->graph_is_too_large) {
        int share = has_work_limit(base) ? SHARE_WITH_A_LIMIT : SHARE_WITH_NO_LIMIT;
        bool is_last = self->search.horizon == last_horizon(base);
        self->explore_until = is_last ? UINT64_MAX : result->nodes + cost / share;
        self->stage = EXPLORING;
    } else {
        self->stage = STARTING;
    }
    return ML_OK;
}

static ml_status explore(best *self)
{
    if (!self->graph)
        self->graph = ml_game_graph_new(&self->base);
    ml_status status = self->graph ? ml_game_graph_explore(self->graph) : ML_NO_MEMORY;
    if (status == ML_LIMIT) {
        ml_game_graph_free(self->graph);
        self->graph = NULL;
        self->graph_is_too_large = true;
        self->stage = STARTING;
    } else if (status == ML_OK) {
        self->stage = SOLVING;
    } else if (status != ML_PAUSED) {
        return status;
    } else if (self->base.result.nodes >= self->explore_until) {
        self->stage = STARTING;
    }
    return ML_OK;
}

static ml_status solve(best *self)
{
    ml_status status = ml_game_graph_solve(self->graph);
    if (status != ML_OK)
        return status == ML_PAUSED ? ML_OK : status;
    self->stage = DONE;
    return trace_result(&self->base, "solved");
}

static ml_status step(ml_minimax *base, size_t budget)
{
    best *self = (best *)base;
    while (self->stage != DONE) {
        if (self->stage == SEARCHING) {
            ML_TRY(ml_pvs_step(&self->search, &budget, &base->result.line));
            ML_TRY(end_pass(self));
            continue;
        }
        if (budget == 0)
            return ML_PAUSED;
        uint64_t before = base->result.nodes;
        if (self->stage == STARTING)
            ML_TRY(begin_pass(self));
        else
            ML_TRY(self->stage == EXPLORING ? explore(self) : solve(self));
        budget -= ML_MIN(budget, ML_MAX(base->result.nodes - before, 1));
    }
    return ML_OK;
}

/* Stopped within the first pass, it still gives a legal move. */
static ml_status finish(ml_minimax *base)
{
    ml_minimax_result *result = &base->result;
    if (result->has_value)
        return ML_OK;
    int player;
    result->has_value = true;
    ML_TRY(ml_game_estimate(base, 0, &result->value));
    ML_TRY(ML_RULES(base->rules, player, 0, &player));
    return player == ML_CHANCE ? ML_OK : ml_line_prepend(base, &result->line, 0, 0);
}

static void release(ml_minimax *base)
{
    best *self = (best *)base;
    if (self->search.engine)
        ml_pvs_free(&self->search);
    ml_game_graph_free(self->graph);
}

const ml_minimax_kind ml_best_kind = {sizeof(best), step, finish, release};
