/* A column's name, type and levels, as Lua data and back. */
#include <string.h>

#include "data/native/parts.h"
#include "data/number.h"

const char *const mlb_column_types[] = {"number", "category", "pixel", NULL};

void mlb_push_heading(lua_State *L, const ml_column *column)
{
    lua_createtable(L, 0, 3);
    mlb_set_string(L, "name", column->name);
    mlb_set_string(L, "type", mlb_column_types[column->type]);
    if (column->type != ML_COLUMN_CATEGORY)
        return;
    lua_createtable(L, (int)column->level_count, 0);
    for (size_t level = 0; level < column->level_count; level++) {
        mlb_push_cell(L, column, (double)level);
        lua_rawseti(L, -2, (lua_Integer)level + 1);
    }
    lua_setfield(L, -2, "levels");
}

typedef struct {
    ml_levels *sets;
    size_t count;
} level_sets;

static void release_sets(void *payload, ml_alloc *alloc)
{
    level_sets *owner = payload;
    for (size_t i = 0; i < owner->count; i++)
        ml_store_free(&owner->sets[i]);
    ml_free(alloc, owner->sets);
}

ml_levels *mlb_new_levels(lua_State *L, size_t count)
{
    static const mlb_type type = {"moonlab.Levels", sizeof(level_sets), 0, release_sets, true};
    level_sets *owner = mlb_new_scoped(L, &type);
    ml_alloc *alloc = mlb_alloc(L);
    owner->sets = ml_calloc(alloc, count, sizeof *owner->sets);
    if (!owner->sets)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    for (; owner->count < count; owner->count++)
        owner->sets[owner->count].alloc = alloc;
    return owner->sets;
}

int32_t mlb_level_code(lua_State *L, ml_column *column, ml_levels *levels)
{
    char number[ML_NUMBER_SIZE];
    const char *text = number;
    size_t length;
    ml_level_kind kind = ML_LEVELS_TEXT;
    if (lua_type(L, -1) == LUA_TSTRING) {
        text = lua_tolstring(L, -1, &length);
    } else if (lua_isboolean(L, -1)) {
        kind = ML_LEVELS_BOOLEAN;
        text = lua_toboolean(L, -1) ? "true" : "false";
        length = strlen(text);
    } else if (lua_isinteger(L, -1) && fabs(lua_tonumber(L, -1)) >= ML_MOST_EXACT) {
        /* As numbers, two long identifiers could become one. */
        length = (size_t)snprintf(number, sizeof number, LUA_INTEGER_FMT, lua_tointeger(L, -1));
    } else if (lua_isnumber(L, -1) && isfinite(lua_tonumber(L, -1))) {
        kind = ML_LEVELS_NUMBER;
        length = ml_number_format(lua_tonumber(L, -1), number);
    } else {
        mlb_error(L, "%s cannot be a category of \"%s\".", mlb_show(L, -1), column->name);
    }
    column->level_kind = levels->count == 0 || column->level_kind == kind ? kind : ML_LEVELS_TEXT;
    int32_t code;
    ml_status status = ml_levels_add(levels, text, length, &code);
    if (status == ML_INVALID)
        mlb_error(L, "a category of \"%s\" holds a zero byte.", column->name);
    mlb_check(L, status);
    return code;
}

bool mlb_read_heading(lua_State *L, ml_column *column, ml_levels *levels)
{
    int heading = lua_gettop(L);
    if (!lua_istable(L, heading) || lua_getfield(L, heading, "name") != LUA_TSTRING)
        mlb_error(L, "a column has no name.");
    const char *name = lua_tostring(L, -1);
    mlb_check(L, ml_text_copy(levels->alloc, name, strlen(name), &column->name));
    int type = mlb_choice_field(L, heading, "type", mlb_column_types, -1);
    column->type = type < 0 ? ML_COLUMN_NUMBER : (ml_column_type)type;
    if (type == ML_COLUMN_CATEGORY && lua_getfield(L, heading, "levels") == LUA_TTABLE) {
        for (int32_t level = 0; lua_rawgeti(L, -1, level + 1) != LUA_TNIL; level++) {
            if (mlb_level_code(L, column, levels) != level)
                mlb_error(L, "\"%s\" lists the level %s twice.", column->name, mlb_show(L, -1));
            lua_pop(L, 1);
        }
        column->ordered = levels->count > 0;
    }
    lua_settop(L, heading);
    return type >= 0;
}
