/* moonlab.native.logic. A fault in the user's clauses comes back as nil and a message. */
#include <math.h>
#include <stdio.h>

#include "logic/native/values.h"
#include "support/native/tracer.h"

enum { DEFAULT_MEGABYTES = 1024, MOST_MEGABYTES = 4096, QUICK_BUDGET = 256, KINDS = 2 };

static void release_kb(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_kb_free(*(ml_kb **)payload);
}

static void release_query(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_query_free(*(ml_query **)payload);
    *(ml_query **)payload = NULL;
}

static const mlb_type KB = {"moonlab.KnowledgeBase", sizeof(ml_kb *), 0, release_kb};
static const mlb_type QUERY = {"moonlab.Query", sizeof(ml_query *), 0, release_query};
static const mlb_type SCOPED = {"moonlab.ScopedQuery", sizeof(ml_query *), 0, release_query, true};

static ml_kb *check_kb(lua_State *L)
{
    return *(ml_kb **)mlb_object(L, 1, &KB);
}

/* new(base) shares the library of `base`. Without one, it has the built-in predicates alone. */
static int new_kb(lua_State *L)
{
    ml_kb *base = lua_isnoneornil(L, 1) ? NULL : check_kb(L);
    ml_kb **kb = mlb_new(L, &KB);
    mlb_check(L, base ? ml_kb_new_sharing(base, kb) : ml_kb_new(mlb_alloc(L), kb));
    return 1;
}

