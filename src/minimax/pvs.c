/* Alpha-beta with an explicit stack: a frame for each position on the line from the root.
 *
 * Going down, `visit` values a leaf, or `push` gives the position a frame, and `look_up` asks the
 * transposition table about it. `try_next_move` then makes each move in turn. The first has the
 * full window. The others have a null window, which only tests whether they are better, and one
 * that is better is searched again. Going up, `pop` stores the score and `back_up` hands it to the
 * parent.
 *
 * Two short cuts come before a position's moves are searched. `try_guess` plays the move that won
 * at once in a sibling position, and `peek` looks for a move that the table already knows to cut.
 */
#include "minimax/pvs.h"

#define NO_MOVE UINT32_MAX

/* With this much left to search, a look at every move for a known cut costs less than it saves. */
enum { LEAST_DEPTH_TO_PEEK = 12 };
/* A threat that has won twice is kept until it has failed this often in a row. */
enum { LIFE_OF_A_THREAT = 3 };

/* Scores are the mover's, and count their moves from the root. Chance takes player 1's view. */
struct ml_pvs_frame {
    ml_score alpha, beta, entry_alpha;
    union {
        ml_choice best;
        ml_expectation expectation;
    };
    uint64_t key;
    uint64_t move_began_at; /* the count of nodes, with the move in hand */
    enum {
        GUESSING,  /* tries only whether the threat in the parent's frame wins here too */
        HINTED,    /* tries the table's move, which often makes any other work needless */
        PEEKING,   /* looks for a move that is known to cut, and searches none */
        SEARCHING, /* tries the rest, the likeliest to cut first */
        AVERAGING, /* tries each outcome of chance */
    } stage;
    bool maximises;
    bool wants_line;
    bool has_searched; /* some move, in the full window */
    bool is_probing;   /* the move in hand has the null window */
    size_t first_move;
    uint32_t next, count; /* moves before `next` are done with, or in hand */
    uint32_t best_move;
    uint32_t chosen; /* the place of the move to peek at, or to search next; or else NO_MOVE */
    int player;
    ml_move threat;  /* the reply that won at once against one of these moves */
    int threat_life; /* how often it may still fail */
    ml_line line;
};

typedef ml_pvs_frame frame;

static inline int depth_left(const ml_pvs *self, size_t ply)
{
    return self->horizon - (int)ply;
}

static inline const ml_move *move_in_hand(const ml_pvs *self, const frame *at)
{
    return &self->moves[at->first_move + at->next - 1];
}

static inline ml_status key_of(ml_pvs *self, size_t ply, uint64_t *key)
{
    ml_state state;
    ML_TRY(ML_RULES(self->engine->rules, save, ply, &state));
    /* A strict search needs an entry for each depth at which it meets a position. */
    *key = ml_state_hash(state) + (self->strict ? ply * 0x9E3779B97F4A7C15 : 0);
    return ML_OK;
}

/* Whether an entry settles the frame's position, within its window. */
static inline bool recall(const ml_pvs *self, const ml_entry *entry, const frame *at, size_t ply,
                          ml_choice *out)
{
    int depth = depth_left(self, ply);
    bool deep_enough = self->strict ? entry->depth == depth : entry->depth >= depth;
    unsigned bounds = entry->proof | (deep_enough ? entry->bounds : 0);
    ml_score score = ml_score_from_earlier(ml_score_of(entry->rank, entry->nearness), (int)ply);
    *out = (ml_choice){score, entry->proof};
    return (bounds & ML_AT_LEAST || score <= at->alpha) &&
           (bounds & ML_AT_MOST || score >= at->beta);
}

static inline ml_choices choices_of(const ml_pvs *self, frame *at)
{
    /* The moves after a hint have no names until it has failed. */
    return (ml_choices){.moves = self->moves + at->first_move,
                        .count = at->stage == HINTED ? 1 : at->count,
                        .tried = at->next,
                        .maximises = at->maximises};
}

