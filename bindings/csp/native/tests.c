/* Calls of the user's tests. A relation is a list: the function, and then the values of each of its
 * variables. To the compiler, all the tests are one fitness: see moonlab.csp.dispatch. */
#include "csp/native/run.h"
#include "rules/native/genes.h"

/* A run with fewer calls does not even write that fitness. */
enum { CALLS_BEFORE_COMPILING = 20000, ROOM_FOR_A_CALL = 8 };

/* What a test gives, as the fitness tells it. */
enum { GIVES_NIL = 1, GIVES_FALSE = 2, GIVES_TRUE = 4, GIVES_A_NUMBER = 8 };

static uint32_t arity_of(const ml_csp_model *model, uint32_t relation)
{
    return model->constraints[model->relations[relation].constraint].count;
}

/* Pushes the relation, its function and the arguments. */
static void push_call(const mlb_csp_tests *tests, uint32_t relation, const uint32_t *places)
{
    lua_State *L = tests->L;
    uint32_t arity = arity_of(tests->model, relation);
    luaL_checkstack(L, (int)arity + ROOM_FOR_A_CALL, "a test has too many variables");
    if (lua_rawgeti(L, tests->relations, (lua_Integer)relation + 1) != LUA_TTABLE)
        mlb_error(L, "the model lacks a relation");
    int list = lua_gettop(L);
    lua_rawgeti(L, list, 1);
    for (uint32_t i = 0; i < arity; i++) {
        if (lua_rawgeti(L, list, (lua_Integer)i + 2) != LUA_TTABLE)
            mlb_error(L, "a relation lacks a list of values");
        lua_rawgeti(L, -1, (lua_Integer)places[i] + 1);
        lua_replace(L, -2);
    }
}

static _Noreturn void refuse_number(const mlb_csp_tests *tests, uint32_t relation,
                                    const uint32_t *places)
{
    lua_State *L = tests->L;
    int answer = lua_gettop(L), function = answer + 2;
    push_call(tests, relation, places);
    int last = lua_gettop(L);
    mlb_show(L, function + 1);
    for (int i = function + 2; i <= last; i++) {
        lua_pushliteral(L, ", ");
        mlb_show(L, i);
        lua_concat(L, 3);
    }
    const char *arguments = lua_tostring(L, -1);
    mlb_error_in(L, function,
                 "test(%s) returned %s.\nIt must return true or false: in Lua, 0 counts as true.",
                 arguments, mlb_show(L, answer));
}

void mlb_csp_tests_call(const mlb_csp_tests *tests, int arguments)
{
    if (tests->provider)
        mlb_provider_leave(tests->provider);
    lua_call(tests->L, arguments, 1);
    if (tests->provider)
        mlb_provider_doubt(tests->provider);
}

static int interpret(const mlb_csp_tests *tests, uint32_t relation, const uint32_t *places)
{
    lua_State *L = tests->L;
    push_call(tests, relation, places);
    mlb_csp_tests_call(tests, (int)arity_of(tests->model, relation));
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER)
        refuse_number(tests, relation, places);
    bool holds = lua_toboolean(L, -1);
    lua_pop(L, 2);
    return holds ? GIVES_TRUE : type == LUA_TNIL ? GIVES_NIL : GIVES_FALSE;
}

static ml_status call_test(void *self, uint32_t relation, const uint32_t *places, bool *holds)
{
    mlb_csp_tests *tests = self;
    /* The interpreter is quicker without the fitness in between. It also explains a number. */
    bool is_compiled = tests->provider && mlb_provider_turn(tests->provider);
    double answer = 0;
    if (is_compiled) {
        const ml_fitness *fitness = mlb_provider_fitness(tests->provider);
        const int64_t *starts = tests->genes + ((size_t)relation + 1) * tests->length;
        tests->genes[0] = starts[0];
        for (uint32_t i = 0, arity = arity_of(tests->model, relation); i < arity; i++)
            tests->genes[i + 1] = starts[i + 1] + places[i];
        ML_TRY(fitness->evaluate(fitness->self, tests->genes, &answer));
    }
    if (!is_compiled || answer == GIVES_A_NUMBER)
        answer = interpret(tests, relation, places);
    tests->answers[relation] |= (uint8_t)answer;
    *holds = answer == GIVES_TRUE;
    return ML_OK;
}

