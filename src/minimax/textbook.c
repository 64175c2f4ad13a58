/* Minimax and alpha-beta as they are worked by hand: the actions in order, and nothing stored. */
#include "minimax/engine.h"

/* Repeats are looked for only in lines longer than most games. */
enum { FIRST_CHECKPOINT = 128 };

typedef struct {
    double value;
    double alpha, beta; /* without pruning they only tell which lines can never be the result's */
    double entry_alpha, entry_beta;
    ml_average average;
    int player;
    unsigned proof;
    size_t next, count;
    size_t odds_end; /* of the probabilities in use, up to and with this frame's */
    uint64_t node;
    ml_line line;
} frame;

typedef struct {
    ml_minimax base;
    frame *frames; /* one beyond `height` is always there, for a leaf's empty line */
    size_t height, frames_capacity;
    double *odds;
    size_t odds_capacity;
} textbook;

/* A node whose value is known. Its line is in the frame of its depth. */
typedef struct {
    double value;
    unsigned proof;
    uint64_t node;
} outcome;

static double probability_of(const textbook *self, const frame *at, size_t index)
{
    return self->odds[at->odds_end - at->count + index];
}

#define WINDOW(self, at)                                                                           \
    ML_WHEN((self)->base.options.algorithm->prunes, ML_NUMBER("alpha", (at)->alpha)),              \
        ML_WHEN((self)->base.options.algorithm->prunes, ML_NUMBER("beta", (at)->beta))

/* A loan from the rules ends with the next call on them, so the action is copied. */
static ml_status trace_entry(textbook *self, size_t depth, bool is_leaf)
{
    frame *at = &self->frames[depth];
    bool has_parent = depth > 0;
    const frame *parent = at - has_parent;
    ml_state state, action = {0};
    if (has_parent) {
        ML_TRY(ml_line_prepend(&self->base, &at->line, depth - 1, parent->next - 1));
        action = ml_line_next(&at->line, &(size_t){at->line.packed.size});
        ml_line_clear(&at->line);
    }
    ML_TRY(ML_RULES(self->base.rules, save, depth, &state));
    ml_field player =
        at->player == ML_CHANCE ? ML_TEXT("player", "chance") : ML_INTEGER("player", at->player);
    return ML_TRACE(
        self->base.options.trace, "enter", ML_INTEGER("node", self->base.result.nodes),
        ML_STATE("state", state), ML_INTEGER("depth", depth), ML_WHEN(!is_leaf, player),
        ML_WHEN(has_parent, ML_INTEGER("parent", parent->node)),
        ML_WHEN(has_parent, ML_STATE("action", action)),
        ML_WHEN(has_parent && parent->player == ML_CHANCE,
                ML_NUMBER("probability", probability_of(self, parent, parent->next - 1))),
        WINDOW(self, at));
}

static ml_status trace_pruned(textbook *self, size_t depth)
{
    const frame *at = &self->frames[depth];
    for (size_t index = at->next; index < at->count; index++) {
        ml_state action;
        ML_TRY(ML_RULES(self->base.rules, action, depth, index, &action));
        ML_TRY(ML_TRACE(self->base.options.trace, "prune", ML_INTEGER("node", at->node),
                        ML_STATE("action", action), WINDOW(self, at)));
    }
    return ML_OK;
}

static void open_window(frame *at, size_t depth)
{
    bool inherits = depth && at[-1].player != ML_CHANCE;
    at->alpha = at->entry_alpha = inherits ? at[-1].alpha : -INFINITY;
    at->beta = at->entry_beta = inherits ? at[-1].beta : INFINITY;
}

static ml_status trace_leaf(textbook *self, size_t depth, outcome leaf)
{
    open_window(&self->frames[depth], depth);
    ML_TRY(trace_entry(self, depth, true));
    return ML_TRACE(self->base.options.trace, "leaf", ML_INTEGER("node", leaf.node),
                    ML_NUMBER("value", leaf.value), ML_BOOLEAN("estimate", !leaf.proof));
}

/* Brent's method: a line that goes round comes back to its state at the last power of two. */
static ml_status refuse_endless_line(textbook *self, size_t depth)
{
    if (depth >= ML_MINIMAX_LONGEST_GAME)
        return ml_game_fail(&self->base, ML_GAME_TOO_LONG, depth, 0);
    bool repeats;
    size_t checkpoint = (size_t)1 << (63 - __builtin_clzll(depth - 1));
    ML_TRY(ML_RULES(self->base.rules, same, depth, checkpoint, &repeats));
    return repeats ? ml_game_fail(&self->base, ML_GAME_REPEATS, depth, 0) : ML_OK;
}

