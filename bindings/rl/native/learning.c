/* Learning by trial: with a table, with features, or with a net. */
#include <stdio.h>

#include "neural/native/neural.h"
#include "rl/deep.h"
#include "rl/features.h"
#include "rl/learner.h"
#include "rl/native/run.h"

typedef enum { WITH_TABLE, WITH_FEATURES, WITH_NET } learner_kind;

typedef struct {
    mlb_world rules;
    mlb_tracer tracer;
    mlb_rl_hook epsilon, rate;
    int callback, so_far; /* on the stack */
    bool is_in_callback;
    ml_practice practice;
    learner_kind kind;
    ml_td_learner table;
    ml_feature_learner linear;
    ml_deep_learner deep;
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    run *self = payload;
    ml_td_close(&self->table);
    ml_feature_close(&self->linear);
    ml_deep_close(&self->deep);
    ml_practice_close(&self->practice);
    mlb_world_close(&self->rules);
}

static const mlb_type run_type = {"moonlab.RlLearning", sizeof(run), 0, release, true};

/* Results. */

static void push_record(lua_State *L, const ml_practice *practice, size_t index)
{
    const ml_episode *episode = &practice->history[index];
    lua_createtable(L, 0, 4);
    mlb_set_integer(L, "episode", (lua_Integer)index + 1);
    mlb_push_number(L, episode->reward);
    lua_setfield(L, -2, "reward");
    mlb_set_integer(L, "steps", (lua_Integer)episode->steps);
    mlb_set_number(L, "epsilon", episode->epsilon);
    if (episode->updates)
        mlb_set_number(L, "loss", episode->loss / (double)episode->updates);
}

/* Pushes the features' names and their weights, as two lists in a table. */
static void push_weights(lua_State *L, run *self)
{
    const ml_feature_learner *linear = &self->linear;
    lua_newtable(L);
    mlb_rl_push_stored(&self->rules.codec, &linear->names);
    lua_setfield(L, -2, "names");
    lua_createtable(L, (int)linear->names.count, 0);
    for (uint32_t i = 0; i < linear->names.count; i++) {
        lua_pushnumber(L, linear->weights[i].value);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "weights");
}

/* Fills in the result on top of the stack, and pushes what has been learnt. A net holds its own. */
static int push_knowledge(lua_State *L, run *self)
{
    mlb_set_integer(L, "episodes", (lua_Integer)self->practice.history_count);
    mlb_set_integer(L, "steps", (lua_Integer)self->practice.steps);
    if (self->kind == WITH_TABLE) {
        mlb_rl_check(L, &self->rules, ml_td_finish(&self->table));
        mlb_rl_push_table(&self->rules);
    } else if (self->kind == WITH_FEATURES) {
        push_weights(L, self);
    } else {
        lua_newtable(L);
    }
    return 2;
}

/* Its upvalues are the run and the codec's metatables. */
static int so_far(lua_State *L)
{
    run *self = mlb_test(L, lua_upvalueindex(1), &run_type);
    if (!self || !self->is_in_callback)
        mlb_error(L, "so_far() works only inside the callback. Keep the result that it gives.");
    lua_pushvalue(L, lua_upvalueindex(2));
    mlb_codec_enter(&self->rules.codec, L, -1);
    lua_newtable(L);
    return push_knowledge(L, self);
}

static bool episode_ended(void *running)
{
    run *self = running;
    lua_State *L = self->rules.codec.L;
    int metatables = self->rules.codec.metatables;
    mlb_world_leave(&self->rules);
    lua_pushvalue(L, self->callback);
    push_record(L, &self->practice, self->practice.history_count - 1);
    lua_pushvalue(L, self->so_far);
    self->is_in_callback = true;
    lua_call(L, 2, 1);
    self->is_in_callback = false;
    bool stops = lua_isboolean(L, -1) && lua_toboolean(L, -1);
    lua_pop(L, 1);
    mlb_codec_enter(&self->rules.codec, L, metatables);
    mlb_world_doubt(&self->rules);
    return !stops;
}

/* Running. */

static run *open_run(lua_State *L, learner_kind kind)
{
    luaL_checktype(L, MLB_RL_SETTINGS, LUA_TTABLE);
    run *self = mlb_new_scoped(L, &run_type);
    int owner = lua_gettop(L);
    mlb_world_open(&self->rules, L, MLB_RL_SETTINGS);
    mlb_world_provide(&self->rules, MLB_RL_SETTINGS);
    lua_pushvalue(L, owner);
    lua_pushvalue(L, self->rules.codec.metatables);
    lua_pushcclosure(L, so_far, 2);
    self->so_far = lua_gettop(L);
    bool has_callback = lua_getfield(L, MLB_RL_SETTINGS, "callback") != LUA_TNIL;
    self->callback = lua_gettop(L);
    self->kind = kind;
    self->practice.world = &self->rules.world;
    self->practice.settings = (ml_practice_settings){
        .episodes = mlb_rl_count(L, "episodes"),
        .most_steps = mlb_rl_count(L, "steps"),
        .epsilon = mlb_rl_schedule(L, "epsilon", &self->rules, &self->epsilon),
        .rate = mlb_rl_schedule(L, "rate", &self->rules, &self->rate),
        .seed = mlb_seed(L, MLB_RL_SETTINGS),
        .trace = mlb_rl_trace(&self->tracer, L, &self->rules.codec),
        .episode_ended = has_callback ? episode_ended : NULL,
        .user = self,
    };
    return self;
}