static inline ml_status order_moves(ml_pvs *self, frame *at, size_t ply)
{
    ml_choices choices = choices_of(self, at);
    bool has_choice = at->count - at->next > 1 && !at->wants_line;
    if (at->stage == SEARCHING && has_choice && depth_left(self, ply) >= LEAST_DEPTH_TO_PEEK) {
        at->stage = PEEKING;
        at->chosen = at->next;
    }
    return ml_ordering_rate(&self->ordering, self->engine, ply, &choices);
}

/* Whether the mover's score rests only on the draws that stand for unfinished games. */
static inline bool is_undecided(const ml_pvs *self, const frame *at, ml_choice choice)
{
    ml_score score = at->maximises ? choice.score : -choice.score;
    return !self->estimates && !(choice.proof & ML_AT_LEAST) &&
           score == ml_score_of_estimate(self->engine->draw);
}

static inline void learn_from_cut(ml_pvs *self, frame *at, size_t ply, ml_choice child)
{
    ml_choices choices = choices_of(self, at);
    ml_cut cut = {child.proof & ML_AT_LEAST ? ML_CUT_BY_PROOF : ML_CUT_BY_ESTIMATE,
                  depth_left(self, ply), self->engine->result.nodes - at->move_began_at};
    if (is_undecided(self, at, child))
        cut.cause = ML_CUT_BY_HORIZON;
    ml_ordering_learn(&self->ordering, &choices, cut);
}

/* Takes in the score of the move in hand, which is player 1's. */
static inline ml_status take(ml_pvs *self, frame *at, size_t ply, ml_choice child)
{
    const ml_move *move = move_in_hand(self, at);
    if (at->stage == AVERAGING) {
        ml_expectation_add(&at->expectation, self->engine, move->probability, child.score,
                           child.proof);
        return ML_OK;
    }
    child = ml_choice_for(at->maximises, child);
    if (!ml_choice_add(&at->best, child.score, child.proof) || child.score <= at->alpha)
        return ML_OK;
    at->alpha = child.score;
    /* Trying a move first because it once put off the end would double the work. */
    at->best_move = is_undecided(self, at, child) ? NO_MOVE : move->index;
    if (at->wants_line) {
        ml_line_swap(&at->line, &at[1].line);
        ML_TRY(ml_line_prepend(self->engine, &at->line, ply, move->index));
    }
    if (child.score >= at->beta || child.score == ml_score_of_win((int)ply + 1)) {
        learn_from_cut(self, at, ply, child);
        if (ply && child.score == ml_score_of_win((int)ply + 1)) {
            at[-1].threat = *move;
            at[-1].threat_life = ML_MAX(at[-1].threat_life, 1);
        }
        if (at->next < at->count)
            at->best.proof &= ML_AT_LEAST;
        at->next = at->count;
    }
    return ML_OK;
}

/* Hands player 1's score to the top frame, or makes it the outcome. */
static inline ml_status back_up(ml_pvs *self, ml_choice child, bool is_leaf)
{
    if (self->height == 0) {
        self->outcome = child;
        return ML_OK;
    }
    size_t ply = self->height - 1;
    frame *at = &self->frames[ply];
    if (at->is_probing && !is_leaf) {
        ml_score score = at->maximises ? child.score : -child.score;
        if (score > at->alpha && score < at->beta) {
            at->next--; /* it is better than the best so far: find out by how much */
            at->has_searched = false;
            return ML_OK;
        }
    }
    return take(self, at, ply, child);
}

static inline void open_window(const ml_pvs *self, frame *at, const frame *parent)
{
    if (!parent) {
        at->alpha = at->maximises ? self->floor : -self->ceiling;
        at->beta = at->maximises ? self->ceiling : -self->floor;
        at->wants_line = true;
        return;
    }
    if (parent->stage == AVERAGING) {
        at->alpha = -ML_SCORE_INFINITE;
        at->beta = ML_SCORE_INFINITE;
        at->wants_line = false;
        return;
    }
    ml_score alpha = parent->alpha, beta = parent->is_probing ? alpha + 1 : parent->beta;
    at->alpha = at->maximises == parent->maximises ? alpha : -beta;
    at->beta = at->maximises == parent->maximises ? beta : -alpha;
    at->wants_line = parent->wants_line && !parent->is_probing;
}

