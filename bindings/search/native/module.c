/* moonlab.native.search */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "platform/machine.h"
#include "search/alphabetical.h"
#include "search/native/data.h"
#include "search/native/run.h"

static const char *const TIES[] = {"fifo", "lifo", "low_h", "alphabetical", NULL};
static const char *const REPEATS[] = {"graph", "path", "parent", "tree", NULL};
static const char *const GOAL_TESTS[] = {"expansion", "generation", NULL};

/* The arguments of start and solve. */
enum { OPTIONS = 1, FORWARD, BACKWARD, EVENTS };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_search_run *run = payload;
    ml_search_free(run->search);
    mlb_side_free(&run->sides[0]);
    mlb_side_free(&run->sides[1]);
}

/* The user values are what the sides keep. One run ends with its call, and the other lasts. */
static const mlb_type BRIEF_RUN = {"moonlab.BriefSearch", sizeof(mlb_search_run), 2, release, true};
static const mlb_type RUN = {"moonlab.Search", sizeof(mlb_search_run), 2, release};

static const ml_search_algorithm *read_algorithm(lua_State *L)
{
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    bool is_named = lua_getfield(L, OPTIONS, "algorithm") == LUA_TSTRING;
    const ml_search_algorithm *algorithm = is_named ? ml_search_find(lua_tostring(L, -1)) : NULL;
    if (!algorithm)
        mlb_error(L, "the engine has no search %s", mlb_show(L, -1));
    lua_pop(L, 1);
    return algorithm;
}

static ml_search_options read_options(lua_State *L)
{
    ml_search_options options = ml_search_defaults(read_algorithm(L));
    options.ties = mlb_choice_field(L, OPTIONS, "ties", TIES, options.ties);
    options.repeats = mlb_choice_field(L, OPTIONS, "repeats", REPEATS, options.repeats);
    options.early_goal = mlb_choice_field(L, OPTIONS, "goal_test", GOAL_TESTS, 0);
    options.reverse = mlb_boolean_field(L, OPTIONS, "reverse", options.reverse);
    options.reopen = mlb_boolean_field(L, OPTIONS, "reopen", options.reopen);
    options.weight = mlb_number_field(L, OPTIONS, "weight", 0, DBL_MAX, options.weight);
    options.max_nodes = mlb_cap_field(L, OPTIONS, "max_nodes", 0, options.max_nodes);
    options.depth = mlb_cap_field(L, OPTIONS, "depth", 0, options.depth);
    options.width = mlb_cap_field(L, OPTIONS, "width", 1, options.width);
    options.listed = mlb_cap_field(L, OPTIONS, "listed", 0, options.listed);
    return options;
}

static bool has_field(lua_State *L, int table, const char *name)
{
    bool has = lua_getfield(L, table, name) != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

/* Pushes the run, and above it the providers of a brief run. */
static mlb_search_run *open_run(lua_State *L, const mlb_type *type)
{
    lua_settop(L, EVENTS);
    ml_search_options options = read_options(L);
    mlb_search_run *run = type->closable ? mlb_new_scoped(L, type) : mlb_new(L, type);
    int owner = lua_gettop(L);
    run->algorithm = options.algorithm;
    run->traced = mlb_boolean_field(L, OPTIONS, "trace", false);
    run->side_count = options.algorithm->two_sided ? 2 : 1;
    ml_search_side sides[2] = {0};
    for (int i = 0; i < run->side_count; i++) {
        sides[i] = mlb_side_open(&run->sides[i], L, FORWARD + i, OPTIONS, run->traced);
        if (type->closable && run->sides[i].provider)
            mlb_close_later(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, owner, i + 1);
    }
    bool is_data = sides[0].network;
    if (run->side_count == 2 &&
        (is_data ? !sides[1].network || sides[0].network->data != sides[1].network->data
                 : sides[1].network != NULL))
        mlb_error(L, "the two sides of a search must be of one problem");
    ml_search_problem problem = {sides[0], sides[1], has_field(L, FORWARD, "goal"),
                                 has_field(L, FORWARD, "cost"), has_field(L, FORWARD, "heuristic")};
    mlb_check(L, ml_search_new(&problem, &options, mlb_alloc(L), &run->search));
    run->steppable = true;
    return run;
}

static void enter(lua_State *L, mlb_search_run *run, int owner, int events)
{
    if (run->side_count == 1 && run->sides[0].provider)
        mlb_provider_allow_changes(run->sides[0].provider);
    for (int i = 0; i < run->side_count; i++) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_getiuservalue(L, owner, i + 1);
        mlb_side_enter(&run->sides[i], L, run->traced ? events : 0);
    }
}

