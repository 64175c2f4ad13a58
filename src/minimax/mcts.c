/* Monte Carlo tree search. A playout goes down the tree to a new leaf. Plain search (UCT) then
 * plays on at random, and guided search (PUCT) asks for an estimate and priors.
 *
 * The tree holds no states: each playout replays its moves. */
#include "minimax/mcts_tree.h"
#include "minimax/shuffling.h"

/* A playout that goes on too long counts as a draw. */
enum { LONGEST_PLAYOUT = 10000 };

typedef ml_mcts_node node;

typedef struct {
    ml_minimax base;
    ml_mcts_tree tree;
    uint32_t *path; /* the nodes of this playout: one a move, until it leaves the tree */
    size_t path_length, path_capacity;
    size_t ply, first_index;
    bool in_tree;
    ml_turn turn, root_turn; /* of the slot at `ply`, and of slot 0 */
    ml_shuffling shuffling;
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

static inline double sign_of(const ml_turn *turn)
{
    return turn->player == 1 ? 1 : -1;
}

static inline double exploration_of(const mcts *self)
{
    double spread = self->most > self->least ? self->most - self->least : 1;
    return self->base.options.exploration * spread;
}

static inline uint32_t last_id(const mcts *self)
{
    return self->path[self->path_length - 1];
}

static inline ml_status enter_node(mcts *self, uint32_t id)
{
    ML_TRY(ML_RESERVE(self->base.alloc, self->path, self->path_capacity, self->path_length + 1));
    self->path[self->path_length++] = id;
    self->in_tree = id == 0 || self->tree.nodes[id].visits > 0 || self->base.options.guided;
    if ((int)self->path_length - 1 > self->base.result.depth)
        self->base.result.depth++;
    return ML_OK;
}

static void back_up(mcts *self, double payoff)
{
    if (isinf(payoff)) /* a mean needs finite payoffs */
        payoff = copysign(fmax(1, fmax(self->most, -self->least)), payoff);
    self->least = ML_MIN(self->least, payoff);
    self->most = ML_MAX(self->most, payoff);
    for (size_t i = 0; i < self->path_length; i++)
        ml_mcts_add_payoff(&self->tree.nodes[self->path[i]], payoff);
    self->path_length = self->ply = 0;
}

static ml_status end_playout(mcts *self, double payoff)
{
    ml_minimax *base = &self->base;
    if (base->options.trace) {
        ml_state action;
        ML_TRY(ML_RULES(base->rules, action, 0, self->first_index, &action));
        ML_TRY(ML_TRACE(base->options.trace, "playout", ML_STATE("action", action),
                        ML_INTEGER("depth", self->path_length - 1), ML_INTEGER("moves", self->ply),
                        ML_NUMBER("value", payoff)));
    }
    back_up(self, payoff);
    base->result.playouts++;
    base->result.leaves++;
    return ML_OK;
}

typedef struct {
    double value;
    const double *priors; /* NULL for none; on loan from the rules */
    size_t count;
} advice;

static ml_status ask_advice(mcts *self, advice *out)
{
    const double *numbers;
    size_t count;
    ML_TRY(ML_RULES(self->base.rules, advise, self->ply, &count, &numbers));
    if (count == 0)
        return ml_game_fail(&self->base, ML_GAME_BAD_ADVICE, self->ply, 0);
    *out = (advice){numbers[0], count > 1 ? numbers + 1 : NULL, count - 1};
    return ML_OK;
}

static ml_status estimate(mcts *self, double *value)
{
    if (!self->base.options.guided)
        return ml_game_estimate(&self->base, self->ply, value);
    advice given = {0};
    ML_TRY(ask_advice(self, &given));
    *value = given.value;
    return ML_OK;
}

/* The end of a guided playout. The root's own estimate is not counted as one. */
static ml_status judge_leaf(mcts *self, const ml_turn *turn)
{
    ml_minimax *base = &self->base;
    advice given = {0};
    ML_TRY(ask_advice(self, &given));
    if (given.priors && self->shuffling.is_shuffled)
        return ml_game_fail(base, ML_GAME_SHUFFLED, self->ply, 0);
    uint32_t id = last_id(self);
    if (self->in_tree && !self->tree.nodes[id].child_count) {
        ML_TRY(ml_mcts_expand(&self->tree, base->alloc, id, turn->count));
        ml_mcts_set_priors(&self->tree, &self->tree.nodes[id],
                           given.count == turn->count ? given.priors : NULL);
    }
    if (self->ply > 0)
        return end_playout(self, given.value);
    if (base->options.noise > 0)
        ml_mcts_add_noise(&self->tree, self->tree.nodes, base->options.noise,
                          &base->options.random);
    back_up(self, given.value);
    return ML_OK;
}

static inline ml_status choose_in_tree(mcts *self, const ml_turn *turn, size_t *index)
{
    ml_minimax *base = &self->base;
    ml_random *random = &base->options.random;
    uint32_t id = last_id(self);
    if (!self->tree.nodes[id].child_count) {
        ML_TRY(ml_mcts_expand(&self->tree, base->alloc, id, turn->count));
        if (!base->options.guided)
            self->tree.nodes[id].untried = turn->player == ML_CHANCE ? 0 : (uint32_t)turn->count;
    }
    node *parent = &self->tree.nodes[id];
    /* Rules that draw random numbers may list other actions than they did before. */
    self->in_tree = parent->child_count == turn->count;
    if (turn->player == ML_CHANCE) {
        *index = draw_outcome(random, turn);
        if (!base->options.guided)
            parent->untried = 0;
    } else if (!self->in_tree) {
        *index = ml_random_below(random, turn->count);
    } else if (base->options.guided) {
        *index = ml_mcts_puct(&self->tree, parent, sign_of(turn), exploration_of(self));
    } else {
        *index = ml_mcts_ucb1(&self->tree, parent, sign_of(turn), exploration_of(self), random);
    }
    uint32_t child = parent->first_child + (uint32_t)*index;
    if (self->shuffling.is_shuffled)
        ML_TRY(ml_shuffling_find(&self->shuffling, base, self->ply, turn, *index, index));
    if (self->ply == 0)
        self->first_index = *index;
    return self->in_tree ? enter_node(self, child) : ML_OK;
}

/* Chance is always played out, since it has no priors to give. */
static inline bool is_guided_leaf(const mcts *self, const ml_turn *turn)
{
    if (!self->base.options.guided || turn->player == ML_CHANCE)
        return false;
    size_t known = self->in_tree ? self->tree.nodes[last_id(self)].child_count : 0;
    return known == 0 || (known != turn->count && self->ply > 0);
}

/* The root keeps its list, but the odds of chance are only lent. */
static inline ml_status begin_playout(mcts *self)
{
    if (self->root_turn.player == ML_CHANCE)
        ML_TRY(ml_game_turn(&self->base, 0, &self->root_turn));
    self->turn = self->root_turn;
    if (!self->base.options.guided)
        ML_TRY(ml_mcts_prepare(&self->tree, self->base.alloc));
    return enter_node(self, 0);
}

static inline ml_status play_one_move(mcts *self)
{
    ml_minimax *base = &self->base;
    ml_turn *turn = &self->turn;
    if (self->ply == 0)
        ML_TRY(begin_playout(self));
    else if (turn->player == ML_CHANCE)
        ML_TRY(ml_game_moves(base, self->ply, turn));
    if (ml_shuffling_is_unsure(&self->shuffling, turn)) {
        ML_TRY(ml_shuffling_check(&self->shuffling, base, self->ply, turn));
        self->root_turn = self->ply ? self->root_turn : *turn;
    }
    if (is_guided_leaf(self, turn))
        return judge_leaf(self, turn);
    size_t index;
    if (self->in_tree)
        ML_TRY(choose_in_tree(self, turn, &index));
    else if (turn->player == ML_CHANCE)
        index = draw_outcome(&base->options.random, turn);
    else
        index = ml_random_below(&base->options.random, turn->count);

    bool has_depth = base->options.depth != ML_MINIMAX_NO_DEPTH;
    bool is_last = (int)self->ply + 1 == (has_depth ? base->options.depth : LONGEST_PLAYOUT);
    ml_advance move = {self->ply++, index, is_last ? ML_ASK_NOTHING : ML_ASK_TURN};
    ML_TRY(ml_game_advance(base, &move, turn));
    if (!move.over && !is_last)
        return ML_OK;
    if (!move.over && has_depth)
        ML_TRY(estimate(self, &move.value));
    return end_playout(self, move.value);
}

static ml_status visit_root(mcts *self)
{
    ml_minimax *base = &self->base;
    ml_minimax_result *result = &base->result;
    self->least = isfinite(base->options.least) ? base->options.least : INFINITY;
    self->most = isfinite(base->options.most) ? base->options.most : -INFINITY;
    ML_TRY(ml_mcts_add_nodes(&self->tree, base->alloc, 1));
    ML_TRY(ML_RULES(base->rules, load, 0, base->start));
    ML_TRY(ml_game_visit(base, 0, &result->exact, &result->value));
    result->has_value = result->exact || base->options.depth == 0;
    result->leaves = result->has_value;
    if (result->has_value && !result->exact)
        ML_TRY(estimate(self, &result->value));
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

static ml_status set_moves(mcts *self, const ml_turn *turn)
{
    ml_minimax *base = &self->base;
    const node *root = self->tree.nodes;
    ml_minimax_move *moves = ml_calloc(base->alloc, turn->count, sizeof *moves);
    base->result.moves = moves;
    if (!moves)
        return ML_NO_MEMORY;
    bool has_priors = base->options.guided && turn->player != ML_CHANCE;
    for (size_t i = turn->count; i-- > 0;) {
        size_t index;
        ML_TRY(ml_shuffling_find(&self->shuffling, base, 0, turn, i, &index));
        ML_TRY(ml_line_prepend(base, &base->result.move_actions, 0, index));
        moves[i].prior = -1;
        if (i < root->child_count) {
            const node *child = &ml_mcts_children(&self->tree, root)[i];
            moves[i] =
                (ml_minimax_move){child->visits, child->mean, has_priors ? child->prior : -1};
        }
    }
    return ML_OK;
}

/* Whether the search has been below a node often enough to have a choice there. */
static bool has_choice(const mcts *self, const node *at)
{
    return at->child_count && at->visits > (self->base.options.guided ? 1 : at->child_count);
}

/* The line follows the most visited moves. Its first gives the value. */
static ml_status finish(ml_minimax *base)
{
    mcts *self = (mcts *)base;
    ml_minimax_result *result = &base->result;
    if (result->has_value)
        return ML_OK;
    const node *at = self->tree.nodes, *valued = at;
    size_t length = 0;
    for (; length == 0 || has_choice(self, at); length++) {
        ml_turn turn;
        ML_TRY(ml_game_turn(base, length, &turn));
        if (length == 0)
            ML_TRY(set_moves(self, &turn));
        if (turn.player == ML_CHANCE || (length && turn.count != at->child_count))
            break;
        size_t place = ml_mcts_most_visited(&self->tree, at, sign_of(&turn)), index;
        place = ML_MIN(place, turn.count - 1);
        ML_TRY(ml_shuffling_find(&self->shuffling, base, length, &turn, place, &index));
        ML_TRY(ML_RESERVE(base->alloc, self->path, self->path_capacity, length + 1));
        self->path[length] = (uint32_t)index;
        ML_TRY(ML_RULES(base->rules, apply, length, index));
        at = &ml_mcts_children(&self->tree, at)[place];
        valued = length == 0 ? at : valued;
    }
    while (length-- > 0)
        ML_TRY(ml_line_prepend(base, &result->line, length, self->path[length]));
    result->has_value = true;
    result->value = valued->visits ? valued->mean : base->draw;
    return ML_OK;
}

static void release(ml_minimax *base)
{
    mcts *self = (mcts *)base;
    ml_mcts_free(&self->tree, base->alloc);
    ml_free(base->alloc, self->path);
    ml_free(base->alloc, self->shuffling.actions);
}

const ml_minimax_kind ml_mcts_kind = {sizeof(mcts), step, finish, release};