static inline ml_status list_moves(ml_pvs *self, frame *at, size_t ply, int player,
                                   const ml_entry *entry)
{
    ml_turn turn = {player};
    ML_TRY(ml_game_moves(self->engine, ply, &turn));
    at->first_move = ply ? at[-1].first_move + at[-1].count : 0;
    ML_TRY(ML_RESERVE(self->engine->alloc, self->moves, self->moves_capacity,
                      at->first_move + turn.count));
    ml_move *moves = self->moves + at->first_move;
    at->next = at->count = 0;
    at->threat_life = 0;
    at->best_move = at->chosen = NO_MOVE;
    at->has_searched = at->is_probing = false;
    if (player == ML_CHANCE) {
        for (uint32_t i = 0; i < turn.count; i++)
            if (turn.probabilities[i] > 0)
                moves[at->count++] = (ml_move){.index = i, .probability = turn.probabilities[i]};
        at->expectation = (ml_expectation){0};
        at->stage = AVERAGING;
        return ML_OK;
    }
    at->best = ML_NO_CHOICE;
    at->entry_alpha = at->alpha;
    at->count = (uint32_t)turn.count;
    at->best_move = entry && entry->move < at->count ? entry->move : NO_MOVE;
    for (uint32_t i = 0; i < at->count; i++)
        moves[i] = (ml_move){.index = i};
    at->stage = at->best_move == NO_MOVE ? SEARCHING : HINTED;
    if (at->stage == HINTED) {
        moves[at->best_move].index = 0;
        moves[0].index = at->best_move;
    }
    return order_moves(self, at, ply);
}

/* Settles the position from the table, or else begins on its moves. */
static inline ml_status look_up(ml_pvs *self, frame *at, size_t ply)
{
    ML_TRY(key_of(self, ply, &at->key));
    const ml_entry *entry = ml_table_find(&self->table, at->key, depth_left(self, ply));
    ml_choice known;
    if (entry) {
        self->met_at_two_depths |= entry->ply != (uint16_t)ply;
        if (!at->wants_line && recall(self, entry, at, ply, &known))
            return back_up(self, ml_choice_for(at->maximises, known), false);
    }
    if (ply)
        ML_TRY(ml_ordering_play(&self->ordering, self->engine->alloc, *move_in_hand(self, at - 1)));
    self->height++;
    return list_moves(self, at, ply, at->player, entry);
}

/* Most moves do nothing against a threat, and seeing that takes no table and no sorting. */
static inline ml_status begin_guess(ml_pvs *self, frame *at, size_t ply)
{
    ml_turn turn = {at->player};
    ML_TRY(ml_game_moves(self->engine, ply, &turn));
    ml_move move = at[-1].threat;
    /* A move may have left the list, or joined it. */
    uint32_t nearby[] = {move.index, move.index - 1, move.index + 1};
    for (size_t i = 0; i < ML_COUNT(nearby); i++) {
        move.index = nearby[i];
        if (move.index >= turn.count)
            continue;
        ML_TRY(ml_move_hash_action(self->engine, ply, &move));
        if (move.action == at[-1].threat.action) {
            at->stage = GUESSING;
            at->best_move = move.index;
            at->next = 0;
            at->count = 1;
            self->height++;
            return ML_OK;
        }
    }
    return look_up(self, at, ply);
}

static inline bool is_win_for(const ml_minimax *engine, const frame *at, double utility)
{
    return utility == (at->maximises ? engine->options.most : engine->options.least);
}

static inline ml_status try_guess(ml_pvs *self, frame *at, size_t ply)
{
    ml_minimax *engine = self->engine;
    bool over;
    double value;
    self->height--;
    ML_TRY(ML_RULES(engine->rules, apply, ply, at->best_move));
    ML_TRY(ml_game_visit(engine, ply + 1, &over, &value));
    if (!over || !is_win_for(engine, at, value)) {
        at[-1].threat_life--;
        return look_up(self, at, ply);
    }
    at[-1].threat_life = LIFE_OF_A_THREAT;
    engine->result.leaves++;
    self->leaves++;
    self->ends++;
    ml_choice win = {ml_score_of_win((int)ply + 1), ML_PROVED};
    return back_up(self, ml_choice_for(at->maximises, win), false);
}

