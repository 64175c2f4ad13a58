/* New datasets from two or more others. */
#include "data/concat.h"
#include "data/join.h"
#include "data/native/parts.h"

/* The datasets in the list that is the first argument, which keeps them alive. */
static const ml_dataset **push_parts(lua_State *L, size_t *count)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    *count = lua_rawlen(L, 1);
    luaL_argcheck(L, *count > 0, 1, "no datasets");
    const ml_dataset **parts = (const ml_dataset **)mlb_scratch(L, *count, sizeof(void *));
    for (size_t part = 0; part < *count; part++) {
        lua_rawgeti(L, 1, (lua_Integer)part + 1);
        parts[part] = mlb_test_dataset(L, lua_gettop(L));
        luaL_argcheck(L, parts[part], 1, "not a dataset");
        lua_pop(L, 1);
    }
    return parts;
}

/* concat(datasets, places) gives the dataset, or nil and why not. For each of its columns, `places`
 * lists the number that it has in each dataset, or 0. */
static int concat(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t part_count, count = lua_rawlen(L, 2);
    const ml_dataset **parts = push_parts(L, &part_count);
    luaL_argcheck(L, count > 0, 2, "no columns");
    ml_column_source *sources = mlb_scratch(L, count, part_count * sizeof *sources);
    for (size_t c = 0; c < count; c++) {
        luaL_argcheck(L, lua_rawgeti(L, 2, (lua_Integer)c + 1) == LUA_TTABLE, 2, "not a list");
        bool is_anywhere = false;
        for (size_t part = 0; part < part_count; part++) {
            lua_rawgeti(L, -1, (lua_Integer)part + 1);
            lua_Unsigned place = (lua_Unsigned)lua_tointeger(L, -1);
            luaL_argcheck(L, place <= parts[part]->column_count, 2, "no such column");
            sources[c * part_count + part] =
                (ml_column_source){parts[part], place > 0 ? (size_t)place - 1 : ML_NO_COLUMN};
            is_anywhere |= place > 0;
            lua_pop(L, 1);
        }
        luaL_argcheck(L, is_anywhere, 2, "no such column");
        lua_pop(L, 1);
    }
    ml_error error = {0};
    ml_status status = ml_dataset_concat(sources, count, part_count, mlb_new_dataset(L), &error);
    return status == ML_OK ? 1 : mlb_fault(L, status, &error);
}

/* beside(datasets) gives the columns of all, whose names differ. */
static int beside(lua_State *L)
{
    size_t part_count, count = 0;
    const ml_dataset **parts = push_parts(L, &part_count);
    for (size_t part = 0; part < part_count; part++) {
        luaL_argcheck(L, parts[part]->rows == parts[0]->rows, 1, "the rows differ in number");
        count += parts[part]->column_count;
    }
    ml_column_source *sources = mlb_scratch(L, count, sizeof *sources), *next = sources;
    for (size_t part = 0; part < part_count; part++)
        for (size_t c = 0; c < parts[part]->column_count; c++)
            *next++ = (ml_column_source){parts[part], c};
    mlb_check(L, ml_dataset_gather(sources, count, mlb_new_dataset(L)));
    return 1;
}

static void release_join(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_join_free(payload);
}

static const mlb_type JOIN = {"moonlab.Join", sizeof(ml_join), 0, release_join, true};

/* Pushes those rows of a dataset, or false in place of none. */
static void push_rows(lua_State *L, const ml_dataset *data, const uint32_t *rows, size_t count)
{
    if (!data) {
        lua_pushboolean(L, false);
        return;
    }
    ml_status status = ml_dataset_subset(data, rows, count, mlb_new_dataset(L));
    if (status == ML_INVALID)
        mlb_error(L, "a row with no partner would have no image. Keep only rows that have one.");
    mlb_check(L, status);
}

/* join(keys, left, right?, keeps_left, keeps_right) gives the paired rows of `left` and of `right`,
 * and with `keeps_right` their keys; or nil and why not. See ml_join_rows. */
static int join(lua_State *L)
{
    const ml_dataset *keys = mlb_check_dataset(L, 1), *left = mlb_check_dataset(L, 2);
    const ml_dataset *right = mlb_test_dataset(L, 3);
    bool keeps_left = lua_toboolean(L, 4), keeps_right = lua_toboolean(L, 5);
    luaL_argcheck(L, right ? keys->rows == left->rows + right->rows : keys->rows >= left->rows, 1,
                  "the rows differ in number");
    ml_join *pairs = mlb_new_scoped(L, &JOIN);
    pairs->alloc = mlb_alloc(L);
    ml_error error = {0};
    ml_status status = ml_join_rows(pairs, keys, left->rows, keeps_left, keeps_right, &error);
    if (status != ML_OK)
        return mlb_fault(L, status, &error);
    push_rows(L, left, pairs->left, pairs->count);
    push_rows(L, right, pairs->right, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        if (pairs->left[i] == ML_NO_ROW)
            pairs->left[i] = (uint32_t)left->rows + pairs->right[i];
    push_rows(L, keeps_right ? keys : NULL, pairs->left, pairs->count);
    return 3;
}

/* fill(d, rows) gives the first rows of a dataset of one column, with their missing values filled
 * from the rest: by its one row, or by its row in the same place. With no rest, the last value
 * above fills them. */
static int fill(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_Unsigned given = (lua_Unsigned)luaL_checkinteger(L, 2);
    luaL_argcheck(L, given <= data->rows, 2, "out of range");
    uint32_t count = (uint32_t)given, rest = (uint32_t)data->rows - count;
    luaL_argcheck(L, rest <= 1 || rest == count, 2, "out of range");
    uint32_t *rows = mlb_scratch(L, count, sizeof *rows);
    for (uint32_t row = 0; row < count; row++) {
        if (!isnan(ml_dataset_value(data, row, 0)))
            rows[row] = row;
        else if (rest == 0)
            rows[row] = row > 0 ? rows[row - 1] : 0;
        else
            rows[row] = rest == 1 ? count : count + row;
    }
    push_rows(L, data, rows, count);
    return 1;
}

void mlb_open_combining(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"concat", concat}, {"beside", beside}, {"join", join}, {"fill", fill}, {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