static inline ml_status push(textbook *self, ml_turn turn)
{
    ml_minimax *base = &self->base;
    size_t depth = self->height;
    ML_TRY(ML_RESERVE_ZEROED(base->alloc, self->frames, self->frames_capacity, depth + 2));
    frame *at = &self->frames[depth];
    open_window(at, depth);
    at->player = turn.player;
    at->proof = turn.player == 1 ? ML_AT_MOST : ML_AT_LEAST;
    at->next = 0;
    at->count = turn.count;
    at->node = base->result.nodes;
    at->odds_end = depth ? at[-1].odds_end : 0;
    if (turn.player == ML_CHANCE) {
        ML_TRY(ML_RESERVE(base->alloc, self->odds, self->odds_capacity, at->odds_end + turn.count));
        memcpy(self->odds + at->odds_end, turn.probabilities, turn.count * sizeof *self->odds);
        at->odds_end += turn.count;
        at->average = (ml_average){0};
        at->proof = ML_PROVED;
    }
    if (depth > FIRST_CHECKPOINT && base->options.depth == ML_MINIMAX_NO_DEPTH)
        ML_TRY(refuse_endless_line(self, depth));
    self->height++;
    if ((int)self->height > base->result.depth)
        base->result.depth = (int)self->height;
    return base->options.trace ? trace_entry(self, depth, false) : ML_OK;
}

static bool cuts_off(const textbook *self, const frame *at)
{
    const ml_minimax_options *options = &self->base.options;
    return options->algorithm->prunes &&
           (options->keep_equal ? at->alpha > at->beta : at->alpha >= at->beta);
}

/* Of equal moves the first is taken, so a value must beat those of the choices above it. */
static inline bool may_be_chosen(const frame *at, double value)
{
    return (value > at->alpha && value < at->beta) || isinf(value);
}

static inline ml_status choose(textbook *self, frame *at, outcome child, bool *improves)
{
    bool maximises = at->player == 1;
    /* The chosen move proves a bound in the mover's favour; the other bound needs them all. */
    unsigned by_one = maximises ? ML_AT_LEAST : ML_AT_MOST;
    at->proof &= child.proof | by_one;
    *improves = at->next == 1 || (maximises ? child.value > at->value : child.value < at->value);
    if (!*improves)
        return ML_OK;
    at->value = child.value;
    at->proof = (at->proof & ~by_one) | (child.proof & by_one);
    if (may_be_chosen(at, child.value)) {
        ml_line_swap(&at->line, &at[1].line);
        ML_TRY(ml_line_prepend(&self->base, &at->line, self->height - 1, at->next - 1));
    }
    if (maximises)
        at->alpha = ML_MAX(at->alpha, child.value);
    else
        at->beta = ML_MIN(at->beta, child.value);
    return ML_OK;
}

/* Hands a value to the top frame, or makes it the result. */
static inline __attribute__((always_inline)) ml_status back_up(textbook *self, outcome child)
{
    ml_minimax *base = &self->base;
    if (self->height == 0) {
        base->result.value = child.value;
        base->result.exact = child.proof == ML_PROVED;
        base->result.has_value = true;
        return ML_OK;
    }
    frame *at = &self->frames[self->height - 1];
    bool improves = false;
    if (at->player != ML_CHANCE) {
        ML_TRY(choose(self, at, child, &improves));
    } else if (probability_of(self, at, at->next - 1) > 0) {
        ml_average_add(&at->average, probability_of(self, at, at->next - 1), child.value);
        at->proof &= child.proof;
    }
    ML_TRY(ML_TRACE(base->options.trace, "update", ML_INTEGER("node", at->node),
                    ML_INTEGER("child", child.node), ML_BOOLEAN("best", improves),
                    ML_NUMBER("value", at->player == ML_CHANCE ? at->average.sum : at->value),
                    WINDOW(self, at)));
    if (improves && cuts_off(self, at) && at->next < at->count) {
        if (base->options.trace)
            ML_TRY(trace_pruned(self, self->height - 1));
        at->proof &= at->player == 1 ? ML_AT_LEAST : ML_AT_MOST;
        at->next = at->count;
    }
    return ML_OK;
}