/* Takes up a state in which the game goes on, and which is short of the horizon. */
static inline ml_status push(ml_pvs *self)
{
    ml_minimax *engine = self->engine;
    size_t ply = self->height;
    ML_TRY(ML_RESERVE_ZEROED(engine->alloc, self->frames, self->frames_capacity, ply + 2));
    frame *at = &self->frames[ply];
    ML_TRY(ML_RULES(engine->rules, player, ply, &at->player));
    at->maximises = at->player <= 1;
    open_window(self, at, ply ? at - 1 : NULL);

    /* No game ends sooner than after the next move. */
    ml_score quickest = ml_score_of_win((int)ply + 1);
    if (at->alpha >= quickest)
        return back_up(self, ml_choice_for(at->maximises, (ml_choice){quickest, ML_AT_MOST}),
                       false);
    if (at->beta <= -quickest)
        return back_up(self, ml_choice_for(at->maximises, (ml_choice){-quickest, ML_AT_LEAST}),
                       false);
    /* The threat is seldom open after the move that has its action. */
    bool guesses = !at->wants_line && at->player != ML_CHANCE && at[-1].threat_life > 0 &&
                   at[-1].threat.action != move_in_hand(self, at - 1)->action;
    return guesses ? begin_guess(self, at, ply) : look_up(self, at, ply);
}

/* Takes up the state in the slot above the top frame. */
static inline ml_status visit(ml_pvs *self)
{
    ml_minimax *engine = self->engine;
    size_t ply = self->height;
    bool over;
    double value;
    ML_TRY(ml_game_visit(engine, ply, &over, &value));
    ml_line_clear(&self->frames[ply].line);
    if (!over && depth_left(self, ply) > 0)
        return push(self);
    engine->result.leaves++;
    self->leaves++;
    self->ends += over;
    self->deepest = ML_MAX(self->deepest, ply);
    if (over)
        return back_up(self, (ml_choice){ml_score_of_utility(engine, value, (int)ply), ML_PROVED},
                       true);
    value = engine->draw;
    if (self->estimates)
        ML_TRY(ml_game_estimate(engine, ply, &value));
    return back_up(self, (ml_choice){ml_score_of_estimate(value), 0}, true);
}

static inline ml_status pop(ml_pvs *self)
{
    size_t ply = --self->height;
    frame *at = &self->frames[ply];
    if (ply)
        ml_ordering_take_back(&self->ordering, *move_in_hand(self, at - 1));
    ml_choice best;
    unsigned bounds = ML_AT_LEAST | ML_AT_MOST;
    if (at->stage != AVERAGING) {
        best = at->best;
        if (best.score <= at->entry_alpha)
            bounds = ML_AT_MOST;
        else if (best.score >= at->beta)
            bounds = ML_AT_LEAST;
    } else if (!ml_expectation_score(&at->expectation, &best)) {
        return ml_game_fail(self->engine, ML_GAME_NO_AVERAGE, ply, 0);
    }
    /* Nothing beyond the horizon can beat a win that comes before it. */
    ml_score beyond = ml_score_of_win(self->horizon + 1);
    if (best.score >= beyond)
        best.proof |= bounds & ML_AT_MOST;
    else if (best.score <= -beyond)
        best.proof |= bounds & ML_AT_LEAST;

    ml_score score = ml_score_from_earlier(best.score, -(int)ply);
    ml_entry entry = {.key = at->key,
                      .rank = ml_score_rank(score),
                      .nearness = ml_score_nearness(score),
                      .depth = depth_left(self, ply),
                      .move = at->best_move,
                      .ply = (uint16_t)ply,
                      .bounds = bounds,
                      .proof = best.proof};
    ml_table_store(&self->table, entry);
    return back_up(self, ml_choice_for(at->maximises, best), false);
}

