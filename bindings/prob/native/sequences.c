/* Markov chains and hidden Markov models. The subject is the model's table. The settings have
 * `sequences`, a list of lists of symbols, and `codes`, each symbol's number. A result has
 * `impossible`, a step, and its `sequence`, when the model cannot give what was seen. */
#include <stdio.h>

#include "prob/baum_welch.h"
#include "prob/native/prob.h"
#include "prob/particles.h"
#include "prob/stationary.h"
#include "prob/viterbi.h"

enum { MODEL = MLB_PROB_SUBJECT, SETTINGS = MLB_PROB_SETTINGS, MOST_STEPS = INT32_MAX };
static const double ROUNDING = 1e-9;

/* Each of these gives whether the value on top of the stack was in order. */
static bool read_row(lua_State *L, double *chances, size_t count, size_t stride)
{
    bool adds_up = fabs(mlb_prob_read_chances(L, chances, count, stride) - 1) < ROUNDING;
    lua_pop(L, 1);
    return adds_up;
}

static bool read_rows(lua_State *L, const ml_hmm *hmm, double *table, bool is_by_symbol)
{
    bool is_sound = lua_istable(L, -1) && lua_rawlen(L, -1) == hmm->states;
    for (size_t state = 0; is_sound && state < hmm->states; state++) {
        lua_rawgeti(L, -1, (lua_Integer)state + 1);
        is_sound = is_by_symbol ? read_row(L, table + state, hmm->symbols, hmm->width)
                                : read_row(L, table + state * hmm->width, hmm->states, 1);
    }
    lua_pop(L, 1);
    return is_sound;
}

/* adds_up(row, count): whether the row passes the check that a model's rows get. */
static int adds_up(lua_State *L)
{
    size_t count = (size_t)luaL_checkinteger(L, 2);
    double unused;
    lua_settop(L, 1);
    lua_pushboolean(L, read_row(L, &unused, count, 0));
    return 1;
}

static size_t length_of(lua_State *L, const char *name, size_t most)
{
    size_t length = lua_getfield(L, MODEL, name) == LUA_TNIL ? 0 : mlb_prob_length(L, -1, most);
    lua_pop(L, 1);
    return length;
}

/* A model without symbols is a chain, whose states are what is seen. */
static ml_hmm read_model(lua_State *L, ml_arena *arena)
{
    ml_hmm hmm;
    luaL_checktype(L, MODEL, LUA_TTABLE);
    size_t states = length_of(L, "states", ML_HMM_MOST_STATES);
    size_t symbols = length_of(L, "symbols", ML_BN_MOST_ENTRIES);
    mlb_check(L, ml_hmm_open(&hmm, states, symbols > 0 ? symbols : states, arena));
    lua_getfield(L, MODEL, "start");
    bool is_sound = read_row(L, hmm.start, hmm.states, 1);
    lua_getfield(L, MODEL, "transitions");
    is_sound &= read_rows(L, &hmm, hmm.transitions, false);
    if (symbols > 0) {
        lua_getfield(L, MODEL, "emissions");
        is_sound &= read_rows(L, &hmm, hmm.emissions, true);
    }
    for (size_t state = 0; symbols == 0 && state < states; state++)
        hmm.emissions[state * hmm.width + state] = 1;
    if (!is_sound) {
        mlb_error(L, "the model was changed after it was made, and a row no longer adds up to 1.\n"
                     "Give its tables to prob.hmm or prob.chain again, which will say where.");
    }
    ml_hmm_complete(&hmm);
    return hmm;
}

/* Reads the list on top of the stack, and adds `unseen` steps to it. The function in the setting
 * `refuse_symbol` raises for an item that has no code. */
