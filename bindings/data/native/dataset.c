/* The dataset as a Lua value, and looking into it. Its methods are in moonlab.data.dataset. */
#include <string.h>

#include "data/native/parts.h"
#include "data/number.h"
#include "data/summary.h"

/* The user values, made once they are needed: the columns' names as a list, and their numbers by
 * name. Until it is a table, PLACES counts the searches for a name. The third is in derived.c. */
enum { NAMES = 1, PLACES };
enum { SEARCHES_WITHOUT_INDEX = 8 };
static const char METHODS[] = "moonlab.data.dataset";

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_dataset_free(payload);
}

static const mlb_type DATASET = {"moonlab.Dataset", sizeof(mlb_dataset), 3, release, false};

mlb_dataset *mlb_peek_dataset(lua_State *L, int index)
{
    return mlb_object(L, index, &DATASET);
}

const ml_dataset *mlb_test_dataset(lua_State *L, int index)
{
    return mlb_test(L, index, &DATASET) ? mlb_check_dataset(L, index) : NULL;
}

const ml_dataset *mlb_check_dataset(lua_State *L, int index)
{
    mlb_dataset *self = mlb_peek_dataset(L, index);
    if (self->changes > 0)
        mlb_apply_changes(L, index);
    return &self->data;
}

size_t mlb_check_column(lua_State *L, int argument, const ml_dataset *data)
{
    lua_Unsigned column = (lua_Unsigned)luaL_checkinteger(L, argument) - 1;
    luaL_argcheck(L, column < data->column_count, argument, "no such column");
    return column;
}

void mlb_push_cell(lua_State *L, const ml_column *column, double value)
{
    bool category = column->type == ML_COLUMN_CATEGORY;
    if (isnan(value) || (category && (value < 0 || value >= (double)column->level_count))) {
        lua_pushnil(L);
        return;
    }
    const char *level = category ? column->levels[(size_t)value] : NULL;
    if (!level || (column->level_kind == ML_LEVELS_NUMBER &&
                   ml_number_parse(level, strlen(level), '.', &value)))
        mlb_push_number(L, value);
    else if (column->level_kind == ML_LEVELS_BOOLEAN)
        lua_pushboolean(L, strcmp(level, "true") == 0);
    else
        lua_pushstring(L, level);
}

static void push_names(lua_State *L, const ml_dataset *data)
{
    lua_createtable(L, (int)data->column_count, 0);
    for (size_t c = 0; c < data->column_count; c++) {
        lua_pushstring(L, data->columns[c].name);
        lua_rawseti(L, -2, (lua_Integer)c + 1);
    }
}

static void push_size(lua_State *L, size_t size)
{
    if (size)
        lua_pushinteger(L, (lua_Integer)size);
    else
        lua_pushnil(L);
}

static int get_field(lua_State *L)
{
    const ml_dataset *data = &mlb_peek_dataset(L, 1)->data;
    if (lua_type(L, 2) == LUA_TNUMBER)
        mlb_error(L, "a dataset is not a list. Its rows are d:row(i), or: for i, row in d:rows()");
    const char *key = luaL_checkstring(L, 2);
    if (strcmp(key, "columns") == 0)
        push_names(L, mlb_check_dataset(L, 1));
    else if (strcmp(key, "target") == 0)
        mlb_push_target_name(L, 1);
    else if (strcmp(key, "height") == 0)
        push_size(L, data->height);
    else if (strcmp(key, "width") == 0)
        push_size(L, data->width);
    else if (strcmp(key, "channels") == 0)
        push_size(L, data->channels);
    else
        mlb_push_library(L, METHODS, key);
    return 1;
}

static int set_field(lua_State *L)
{
    mlb_error(L, "a dataset never changes. d:with_target(name), d:select(names) and "
                 "d:derive(name, f) each give a new one.");
}

static int length(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)mlb_peek_dataset(L, 1)->data.rows);
    return 1;
}

static int to_text(lua_State *L)
{
    mlb_push_library(L, "moonlab.data.describe", "preview");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

ml_dataset *mlb_new_dataset(lua_State *L)
{
    static const luaL_Reg events[] = {{"__index", get_field},
                                      {"__newindex", set_field},
                                      {"__len", length},
                                      {"__tostring", to_text},
                                      {NULL, NULL}};
    mlb_push_metatable(L, &DATASET);
    luaL_setfuncs(L, events, 0);
    lua_pop(L, 1);
    ml_dataset *data = mlb_new(L, &DATASET);
    data->alloc = mlb_alloc(L);
    return data;
}

static int is_dataset(lua_State *L)
{
    lua_pushboolean(L, mlb_test(L, 1, &DATASET) != NULL);
    return 1;
}

/* row(d, i) gives nothing when there is no such row. */
static int get_row(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_Unsigned row = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    if (row >= data->rows)
        return 0;
    if (lua_getiuservalue(L, 1, NAMES) != LUA_TTABLE) {
        push_names(L, data);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, NAMES);
    }
    lua_createtable(L, 0, (int)data->column_count + (data->files.name != NULL));
    if (data->files.name) {
        mlb_push_cell(L, &data->files, data->files.codes[row]);
        lua_setfield(L, -2, data->files.name);
    }
    for (size_t c = 0; c < data->column_count; c++) {
        double value = ml_dataset_value(data, row, c);
        if (isnan(value)) { /* the names tell a model that this missing value is no misspelling */
            lua_pushvalue(L, -2);
            lua_setmetatable(L, -2);
            continue;
        }
        lua_rawgeti(L, -2, (lua_Integer)c + 1);
        mlb_push_cell(L, &data->columns[c], value);
        lua_rawset(L, -3);
    }
    return 1;
}

