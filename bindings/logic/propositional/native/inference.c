/* Runs a method of inference, and gives what it found as a Lua table. */
#include "logic/propositional/inference.h"

#include <math.h>
#include <stdio.h>

#include "logic/propositional/cdcl.h"
#include "logic/propositional/native/propositional.h"
#include "support/native/tracer.h"

/* A search makes millions of events in a second, and nobody reads them. */
enum { MOST_EVENTS = 100000 };
enum { SENTENCES = 1, SETTINGS };

static const ml_inference_method *const METHODS[] = {
    &ml_by_table,
    &ml_by_dpll,
    &ml_by_walksat,
    &ml_by_resolution,
    &ml_by_forward_chaining,
    &ml_by_backward_chaining,
};

/* NULL for "cdcl". */
static const ml_inference_method *chosen_method(lua_State *L)
{
    const char *names[ML_COUNT(METHODS) + 2] = {"cdcl"};
    for (size_t i = 0; i < ML_COUNT(METHODS); i++)
        names[i + 1] = METHODS[i]->name;
    int choice = mlb_choice_field(L, SETTINGS, "method", names, 0);
    return choice > 0 ? METHODS[choice - 1] : NULL;
}

static ml_inference_settings settings_for(lua_State *L, const ml_inference_method *method)
{
    static const char *const ORDERS[] = {"listed", "frequent", NULL};
    uint64_t cap = mlb_cap_field(L, SETTINGS, "cap", 0, UINT64_MAX);
    return (ml_inference_settings){
        .units = mlb_boolean_field(L, SETTINGS, "units", true),
        .pure = mlb_boolean_field(L, SETTINGS, "pure", true),
        .by_frequency = mlb_choice_field(L, SETTINGS, "order", ORDERS, 1) == 1,
        .noise = mlb_number_field(L, SETTINGS, "noise", 0, 1, 0.5),
        .seed = method == &ml_by_walksat ? mlb_seed(L, SETTINGS) : 0,
        .cap = cap,
    };
}

/* Pushes the result, with `satisfiable` and `model`, or else with `stopped`. */
static void push_result(lua_State *L, ml_status status, bool satisfiable, const int8_t *values)
{
    const ml_sentences *sentences = mlb_object(L, SENTENCES, &mlb_sentences_type);
    lua_newtable(L);
    if (status != ML_OK) {
        const char *limit = status == ML_LIMIT ? "cap" : "seconds";
        mlb_set_string(L, "stopped", status == ML_NO_MEMORY ? "memory" : limit);
        return;
    }
    mlb_set_boolean(L, "satisfiable", satisfiable);
    if (!satisfiable)
        return;
    lua_createtable(L, sentences->numbered, (int)sentences->names.count - sentences->auxiliaries);
    for (int32_t symbol = 1; symbol <= ml_symbol_count(sentences); symbol++) {
        if (ml_symbol_is_auxiliary(sentences, symbol))
            continue;
        mlb_push_symbol(L, sentences, symbol);
        lua_pushboolean(L, values[symbol] > 0);
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "model");
}

static int refuse(lua_State *L, const char *why)
{
    lua_pushnil(L);
    lua_pushstring(L, why);
    return 2;
}

static void release_cdcl(void *payload, ml_alloc *alloc)
{
    ml_cdcl *solver = *(ml_cdcl **)payload;
    if (solver)
        ml_cdcl_free(solver);
    ml_free(alloc, solver);
}

static int run_cdcl(lua_State *L, mlb_job *job, const ml_clauses *clauses)
{
    static const mlb_type type = {"moonlab.Solver", sizeof(ml_cdcl *), 0, release_cdcl, true};
    ml_cdcl **owner = mlb_new_scoped(L, &type);
    ml_cdcl *solver = *owner = ml_calloc(clauses->alloc, 1, sizeof *solver);
    if (!solver) {
        push_result(L, ML_NO_MEMORY, false, NULL);
        return 1;
    }
    mlb_watch watch = mlb_watch_start(L, job);
    ml_error error = {0};
    *solver = (ml_cdcl){mlb_watch_is_late, &watch, .heap.alloc = clauses->alloc};
    ml_status status = ml_cdcl_solve(solver, clauses, &error);
    if (status == ML_IO)
        mlb_check_error(L, status, &error);
    push_result(L, status, solver->satisfiable, solver->values);
    return 1;
}

typedef struct {
    ml_inference *inference;
    mlb_tracer tracer;
    ml_trace capped;
} run;

static void release_run(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_inference_free(((run *)payload)->inference);
}