static ml_hmm_sequence read_sequence(lua_State *L, const ml_hmm *hmm, size_t number, size_t unseen,
                                     ml_arena *arena)
{
    int list = lua_gettop(L), codes = list + 1;
    size_t length = mlb_prob_length(L, list, MOST_STEPS);
    uint32_t *symbols = ML_TAKE(arena, symbols, (uint64_t)length + unseen);
    mlb_check(L, arena->status);
    luaL_argcheck(L, lua_getfield(L, SETTINGS, "codes") == LUA_TTABLE, SETTINGS, "no codes");
    for (size_t step = 0; step < length; step++) {
        lua_rawgeti(L, list, (lua_Integer)step + 1);
        lua_rawget(L, codes);
        lua_Integer code = lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (code < 1 || (uint64_t)code > hmm->symbols + 1) {
            luaL_argcheck(L, lua_getfield(L, SETTINGS, "refuse_symbol") == LUA_TFUNCTION, SETTINGS,
                          "");
            lua_pushinteger(L, (lua_Integer)number + 1);
            lua_pushinteger(L, (lua_Integer)step + 1);
            lua_call(L, 2, 0);
            mlb_check(L, ML_INVALID);
        }
        symbols[step] = (uint32_t)code - 1;
    }
    for (size_t step = length; step < length + unseen; step++)
        symbols[step] = (uint32_t)hmm->symbols;
    lua_pop(L, 2);
    return (ml_hmm_sequence){symbols, length + unseen};
}

/* The setting `unseen` adds steps without a symbol to each. */
static ml_hmm_sequence *read_sequences(lua_State *L, const ml_hmm *hmm, ml_arena *arena,
                                       size_t *count)
{
    size_t unseen = (size_t)mlb_integer_field(L, SETTINGS, "unseen", 0, MOST_STEPS, 0);
    lua_getfield(L, SETTINGS, "sequences");
    *count = mlb_prob_length(L, -1, MOST_STEPS);
    luaL_argcheck(L, *count > 0, SETTINGS, "no sequences");
    ml_hmm_sequence *sequences = ML_TAKE(arena, sequences, *count);
    mlb_check(L, arena->status);
    for (size_t s = 0; s < *count; s++) {
        lua_rawgeti(L, -1, (lua_Integer)s + 1);
        sequences[s] = read_sequence(L, hmm, s, unseen, arena);
    }
    lua_pop(L, 1);
    return sequences;
}

static ml_hmm_sequence read_one_sequence(lua_State *L, const ml_hmm *hmm, ml_arena *arena)
{
    size_t count;
    return read_sequences(L, hmm, arena, &count)[0];
}

/* A belief for each step, which stays in C until a script reads it. */
typedef struct {
    ml_arena arena;
    ml_chance *vectors;
    size_t steps, states, width;
} beliefs;

static void release_beliefs(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_arena_free(&((beliefs *)payload)->arena);
}

static const mlb_type BELIEFS = {"moonlab.Beliefs", sizeof(beliefs), 0, release_beliefs, false};

static ml_chance *push_beliefs(lua_State *L, const ml_hmm *hmm, size_t steps)
{
    beliefs *self = mlb_new(L, &BELIEFS);
    *self = (beliefs){{mlb_alloc(L)}, NULL, steps, hmm->states, hmm->width};
    ML_TAKE(&self->arena, self->vectors, (uint64_t)steps * hmm->width);
    mlb_check(L, self->arena.status);
    return self->vectors;
}

/* belief(beliefs, step, states) gives { [state] = chance }. */
static int belief(lua_State *L)
{
    const beliefs *self = mlb_object(L, 1, &BELIEFS);
    uint64_t step = (uint64_t)luaL_checkinteger(L, 2) - 1;
    luaL_argcheck(L, step < self->steps, 2, "no such step");
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_createtable(L, 0, (int)self->states);
    for (size_t state = 0; state < self->states; state++) {
        luaL_argcheck(L, lua_rawgeti(L, 3, (lua_Integer)state + 1) != LUA_TNIL, 3, "too few");
        lua_pushnumber(L, ml_chance_value(self->vectors[step * self->width + state]));
        lua_rawset(L, -3);
    }
    return 1;
}

static void set_impossible(lua_State *L, size_t sequence, size_t step)
{
    mlb_set_integer(L, "sequence", (lua_Integer)sequence + 1);
    mlb_set_integer(L, "impossible", (lua_Integer)step + 1);
}