/* Whether the game's end, or the table, shows that the move just made cuts the search short. */
static inline ml_status is_known_to_cut(ml_pvs *self, frame *at, size_t ply, bool *cuts)
{
    bool over;
    double value;
    ML_TRY(ml_game_visit(self->engine, ply + 1, &over, &value));
    *cuts = over && is_win_for(self->engine, at, value);
    if (over)
        return ML_OK;
    frame *child = at + 1;
    ML_TRY(key_of(self, ply + 1, &child->key));
    const ml_entry *entry = ml_table_find(&self->table, child->key, depth_left(self, ply + 1));
    if (!entry)
        return ML_OK;
    ML_TRY(ML_RULES(self->engine->rules, player, ply + 1, &child->player));
    child->maximises = child->player <= 1;
    open_window(self, child, at);
    ml_choice known;
    *cuts = recall(self, entry, child, ply + 1, &known) &&
            (child->maximises == at->maximises ? known.score : -known.score) >= at->beta;
    return ML_OK;
}

static ml_status peek(ml_pvs *self, frame *at, size_t ply)
{
    bool cuts;
    ML_TRY(
        ML_RULES(self->engine->rules, apply, ply, self->moves[at->first_move + at->chosen].index));
    ML_TRY(is_known_to_cut(self, at, ply, &cuts));
    if (!cuts && ++at->chosen == at->count)
        at->chosen = NO_MOVE;
    if (cuts || at->chosen == NO_MOVE)
        at->stage = SEARCHING;
    return ML_OK;
}

static inline void bring_forward(ml_pvs *self, frame *at)
{
    ml_choices choices = choices_of(self, at);
    size_t place = at->chosen == NO_MOVE ? ml_ordering_pick(&choices) : at->chosen;
    ml_move move = choices.moves[place];
    choices.moves[place] = choices.moves[at->next];
    choices.moves[at->next] = move;
    at->chosen = NO_MOVE;
}

/* Visits one node. */
static inline ml_status try_next_move(ml_pvs *self, frame *at, size_t ply)
{
    if (at->stage == GUESSING)
        return try_guess(self, at, ply);
    if (at->stage == HINTED && at->next == 1) {
        at->stage = SEARCHING;
        ML_TRY(order_moves(self, at, ply));
    }
    if (at->stage == PEEKING)
        return peek(self, at, ply);
    if (at->stage == SEARCHING)
        bring_forward(self, at);
    at->move_began_at = self->engine->result.nodes + 1;
    at->is_probing = at->has_searched;
    at->has_searched = at->stage != AVERAGING;
    uint32_t index = self->moves[at->first_move + at->next++].index;
    ML_TRY(ML_RULES(self->engine->rules, apply, ply, index));
    return visit(self);
}

ml_status ml_pvs_begin(ml_pvs *self, int horizon, ml_score floor, ml_score ceiling)
{
    ml_minimax *engine = self->engine;
    self->leaves = self->ends = 0;
    self->floor = floor;
    self->ceiling = ceiling;
    self->horizon = horizon;
    while (!ml_table_is_ready(&self->table))
        ML_TRY(ml_table_grow(&self->table, engine->alloc));
    ML_TRY(ML_RESERVE_ZEROED(engine->alloc, self->frames, self->frames_capacity, 1));
    ML_TRY(ML_RULES(engine->rules, load, 0, engine->start));
    return visit(self);
}

ml_status ml_pvs_step(ml_pvs *self, size_t *budget, ml_line *line)
{
    while (self->height) {
        size_t ply = self->height - 1;
        frame *at = &self->frames[ply];
        bool ready = ml_table_is_ready(&self->table);
        if (ready && at->next == at->count) {
            ML_TRY(pop(self));
            continue;
        }
        if (*budget == 0)
            return ML_PAUSED;
        --*budget;
        ML_TRY(ready ? try_next_move(self, at, ply)
                     : ml_table_grow(&self->table, self->engine->alloc));
    }
    ml_line_swap(line, &self->frames->line);
    return ML_OK;
}

void ml_pvs_free(ml_pvs *self)
{
    ml_alloc *alloc = self->engine->alloc;
    for (size_t ply = 0; ply < self->frames_capacity; ply++)
        ml_buffer_free(&self->frames[ply].line.packed);
    ml_free(alloc, self->frames);
    ml_free(alloc, self->moves);
    ml_ordering_free(&self->ordering, alloc);
    ml_table_free(&self->table, alloc);
}
