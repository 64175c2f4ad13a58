/* moonlab.native.minimax */
#include "minimax/native/search.h"
#include "support/native/tracer.h"

enum { RULES = 1, SETTINGS, TRACE };

typedef struct {
    mlb_game_search search;
    mlb_tracer tracer;
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_minimax_free(((run *)payload)->search.engine);
}

static const mlb_type RUN = {"moonlab.GameSearch", sizeof(run), 0, release, true};

static void push_line(lua_State *L, const mlb_game_search *self, const ml_line *line)
{
    lua_createtable(L, (int)line->length, 0);
    size_t end = line->packed.size;
    for (size_t i = 1; i <= line->length; i++) {
        mlb_decode(mlb_provider_codec(self->provider), ml_line_next(line, &end));
        lua_rawseti(L, -2, (lua_Integer)i);
    }
}

static void set_value(lua_State *L, double value)
{
    mlb_push_number(L, value);
    lua_setfield(L, -2, "value");
}

static void push_moves(lua_State *L, const mlb_game_search *self, const ml_minimax_result *result)
{
    double visits = 0, count = (double)result->move_actions.length;
    for (size_t i = 0; i < result->move_actions.length; i++)
        visits += (double)result->moves[i].visits;
    push_line(L, self, &result->move_actions);
    for (size_t i = 0; i < result->move_actions.length; i++) {
        lua_createtable(L, 0, 5);
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        lua_setfield(L, -2, "action");
        mlb_set_integer(L, "visits", (lua_Integer)result->moves[i].visits);
        mlb_set_number(L, "share", visits ? (double)result->moves[i].visits / visits : 1 / count);
        if (result->moves[i].prior >= 0)
            mlb_set_number(L, "prior", result->moves[i].prior);
        if (result->moves[i].visits)
            set_value(L, result->moves[i].value);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_result(lua_State *L, const mlb_game_search *self)
{
    const ml_minimax_result *result = ml_minimax_result_of(self->engine);
    bool timed_out = self->timed_out;
    lua_createtable(L, 0, 16);
    mlb_set_number(L, "seconds", self->elapsed);
    if (result->has_value)
        set_value(L, result->value);
    push_line(L, self, &result->line);
    lua_setfield(L, -2, "line");
    mlb_set_integer(L, "nodes", (lua_Integer)result->nodes);
    mlb_set_integer(L, "leaves", (lua_Integer)result->leaves);
    mlb_set_integer(L, "depth", result->depth);
    mlb_set_boolean(L, "exact", result->exact);
    if (result->distance >= 0)
        mlb_set_integer(L, "distance", result->distance);
    mlb_set_string(L, "status", timed_out || result->cut_short ? "limit" : "done");
    if (timed_out || result->cut_short)
        mlb_set_string(L, "reason", timed_out ? "seconds" : "max_nodes");
    else if (result->endless)
        mlb_set_string(L, "reason", "endless");
    if (self->options.algorithm->plays_at_random) {
        mlb_set_integer(L, "playouts", (lua_Integer)result->playouts);
        push_moves(L, self, result);
        lua_setfield(L, -2, "moves");
    }
    mlb_provider_report(self->provider);
}

/* solve(rules, settings [, trace]) gives a result, or nil and a fault of the game. */
static int solve(lua_State *L)
{
    lua_settop(L, TRACE);
    run *self = mlb_new_scoped(L, &RUN);
    mlb_game_search *search = &self->search;
    mlb_game_search_read(L, search, SETTINGS);
    search->provider = mlb_provider_for_rules(L, RULES, SETTINGS);
    mlb_close_later(L);
    mlb_provider_allow_changes(search->provider);
    mlb_provider_enter(L, -1);
    if (!lua_isnil(L, TRACE))
        search->options.trace =
            mlb_tracer_enter(&self->tracer, L, TRACE, mlb_provider_codec(search->provider));
    if (!mlb_game_search_run(L, search, mlb_provider_start(search->provider))) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    push_result(L, search);
    return 1;
}

/* blame(rule, message) raises at the rule's own line. */
static int blame(lua_State *L)
{
    mlb_error_in(L, 1, "%s", luaL_checkstring(L, 2));
}

MLB_MODULE(minimax)
{
    static const luaL_Reg functions[] = {{"solve", solve},
                                         {"open", mlb_game_open},
                                         {"play", mlb_game_play},
                                         {"blame", blame},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    mlb_set_integer(L, "longest_game", ML_MINIMAX_LONGEST_GAME);
    return 1;
}