static inline ml_status take_leaf(textbook *self, bool over, double value)
{
    ml_minimax *base = &self->base;
    base->result.leaves++;
    outcome leaf = {value, over ? ML_PROVED : 0, base->result.nodes};
    if (base->options.trace)
        ML_TRY(trace_leaf(self, self->height, leaf));
    return back_up(self, leaf);
}

static ml_status visit_root(textbook *self)
{
    ml_minimax *base = &self->base;
    ML_TRY(ML_RESERVE_ZEROED(base->alloc, self->frames, self->frames_capacity, 1));
    ML_TRY(ML_RULES(base->rules, load, 0, base->start));
    bool over;
    double value;
    ML_TRY(ml_game_visit(base, 0, &over, &value));
    if (!over && base->options.depth != 0) {
        ml_turn turn;
        ML_TRY(ml_game_turn(base, 0, &turn));
        return push(self, turn);
    }
    if (!over)
        ML_TRY(ml_game_estimate(base, 0, &value));
    return take_leaf(self, over, value);
}

static inline ml_status visit_next_child(textbook *self, frame *at)
{
    bool at_limit = (int)self->height == self->base.options.depth;
    ml_advance move = {self->height - 1, at->next++, at_limit ? ML_ASK_ESTIMATE : ML_ASK_TURN};
    ml_turn turn = {0};
    ML_TRY(ml_game_advance(&self->base, &move, &turn));
    ml_line_clear(&at[1].line);
    if (move.over || at_limit)
        return take_leaf(self, move.over, move.value);
    if (turn.player == ML_CHANCE)
        ML_TRY(ml_game_moves(&self->base, self->height, &turn));
    return push(self, turn);
}

/* Outside the window with which it was entered, a node's value may rest on a cut below it. */
static const char *bound_of(const textbook *self, const frame *at)
{
    bool on_equality = !self->base.options.keep_equal;
    if (!self->base.options.algorithm->prunes || at->player == ML_CHANCE || isinf(at->value))
        return NULL;
    if (at->value > at->entry_beta || (on_equality && at->value == at->entry_beta))
        return "lower";
    if (at->value < at->entry_alpha || (on_equality && at->value == at->entry_alpha))
        return "upper";
    return NULL;
}

static inline ml_status pop(textbook *self)
{
    ml_minimax *base = &self->base;
    frame *at = &self->frames[--self->height];
    if (at->player == ML_CHANCE)
        at->value = ml_average_value(&at->average);
    if (isnan(at->value))
        return ml_game_fail(base, ML_GAME_NO_AVERAGE, self->height, 0);
    if ((at->value == base->options.most && at->proof & ML_AT_LEAST) ||
        (at->value == base->options.least && at->proof & ML_AT_MOST))
        at->proof = ML_PROVED;
    ML_TRY(ML_TRACE(base->options.trace, "leave", ML_INTEGER("node", at->node),
                    ML_NUMBER("value", at->value),
                    ML_WHEN(bound_of(self, at), ML_TEXT("bound", bound_of(self, at)))));
    return back_up(self, (outcome){at->value, at->proof, at->node});
}

static ml_status step(ml_minimax *base, size_t budget)
{
    textbook *self = (textbook *)base;
    uint64_t pause_at = base->result.nodes + budget;
    if (base->result.nodes == 0)
        ML_TRY(visit_root(self));
    while (self->height) {
        frame *at = &self->frames[self->height - 1];
        if (at->next >= at->count) {
            ML_TRY(pop(self));
        } else if (base->result.nodes < pause_at) {
            ML_TRY(visit_next_child(self, at));
        } else {
            return ML_PAUSED;
        }
    }
    return ML_OK;
}

/* A search that was stopped gives the best of the root's moves that it finished. */
static ml_status finish(ml_minimax *base)
{
    frame *root = ((textbook *)base)->frames;
    if (!base->result.has_value && root->line.length) {
        base->result.value = root->value;
        base->result.has_value = true;
    }
    ml_line_swap(&base->result.line, &root->line);
    return ML_OK;
}

static void release(ml_minimax *base)
{
    textbook *self = (textbook *)base;
    for (size_t depth = 0; depth < self->frames_capacity; depth++)
        ml_buffer_free(&self->frames[depth].line.packed);
    ml_free(base->alloc, self->frames);
    ml_free(base->alloc, self->odds);
}

const ml_minimax_kind ml_textbook_kind = {sizeof(textbook), step, finish, release};
