/* The runs: backtracking, AC-3 and min-conflicts. Results give a value by its place, from 1. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "csp/ac3.h"
#include "csp/native/run.h"
#include "csp/repair.h"
#include "csp/search.h"
#include "support/native/tracer.h"

typedef struct {
    ml_csp_model model;
    mlb_csp_tests tests;
    ml_csp_search *search;
    ml_csp_ac3 ac3;
    ml_csp_repair repair;
    uint64_t wanted; /* solutions */
    bool may_go_on, wants_provider;

    ml_trace trace; /* hands each event to the function `observe` of the options */
    mlb_tracer tracer;
    int observe; /* on the stack */
} csp_run;

static void release(void *payload, ml_alloc *alloc)
{
    csp_run *run = payload;
    ml_csp_search_free(run->search);
    ml_csp_ac3_free(&run->ac3);
    ml_csp_repair_free(&run->repair);
    mlb_csp_tests_free(&run->tests, alloc);
    if (run->model.alloc)
        ml_csp_model_free(&run->model);
}

static const mlb_type BRIEF_RUN = {"moonlab.CspCall", sizeof(csp_run), MLB_CSP_PROVIDER, release,
                                   true};
static const mlb_type RUN = {"moonlab.CspRun", sizeof(csp_run), MLB_CSP_PROVIDER, release, false};

/* It gives ML_INTERRUPTED when `observe` returns true. */
static ml_status observe(void *self, const char *kind, const ml_field *fields, size_t count)
{
    csp_run *run = self;
    lua_State *L = run->tracer.L;
    ML_TRY(run->tracer.trace.emit(&run->tracer, kind, fields, count));
    lua_pushvalue(L, run->observe);
    lua_rawgeti(L, run->tracer.list, 1);
    lua_pushnil(L);
    lua_rawseti(L, run->tracer.list, 1);
    mlb_csp_tests_call(&run->tests, 1);
    bool stops = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return stops ? ML_INTERRUPTED : ML_OK;
}

static csp_run *open_run(lua_State *L, const mlb_type *type)
{
    luaL_checktype(L, MLB_CSP_MODEL, LUA_TTABLE);
    luaL_checktype(L, MLB_CSP_OPTIONS, LUA_TTABLE);
    lua_settop(L, MLB_CSP_OPTIONS);
    csp_run *run = type->closable ? mlb_new_scoped(L, type) : mlb_new(L, type);
    mlb_csp_read_model(L, &run->model);
    mlb_csp_tests_open(&run->tests, L, &run->model);
    if (lua_getfield(L, MLB_CSP_OPTIONS, "observe") == LUA_TFUNCTION)
        run->trace = (ml_trace){observe, run};
    lua_pop(L, 1);
    return run;
}

static const ml_trace *trace_of(const csp_run *run)
{
    return run->trace.emit ? &run->trace : NULL;
}

static ml_status take_steps(void *payload, size_t budget)
{
    csp_run *run = payload;
    /* A provider needs lasting places on the stack, so the loop is left to make one. */
    run->wants_provider = mlb_csp_tests_want_provider(&run->tests);
    if (run->wants_provider)
        return ML_OK;
    mlb_csp_tests_tick(&run->tests);
    if (run->search)
        return ml_csp_search_step(run->search, budget, run->wanted);
    return run->repair.model ? ml_csp_repair_step(&run->repair, budget)
                             : ml_csp_ac3_step(&run->ac3, budget);
}

static double describe_progress(void *payload, char *text, size_t size)
{
    const csp_run *run = payload;
    const ml_csp_report *report = run->search ? ml_csp_search_report(run->search) : NULL;
    if (report && run->wanted > report->solutions + 1)
        snprintf(text, size, "%" PRIu64 " solutions", report->solutions);
    else if (report)
        snprintf(text, size, "%" PRIu64 " assignments", report->assignments);
    else if (run->repair.model)
        snprintf(text, size, "%" PRIu64 " conflicts", run->repair.conflicts);
    else
        snprintf(text, size, "%" PRIu64 " revisions", run->ac3.revisions);
    return -1;
}

