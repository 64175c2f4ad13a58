#include "minimax/pvs.h"

/* Scores are the mover's, and count their moves from the root. Chance takes player 1's view. */
struct ml_pvs_frame {
    ml_score alpha, beta, entry_alpha;
    union {
        ml_choice best;
        ml_lottery lottery;
    };
    uint64_t key;
    enum {
        HINTED,    /* tries the table's move, which often makes any other work needless */
        SEARCHING, /* tries the rest, the likeliest to cut first */
        DRAWING,   /* tries each outcome of chance */
    } stage;
    bool maximises;
    bool wants_line;
    bool has_searched; /* some move, in the full window */
    bool is_probing;   /* the move in hand has the null window */
    size_t first_move;
    uint32_t next, count; /* moves before `next` are done with, or in hand */
    uint32_t best_move;
    ml_killers killers;
    ml_line line;
};

typedef ml_pvs_frame frame;

static inline int depth_left(const ml_pvs *self, size_t ply)
{
    return self->horizon - (int)ply;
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
    ml_score score = ml_score_from_earlier(ml_score_of(entry->rank, entry->haste), (int)ply);
    *out = (ml_choice){score, entry->proof};
    return (bounds & ML_AT_LEAST || score <= at->alpha) &&
           (bounds & ML_AT_MOST || score >= at->beta);
}

static inline ml_status name_moves(ml_pvs *self, frame *at, size_t ply, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        ML_TRY(ml_move_name(self->engine->rules, ply, at->maximises,
                            &self->moves[at->first_move + i]));
    return ML_OK;
}

static inline ml_status order_the_rest(ml_pvs *self, frame *at, size_t ply)
{
    ML_TRY(name_moves(self, at, ply, at->next, at->count));
    ml_ordering_sort(&self->ordering, &at->killers, self->moves + at->first_move + at->next,
                     at->count - at->next);
    at->stage = SEARCHING;
    return ML_OK;
}

/* Takes in the score of the move in hand, which is player 1's. */
static inline ml_status take(ml_pvs *self, frame *at, size_t ply, ml_choice child)
{
    const ml_move *moves = self->moves + at->first_move, *move = &moves[at->next - 1];
    if (at->stage == DRAWING) {
        ml_lottery_add(&at->lottery, self->engine, move->probability, child.score, child.proof);
        return ML_OK;
    }
    child = ml_choice_for(at->maximises, child);
    if (!ml_choice_add(&at->best, child.score, child.proof) || child.score <= at->alpha)
        return ML_OK;
    at->alpha = child.score;
    at->best_move = move->index;
    if (at->wants_line) {
        ml_line_swap(&at->line, &at[1].line);
        ML_TRY(ml_line_prepend(self->engine, &at->line, ply, move->index));
    }
    if (child.score >= at->beta || child.score == ml_score_of_win((int)ply + 1)) {
        ml_ordering_reward(&self->ordering, &at->killers, moves, at->next, depth_left(self, ply));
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

static inline void open_window(frame *at, const frame *parent)
{
    if (!parent || parent->stage == DRAWING) {
        at->alpha = -ML_SCORE_INFINITE;
        at->beta = ML_SCORE_INFINITE;
        at->wants_line = !parent;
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
    at->next = at->count = at->best_move = 0;
    at->has_searched = at->is_probing = false;
    if (player == ML_CHANCE) {
        for (uint32_t i = 0; i < turn.count; i++)
            if (turn.probabilities[i] > 0)
                moves[at->count++] = (ml_move){i, .probability = turn.probabilities[i]};
        at->lottery = (ml_lottery){0};
        at->stage = DRAWING;
        return ML_OK;
    }
    at->best = ML_NO_CHOICE;
    at->entry_alpha = at->alpha;
    at->count = (uint32_t)turn.count;
    at->best_move = entry && entry->move < at->count ? entry->move : UINT32_MAX;
    for (uint32_t i = 0; i < at->count; i++)
        moves[i] = (ml_move){.index = i};
    if (at->best_move == UINT32_MAX)
        return order_the_rest(self, at, ply);
    for (uint32_t i = at->best_move; i > 0; i--)
        moves[i].index = i - 1;
    moves[0].index = at->best_move;
    at->stage = HINTED;
    return name_moves(self, at, ply, 0, 1);
}

/* Takes up a state in which the game goes on, and which is short of the horizon. */
static inline ml_status push(ml_pvs *self)
{
    ml_minimax *engine = self->engine;
    size_t ply = self->height;
    ML_TRY(ML_RESERVE_ZEROED(engine->alloc, self->frames, self->frames_capacity, ply + 2));
    frame *at = &self->frames[ply];
    ML_TRY(key_of(self, ply, &at->key));
    __builtin_prefetch(ml_table_pair(&self->table, at->key));
    int player;
    ML_TRY(ML_RULES(engine->rules, player, ply, &player));
    at->maximises = player <= 1;
    open_window(at, ply ? at - 1 : NULL);

    /* No game ends sooner than after the next move. */
    ml_score quickest = ml_score_of_win((int)ply + 1);
    if (at->alpha >= quickest)
        return back_up(self, ml_choice_for(at->maximises, (ml_choice){quickest, ML_AT_MOST}),
                       false);
    if (at->beta <= -quickest)
        return back_up(self, ml_choice_for(at->maximises, (ml_choice){-quickest, ML_AT_LEAST}),
                       false);

    const ml_entry *entry = ml_table_find(&self->table, at->key);
    ml_choice known;
    if (entry) {
        self->met_at_two_depths |= entry->ply != (uint16_t)ply;
        if (!at->wants_line && recall(self, entry, at, ply, &known))
            return back_up(self, ml_choice_for(at->maximises, known), false);
    }
    self->height++;
    return list_moves(self, at, ply, player, entry);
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
    ml_choice best;
    unsigned bounds = ML_AT_LEAST | ML_AT_MOST;
    if (at->stage != DRAWING) {
        best = at->best;
        if (best.score <= at->entry_alpha)
            bounds = ML_AT_MOST;
        else if (best.score >= at->beta)
            bounds = ML_AT_LEAST;
    } else if (!ml_lottery_draw(&at->lottery, &best)) {
        return ml_game_fail(self->engine, ML_GAME_NO_AVERAGE, ply, 0);
    }
    /* Nothing beyond the horizon can beat a win that comes before it. */
    ml_score beyond = ml_score_of_win(self->horizon + 1);
    if (best.score >= beyond)
        best.proof |= bounds & ML_AT_MOST;
    else if (best.score <= -beyond)
        best.proof |= bounds & ML_AT_LEAST;

    ml_score score = ml_score_from_earlier(best.score, -(int)ply);
    ml_table_store(&self->table, (ml_entry){at->key, ml_score_rank(score), ml_score_haste(score),
                                            depth_left(self, ply), at->best_move, (uint16_t)ply,
                                            bounds, best.proof});
    return back_up(self, ml_choice_for(at->maximises, best), false);
}

static inline ml_status try_next_move(ml_pvs *self, frame *at, size_t ply)
{
    if (at->stage == HINTED && at->next == 1)
        ML_TRY(order_the_rest(self, at, ply));
    at->is_probing = at->has_searched;
    at->has_searched = at->stage != DRAWING;
    uint32_t index = self->moves[at->first_move + at->next++].index;
    ML_TRY(ML_RULES(self->engine->rules, apply, ply, index));
    return visit(self);
}

ml_status ml_pvs_begin(ml_pvs *self, int horizon)
{
    ml_minimax *engine = self->engine;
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
    ml_table_free(&self->table, alloc);
}