static ml_status emit_capped(void *context, const char *kind, const ml_field *fields, size_t count)
{
    run *self = context;
    lua_State *L = self->tracer.L;
    if (lua_rawlen(L, self->tracer.list) < MOST_EVENTS)
        return self->tracer.trace.emit(&self->tracer, kind, fields, count);
    lua_pushboolean(L, true);
    lua_setfield(L, self->tracer.list, "cut");
    self->inference->trace = NULL;
    return ML_OK;
}

static ml_status step(void *self, size_t budget)
{
    return ml_inference_step(self, budget);
}

static double progress(void *self, char *text, size_t size)
{
    const ml_inference *inference = self;
    snprintf(text, size, "%llu %s", (unsigned long long)inference->counts[0],
             inference->method->counts[0]);
    return -1;
}

static void add_counts_and_proof(lua_State *L, ml_inference *inference)
{
    const ml_inference_method *method = inference->method;
    for (int i = 0; i < ML_INFERENCE_COUNTS && method->counts[i]; i++)
        mlb_set_integer(L, method->counts[i], (lua_Integer)inference->counts[i]);
    if (!method->prove || !inference->finished || inference->satisfiable)
        return;
    mlb_tracer tracer;
    lua_newtable(L);
    mlb_check(L, method->prove(inference, mlb_tracer_enter(&tracer, L, -1, NULL)));
    lua_setfield(L, -2, "proof");
}

static int run_method(lua_State *L, mlb_job *job, const ml_inference_method *method,
                      const ml_clauses *clauses)
{
    static const mlb_type type = {"moonlab.Inference", sizeof(run), 0, release_run, true};
    const ml_sentences *sentences = mlb_object(L, SENTENCES, &mlb_sentences_type);
    run *self = mlb_new_scoped(L, &type);
    ml_status status =
        ml_inference_new(method, sentences, clauses, settings_for(L, method), &self->inference);
    if (status == ML_LIMIT)
        return refuse(L, "table");
    if (status == ML_INVALID) {
        refuse(L, "horn");
        lua_pushinteger(L, clauses->ends[ml_first_clause_not_horn(clauses)].origin + 1);
        return 3;
    }
    if (status != ML_OK) {
        push_result(L, status, false, NULL);
        return 1;
    }
    ml_inference *inference = self->inference;
    if (lua_getfield(L, SETTINGS, "events") == LUA_TTABLE) {
        mlb_tracer_enter(&self->tracer, L, -1, NULL);
        self->capped = (ml_trace){emit_capped, self};
        inference->trace = &self->capped;
    }
    job->self = inference;
    job->step = step;
    job->progress = progress;
    status = mlb_run(L, job);
    push_result(L, status, inference->satisfiable, inference->values);
    add_counts_and_proof(L, inference);
    return 1;
}

/* Gives the result the clauses that the events name by number. */
static void add_clauses(lua_State *L, const ml_clauses *clauses)
{
    lua_createtable(L, (int)clauses->count, 0);
    for (uint32_t index = 0; index < clauses->count; index++) {
        ml_disjunction clause = ml_clause_at(clauses, index);
        lua_createtable(L, (int)clause.length, 1);
        for (uint32_t i = 0; i < clause.length; i++) {
            lua_pushinteger(L, clause.literals[i]);
            lua_rawseti(L, -2, i + 1);
        }
        mlb_set_integer(L, "sentence", clauses->ends[index].origin + 1);
        lua_rawseti(L, -2, index + 1);
    }
    lua_setfield(L, -2, "clauses");
}

/* infer(sentences, settings), which fills `settings.events` if that is a table. A problem that the
 * method cannot take gives nil and "table", "distribution", or "horn" and a sentence's place. */
int mlb_infer(lua_State *L)
{
    ml_sentences *sentences = mlb_claim(L, SENTENCES, &mlb_sentences_type);
    luaL_checktype(L, SETTINGS, LUA_TTABLE);
    const ml_inference_method *method = chosen_method(L);
    mlb_job job = {"logic", .seconds = mlb_number_field(L, SETTINGS, "seconds", 0, INFINITY, 0)};
    bool is_traced = lua_getfield(L, SETTINGS, "events") == LUA_TTABLE;
    ml_clauses *clauses = mlb_new_clauses(L);
    ml_status status = ML_OK;
    if (!method || !method->needs_no_clauses) {
        bool is_horn = method && method->needs_horn_clauses;
        status =
            ml_clauses_convert(sentences, is_horn ? ML_BY_DISTRIBUTION : ML_BY_DEFINITION, clauses);
    }
    if (status == ML_LIMIT)
        return refuse(L, "distribution");
    if (status != ML_OK) {
        push_result(L, status, false, NULL);
        return 1;
    }
    int results = method ? run_method(L, &job, method, clauses) : run_cdcl(L, &job, clauses);
    if (results == 1 && is_traced)
        add_clauses(L, clauses);
    return results;
}
