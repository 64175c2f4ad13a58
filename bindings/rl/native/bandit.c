/* Bandits. moonlab.rl.bandit checks what a script's arms and functions give. */
#include "rl/bandit.h"

#include <stdio.h>

#include "rl/native/run.h"

typedef struct {
    ml_bandit bandit;
    lua_State *L;
    mlb_tracer tracer;
    mlb_rl_hook epsilon, rate;
    int draw_arms, arms, callback; /* on the stack */
} run;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_bandit_close(&((run *)payload)->bandit);
}

/* An arm is a chance, a table with a mean and a deviation, or a function. */
static ml_arm read_arm(lua_State *L, int at)
{
    if (lua_isfunction(L, at))
        return (ml_arm){ML_OWN_ARM, NAN};
    if (!lua_istable(L, at))
        return (ml_arm){ML_COIN_ARM, lua_tonumber(L, at)};
    return (ml_arm){ML_NORMAL_ARM, mlb_number_field(L, at, "mean", -INFINITY, INFINITY, 0),
                    mlb_number_field(L, at, "deviation", 0, INFINITY, 1)};
}

static ml_status set_arms(void *running, uint64_t number)
{
    run *self = running;
    lua_State *L = self->L;
    lua_pushvalue(L, self->draw_arms);
    lua_pushinteger(L, (lua_Integer)number);
    lua_call(L, 1, 1);
    lua_replace(L, self->arms);
    size_t count = lua_istable(L, self->arms) ? lua_rawlen(L, self->arms) : 0;
    if (!count)
        mlb_error(L, "a bandit needs a list of arms");
    ML_TRY(ml_bandit_count_arms(&self->bandit, count));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, self->arms, (lua_Integer)i + 1);
        self->bandit.arms[i] = read_arm(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    return ML_OK;
}

static double pull_own(void *running, size_t arm)
{
    run *self = running;
    lua_State *L = self->L;
    lua_rawgeti(L, self->arms, (lua_Integer)arm + 1);
    lua_pushvalue(L, -1);
    lua_pushinteger(L, (lua_Integer)self->bandit.pulls + 1);
    lua_call(L, 1, 1);
    double reward = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || !isfinite(reward))
        mlb_error_in(L, lua_gettop(L) - 1, "arm %zu returned %s, and a reward is a finite number.",
                     arm + 1, mlb_show(L, lua_gettop(L)));
    lua_pop(L, 2);
    return reward;
}

static bool pulled(void *running, size_t arm, double reward)
{
    run *self = running;
    lua_State *L = self->L;
    lua_pushvalue(L, self->callback);
    lua_createtable(L, 0, 4);
    mlb_set_integer(L, "run", (lua_Integer)self->bandit.runs);
    mlb_set_integer(L, "pull", (lua_Integer)self->bandit.pulls);
    mlb_set_integer(L, "arm", (lua_Integer)arm + 1);
    mlb_set_number(L, "reward", reward);
    lua_call(L, 1, 1);
    bool stops = lua_isboolean(L, -1) && lua_toboolean(L, -1);
    lua_pop(L, 1);
    return !stops;
}

static ml_status step(void *running, size_t budget)
{
    return ml_bandit_step(&((run *)running)->bandit, budget);
}

static double describe(void *running, char *text, size_t size)
{
    const ml_bandit *bandit = &((run *)running)->bandit;
    snprintf(text, size, "run %llu, %llu pulls", (unsigned long long)bandit->runs,
             (unsigned long long)bandit->pulls);
    double runs = (double)bandit->runs - 1 + (double)bandit->pulls / (double)bandit->settings.pulls;
    return runs / (double)bandit->settings.runs;
}

static void push_arms(lua_State *L, const ml_bandit *bandit)
{
    lua_newtable(L);
    for (size_t i = 0; i < bandit->arm_count; i++) {
        const ml_arm *arm = &bandit->arms[i];
        lua_newtable(L);
        mlb_set_integer(L, "pulls", (lua_Integer)arm->pulls);
        mlb_set_number(L, "estimate", arm->estimate);
        if (!isnan(arm->mean))
            mlb_set_number(L, "mean", arm->mean);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* Each record holds the sums over a stretch of pulls. */
static void push_sums(lua_State *L, const ml_bandit *bandit)
{
    lua_newtable(L);
    for (size_t i = 0; i < ML_MOST_BANDIT_RECORDS && bandit->history[i].pulls; i++) {
        const ml_bandit_record *record = &bandit->history[i];
        lua_createtable(L, 0, 4);
        mlb_set_integer(L, "pulls", (lua_Integer)record->pulls);
        mlb_set_integer(L, "best_pulls", (lua_Integer)record->best_pulls);
        mlb_set_number(L, "reward", record->reward);
        mlb_set_number(L, "regret", record->regret);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* Gives the result, the sums, and how many pulls each of those spans. */
static int play(lua_State *L)
{
    static const char *const methods[] = {"epsilon", "ucb", "thompson", "gradient", NULL};
    static const mlb_type type = {"moonlab.RlBandit", sizeof(run), 0, release, true};
    luaL_checktype(L, MLB_RL_SETTINGS, LUA_TTABLE);
    run *self = mlb_new_scoped(L, &type);
    ml_bandit *bandit = &self->bandit;
    self->L = L;
    lua_getfield(L, MLB_RL_SETTINGS, "draw_arms");
    self->draw_arms = lua_gettop(L);
    lua_pushnil(L);
    self->arms = lua_gettop(L);
    bool has_callback = lua_getfield(L, MLB_RL_SETTINGS, "callback") != LUA_TNIL;
    self->callback = lua_gettop(L);
    bandit->alloc = mlb_alloc(L);
    bandit->settings = (ml_bandit_settings){
        .method = mlb_choice_field(L, MLB_RL_SETTINGS, "method", methods, ML_EPSILON_GREEDY),
        .pulls = mlb_rl_count(L, "pulls"),
        .runs = mlb_rl_count(L, "runs"),
        .epsilon = mlb_rl_schedule(L, "epsilon", NULL, &self->epsilon),
        .rate = mlb_rl_schedule(L, "rate", NULL, &self->rate),
        .initial = mlb_number_field(L, MLB_RL_SETTINGS, "initial", -1e300, 1e300, 0),
        .confidence = mlb_number_field(L, MLB_RL_SETTINGS, "confidence", 0, 1e300, 0),
        .seed = mlb_seed(L, MLB_RL_SETTINGS),
        .trace = mlb_rl_trace(&self->tracer, L, NULL),
        .set_arms = set_arms,
        .pull_own = pull_own,
        .pulled = has_callback ? pulled : NULL,
        .user = self,
    };
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    mlb_rl_check(L, NULL, mlb_rl_run(L, (mlb_job){"pulling", self, step, describe}));
    mlb_set_boolean(L, "was_stopped", bandit->was_stopped);
    mlb_set_integer(L, "runs", (lua_Integer)bandit->runs);
    uint64_t longest_run = bandit->runs > 1 ? bandit->settings.pulls : bandit->pulls;
    mlb_set_integer(L, "pulls", (lua_Integer)longest_run);
    push_arms(L, bandit);
    lua_setfield(L, -2, "arms");
    push_sums(L, bandit);
    lua_pushinteger(L, (lua_Integer)1 << bandit->merges);
    return 3;
}

const luaL_Reg mlb_rl_bandit_functions[] = {{"bandit", play}, {NULL, NULL}};
