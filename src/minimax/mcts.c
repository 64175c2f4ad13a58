/* Monte Carlo tree search with UCB1. The tree holds no states: each playout replays its moves. */
#include "minimax/engine.h"

/* A full tree stops growing. A playout that goes on too long counts as a draw. */
enum { MOST_NODES = 1 << 24, LONGEST_PLAYOUT = 10000 };

typedef struct {
    double total; /* of player 1's payoffs */
    uint64_t visits;
    uint32_t first_child, child_count;
} node;

typedef struct {
    ml_minimax base;
    node *nodes;
    size_t node_count, nodes_capacity;
    uint32_t *path; /* the nodes of this playout: one a move, until it leaves the tree */
    size_t path_length, path_capacity;
    size_t ply, first_index;
    bool in_tree;
    double least, most; /* of the payoffs */
} mcts;

static size_t draw_outcome(ml_random *random, const ml_turn *turn)
{
    double left = ml_random_unit(random);
    size_t drawn = 0;
    for (size_t i = 0; i < turn->count && left >= 0; i++) {
        if (turn->probabilities[i] > 0)
            drawn = i;
        left -= turn->probabilities[i];
    }
    return drawn;
}

static double mean_for(const node *child, bool maximises)
{
    double mean = child->total / (double)child->visits;
    return maximises ? mean : -mean;
}

static size_t select_child(mcts *self, const node *parent, bool maximises)
{
    const node *children = self->nodes + parent->first_child;
    size_t untried = 0, chosen = 0;
    for (size_t i = 0; i < parent->child_count; i++)
        untried += children[i].visits == 0;
    if (untried) {
        size_t skip = ml_random_below(&self->base.options.random, untried);
        while (children[chosen].visits || skip--)
            chosen++;
        return chosen;
    }
    double spread = self->most > self->least ? self->most - self->least : 1, highest = -INFINITY;
    double reach = self->base.options.exploration * spread * sqrt(log((double)parent->visits));
    for (size_t i = 0; i < parent->child_count; i++) {
        double hope = mean_for(&children[i], maximises) + reach / sqrt((double)children[i].visits);
        if (hope > highest) {
            highest = hope;
            chosen = i;
        }
    }
    return chosen;
}

static ml_status add_nodes(mcts *self, size_t count)
{
    size_t first = self->node_count;
    ML_TRY(ML_RESERVE(self->base.alloc, self->nodes, self->nodes_capacity, first + count));
    memset(self->nodes + first, 0, count * sizeof *self->nodes);
    self->node_count += count;
    return ML_OK;
}

static ml_status enter_node(mcts *self, uint32_t id)
{
    ML_TRY(ML_RESERVE(self->base.alloc, self->path, self->path_capacity, self->path_length + 1));
    self->path[self->path_length++] = id;
    self->in_tree = id == 0 || self->nodes[id].visits > 0;
    if ((int)self->path_length - 1 > self->base.result.depth)
        self->base.result.depth++;
    return ML_OK;
}

static ml_status choose_move(mcts *self, const ml_turn *turn, size_t *index)
{
    ml_random *random = &self->base.options.random;
    uint32_t id = self->path[self->path_length - 1];
    if (self->in_tree && !self->nodes[id].child_count && self->node_count < MOST_NODES) {
        self->nodes[id].first_child = (uint32_t)self->node_count;
        self->nodes[id].child_count = (uint32_t)turn->count;
        ML_TRY(add_nodes(self, turn->count));
    }
    const node *parent = &self->nodes[id];
    /* Rules that draw random numbers may list other actions than they did before. */
    self->in_tree &= parent->child_count == turn->count;
    if (turn->player == ML_CHANCE)
        *index = draw_outcome(random, turn);
    else if (self->in_tree)
        *index = select_child(self, parent, turn->player == 1);
    else
        *index = ml_random_below(random, turn->count);
    return self->in_tree ? enter_node(self, parent->first_child + (uint32_t)*index) : ML_OK;
}

static void end_playout(mcts *self, double payoff)
{
    ml_minimax_result *result = &self->base.result;
    if (isinf(payoff)) /* a mean needs finite payoffs */
        payoff = copysign(fmax(1, fmax(self->most, -self->least)), payoff);
    self->least = fmin(self->least, payoff);
    self->most = fmax(self->most, payoff);
    for (; self->path_length; self->path_length--) {
        node *at = &self->nodes[self->path[self->path_length - 1]];
        at->total += payoff;
        at->visits++;
    }
    self->ply = 0;
    result->playouts++;
    result->leaves++;
}