/* column(d, c) */
static int get_column(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    size_t column = mlb_check_column(L, 2, data);
    lua_createtable(L, (int)data->rows, 1);
    for (size_t row = 0; row < data->rows; row++) {
        mlb_push_cell(L, &data->columns[column], ml_dataset_value(data, row, column));
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    mlb_set_integer(L, "n", (lua_Integer)data->rows);
    return 1;
}

/* files(d) gives nothing unless the rows came from files. */
static int get_files(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    if (!data->files.name)
        return 0;
    lua_createtable(L, (int)data->rows, 0);
    for (size_t row = 0; row < data->rows; row++) {
        mlb_push_cell(L, &data->files, data->files.codes[row]);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    return 1;
}

/* cell(d, i, c) */
static int get_cell(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_Unsigned row = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    luaL_argcheck(L, row < data->rows, 2, "no such row");
    size_t column = mlb_check_column(L, 3, data);
    mlb_push_cell(L, &data->columns[column], ml_dataset_value(data, row, column));
    return 1;
}

/* column_count(d) */
static int count_columns(lua_State *L)
{
    const mlb_dataset *self = mlb_peek_dataset(L, 1);
    lua_pushinteger(L, (lua_Integer)(self->changes > 0 ? self->slots : self->data.column_count));
    return 1;
}

/* target_named(d) */
static int target_named(lua_State *L)
{
    lua_pushboolean(L, mlb_check_dataset(L, 1)->target_named);
    return 1;
}

/* type(d, c) */
static int get_type(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_pushstring(L, mlb_column_types[data->columns[mlb_check_column(L, 2, data)].type]);
    return 1;
}

static void push_places(lua_State *L, const ml_dataset *data)
{
    lua_createtable(L, 0, (int)data->column_count);
    for (size_t c = 0; c < data->column_count; c++)
        mlb_set_integer(L, data->columns[c].name, (lua_Integer)c + 1);
}

/* Most datasets are searched only a few times, which costs less than an index. */
size_t mlb_find_column(lua_State *L, int index, const char *name)
{
    const ml_dataset *data = mlb_check_dataset(L, index);
    int top = lua_gettop(L);
    if (lua_getiuservalue(L, index, PLACES) != LUA_TTABLE) {
        lua_Integer searches = lua_tointeger(L, -1) + 1;
        if (searches > SEARCHES_WITHOUT_INDEX)
            push_places(L, data);
        else
            lua_pushinteger(L, searches);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, index, PLACES);
    }
    size_t number;
    if (lua_istable(L, -1)) {
        lua_getfield(L, -1, name);
        number = (size_t)lua_tointeger(L, -1);
    } else {
        number = ml_dataset_find(data, name) + 1;
    }
    lua_settop(L, top);
    return number <= data->column_count ? number : 0;
}

/* find(d, name) gives the column's number, or nil. */
static int find(lua_State *L)
{
    push_size(L, mlb_find_column(L, 1, luaL_checkstring(L, 2)));
    return 1;
}

/* heading(d, c) */
static int get_heading(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    mlb_push_heading(L, &data->columns[mlb_check_column(L, 2, data)]);
    return 1;
}

static void set_counts(lua_State *L, const ml_dataset *data, const ml_column *column)
{
    size_t *counts = mlb_scratch(L, column->level_count, sizeof *counts);
    for (size_t row = 0; row < data->rows; row++)
        if (column->codes[row] != ML_MISSING_CODE)
            counts[column->codes[row]]++;
    lua_createtable(L, (int)column->level_count, 0);
    for (size_t level = 0; level < column->level_count; level++) {
        lua_pushinteger(L, (lua_Integer)counts[level]);
        lua_rawseti(L, -2, (lua_Integer)level + 1);
    }
    lua_setfield(L, -3, "counts");
    lua_pushvalue(L, -2);
}

/* summary(d, c) gives the heading with count, and with counts or the figures of an ml_summary. */
static int summarise(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    size_t column = mlb_check_column(L, 2, data);
    ml_summary summary = ml_summarise(data, column);
    mlb_push_heading(L, &data->columns[column]);
    mlb_set_integer(L, "count", (lua_Integer)summary.count);
    if (data->columns[column].type == ML_COLUMN_CATEGORY) {
        set_counts(L, data, &data->columns[column]);
        return 1;
    }
    mlb_set_number(L, "least", summary.least);
    mlb_set_number(L, "most", summary.most);
    mlb_set_number(L, "mean", summary.mean);
    mlb_set_number(L, "deviation", summary.deviation);
    mlb_set_boolean(L, "whole", summary.whole);
    return 1;
}

/* distinct(d, c) gives the number of different values. */
static int distinct(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    double *values;
    size_t count;
    mlb_check(L, ml_distinct_values(data, mlb_check_column(L, 2, data), &values, &count));
    ml_free(data->alloc, values);
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

void mlb_open_datasets(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"is_dataset", is_dataset},
        {"row", get_row},
        {"column", get_column},
        {"files", get_files},
        {"find", find},
        {"cell", get_cell},
        {"column_count", count_columns},
        {"type", get_type},
        {"target_named", target_named},
        {"heading", get_heading},
        {"summary", summarise},
        {"distinct", distinct},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
