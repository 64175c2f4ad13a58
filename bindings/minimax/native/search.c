#include "minimax/native/search.h"

#include <math.h>
#include <stdio.h>

static ml_minimax_options read_options(lua_State *L, int settings)
{
    luaL_checktype(L, settings, LUA_TTABLE);
    bool is_named = lua_getfield(L, settings, "algorithm") == LUA_TSTRING;
    const ml_minimax_algorithm *algorithm = is_named ? ml_minimax_find(lua_tostring(L, -1)) : NULL;
    if (!algorithm)
        mlb_error(L, "no such algorithm");
    lua_pop(L, 1);
    ml_minimax_options options = {
        .algorithm = algorithm,
        .depth = (int)mlb_integer_field(L, settings, "depth", 0, ML_MINIMAX_LONGEST_GAME,
                                        ML_MINIMAX_NO_DEPTH),
        .max_nodes = mlb_integer_field(L, settings, "max_nodes", 1, LUA_MAXINTEGER, 0),
        .least = mlb_number_field(L, settings, "least", -INFINITY, INFINITY, -INFINITY),
        .lacks_evaluate = !mlb_boolean_field(L, settings, "estimates", false),
        .keep_equal = !mlb_boolean_field(L, settings, "prune_equal", true),
    };
    options.most = mlb_number_field(L, settings, "most", options.least, INFINITY, INFINITY);
    if (options.algorithm->plays_at_random) {
        options.playouts = mlb_integer_field(L, settings, "playouts", 1, LUA_MAXINTEGER, 0);
        options.exploration = mlb_number_field(L, settings, "exploration", 0, 1e9, M_SQRT2);
        options.guided = mlb_boolean_field(L, settings, "guided", false);
        if (options.guided && options.lacks_evaluate)
            mlb_error(L, "a guided search needs an evaluate");
        options.noise = mlb_number_field(L, settings, "noise", 0, 1, 0);
        options.random = ml_random_seeded(mlb_seed(L, settings), 0);
    }
    return options;
}

void mlb_game_search_read(lua_State *L, mlb_game_search *self, int settings)
{
    self->options = read_options(L, settings);
    self->seconds = mlb_number_field(L, settings, "seconds", 0, INFINITY, 0);
    self->options.timed = self->seconds > 0 && isfinite(self->seconds);
}

static ml_status step(void *payload, size_t budget)
{
    mlb_game_search *self = payload;
    mlb_provider_tick(self->provider);
    return ml_minimax_step(self->engine, budget);
}

static double progress(void *payload, char *text, size_t size)
{
    const mlb_game_search *self = payload;
    const ml_minimax_result *so_far = ml_minimax_result_of(self->engine);
    snprintf(text, size, "depth %d, %llu nodes", so_far->depth, (unsigned long long)so_far->nodes);
    if (self->options.playouts)
        return (double)so_far->playouts / (double)self->options.playouts;
    return self->options.max_nodes ? (double)so_far->nodes / (double)self->options.max_nodes : -1;
}

static void push_fault(lua_State *L, const mlb_game_search *self)
{
    static const char *const kinds[] = {"stuck",      "out_of_range", "repeats", "too_long",
                                        "no_average", "bad_advice",   "shuffled"};
    const ml_game_fault *fault = ml_minimax_fault(self->engine);
    ml_rules *rules = mlb_provider_rules(self->provider);
    ml_state state;
    mlb_check(L, ML_RULES(rules, finish)); /* a changed state would be the real cause */
    mlb_check(L, ML_RULES(rules, save, fault->slot, &state));
    lua_newtable(L);
    mlb_decode(mlb_provider_codec(self->provider), state);
    lua_setfield(L, -2, "state");
    mlb_set_string(L, "kind", kinds[fault->kind]);
    mlb_push_number(L, fault->value);
    lua_setfield(L, -2, "value");
}

bool mlb_game_search_run(lua_State *L, mlb_game_search *self, ml_state start)
{
    ml_minimax_free(self->engine);
    mlb_check(L, ml_minimax_new(mlb_alloc(L), mlb_provider_rules(self->provider), start,
                                &self->options, &self->engine));
    mlb_job job = {self->options.algorithm->name, self, step, progress, self->seconds};
    ml_status status = mlb_run(L, &job);
    self->elapsed = job.elapsed;
    self->timed_out = status == ML_TIMEOUT;
    if (status == ML_OK || self->timed_out)
        status = ml_minimax_finish(self->engine);
    if (status == ML_INVALID)
        push_fault(L, self);
    else
        mlb_check(L, status);
    return status == ML_OK;
}