/* `cap` is the option that ML_LIMIT stands for. */
static const char *reason_for(ml_status status, const char *cap)
{
    switch (status) {
    case ML_TIMEOUT:
        return "seconds";
    case ML_NO_MEMORY:
        return "memory";
    case ML_INTERRUPTED:
        return "callback";
    case ML_LIMIT:
        return cap;
    default:
        return NULL;
    }
}

/* Runs the engine, and pushes the start of a result. */
static ml_status run_engine(lua_State *L, csp_run *run, const char *name, const char *cap)
{
    double seconds = mlb_number_field(L, MLB_CSP_OPTIONS, "seconds", 0, INFINITY, 0);
    mlb_job job = {name, run, take_steps, describe_progress, isinf(seconds) ? 0 : seconds};
    if (trace_of(run)) {
        lua_getfield(L, MLB_CSP_OPTIONS, "observe");
        run->observe = lua_gettop(L);
        lua_newtable(L);
        mlb_tracer_enter(&run->tracer, L, -1, NULL);
    }
    ml_status status;
    do {
        mlb_csp_tests_enter(&run->tests, L);
        status = mlb_run(L, &job);
        if (job.seconds > 0)
            job.seconds = fmax(job.seconds - job.elapsed, 1e-9);
    } while (run->wants_provider);
    const char *reason = reason_for(status, cap);
    lua_createtable(L, 0, 16);
    if (reason)
        mlb_set_string(L, "reason", reason);
    else
        mlb_check(L, status);
    mlb_set_integer(L, "checks", (lua_Integer)run->model.checks);
    mlb_csp_tests_report(&run->tests);
    return status;
}

static void start_search(lua_State *L, csp_run *run)
{
    static const char *const inferences[] = {"none", "forward", "arcs", "global", NULL};
    static const char *const orders[] = {"listed", "mrv", "degree", "mrv_degree", "weighted", NULL};
    static const char *const values[] = {"listed", "lcv", NULL};
    ml_csp_options options = {
        .inference = mlb_choice_field(L, MLB_CSP_OPTIONS, "inference", inferences, ML_CSP_GLOBAL),
        .order = mlb_choice_field(L, MLB_CSP_OPTIONS, "order", orders, ML_CSP_WEIGHTED),
        .least_constraining = mlb_choice_field(L, MLB_CSP_OPTIONS, "values", values, 0) == 1,
        .most_assignments = mlb_cap_field(L, MLB_CSP_OPTIONS, "assignments", 0, UINT64_MAX),
        .trace = trace_of(run),
    };
    mlb_check(L, ml_csp_search_new(&run->model, &options, &run->search));
}

/* The result has `places` when the search stands at a solution. */
static int continue_search(lua_State *L, csp_run *run)
{
    run->may_go_on = false;
    ml_status status = run_engine(L, run, "backtracking", "assignments");
    const ml_csp_report *report = ml_csp_search_report(run->search);
    mlb_set_integer(L, "assignments", (lua_Integer)report->assignments);
    mlb_set_integer(L, "backtracks", (lua_Integer)report->backtracks);
    mlb_set_integer(L, "restarts", (lua_Integer)report->restarts);
    mlb_set_integer(L, "count", (lua_Integer)report->solutions);
    if (status == ML_OK && !report->is_exhausted && report->solutions > 0) {
        lua_createtable(L, (int)run->model.variable_count, 0);
        for (uint32_t variable = 0; variable < run->model.variable_count; variable++) {
            lua_pushinteger(L, ml_csp_search_value(run->search, variable) + 1);
            lua_rawseti(L, -2, variable + 1);
        }
        lua_setfield(L, -2, "places");
    }
    run->may_go_on = status == ML_OK;
    return 1;
}

/* search(model, options) goes on until it has found the option's `solutions`. */
static int search(lua_State *L)
{
    csp_run *run = open_run(L, &BRIEF_RUN);
    run->wanted = mlb_cap_field(L, MLB_CSP_OPTIONS, "solutions", 0, UINT64_MAX);
    start_search(L, run);
    return continue_search(L, run);
}