/* The beliefs lie just under the result. */
static void set_beliefs(lua_State *L, size_t steps, double log_probability)
{
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "beliefs");
    mlb_set_integer(L, "steps", (lua_Integer)steps);
    mlb_set_number(L, "log_probability", log_probability);
}

static double share_done(size_t done, size_t all, char *text, size_t size)
{
    snprintf(text, size, "%zu steps", done);
    return (double)done / (double)all;
}

static ml_status step_smoothing(void *self, size_t budget)
{
    return ml_hmm_smoothing_step(self, budget);
}

static double smoothing_progress(void *engine, char *text, size_t size)
{
    const ml_hmm_smoothing *self = engine;
    size_t all = self->seen.length * (self->smooths ? 2 : 1);
    return share_done(self->filtered + self->smoothed, all, text, size);
}

/* forward(model, { smooths = }) gives the `beliefs` of so many `steps`. */
static int forward(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_hmm hmm = read_model(L, &run->arena);
    ml_hmm_sequence seen = read_one_sequence(L, &hmm, &run->arena);
    bool smooths = mlb_boolean_field(L, SETTINGS, "smooths", false);
    ml_hmm_smoothing self;
    mlb_check(L,
              ml_hmm_smoothing_open(&self, &hmm, push_beliefs(L, &hmm, seen.length), &run->arena));
    ml_hmm_smoothing_begin(&self, seen, smooths);
    self.trace = run->trace;
    const char *name = smooths ? "smoothing" : "filtering";
    if (mlb_prob_finish(L, (mlb_job){name, &self, step_smoothing, smoothing_progress}) ==
        ML_INVALID)
        set_impossible(L, 0, self.filtered);
    bool is_unfinished = smooths && self.smoothed < seen.length;
    set_beliefs(L, is_unfinished ? 0 : self.filtered, self.log_probability);
    return 1;
}

static ml_status step_particles(void *self, size_t budget)
{
    return ml_hmm_particles_step(self, budget);
}

static double particles_progress(void *engine, char *text, size_t size)
{
    const ml_hmm_particles *self = engine;
    return share_done(self->filtered, self->seen.length, text, size);
}

/* particles(model, { particles =, seed = }) gives as `forward` does, and its `restarts`. */
static int particles(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_hmm hmm = read_model(L, &run->arena);
    ml_hmm_particles self = {.hmm = &hmm, .trace = run->trace};
    self.seen = read_one_sequence(L, &hmm, &run->arena);
    self.count = mlb_integer_field(L, SETTINGS, "particles", 1, INT32_MAX, 1);
    self.random = ml_random_seeded(mlb_seed(L, SETTINGS), 0);
    self.beliefs = push_beliefs(L, &hmm, self.seen.length);
    mlb_check(L, ml_hmm_particles_begin(&self, &run->arena));
    mlb_job job = {"particles", &self, step_particles, particles_progress};
    if (mlb_prob_finish(L, job) == ML_INVALID)
        set_impossible(L, 0, self.filtered);
    set_beliefs(L, self.filtered, self.log_probability);
    mlb_set_integer(L, "restarts", (lua_Integer)self.restarts);
    return 1;
}

static ml_status step_viterbi(void *self, size_t budget)
{
    return ml_hmm_viterbi_step(self, budget);
}

static double viterbi_progress(void *engine, char *text, size_t size)
{
    const ml_hmm_viterbi *self = engine;
    return share_done(self->scored, self->seen.length, text, size);
}

/* viterbi(model, settings) gives the `path`, of the model's own states. */
static int viterbi(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_hmm hmm = read_model(L, &run->arena);
    ml_hmm_sequence seen = read_one_sequence(L, &hmm, &run->arena);
    ml_hmm_viterbi self;
    mlb_check(L, ml_hmm_viterbi_begin(&self, &hmm, seen, run->trace, &run->arena));
    ml_status status =
        mlb_prob_finish(L, (mlb_job){"Viterbi", &self, step_viterbi, viterbi_progress});
    if (status == ML_INVALID)
        set_impossible(L, 0, self.scored);
    if (status != ML_OK)
        return 1;
    mlb_set_number(L, "log_probability", self.log_probability);
    luaL_argcheck(L, lua_getfield(L, MODEL, "states") == LUA_TTABLE, MODEL, "no states");
    lua_createtable(L, (int)seen.length, 0);
    for (size_t step = 0; step < seen.length; step++) {
        lua_rawgeti(L, -2, self.path[step] + 1);
        lua_rawseti(L, -2, (lua_Integer)step + 1);
    }
    lua_setfield(L, -3, "path");
    lua_pop(L, 1);
    return 1;
}

