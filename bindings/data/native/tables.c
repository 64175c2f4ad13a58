/* Datasets from Lua rows. */
#include "data/native/parts.h"

enum { HEADINGS = 1, ROWS, TARGET, CALLER, NAMES };

typedef enum { UNDECIDED, INFERRED, DECLARED } typing;

typedef struct {
    lua_State *L;
    ml_dataset *data;
    ml_levels *levels;
    typing *typings;
    size_t row;
} builder;

/* moonlab.data.table words the message. Column 0 stands for the row as a whole. */
static _Noreturn void explain(const builder *self, size_t column)
{
    lua_State *L = self->L;
    mlb_push_library(L, "moonlab.data.table", "explain");
    lua_pushvalue(L, CALLER);
    lua_pushvalue(L, HEADINGS);
    lua_pushvalue(L, ROWS);
    lua_pushinteger(L, (lua_Integer)self->row + 1);
    lua_pushinteger(L, (lua_Integer)column);
    lua_call(L, 5, 1);
    mlb_error(L, "%s", lua_tostring(L, -1));
}

static void decide(const builder *self, ml_column *column, ml_column_type type)
{
    column->type = type;
    mlb_check(self->L, ml_column_make_cells(self->data->alloc, column, self->data->rows));
    for (size_t row = 0; row < self->data->rows; row++)
        ml_column_set_missing(column, row);
}

/* Takes the value on top of the stack, which is not nil. */
static void put_cell(const builder *self, size_t c)
{
    lua_State *L = self->L;
    ml_column *column = &self->data->columns[c];
    int type = lua_type(L, -1);
    double number = type == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    if (isnan(number))
        return;
    if (isinf(number) || (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN))
        explain(self, c + 1);
    if (self->typings[c] == UNDECIDED) {
        decide(self, column, type == LUA_TNUMBER ? ML_COLUMN_NUMBER : ML_COLUMN_CATEGORY);
        self->typings[c] = INFERRED;
    }
    if (column->type == ML_COLUMN_NUMBER && type == LUA_TNUMBER)
        column->numbers[self->row] = number;
    else if (column->type == ML_COLUMN_CATEGORY &&
             (type != LUA_TNUMBER || self->typings[c] == DECLARED))
        column->codes[self->row] = mlb_level_code(L, column, &self->levels[c]);
    else
        explain(self, c + 1);
}

/* The row on top of the stack has its cells by place or by name. */
static void put_row(const builder *self)
{
    lua_State *L = self->L;
    if (!lua_istable(L, -1))
        explain(self, 0);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer place = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (place == 0) {
            lua_pushvalue(L, -2);
            lua_rawget(L, NAMES);
            place = lua_tointeger(L, -1);
            lua_pop(L, 1);
        }
        if (place < 1 || (size_t)place > self->data->column_count)
            explain(self, 0);
        put_cell(self, (size_t)place - 1);
    }
}

static void begin_columns(const builder *self)
{
    lua_State *L = self->L;
    for (size_t c = 0; c < self->data->column_count; c++) {
        ml_column *column = &self->data->columns[c];
        lua_rawgeti(L, HEADINGS, (lua_Integer)c + 1);
        if (mlb_read_heading(L, column, &self->levels[c])) {
            luaL_argcheck(L, column->type != ML_COLUMN_PIXEL, HEADINGS, "pixels need images");
            decide(self, column, column->type);
            self->typings[c] = DECLARED;
        }
        lua_pop(L, 1);
        lua_pushinteger(L, (lua_Integer)c + 1);
        lua_setfield(L, NAMES, column->name);
    }
}

/* table(headings, rows, target, caller) */
static int from_rows(lua_State *L)
{
    luaL_checktype(L, HEADINGS, LUA_TTABLE);
    luaL_checktype(L, ROWS, LUA_TTABLE);
    size_t count = lua_rawlen(L, HEADINGS), target = (size_t)luaL_checkinteger(L, TARGET) - 1;
    luaL_argcheck(L, target < count, TARGET, "no such column");
    luaL_argcheck(L, lua_rawlen(L, ROWS) <= ML_MOST_ROWS, ROWS, "too many rows");
    lua_settop(L, CALLER);
    lua_newtable(L);
    builder self = {.L = L};
    self.levels = mlb_new_levels(L, count);
    self.typings = mlb_scratch(L, count, sizeof *self.typings);
    self.data = mlb_new_dataset(L);
    mlb_check(L, ml_dataset_begin(self.data, count));
    self.data->rows = lua_rawlen(L, ROWS);
    self.data->target = target;
    begin_columns(&self);
    for (; self.row < self.data->rows; self.row++) {
        lua_rawgeti(L, ROWS, (lua_Integer)self.row + 1);
        put_row(&self);
        lua_pop(L, 1);
    }
    for (size_t c = 0; c < count; c++) {
        ml_column *column = &self.data->columns[c];
        if (self.typings[c] == UNDECIDED)
            decide(&self, column, ML_COLUMN_NUMBER);
        if (column->type == ML_COLUMN_CATEGORY)
            mlb_check(L, ml_levels_give(&self.levels[c], column));
    }
    return 1;
}

void mlb_open_tables(lua_State *L)
{
    lua_pushcfunction(L, from_rows);
    lua_setfield(L, -2, "table");
}
