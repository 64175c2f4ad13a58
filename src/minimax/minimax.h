/* Choosing a move in a game. Every value is player 1's. */
#ifndef ML_MINIMAX_H
#define ML_MINIMAX_H
#include "core/rules.h"
#include "core/trace.h"

typedef struct ml_minimax ml_minimax;

typedef struct {
    const char *name;
    const struct ml_minimax_kind *kind;
    bool prunes;          /* the textbook's search, with alpha and beta */
    bool plays_at_random; /* it needs a generator, and reports playouts and moves */
} ml_minimax_algorithm;

/* NULL when no algorithm has this name. */
const ml_minimax_algorithm *ml_minimax_find(const char *name);

enum { ML_MINIMAX_LONGEST_GAME = 2000000, ML_MINIMAX_NO_DEPTH = -1 };

typedef struct {
    const ml_minimax_algorithm *algorithm;
    int depth;           /* or ML_MINIMAX_NO_DEPTH */
    uint64_t max_nodes;  /* 0 for no limit */
    bool timed;          /* the caller may stop stepping before the end */
    double least, most;  /* of all utilities; infinite when unknown */
    bool lacks_evaluate; /* every estimate is then a draw */
    bool keep_equal;     /* alphabeta: do not prune on equality */
    uint64_t playouts;   /* mcts; 0 for no limit */
    double exploration;  /* mcts */
    bool guided;         /* mcts: new leaves are judged by `advise`, and not played out */
    double noise;        /* mcts, when guided: the share of the root's priors that is random */
    ml_random random;    /* mcts */
    const ml_trace *trace;
} ml_minimax_options;

/* Actions, kept last first, so that a parent takes over its child's line and appends to it. */
typedef struct {
    ml_buffer packed;
    size_t length;
} ml_line;

/* Lends the action that ends at `*end`, which starts as packed.size, and moves on to the next. */
ml_state ml_line_next(const ml_line *line, size_t *end);

typedef struct {
    uint64_t visits;
    double value; /* the mean, when there are visits */
    double prior; /* negative when there is none */
} ml_minimax_move;

typedef struct {
    bool has_value, exact;
    bool endless;   /* the value takes play that never ends for a draw */
    bool cut_short; /* by max_nodes */
    double value;
    int depth;
    int distance; /* -1 when unknown */
    uint64_t nodes, leaves, playouts;
    ml_line line; /* up to the first chance state */
    /* mcts: one for each action at the root, which `move_actions` lists in order. */
    ml_minimax_move *moves;
    ml_line move_actions;
} ml_minimax_result;

/* What a step that gave ML_INVALID found wrong with the game. */
typedef struct {
    enum {
        ML_GAME_STUCK,        /* no utility and no action */
        ML_GAME_OUT_OF_RANGE, /* the utility `value` */
        ML_GAME_REPEATS,      /* in a search that would never end */
        ML_GAME_TOO_LONG,
        ML_GAME_NO_AVERAGE, /* of both infinities */
        ML_GAME_BAD_ADVICE, /* an empty list */
        ML_GAME_SHUFFLED,   /* priors, for actions that come in no steady order */
    } kind;
    size_t slot; /* of the rules, which holds the state */
    double value;
} ml_game_fault;

/* Runs no rule. `rules`, `start` and the trace must outlive the engine. */
ml_status ml_minimax_new(ml_alloc *alloc, ml_rules *rules, ml_state start,
                         const ml_minimax_options *options, ml_minimax **out);

/* Visits about `budget` nodes; ML_PAUSED means call again. After a failure, only ask for the fault
 * and free the engine. */
ml_status ml_minimax_step(ml_minimax *engine, size_t budget);

/* Settles the result on what is known by now. Call it once, after at least one step. */
ml_status ml_minimax_finish(ml_minimax *engine);

/* Before the finish, only the counts and the depth are meaningful. */
const ml_minimax_result *ml_minimax_result_of(const ml_minimax *engine);
const ml_game_fault *ml_minimax_fault(const ml_minimax *engine);

/* Accepts NULL. */
void ml_minimax_free(ml_minimax *engine);

#endif
