/* One search, as the module's two calls make it. */
#ifndef MLB_MINIMAX_SEARCH_H
#define MLB_MINIMAX_SEARCH_H
#include "minimax/minimax.h"
#include "rules/native/provider.h"

/* Its owner frees the engine. */
typedef struct {
    ml_minimax *engine;
    mlb_provider *provider;
    ml_minimax_options options;
    double seconds; /* the limit; 0 for none */
    double elapsed;
    bool timed_out;
} mlb_game_search;

/* Takes the options and the limit from the settings that moonlab.minimax.solve has prepared. */
void mlb_game_search_read(lua_State *L, mlb_game_search *self, int settings);

/* Runs a new engine until it has a result. False for a fault of the game, which it pushes. */
bool mlb_game_search_run(lua_State *L, mlb_game_search *self, ml_state start);

/* playing.c */
int mlb_game_open(lua_State *L);
int mlb_game_play(lua_State *L);

#endif
