/* Sorting, and figures about the columns of a dataset or of its groups. */
#include <string.h>

#include "data/correlation.h"
#include "data/native/parts.h"
#include "data/statistics.h"

static void release_groups(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_groups_free(payload);
}

static const mlb_type GROUPS = {"moonlab.Groups", sizeof(ml_groups), 0, release_groups, true};

/* Pushes the listed groups by the keys in the second argument: the numbers of columns, each of
 * which is negative to descend. */
static const ml_groups *push_groups(lua_State *L, const ml_dataset *data)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    ml_key *keys = mlb_scratch(L, count, sizeof *keys);
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, 2, (lua_Integer)k + 1);
        double number = lua_tonumber(L, -1), place = fabs(number);
        luaL_argcheck(L, place >= 1 && place <= (double)data->column_count, 2, "no such column");
        keys[k] = (ml_key){(size_t)place - 1, number < 0};
        lua_pop(L, 1);
    }
    ml_groups *groups = mlb_new_scoped(L, &GROUPS);
    groups->alloc = mlb_alloc(L);
    mlb_check(L, ml_groups_find(groups, data, keys, count));
    mlb_check(L, ml_groups_list(groups));
    return groups;
}

/* sort(d, keys) */
static int sort(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    const ml_groups *groups = push_groups(L, data);
    mlb_check(L, ml_dataset_subset(data, groups->order, data->rows, mlb_new_dataset(L)));
    return 1;
}

/* Fills a column as the table on top of the stack says: { column, statistic, share?, name }. */
static void add_statistic(lua_State *L, const ml_dataset *data, const ml_groups *groups,
                          ml_column *out)
{
    static const char *const KINDS[] = {"rows", "count",    "missing",   "distinct", "first",
                                        "last", "min",      "max",       "mode",     "sum",
                                        "mean", "variance", "deviation", "quantile", NULL};
    int request = lua_gettop(L);
    if (!lua_istable(L, request) || lua_getfield(L, request, "name") != LUA_TSTRING)
        mlb_error(L, "a column has no name.");
    lua_Integer column =
        mlb_integer_field(L, request, "column", 1, (lua_Integer)data->column_count, 1);
    ml_statistic statistic = {
        .column = (size_t)column - 1,
        .kind = (ml_statistic_kind)mlb_choice_field(L, request, "statistic", KINDS, 0),
        .share = mlb_number_field(L, request, "share", 0, 1, 0.5),
    };
    ml_status status = ml_statistic_column(data, groups, statistic, out);
    const char *kind = KINDS[statistic.kind], *described = data->columns[statistic.column].name;
    if (status == ML_LIMIT)
        mlb_error(L, "the %s of \"%s\" is too large for a number.", kind, described);
    mlb_check(L, status);
    const char *name = lua_tostring(L, -1);
    ml_free(groups->alloc, out->name);
    mlb_check(L, ml_text_copy(groups->alloc, name, strlen(name), &out->name));
    lua_settop(L, request);
}

/* group(d, keys, requests) gives a row for each group, and a column for each request. */
static int group(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    luaL_checktype(L, 3, LUA_TTABLE);
    const ml_groups *groups = push_groups(L, data);
    ml_dataset *out = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(out, lua_rawlen(L, 3)));
    out->rows = groups->count;
    for (size_t c = 0; c < out->column_count; c++) {
        mlb_poll(L);
        lua_rawgeti(L, 3, (lua_Integer)c + 1);
        add_statistic(L, data, groups, &out->columns[c]);
        lua_pop(L, 1);
    }
    return 1;
}

/* is_numeric(d, c) */
static int is_numeric(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_pushboolean(L, ml_is_numeric(&data->columns[mlb_check_column(L, 2, data)]));
    return 1;
}

static void release_correlations(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_correlations_free(payload);
}

static const mlb_type CORRELATIONS = {"moonlab.Correlating", sizeof(ml_correlations), 0,
                                      release_correlations, true};

static ml_status step_correlations(void *self, size_t budget)
{
    return ml_correlations_step(self, budget);
}

/* correlations(d, by_rank) gives a list of rows, with NaN where there is none. */
static int correlations(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    bool by_rank = lua_toboolean(L, 2);
    size_t count = data->column_count;
    for (size_t c = 0; c < count; c++)
        luaL_argcheck(L, ml_is_numeric(&data->columns[c]), 1, "a column holds categories");
    ml_correlations *self = mlb_new_scoped(L, &CORRELATIONS);
    *self = (ml_correlations){mlb_alloc(L), data, by_rank};
    mlb_check(L, mlb_run(L, &(mlb_job){"correlations", self, step_correlations}));
    lua_createtable(L, (int)count, 0);
    for (size_t c = 0; c < count; c++) {
        mlb_push_values(L, self->matrix + c * count, count);
        lua_rawseti(L, -2, (lua_Integer)c + 1);
    }
    return 1;
}

void mlb_open_grouping(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"sort", sort},
        {"group", group},
        {"is_numeric", is_numeric},
        {"correlations", correlations},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