static ml_status play_one_move(mcts *self)
{
    ml_minimax *base = &self->base;
    if (self->ply == 0)
        ML_TRY(enter_node(self, 0));
    ml_turn turn;
    size_t index;
    ML_TRY(ml_game_turn(base, self->ply, &turn));
    ML_TRY(choose_move(self, &turn, &index));
    if (self->ply == 0)
        self->first_index = index;
    ML_TRY(ML_RULES(base->rules, apply, self->ply++, index));

    bool over;
    double payoff;
    ML_TRY(ml_game_visit(base, self->ply, &over, &payoff));
    bool at_limit = (int)self->ply == base->options.depth;
    bool too_long = base->options.depth == ML_MINIMAX_NO_DEPTH && self->ply == LONGEST_PLAYOUT;
    if (!over && !at_limit && !too_long)
        return ML_OK;
    if (!over && at_limit)
        ML_TRY(ml_game_estimate(base, self->ply, &payoff));
    else if (!over)
        payoff = base->draw;
    if (base->options.trace) {
        ml_state action;
        ML_TRY(ML_RULES(base->rules, action, 0, self->first_index, &action));
        ML_TRY(ML_TRACE(base->options.trace, "playout", ML_STATE("action", action),
                        ML_INTEGER("depth", self->path_length - 1), ML_INTEGER("moves", self->ply),
                        ML_NUMBER("value", payoff)));
    }
    end_playout(self, payoff);
    return ML_OK;
}

static ml_status visit_root(mcts *self)
{
    ml_minimax *base = &self->base;
    ml_minimax_result *result = &base->result;
    self->least = isfinite(base->options.least) ? base->options.least : INFINITY;
    self->most = isfinite(base->options.most) ? base->options.most : -INFINITY;
    ML_TRY(add_nodes(self, 1));
    ML_TRY(ML_RULES(base->rules, load, 0, base->start));
    ML_TRY(ml_game_visit(base, 0, &result->exact, &result->value));
    result->has_value = result->exact || base->options.depth == 0;
    result->leaves = result->has_value;
    if (result->has_value && !result->exact)
        ML_TRY(ml_game_estimate(base, 0, &result->value));
    return ML_OK;
}

static ml_status step(ml_minimax *base, size_t budget)
{
    mcts *self = (mcts *)base;
    uint64_t pause_at = base->result.nodes + budget, playouts = base->options.playouts;
    if (base->result.nodes == 0)
        ML_TRY(visit_root(self));
    while (!base->result.has_value && !(playouts && base->result.playouts == playouts)) {
        if (base->result.nodes >= pause_at)
            return ML_PAUSED;
        ML_TRY(play_one_move(self));
    }
    return ML_OK;
}

static size_t most_visited(const mcts *self, const node *parent, bool maximises)
{
    const node *children = self->nodes + parent->first_child;
    size_t chosen = 0;
    for (size_t i = 1; i < parent->child_count; i++) {
        const node *child = &children[i], *rival = &children[chosen];
        if (child->visits > rival->visits ||
            (child->visits && child->visits == rival->visits &&
             mean_for(child, maximises) > mean_for(rival, maximises)))
            chosen = i;
    }
    return chosen;
}

static ml_status set_moves(mcts *self, size_t count)
{
    ml_minimax *base = &self->base;
    ml_minimax_move *moves = base->result.moves = ml_calloc(base->alloc, count, sizeof *moves);
    if (!moves)
        return ML_NO_MEMORY;
    for (size_t i = count; i-- > 0;) {
        ML_TRY(ml_line_prepend(base, &base->result.move_actions, 0, i));
        if (i < self->nodes->child_count) {
            const node *child = &self->nodes[self->nodes->first_child + i];
            moves[i] = (ml_minimax_move){child->visits, mean_for(child, true)};
        }
    }
    return ML_OK;
}

/* The line follows the most visited moves. Its first gives the value. */
static ml_status finish(ml_minimax *base)
{
    mcts *self = (mcts *)base;
    ml_minimax_result *result = &base->result;
    if (result->has_value)
        return ML_OK;
    const node *at = self->nodes, *valued = at;
    size_t length = 0;
    for (; length == 0 || (at->child_count && at->visits > at->child_count); length++) {
        ml_turn turn;
        ML_TRY(ml_game_turn(base, length, &turn));
        if (length == 0)
            ML_TRY(set_moves(self, turn.count));
        if (turn.player == ML_CHANCE || (length && turn.count != at->child_count))
            break;
        size_t index = ML_MIN(most_visited(self, at, turn.player == 1), turn.count - 1);
        ML_TRY(ML_RESERVE(base->alloc, self->path, self->path_capacity, length + 1));
        self->path[length] = (uint32_t)index;
        ML_TRY(ML_RULES(base->rules, apply, length, index));
        at = &self->nodes[at->first_child + index];
        valued = length == 0 ? at : valued;
    }
    while (length-- > 0)
        ML_TRY(ml_line_prepend(base, &result->line, length, self->path[length]));
    result->has_value = true;
    result->value = valued->visits ? mean_for(valued, true) : base->draw;
    return ML_OK;
}

static void release(ml_minimax *base)
{
    mcts *self = (mcts *)base;
    ml_free(base->alloc, self->nodes);
    ml_free(base->alloc, self->path);
}

const ml_minimax_kind ml_mcts_kind = {sizeof(mcts), step, finish, release};