/* start(model, options) gives a run for `next`. */
static int start(lua_State *L)
{
    csp_run *run = open_run(L, &RUN);
    start_search(L, run);
    run->may_go_on = true;
    for (int kept = MLB_CSP_MODEL; kept <= MLB_CSP_OPTIONS; kept++) {
        lua_pushvalue(L, kept);
        lua_setiuservalue(L, MLB_CSP_RUN, kept);
    }
    return 1;
}

/* next(run) goes on to one more solution. */
static int next(lua_State *L)
{
    lua_settop(L, 1);
    csp_run *run = mlb_object(L, 1, &RUN);
    if (!run->may_go_on)
        mlb_error(L, "csp.solutions: this search is under way, or was stopped by an error, and "
                     "cannot give another solution");
    lua_getiuservalue(L, 1, MLB_CSP_MODEL);
    lua_getiuservalue(L, 1, MLB_CSP_OPTIONS);
    lua_rotate(L, 1, -1);
    run->wanted++;
    return continue_search(L, run);
}

/* ac3(model, options) gives the places that each variable has `left`. */
static int ac3(lua_State *L)
{
    csp_run *run = open_run(L, &BRIEF_RUN);
    const ml_csp_state *state = &run->ac3.state;
    mlb_check(L, ml_csp_ac3_open(&run->ac3, &run->model, trace_of(run)));
    run_engine(L, run, "AC-3", NULL);
    mlb_set_integer(L, "revisions", (lua_Integer)run->ac3.revisions);
    mlb_set_boolean(L, "consistent", !state->has_failed);
    lua_createtable(L, (int)run->model.variable_count, 0);
    for (uint32_t variable = 0; variable < run->model.variable_count; variable++) {
        lua_Integer count = 0;
        lua_createtable(L, (int)state->sizes[variable], 0);
        for (uint32_t bit = ml_csp_next(state, variable, 0); bit != ML_CSP_NONE;
             bit = ml_csp_next(state, variable, bit + 1)) {
            lua_pushinteger(L, ml_csp_domain_of(&run->model, variable)->places[bit] + 1);
            lua_rawseti(L, -2, ++count);
        }
        lua_rawseti(L, -2, variable + 1);
    }
    lua_setfield(L, -2, "left");
    return 1;
}

/* repair(model, options) takes a place or 0 for each variable in the option `first_places`. */
static int repair(lua_State *L)
{
    csp_run *run = open_run(L, &BRIEF_RUN);
    ml_csp_repair_options options = {
        .most_steps = mlb_cap_field(L, MLB_CSP_OPTIONS, "steps", 0, UINT64_MAX),
        .noise = mlb_number_field(L, MLB_CSP_OPTIONS, "noise", 0, 1, 0),
        .random = ml_random_seeded(mlb_seed(L, MLB_CSP_OPTIONS), 0),
        .trace = trace_of(run),
    };
    if (lua_getfield(L, MLB_CSP_OPTIONS, "first_places") == LUA_TTABLE) {
        int list = lua_gettop(L);
        uint32_t *initial = mlb_scratch(L, run->model.variable_count, sizeof *initial);
        for (size_t variable = 0; variable < run->model.variable_count; variable++)
            initial[variable] = mlb_csp_index_at(L, list, variable, 0) - 1;
        options.initial = initial;
    }
    mlb_check(L, ml_csp_repair_open(&run->repair, &run->model, &options));
    run_engine(L, run, "min-conflicts", "steps");
    mlb_set_integer(L, "steps", (lua_Integer)run->repair.steps);
    mlb_set_integer(L, "conflicts", (lua_Integer)run->repair.conflicts);
    lua_createtable(L, (int)run->repair.placed, 0);
    for (uint32_t variable = 0; variable < run->model.variable_count; variable++) {
        uint32_t bit = run->repair.bits[variable];
        if (bit == ML_CSP_NONE)
            break;
        lua_pushinteger(L, ml_csp_domain_of(&run->model, variable)->places[bit] + 1);
        lua_rawseti(L, -2, variable + 1);
    }
    lua_setfield(L, -2, "places");
    return 1;
}

MLB_MODULE(csp)
{
    static const luaL_Reg functions[] = {{"search", search}, {"start", start},   {"next", next},
                                         {"ac3", ac3},       {"repair", repair}, {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