/* predicates(kb) gives a list of { name =, arity = }. */
static int predicates(lua_State *L)
{
    const ml_kb *kb = check_kb(L);
    const char *name;
    uint32_t arity;
    lua_newtable(L);
    for (size_t cursor = 0; ml_kb_next_predicate(kb, &cursor, &name, &arity);) {
        lua_pushstring(L, name);
        lua_createtable(L, 0, 2);
        lua_insert(L, -2);
        lua_setfield(L, -2, "name");
        mlb_set_integer(L, "arity", arity);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

/* Gives nil, the message, and the name of the unknown predicate when that is the fault. */
static int fault(lua_State *L, const ml_query *query, ml_status status)
{
    if (status != ML_INVALID)
        mlb_check(L, status);
    lua_pushnil(L);
    lua_pushstring(L, ml_query_error(query)->text);
    lua_pushstring(L, ml_query_unknown(query));
    return 3;
}

#define FOR_EACH_VARIABLE(query, pair)                                                             \
    for (ml_term rest = ml_query_variables(query), pair;                                           \
         rest != ML_KNOWN(NIL) && ((pair) = ml_term_argument(query, rest, 1));                     \
         rest = ml_term_argument(query, rest, 2))

static const char *name_of(const ml_query *query, ml_term pair)
{
    return ml_term_name(query, ml_term_argument(query, pair, 1), NULL);
}

/* Pushes the variables' names, and gives the variables their values from options.with. */
static void bind_variables(ml_query *query, void *user)
{
    lua_State *L = user;
    bool given = lua_getfield(L, 3, "with") == LUA_TTABLE;
    int with = lua_gettop(L), known = with + 1, names = with + 2;
    lua_newtable(L);
    lua_newtable(L);
    FOR_EACH_VARIABLE(query, pair)
    {
        lua_pushstring(L, name_of(query, pair));
        lua_pushvalue(L, -1);
        lua_rawseti(L, names, (lua_Integer)lua_rawlen(L, names) + 1);
        if (given && lua_rawget(L, with) != LUA_TNIL) {
            ml_term value = mlb_to_term(L, query, names + 1, known, false);
            ml_term_unify(query, ml_term_argument(query, pair, 2), value);
        }
        lua_settop(L, names);
    }
}

/* open(kb, text, options) gives a query and the names of its variables. */
static int open_query(lua_State *L)
{
    static const char *const readings[] = {"goal", "clauses", "library", NULL};
    size_t size;
    const char *text = luaL_checklstring(L, 2, &size);
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
    lua_Integer megabytes =
        mlb_integer_field(L, 3, "megabytes", 1, MOST_MEGABYTES, DEFAULT_MEGABYTES);
    ml_query_options options = {
        .reading = (ml_query_reading)mlb_choice_field(L, 3, "reading", readings, ML_READ_GOAL),
        .memory = (uint64_t)megabytes << 20,
        .proving = mlb_boolean_field(L, 3, "proofs", false),
        .loop_check = mlb_boolean_field(L, 3, "loop_check", true),
    };
    /* Without a seed, the program's generator is drawn from only when a goal asks for a number. */
    if (lua_getfield(L, 3, "seed") == LUA_TNIL)
        options.random = &mlb_context_of(L)->random;
    options.seed = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    ml_query **query = mlb_new(L, &QUERY);
    ml_status status = ml_query_new(check_kb(L), text, size, options, query);
    if (status == ML_OK)
        status = ml_query_protect(*query, bind_variables, L);
    if (status != ML_OK)
        return fault(L, *query, status);
    lua_pushvalue(L, 4);
    lua_insert(L, -2);
    return 2;
}

typedef struct {
    lua_State *L;
    ml_query *query;
    ml_query_listener listener;
    int output;
    uint64_t most_inferences;
    bool found, proving;
} attempt;

static void output(void *self, const char *text, size_t size)
{
    const attempt *run = self;
    luaL_checkstack(run->L, 2, NULL);
    lua_pushvalue(run->L, run->output);
    lua_pushlstring(run->L, text, size);
    lua_call(run->L, 1, 0);
}

/* ML_TIMEOUT also stands for the limit on inferences. */
static ml_status step(void *self, size_t budget)
{
    attempt *run = self;
    uint64_t done = ml_query_inferences(run->query);
    if (done > run->most_inferences)
        return ML_TIMEOUT;
    budget = (size_t)ML_MIN(budget, run->most_inferences - done + 1);
    return ml_query_step(run->query, budget, &run->listener, &run->found);
}

static double progress(void *self, char *text, size_t size)
{
    snprintf(text, size, "%.0f million inferences",
             (double)ml_query_inferences(((attempt *)self)->query) / 1e6);
    return -1;
}

static void push_answer(ml_query *query, void *user)
{
    const attempt *run = user;
    lua_State *L = run->L;
    lua_newtable(L);
    FOR_EACH_VARIABLE(query, pair)
    {
        if (*name_of(query, pair) == '_')
            continue;
        lua_pushstring(L, name_of(query, pair));
        mlb_push_term(L, query, ml_term_argument(query, pair, 2), KINDS);
        lua_rawset(L, -3);
    }
    if (run->proving)
        mlb_push_proof(L, query, KINDS);
    else
        lua_pushnil(L);
}

/* next(query, kinds, options) gives "answer", "end", "limit" or "memory", and the inferences so
 * far. Then come an answer's values and its proof, or the message about memory. */
static int next_answer(lua_State *L)
{
    luaL_checktype(L, KINDS, LUA_TTABLE);
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
    ml_query **owner = mlb_claim(L, 1, &QUERY);
    if (!*owner) {
        lua_pushliteral(L, "end");
        return 1;
    }
    attempt run = {L, *owner, {.self = &run}, .proving = mlb_boolean_field(L, 3, "proofs", false)};
    run.most_inferences = mlb_integer_field(L, 3, "max_inferences", 0, INT64_MAX, INT64_MAX);
    mlb_job job = {"logic", &run, step, progress,
                   mlb_number_field(L, 3, "seconds", 0, INFINITY, 0)};
    mlb_tracer tracer;
    if (lua_getfield(L, 3, "events") == LUA_TTABLE)
        run.listener.trace = mlb_tracer_enter(&tracer, L, -1, NULL);
    if (lua_getfield(L, 3, "output") != LUA_TNIL)
        run.listener.output = output;
    run.output = lua_gettop(L);

    /* Until the engine returns in good order this call owns it, so any error frees it. */
    ml_query **scoped = mlb_new_scoped(L, &SCOPED);
    *scoped = *owner;
    *owner = NULL;
    ml_status status = step(&run, QUICK_BUDGET);
    if (status == ML_PAUSED)
        status = mlb_run(L, &job);
    int top = lua_gettop(L);
    lua_pushstring(L, status == ML_TIMEOUT ? "limit" : run.found ? "answer" : "end");
    lua_pushinteger(L, (lua_Integer)ml_query_inferences(run.query));
    if (status == ML_OK && run.found)
        status = ml_query_protect(run.query, push_answer, &run);
    if (ml_query_ran_out_of_memory(run.query)) {
        lua_pushliteral(L, "memory");
        lua_pushinteger(L, (lua_Integer)ml_query_inferences(run.query));
        lua_pushstring(L, ml_query_error(run.query)->text);
        return 3;
    }
    if (status != ML_OK && status != ML_TIMEOUT)
        return fault(L, run.query, status);
    if (run.found) {
        *owner = *scoped;
        *scoped = NULL;
    }
    return lua_gettop(L) - top;
}

static int close_query(lua_State *L)
{
    release_query(mlb_object(L, 1, &QUERY), NULL);
    return 0;
}

static void push_text(ml_query *query, void *user)
{
    lua_State *L = user;
    lua_newtable(L);
    size_t size;
    const char *text = ml_term_text(query, mlb_to_term(L, query, 2, lua_gettop(L), true), 0, &size);
    lua_pushlstring(L, text, size);
}

/* show(kb, value) writes a value as a term, with the knowledge base's operators. */
static int show(lua_State *L)
{
    lua_settop(L, 2);
    ml_query **query = mlb_new_scoped(L, &SCOPED);
    ml_query_options options = {ML_READ_CLAUSES, (uint64_t)DEFAULT_MEGABYTES << 20};
    ml_status status = ml_query_new(check_kb(L), "", 0, options, query);
    if (status == ML_OK)
        status = ml_query_protect(*query, push_text, L);
    return status == ML_OK ? 1 : fault(L, *query, status);
}

MLB_MODULE(logic)
{
    static const luaL_Reg functions[] = {
        {"new", new_kb},       {"predicates", predicates}, {"open", open_query},
        {"next", next_answer}, {"close", close_query},     {"show", show},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    return 1;
}
