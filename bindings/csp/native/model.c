/* From Lua's flat lists to the engine's model. The user's mistakes have been explained by now. */
#include <math.h>

#include "csp/native/run.h"

int mlb_csp_push_list(lua_State *L, int table, const char *name)
{
    if (lua_getfield(L, table, name) != LUA_TTABLE)
        mlb_error(L, "the model has no list of %s", name);
    return lua_gettop(L);
}

static double number_at(lua_State *L, int list, size_t nth)
{
    int is_number;
    lua_rawgeti(L, list, (lua_Integer)nth + 1);
    double number = lua_tonumberx(L, -1, &is_number);
    lua_pop(L, 1);
    return is_number ? number : NAN;
}

uint32_t mlb_csp_index_at(lua_State *L, int list, size_t nth, uint32_t least)
{
    double index = number_at(L, list, nth);
    if (!(index >= least && index <= ML_CSP_MOST))
        mlb_error(L, "the problem is too large: no list in it may be longer than %d", ML_CSP_MOST);
    return (uint32_t)index;
}

/* Room for reading one list. */
typedef struct {
    double *numbers;
    uint32_t *indices;
    size_t number_capacity, index_capacity;
} scratch;

static void release_scratch(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((scratch *)payload)->numbers);
    ml_free(alloc, ((scratch *)payload)->indices);
}

static const double *read_numbers(lua_State *L, int list, size_t count, scratch *room)
{
    mlb_check(L, ML_RESERVE(mlb_alloc(L), room->numbers, room->number_capacity, count + 1));
    for (size_t i = 0; i < count; i++)
        room->numbers[i] = number_at(L, list, i);
    return room->numbers;
}

static void read_variables(lua_State *L, ml_csp_model *model, scratch *room)
{
    int domains = mlb_csp_push_list(L, MLB_CSP_MODEL, "domains");
    for (size_t i = 0, count = lua_rawlen(L, domains); i < count; i++) {
        lua_rawgeti(L, domains, (lua_Integer)i + 1);
        luaL_argcheck(L, lua_istable(L, -1), MLB_CSP_MODEL, "a domain is no table");
        int keys = mlb_csp_push_list(L, domains + 1, "keys");
        size_t size = lua_rawlen(L, keys);
        mlb_check(L, ml_csp_add_domain(model, read_numbers(L, keys, size, room), size));
        lua_settop(L, domains);
    }
    int numbers = mlb_csp_push_list(L, MLB_CSP_MODEL, "domain_numbers");
    for (size_t i = 0, count = lua_rawlen(L, numbers); i < count; i++)
        mlb_check(L, ml_csp_add_variable(model, mlb_csp_index_at(L, numbers, i, 1) - 1));
}

/* The details are `kind`, and a test's `relation`, or else `amounts`, `least` and `most`. */
static void read_details(lua_State *L, int details, ml_csp_statement *statement, scratch *room)
{
    static const char *const kinds[] = {"different", "sum", "test", NULL};
    statement->kind = (ml_csp_kind)mlb_choice_field(L, details, "kind", kinds, ML_CSP_DIFFERENT);
    if (statement->kind == ML_CSP_TEST) {
        statement->relation =
            (uint32_t)mlb_integer_field(L, details, "relation", 1, ML_CSP_MOST, 1) - 1;
        return;
    }
    statement->least = mlb_number_field(L, details, "least", -INFINITY, INFINITY, -INFINITY);
    statement->most = mlb_number_field(L, details, "most", -INFINITY, INFINITY, INFINITY);
    if (lua_getfield(L, details, "amounts") == LUA_TTABLE)
        statement->amounts = read_numbers(L, lua_gettop(L), statement->count, room);
}

static void read_constraints(lua_State *L, ml_csp_model *model, scratch *room)
{
    int sizes = mlb_csp_push_list(L, MLB_CSP_MODEL, "sizes");
    int members = mlb_csp_push_list(L, MLB_CSP_MODEL, "members");
    int details = mlb_csp_push_list(L, MLB_CSP_MODEL, "details");
    for (size_t c = 0, count = lua_rawlen(L, sizes), used = 0; c < count; c++) {
        ml_csp_statement statement = {ML_CSP_DIFFERENT, mlb_csp_index_at(L, sizes, c, 0)};
        mlb_check(
            L, ML_RESERVE(model->alloc, room->indices, room->index_capacity, statement.count + 1));
        for (size_t i = 0; i < statement.count; i++)
            room->indices[i] = mlb_csp_index_at(L, members, used++, 1) - 1;
        statement.variables = room->indices;
        if (lua_rawgeti(L, details, (lua_Integer)c + 1) == LUA_TTABLE)
            read_details(L, details + 1, &statement, room);
        lua_settop(L, details);
        mlb_check(L, ml_csp_add_constraint(model, &statement));
    }
}

void mlb_csp_read_model(lua_State *L, ml_csp_model *model)
{
    static const mlb_type type = {"moonlab.CspScratch", sizeof(scratch), 0, release_scratch, true};
    int top = lua_gettop(L);
    scratch *room = mlb_new_scoped(L, &type);
    model->alloc = mlb_alloc(L);
    read_variables(L, model, room);
    read_constraints(L, model, room);
    mlb_check(L, ml_csp_finish(model));
    lua_settop(L, top);
}