static ml_status take_steps(void *payload, size_t budget)
{
    mlb_search_run *run = payload;
    for (int i = 0; i < run->side_count; i++)
        if (run->sides[i].provider)
            mlb_provider_tick(run->sides[i].provider);
    return ml_search_step(run->search, budget);
}

static double describe_progress(void *payload, char *text, size_t size)
{
    const ml_search_report *report = ml_search_report_of(((mlb_search_run *)payload)->search);
    snprintf(text, size, "%" PRIu64 " expanded", report->expanded);
    return -1;
}

/* solve(options, forward, backward, events) gives the result. After explore it also gives the run,
 * which holds the states. */
static int solve(lua_State *L)
{
    bool lasts = read_algorithm(L)->explores;
    mlb_search_run *run = open_run(L, lasts ? &RUN : &BRIEF_RUN);
    mlb_job job = {run->algorithm->name, run, take_steps, describe_progress,
                   mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0)};
    enter(L, run, EVENTS + 1, EVENTS);
    run->steppable = false;
    ml_status status = mlb_run(L, &job);
    run->seconds = job.elapsed;
    mlb_search_push_result(L, run, status);
    if (!lasts)
        return 1;
    lua_pushvalue(L, EVENTS + 1);
    return 2;
}

/* start(options, forward, backward) gives a run for step. */
static int start(lua_State *L)
{
    open_run(L, &RUN);
    lua_pushvalue(L, EVENTS + 1);
    return 1;
}

/* step(run, events) expands one node, and gives the result when that ends the search. */
static int step(lua_State *L)
{
    lua_settop(L, 2);
    mlb_search_run *run = mlb_claim(L, 1, &RUN);
    if (!run->steppable)
        mlb_error(L, "this search has ended, or was stopped by an error, and cannot go on");
    enter(L, run, 1, 2);
    run->steppable = false;
    double started = ml_clock();
    ml_status status = take_steps(run, 1);
    run->seconds += ml_clock() - started;
    run->steppable = status == ML_PAUSED;
    if (run->steppable)
        return 0;
    mlb_search_push_result(L, run, status);
    return 1;
}

/* states(run) gives all the states that explore reached. */
static int states(lua_State *L)
{
    mlb_search_run *run = mlb_claim(L, 1, &RUN);
    luaL_argcheck(L, run->algorithm->explores, 1, "not a run of explore");
    enter(L, run, 1, 0);
    lua_newtable(L);
    for (uint32_t nth = 0; nth < ml_search_report_of(run->search)->reached; nth++) {
        double depth;
        mlb_poll(L);
        mlb_decode(run->sides[0].codec, ml_search_reached(run->search, nth, &depth));
        lua_rawseti(L, -2, (lua_Integer)nth + 1);
    }
    return 1;
}

/* is_two_sided(options) tells whether their algorithm also needs the problem from its goal. */
static int is_two_sided(lua_State *L)
{
    lua_pushboolean(L, read_algorithm(L)->two_sided);
    return 1;
}

/* precedes(a, b) tells whether one text comes before another in the alphabet. */
static int precedes(lua_State *L)
{
    size_t a_size, b_size;
    const char *a = luaL_checklstring(L, 1, &a_size), *b = luaL_checklstring(L, 2, &b_size);
    lua_pushboolean(L, ml_text_compare((const uint8_t *)a, a_size, (const uint8_t *)b, b_size) < 0);
    return 1;
}

MLB_MODULE(search)
{
    static const luaL_Reg functions[] = {{"solve", solve},
                                         {"start", start},
                                         {"step", step},
                                         {"states", states},
                                         {"grid", mlb_search_grid},
                                         {"graph", mlb_search_graph},
                                         {"is_two_sided", is_two_sided},
                                         {"precedes", precedes},
                                         {NULL, NULL}};
    luaL_newlib(L, functions);
    return 1;
}
