/* Solves a game by listing all its positions and working back from the ends. A depth-first search
 * cannot finish a game whose positions repeat, and this can. Endless play counts as a draw. */
#ifndef ML_MINIMAX_GRAPH_H
#define ML_MINIMAX_GRAPH_H
#include "minimax/engine.h"

typedef struct ml_game_graph ml_game_graph;

/* NULL when memory is short. */
ml_game_graph *ml_game_graph_new(ml_minimax *engine);

/* Lists one position's moves, in slots 0 and 1. ML_OK once all are listed; ML_LIMIT when
 * there are too many. */
ml_status ml_game_graph_explore(ml_game_graph *graph);

/* Backs up one position. ML_OK once the values have settled, and the engine's result is set. */
ml_status ml_game_graph_solve(ml_game_graph *graph);

/* Accepts NULL. */
void ml_game_graph_free(ml_game_graph *graph);

#endif
