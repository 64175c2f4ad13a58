/* moonlab.native.minimax */
#include <math.h>
#include <stdio.h>

#include "minimax/minimax.h"
#include "rules/native/provider.h"
#include "support/native/tracer.h"

enum { ALGORITHM = 1, GAME, OPTIONS, TRACE };

typedef struct {
    ml_minimax *engine;
    mlb_provider *provider;
    mlb_tracer tracer;
    ml_minimax_options options;
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_minimax_free(((run *)payload)->engine);
}

static const mlb_type RUN = {"moonlab.GameSearch", sizeof(run), 0, release, true};

static ml_status step(void *payload, size_t budget)
{
    run *self = payload;
    mlb_provider_tick(self->provider);
    return ml_minimax_step(self->engine, budget);
}

static double progress(void *payload, char *text, size_t size)
{
    const run *self = payload;
    const ml_minimax_result *so_far = ml_minimax_result_of(self->engine);
    snprintf(text, size, "depth %d, %llu nodes", so_far->depth, (unsigned long long)so_far->nodes);
    if (self->options.playouts)
        return (double)so_far->playouts / (double)self->options.playouts;
    return self->options.max_nodes ? (double)so_far->nodes / (double)self->options.max_nodes : -1;
}

static ml_minimax_options read_options(lua_State *L)
{
    const ml_minimax_algorithm *algorithm = ml_minimax_find(luaL_checkstring(L, ALGORITHM));
    luaL_argcheck(L, algorithm, ALGORITHM, "no such algorithm");
    ml_minimax_options options = {
        .algorithm = algorithm,
        .depth = (int)mlb_integer_field(L, OPTIONS, "depth", 0, ML_MINIMAX_LONGEST_GAME,
                                        ML_MINIMAX_NO_DEPTH),
        .max_nodes = mlb_integer_field(L, OPTIONS, "max_nodes", 1, LUA_MAXINTEGER, 0),
        .least = mlb_number_field(L, OPTIONS, "least", -INFINITY, INFINITY, -INFINITY),
        .lacks_evaluate = !mlb_boolean_field(L, GAME, "evaluate", false),
        .keep_equal = !mlb_boolean_field(L, OPTIONS, "prune_equal", true),
    };
    options.most = mlb_number_field(L, OPTIONS, "most", options.least, INFINITY, INFINITY);
    if (options.algorithm->plays_at_random) {
        options.playouts = mlb_integer_field(L, OPTIONS, "playouts", 1, LUA_MAXINTEGER, 0);
        options.exploration = mlb_number_field(L, OPTIONS, "exploration", 0, 1e9, M_SQRT2);
        options.guided = mlb_boolean_field(L, OPTIONS, "guided", false);
        luaL_argcheck(L, !(options.guided && options.lacks_evaluate), GAME, "no evaluate");
        options.noise = mlb_number_field(L, OPTIONS, "noise", 0, 1, 0);
        options.random = ml_random_seeded(mlb_seed(L, OPTIONS), 0);
    }
    return options;
}

static void push_line(lua_State *L, const run *self, const ml_line *line)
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

static void push_moves(lua_State *L, const run *self, const ml_minimax_result *result)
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

static void push_result(lua_State *L, const run *self, bool timed_out)
{
    const ml_minimax_result *result = ml_minimax_result_of(self->engine);
    lua_createtable(L, 0, 16);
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

static void push_fault(lua_State *L, const run *self)
{
    static const char *const kinds[] = {"stuck",    "out_of_range", "repeats",
                                        "too_long", "no_average",   "bad_advice"};
    const ml_game_fault *fault = ml_minimax_fault(self->engine);
    ml_rules *rules = mlb_provider_rules(self->provider);
    ml_state state;
    mlb_check(L, ML_RULES(rules, finish)); /* a changed state would be the real cause */
    mlb_check(L, ML_RULES(rules, save, fault->slot, &state));
    lua_newtable(L);
    mlb_decode(mlb_provider_codec(self->provider), state);
    lua_setfield(L, -2, "state");
    mlb_set_string(L, "kind", kinds[fault->kind]);
    set_value(L, fault->value);
}

/* solve(algorithm, rules, options [, trace]) gives a result, or nil and a fault of the game. */
static int solve(lua_State *L)
{
    lua_settop(L, TRACE);
    ml_minimax_options options = read_options(L);
    double seconds = mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0);
    options.timed = seconds > 0 && isfinite(seconds);
    run *self = mlb_new_scoped(L, &RUN);
    self->provider = mlb_provider_for_rules(L, GAME, OPTIONS);
    mlb_provider_allow_changes(self->provider);
    mlb_close_later(L);
    mlb_provider_enter(L, -1);
    if (!lua_isnil(L, TRACE))
        options.trace =
            mlb_tracer_enter(&self->tracer, L, TRACE, mlb_provider_codec(self->provider));
    self->options = options;
    mlb_check(L, ml_minimax_new(mlb_alloc(L), mlb_provider_rules(self->provider),
                                mlb_provider_start(self->provider), &options, &self->engine));

    mlb_job job = {options.algorithm->name, self, step, progress, seconds};
    ml_status status = mlb_run(L, &job);
    bool timed_out = status == ML_TIMEOUT;
    if (status == ML_OK || timed_out)
        status = ml_minimax_finish(self->engine);
    if (status == ML_INVALID) {
        lua_pushnil(L);
        push_fault(L, self);
        return 2;
    }
    mlb_check(L, status);
    push_result(L, self, timed_out);
    mlb_set_number(L, "seconds", job.elapsed);
    return 1;
}

/* blame(rule, message) raises at the rule's own line. */
static int blame(lua_State *L)
{
    mlb_error_in(L, 1, "%s", luaL_checkstring(L, 2));
}

MLB_MODULE(minimax)
{
    static const luaL_Reg functions[] = {{"solve", solve}, {"blame", blame}, {NULL, NULL}};
    luaL_newlib(L, functions);
    mlb_set_integer(L, "longest_game", ML_MINIMAX_LONGEST_GAME);
    return 1;
}
