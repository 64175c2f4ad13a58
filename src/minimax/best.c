/* The strong engine: ever deeper passes, until the value is proved or a limit is reached.
 *
 * One search judges the horizon by `evaluate`, and so always has a good move. Another seeks only a
 * proof, which it finds sooner. With a depth the first runs alone, with no limit the second, and
 * otherwise they take turns. When positions may repeat, a listing of the whole game gets turns too.
 */
#include "minimax/deepening.h"
#include "minimax/graph.h"

/* The listing gets one node for this many of the passes'. */
enum { SHARE_WITH_NO_LIMIT = 2, SHARE_WITH_A_LIMIT = 16 };
/* The two searches have had equal shares at this many nodes each. From then on the proof gets more.
 */
enum { NODES_AT_EQUAL_SHARES = 1 << 20 };
/* A proof is out of reach while fewer than one leaf in this many is an end of the game. */
enum { MOST_LEAVES_FOR_AN_END = 32 };

typedef struct {
    ml_minimax base;
    ml_deepening judge, prover;
    ml_deepening *active; /* one of those */
    ml_line line;         /* of the last pass */
    ml_game_graph *graph;
    enum { STARTING, SEARCHING, EXPLORING, SOLVING, DONE } stage;
    bool graph_is_too_large;
    uint64_t explore_until; /* in nodes */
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

static bool has_judge(const ml_minimax *base)
{
    return base->options.depth != ML_MINIMAX_NO_DEPTH || has_work_limit(base);
}

static void set_up(best *self)
{
    ml_minimax *base = &self->base;
    self->judge.search.engine = self->prover.search.engine = base;
    self->judge.search.strict = base->options.depth != ML_MINIMAX_NO_DEPTH;
    self->judge.search.estimates = !base->options.lacks_evaluate;
    self->prover.seeks_proof = true;
}

/* A short search is for a move, and is the judge's. A long one gains little from one more level,
 * and more from a proof. */
static bool is_provers_turn(const best *self)
{
    const ml_deepening *judge = &self->judge;
    if (!has_judge(&self->base))
        return true;
    if (judge->search.strict || judge->search.ends * MOST_LEAVES_FOR_AN_END <= judge->search.leaves)
        return false;
    return self->prover.spent < judge->spent / NODES_AT_EQUAL_SHARES * judge->spent;
}

static ml_status begin_pass(best *self)
{
    ml_minimax *base = &self->base;
    if (!self->active) {
        set_up(self);
    } else if (self->active->is_at_its_end) {
        self->stage = DONE;
        ML_TRY(ML_RULES(base->rules, load, 0, base->start));
        return has_work_limit(base) ? ML_OK : ml_game_fail(base, ML_GAME_TOO_LONG, 0, 0);
    }
    self->stage = SEARCHING;
    self->active = is_provers_turn(self) ? &self->prover : &self->judge;
    return ml_deepening_begin(self->active, last_horizon(base));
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

/* A pass that found no win leaves a draw and no move, which only a trace shows. */
static ml_status report_pass(best *self)
{
    ml_minimax *base = &self->base;
    ml_minimax_result *result = &base->result;
    const ml_deepening *pass = self->active;
    ml_choice outcome =
        pass->has_value ? pass->search.outcome : (ml_choice){ml_score_of_estimate(base->draw), 0};
    bool proved = outcome.proof == ML_PROVED, exact = proved || ml_score_is_decisive(outcome.score);
    bool judge_knows_more = pass == &self->prover && has_judge(base);
    if (!exact && (result->exact || judge_knows_more))
        return ML_OK;
    result->has_value = true;
    result->value = ml_score_value(base, outcome.score);
    result->exact = exact;
    result->distance = proved ? ml_score_distance(outcome.score) : -1;
    result->depth = pass->search.horizon;
    if (proved || pass == &self->prover) /* the horizon may lie beyond the end of every game */
        result->depth = ML_MIN(result->depth, (int)pass->search.deepest);
    ml_line_swap(&result->line, &self->line);
    if (!pass->has_value)
        ml_line_clear(&result->line);
    return trace_result(base, "iteration");
}

static ml_status end_pass(best *self)
{
    ml_minimax *base = &self->base;
    ml_deepening *pass = self->active;
    ml_deepening_end(pass, last_horizon(base));
    ML_TRY(report_pass(self));

    const ml_pvs *search = &pass->search;
    bool proved = pass->has_value && search->outcome.proof == ML_PROVED;
    if (proved || search->horizon == base->options.depth) {
        self->stage = DONE;
    } else if (search->met_at_two_depths && !search->strict && !self->graph_is_too_large) {
        int share = has_work_limit(base) ? SHARE_WITH_A_LIMIT : SHARE_WITH_NO_LIMIT;
        self->explore_until =
            pass->is_at_its_end ? UINT64_MAX : base->result.nodes + pass->cost / share;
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
            ML_TRY(ml_pvs_step(&self->active->search, &budget, &self->line));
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
    if (self->active) {
        ml_pvs_free(&self->judge.search);
        ml_pvs_free(&self->prover.search);
    }
    ml_buffer_free(&self->line.packed);
    ml_game_graph_free(self->graph);
}

const ml_minimax_kind ml_best_kind = {sizeof(best), step, finish, release};