void mlb_csp_tests_open(mlb_csp_tests *tests, lua_State *L, ml_csp_model *model)
{
    bool is_given = lua_getfield(L, MLB_CSP_OPTIONS, "compile") == LUA_TBOOLEAN;
    tests->must_compile = is_given && lua_toboolean(L, -1);
    tests->may_compile = !is_given || tests->must_compile;
    lua_pop(L, 1);
    tests->why =
        tests->may_compile ? "the job was over before compiling could pay" : "compile is false";
    tests->model = model;
    tests->answers = ml_calloc(model->alloc, model->relation_count, sizeof *tests->answers);
    mlb_check(L, tests->answers ? ML_OK : ML_NO_MEMORY);
    model->tester = (ml_csp_tester){call_test, tests};
}

bool mlb_csp_tests_want_provider(const mlb_csp_tests *tests)
{
    return tests->may_compile && !tests->provider && tests->model->relation_count > 0 &&
           (tests->must_compile || tests->model->checks >= CALLS_BEFORE_COMPILING);
}

static ml_status read_starts(mlb_csp_tests *tests, int starts)
{
    const ml_csp_model *model = tests->model;
    for (uint32_t relation = 0; relation < model->relation_count; relation++)
        tests->length = ML_MAX(tests->length, arity_of(model, relation) + 1);
    tests->genes =
        ml_calloc(model->alloc, model->relation_count + 1, tests->length * sizeof *tests->genes);
    if (!tests->genes)
        return ML_NO_MEMORY;
    size_t used = 0;
    for (uint32_t relation = 0; relation < model->relation_count; relation++) {
        int64_t *own = tests->genes + ((size_t)relation + 1) * tests->length;
        for (uint32_t i = 0; i <= arity_of(model, relation); i++)
            own[i] = mlb_csp_index_at(tests->L, starts, used++, 1);
    }
    return ML_OK;
}

static void make_provider(mlb_csp_tests *tests)
{
    lua_State *L = tests->L;
    int subject = lua_gettop(L) + 1;
    mlb_push_library(L, "moonlab.csp.dispatch", "write");
    lua_pushvalue(L, tests->relations);
    lua_pushboolean(L, tests->must_compile);
    lua_call(L, 2, 1);
    tests->may_compile = lua_istable(L, subject);
    tests->why = "the tests are too many different functions, or have too many variables";
    if (tests->may_compile) {
        mlb_check(L, read_starts(tests, mlb_csp_push_list(L, subject, "starts")));
        mlb_genes shape = {ML_GENE_INTEGER, tests->length, 0, 2 * (int64_t)ML_CSP_MOST};
        tests->provider = mlb_provider_for_fitness(L, subject, MLB_CSP_OPTIONS, shape);
        mlb_provider_allow_changes(tests->provider);
        mlb_provider_count_earlier_calls(tests->provider, tests->model->checks);
        lua_setiuservalue(L, MLB_CSP_RUN, MLB_CSP_PROVIDER);
    }
    lua_settop(L, subject - 1);
}

void mlb_csp_tests_enter(mlb_csp_tests *tests, lua_State *L)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    tests->L = L;
    tests->relations = mlb_csp_push_list(L, MLB_CSP_MODEL, "relations");
    if (mlb_csp_tests_want_provider(tests))
        make_provider(tests);
    if (tests->provider) {
        lua_getiuservalue(L, MLB_CSP_RUN, MLB_CSP_PROVIDER);
        mlb_provider_enter(L, -1);
    }
}

/* When all the answers are remembered, there is nothing left to compile for. */
void mlb_csp_tests_tick(mlb_csp_tests *tests)
{
    if (tests->provider && tests->model->checks > tests->ticked)
        mlb_provider_tick(tests->provider);
    tests->ticked = tests->model->checks;
}

void mlb_csp_tests_report(const mlb_csp_tests *tests)
{
    lua_State *L = tests->L;
    if (tests->provider) {
        mlb_provider_report(tests->provider);
    } else if (tests->model->relation_count > 0) {
        mlb_set_boolean(L, "compiled", false);
        mlb_set_string(L, "why", tests->why);
    }
    for (uint32_t relation = 0; relation < tests->model->relation_count; relation++) {
        if (tests->answers[relation] == GIVES_NIL) {
            mlb_set_integer(L, "silent", relation + 1);
            break;
        }
    }
}

void mlb_csp_tests_free(mlb_csp_tests *tests, ml_alloc *alloc)
{
    ml_free(alloc, tests->genes);
    ml_free(alloc, tests->answers);
}