static ml_status step(void *running, size_t budget)
{
    run *self = running;
    mlb_provider_tick(self->rules.compiled.provider);
    if (self->kind == WITH_TABLE)
        return ml_td_step(&self->table, budget);
    if (self->kind == WITH_FEATURES)
        return ml_feature_step(&self->linear, budget);
    return ml_deep_step(&self->deep, budget);
}

static double describe(void *running, char *text, size_t size)
{
    const ml_practice *practice = &((run *)running)->practice;
    snprintf(text, size, "%zu episodes", practice->history_count);
    return (double)practice->history_count / (double)practice->settings.episodes;
}

static void explain(lua_State *L, run *self, ml_status status)
{
    if (status == ML_INVALID && self->kind != WITH_TABLE)
        mlb_error(L,
                  "learning diverged in episode %zu: the q values grew far beyond what the rewards "
                  "can add up to.\nLower the rate, or the discount, or keep the %s near the range "
                  "from -1 to 1.",
                  self->practice.history_count + 1,
                  self->kind == WITH_NET ? "inputs and the rewards" : "features");
    if (status == ML_LIMIT && self->kind == WITH_NET) {
        mlb_decode(&self->rules.codec,
                   ml_world_action(&self->rules.world, self->deep.unknown_choice));
        mlb_error(L,
                  "the net has no output for the action %s.\n"
                  "List every action of the world in the option outputs = { ... }.",
                  mlb_show(L, -1));
    }
    mlb_rl_check(L, &self->rules, status);
}

static int learn(lua_State *L, run *self)
{
    explain(L, self, mlb_rl_run(L, (mlb_job){"learning", self, step, describe}));
    mlb_provider_report(self->rules.compiled.provider);
    mlb_set_boolean(L, "was_stopped", self->practice.was_stopped);
    lua_createtable(L, (int)ML_MIN(self->practice.history_count, INT32_MAX), 0);
    for (size_t i = 0; i < self->practice.history_count; i++) {
        push_record(L, &self->practice, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "history");
    return push_knowledge(L, self);
}

static bool flag(lua_State *L, const char *setting)
{
    return mlb_boolean_field(L, MLB_RL_SETTINGS, setting, false);
}

static int learn_table(lua_State *L)
{
    run *self = open_run(L, WITH_TABLE);
    self->table = (ml_td_learner){.practice = &self->practice,
                                  .on_policy = flag(L, "on_policy"),
                                  .is_cautious = flag(L, "is_cautious")};
    return learn(L, self);
}

static int learn_weights(lua_State *L)
{
    run *self = open_run(L, WITH_FEATURES);
    self->linear = (ml_feature_learner){.practice = &self->practice,
                                        .on_policy = flag(L, "on_policy"),
                                        .scales_rate = flag(L, "scales_rate")};
    return learn(L, self);
}

static ml_net *retain_net(lua_State *L, const char *setting)
{
    lua_getfield(L, MLB_RL_SETTINGS, setting);
    return ml_net_retain(mlb_check_net(L, lua_gettop(L))->net);
}

static int learn_net(lua_State *L)
{
    run *self = open_run(L, WITH_NET);
    ml_deep_learner *deep = &self->deep;
    deep->practice = &self->practice;
    deep->settings = (ml_deep_settings){
        .batch = (size_t)mlb_integer_field(L, MLB_RL_SETTINGS, "batch", 1, INT32_MAX, 1),
        .memory = (size_t)mlb_integer_field(L, MLB_RL_SETTINGS, "memory", 1, INT32_MAX, 1),
        .warmup = mlb_rl_count(L, "warmup"),
        .learn_every = mlb_rl_count(L, "learn_every"),
        .target_every = mlb_rl_count(L, "target_every"),
        .lookahead = mlb_rl_count(L, "lookahead"),
        .is_double = flag(L, "double"),
        .pool = mlb_pool(L, MLB_RL_SETTINGS),
    };
    deep->settings.net = retain_net(L, "learning_net");
    deep->settings.target = retain_net(L, "target_net");
    lua_getfield(L, MLB_RL_SETTINGS, "outputs");
    int outputs = lua_gettop(L);
    luaL_checktype(L, outputs, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, outputs, i) != LUA_TNIL; i++) {
        mlb_check(L, ml_deep_add_action(deep, mlb_encode(&self->rules.codec, -1, "an output")));
        lua_pop(L, 1);
    }
    mlb_check(L, ml_deep_open(deep));
    lua_getfield(L, MLB_RL_SETTINGS, "units");
    luaL_checktype(L, -1, LUA_TTABLE);
    for (size_t i = 0; i < deep->replay.inputs; i++) {
        if (lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TNUMBER)
            deep->units[i] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return learn(L, self);
}

/* update(q, rate, target) gives the new q. */
static int update(lua_State *L)
{
    double q = luaL_checknumber(L, 1);
    mlb_rl_check(L, NULL, ml_td_update(&q, luaL_checknumber(L, 2), luaL_checknumber(L, 3)));
    lua_pushnumber(L, q);
    return 1;
}

const luaL_Reg mlb_rl_learning_functions[] = {
    {"learn_table", learn_table},
    {"learn_weights", learn_weights},
    {"learn_net", learn_net},
    {"update", update},
    {NULL, NULL},
};