static ml_status step_baum_welch(void *self, size_t budget)
{
    return ml_hmm_baum_welch_step(self, budget);
}

static double baum_welch_progress(void *engine, char *text, size_t size)
{
    const ml_hmm_baum_welch *self = engine;
    snprintf(text, size, "%.0f rounds, log probability %.6g", (double)self->rounds, self->previous);
    return (double)self->rounds / (double)self->most_rounds;
}

static void set_tables(lua_State *L, const ml_hmm *hmm)
{
    mlb_prob_push_chances(L, hmm->start, hmm->states, 1);
    lua_setfield(L, -2, "start");
    lua_createtable(L, (int)hmm->states, 0);
    lua_createtable(L, (int)hmm->states, 0);
    for (size_t state = 0; state < hmm->states; state++) {
        mlb_prob_push_chances(L, hmm->transitions + state * hmm->width, hmm->states, 1);
        lua_rawseti(L, -3, (lua_Integer)state + 1);
        mlb_prob_push_chances(L, hmm->emissions + state, hmm->symbols, hmm->width);
        lua_rawseti(L, -2, (lua_Integer)state + 1);
    }
    lua_setfield(L, -3, "emissions");
    lua_setfield(L, -2, "transitions");
}

/* baum_welch(model, { rounds =, tolerance =, smoothing = }) gives the model's new tables. */
static int baum_welch(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_hmm hmm = read_model(L, &run->arena);
    ml_hmm_baum_welch self = {.hmm = &hmm, .trace = run->trace};
    self.sequences = read_sequences(L, &hmm, &run->arena, &self.sequence_count);
    double rounds = mlb_number_field(L, SETTINGS, "rounds", 0, INFINITY, 1);
    self.most_rounds = (uint64_t)fmin(rounds, 0x1p62);
    self.tolerance = mlb_number_field(L, SETTINGS, "tolerance", 0, INFINITY, 0);
    self.pseudocount = mlb_number_field(L, SETTINGS, "smoothing", 0, 1e12, 0);
    mlb_check(L, ml_hmm_baum_welch_begin(&self, &run->arena));
    mlb_job job = {"Baum-Welch", &self, step_baum_welch, baum_welch_progress};
    if (mlb_prob_finish(L, job) == ML_INVALID)
        set_impossible(L, self.sequence, self.smoothing.filtered);
    mlb_set_integer(L, "rounds", (lua_Integer)self.rounds);
    mlb_set_boolean(L, "converged", self.has_converged);
    set_tables(L, &hmm);
    return 1;
}

static ml_status step_stationary(void *self, size_t budget)
{
    return ml_hmm_stationary_step(self, budget);
}

/* stationary(model, settings) gives each state's `shares`, and the closed `classes`. */
static int stationary(lua_State *L)
{
    mlb_prob_run *run = mlb_prob_open(L);
    ml_hmm chain = read_model(L, &run->arena);
    ml_hmm_stationary self;
    mlb_check(L, ml_hmm_stationary_begin(&self, &chain, &run->arena));
    if (mlb_prob_finish(L, (mlb_job){"the long run", &self, step_stationary}) == ML_OK) {
        mlb_set_integer(L, "classes", (lua_Integer)self.classes);
        mlb_prob_push_chances(L, self.shares, chain.states, 1);
        lua_setfield(L, -2, "shares");
    }
    return 1;
}

void mlb_open_markov_models(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"forward", forward},       {"belief", belief},
        {"particles", particles},   {"viterbi", viterbi},
        {"baum_welch", baum_welch}, {"stationary", stationary},
        {"adds_up", adds_up},       {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
    mlb_set_integer(L, "MOST_STATES", ML_HMM_MOST_STATES);
}
