/* New datasets from the rows or the columns of others. */
#include "data/native/parts.h"
#include "data/split.h"

static void push_subset(lua_State *L, const ml_dataset *data, const uint32_t *rows, size_t count)
{
    mlb_check(L, ml_dataset_subset(data, rows, count, mlb_new_dataset(L)));
}

/* subset(d, rows) */
static int subset(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    uint32_t *rows = mlb_scratch(L, count, sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        lua_Unsigned row = (lua_Unsigned)lua_tointeger(L, -1) - 1;
        if (row >= data->rows)
            mlb_error(L, "there is no row %s: the dataset has %zu.", mlb_show(L, -1), data->rows);
        rows[i] = (uint32_t)row;
        lua_pop(L, 1);
    }
    push_subset(L, data, rows, count);
    return 1;
}

/* complete(d, [c]) keeps the rows that have a value in that column, or in all of them. */
static int complete(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    bool all = lua_isnoneornil(L, 2);
    size_t first = all ? ml_dataset_pixel_count(data) : mlb_check_column(L, 2, data);
    size_t end = all ? data->column_count : first + 1, count = 0;
    uint32_t *rows = mlb_scratch(L, data->rows, sizeof *rows);
    for (uint32_t row = 0; row < data->rows; row++) {
        size_t c = first;
        while (c < end && !isnan(ml_dataset_value(data, row, c)))
            c++;
        rows[count] = row;
        count += c == end;
    }
    if (count == data->rows)
        lua_pushvalue(L, 1);
    else
        push_subset(L, data, rows, count);
    return 1;
}

/* shuffle(d, options) */
static int shuffle(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    ml_random random = ml_random_seeded(mlb_seed(L, 2), 0);
    uint32_t *rows = mlb_scratch(L, data->rows, sizeof *rows);
    for (uint32_t row = 0; row < data->rows; row++)
        rows[row] = row;
    ml_random_shuffle(&random, rows, data->rows);
    push_subset(L, data, rows, data->rows);
    return 1;
}

/* split(d, rows_in_the_first, options) */
static int split(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    size_t first = (size_t)luaL_checkinteger(L, 2), count = data->rows;
    luaL_argcheck(L, first <= count, 2, "out of range");
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    bool stratify = mlb_boolean_field(L, 3, "stratify", true);
    uint32_t *order = mlb_scratch(L, count, 3 * sizeof *order);
    uint32_t *parts = order + count, *rows = parts + count;
    mlb_check(L, ml_split_two(data, first, stratify, &random, order, parts));
    size_t next[2] = {0, first};
    for (size_t i = 0; i < count; i++)
        rows[next[parts[order[i]]]++] = order[i];
    push_subset(L, data, rows, first);
    push_subset(L, data, rows + first, count - first);
    return 2;
}

/* folds(d, count, options) gives a list of row numbers for each fold. */
static int folds(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    size_t count = (size_t)luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 1 && count <= data->rows, 2, "out of range");
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    bool stratify = mlb_boolean_field(L, 3, "stratify", true);
    uint32_t *order = mlb_scratch(L, 2 * data->rows + count, sizeof *order);
    uint32_t *parts = order + data->rows, *sizes = parts + data->rows;
    mlb_check(L, ml_split_folds(data, count, stratify, &random, order, parts));
    lua_createtable(L, (int)count, 0);
    for (size_t fold = 1; fold <= count; fold++) {
        lua_createtable(L, (int)(data->rows / count + 1), 0);
        lua_rawseti(L, -2, (lua_Integer)fold);
    }
    for (size_t i = 0; i < data->rows; i++) {
        uint32_t fold = parts[order[i]];
        lua_rawgeti(L, -1, fold + 1);
        lua_pushinteger(L, order[i] + 1);
        lua_rawseti(L, -2, ++sizes[fold]);
        lua_pop(L, 1);
    }
    return 1;
}

/* gather(d, columns, target, [names], [whether the target is named by this]) */
static int gather(lua_State *L)
{
    enum { COLUMNS = 2, TARGET, NAMES, NAMED };
    const ml_dataset *data = mlb_check_dataset(L, 1);
    luaL_checktype(L, COLUMNS, LUA_TTABLE);
    size_t count = lua_rawlen(L, COLUMNS), target = (size_t)luaL_checkinteger(L, TARGET) - 1;
    luaL_argcheck(L, target < count, TARGET, "no such column");
    lua_settop(L, NAMED);
    ml_column_source *sources = mlb_scratch(L, count, sizeof *sources);
    for (size_t c = 0; c < count; c++) {
        lua_rawgeti(L, COLUMNS, (lua_Integer)c + 1);
        sources[c] = (ml_column_source){data, (size_t)lua_tointeger(L, -1) - 1};
        luaL_argcheck(L, sources[c].column < data->column_count, COLUMNS, "no such column");
        lua_pop(L, 1);
        if (lua_istable(L, NAMES)) {
            int type = lua_rawgeti(L, NAMES, (lua_Integer)c + 1);
            luaL_argcheck(L, type == LUA_TSTRING, NAMES, "not a name");
            sources[c].name = lua_tostring(L, -1);
            lua_pop(L, 1);
        }
    }
    ml_dataset *out = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_gather(sources, count, out));
    out->target = target;
    out->target_named =
        lua_toboolean(L, NAMED) || (data->target_named && sources[target].column == data->target);
    return 1;
}

void mlb_open_subsets(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"subset", subset}, {"complete", complete}, {"shuffle", shuffle}, {"split", split},
        {"folds", folds},   {"gather", gather},     {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
