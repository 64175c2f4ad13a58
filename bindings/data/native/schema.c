/* Schemas, and reading datasets and Lua rows through them. Their methods are in
 * moonlab.data.schema.
 */
#include "data/native/parts.h"
#include "data/screening.h"

/* The user values. IDENTIFIERS lists the { name, place } of the columns that were left out. */
enum { FACTS = 1, LOOKUP, IDENTIFIERS };
enum { ROOM_FOR_A_ROW = 12 };
static const char LIBRARY[] = "moonlab.data.schema", MISMATCHES[] = "moonlab.data.mismatches";

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_schema_free(payload);
}

static const mlb_type SCHEMA = {"moonlab.Schema", sizeof(ml_schema), 3, release, false};

const ml_schema *mlb_check_schema(lua_State *L, int index)
{
    return mlb_object(L, index, &SCHEMA);
}

/* Pushes the table that the library's `maker` gives for the object, made once. */
static void push_kept(lua_State *L, int object, int value, const char *module, const char *maker)
{
    if (lua_getiuservalue(L, object, value) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    mlb_push_library(L, module, maker);
    lua_pushvalue(L, object);
    lua_call(L, 1, 1);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, object, value);
}

static int get_fact(lua_State *L)
{
    mlb_object(L, 1, lua_touserdata(L, lua_upvalueindex(1)));
    lua_settop(L, 2);
    push_kept(L, 1, FACTS, lua_tostring(L, lua_upvalueindex(2)), "facts");
    lua_pushvalue(L, 2);
    lua_gettable(L, -2);
    return 1;
}

void mlb_index_by_facts(lua_State *L, const mlb_type *type, const char *module)
{
    mlb_push_metatable(L, type);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushstring(L, module);
    lua_pushcclosure(L, get_fact, 2);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

static void release_match(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_match_free(payload);
}

/* Raises when a level that the schema lacks is another spelling of one that it has. */
static void check_unseen_levels(lua_State *L, int schema, int dataset, const ml_match *match)
{
    for (size_t i = 0; i < match->link_count; i++) {
        if (!match->links[i].has_unseen)
            continue;
        mlb_push_library(L, MISMATCHES, "check_column");
        lua_pushvalue(L, schema);
        lua_pushinteger(L, (lua_Integer)i + 1);
        lua_pushvalue(L, dataset);
        lua_pushinteger(L, (lua_Integer)match->links[i].column + 1);
        lua_call(L, 4, 0);
    }
}

const ml_match *mlb_match(lua_State *L, int schema, int dataset, bool with_target)
{
    static const mlb_type type = {"moonlab.Match", sizeof(ml_match), 2, release_match, true};
    schema = lua_absindex(L, schema);
    dataset = lua_absindex(L, dataset);
    const ml_schema *known = mlb_check_schema(L, schema);
    const ml_dataset *data = mlb_check_dataset(L, dataset);
    ml_match *match = mlb_new_scoped(L, &type);
    lua_pushvalue(L, schema);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, dataset);
    lua_setiuservalue(L, -2, 2);
    ml_error error = {0};
    ml_status status = ml_match_new(match, known, data, with_target, &error);
    if (match->lacking) {
        mlb_push_library(L, MISMATCHES, "explain_lacking");
        lua_pushvalue(L, dataset);
        lua_pushstring(L, match->lacking);
        lua_call(L, 2, 0);
    }
    mlb_check_error(L, status, &error);
    check_unseen_levels(L, schema, dataset, match);
    return match;
}

/* Calls the library's `check(schema, row, input)`, which raises when it finds a fault. */
static void examine(lua_State *L, const char *check, int schema, int row, size_t input)
{
    mlb_push_library(L, MISMATCHES, check);
    lua_pushvalue(L, schema);
    lua_pushvalue(L, row);
    lua_pushinteger(L, (lua_Integer)input + 1);
    lua_call(L, 3, 0);
}

/* Whether the row has a key that is neither an input, by name or by place, nor the target. */
static bool has_other_keys(lua_State *L, const ml_schema *schema, int row, size_t found)
{
    if (schema->target) {
        found += lua_getfield(L, row, schema->target->name) != LUA_TNIL;
        lua_pop(L, 1);
    }
    size_t keys = 0;
    for (lua_pushnil(L); lua_next(L, row); lua_pop(L, 1))
        keys++;
    return keys > found;
}

void mlb_push_row_lookup(lua_State *L, int schema)
{
    push_kept(L, schema, LOOKUP, LIBRARY, "lookup");
}

void mlb_row_values(lua_State *L, int schema, int row, double *values)
{
    schema = lua_absindex(L, schema);
    row = lua_absindex(L, row);
    const ml_schema *known = mlb_check_schema(L, schema);
    luaL_checkstack(L, ROOM_FOR_A_ROW, NULL);
    if (!lua_istable(L, row))
        mlb_error(L, "expected a row, such as { name = value }, or a dataset, got %s.",
                  lua_isnone(L, row) ? "nothing" : mlb_show(L, row));
    int top = lua_gettop(L);
    size_t count = known->input_count, found = 0, listed = lua_rawlen(L, row);
    if (listed > count) {
        mlb_push_library(L, LIBRARY, "without_identifiers");
        lua_pushvalue(L, schema);
        lua_pushvalue(L, row);
        lua_call(L, 2, 1);
        row = lua_gettop(L);
        listed = lua_rawlen(L, row);
    }
    mlb_push_row_lookup(L, schema);
    int lookup = lua_gettop(L);
    for (size_t i = 0; i < count; i++, lua_settop(L, lookup)) {
        lua_rawgeti(L, lookup, (lua_Integer)i + 1);
        int type = lua_gettable(L, row);
        if (type == LUA_TNIL)
            type = lua_rawgeti(L, row, (lua_Integer)i + 1);
        found += type != LUA_TNIL;
        values[i] = type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        if (type == LUA_TNIL || (type == LUA_TNUMBER && isnan(values[i])))
            continue;
        if (known->inputs[i].type != ML_COLUMN_CATEGORY) {
            if (!isfinite(values[i]))
                examine(L, "explain_value", schema, row, i);
            continue;
        }
        if (type != LUA_TSTRING && type != LUA_TNUMBER && type != LUA_TBOOLEAN)
            examine(L, "explain_value", schema, row, i);
        lua_rawgeti(L, lookup, (lua_Integer)(count + i) + 1);
        lua_insert(L, -2);
        lua_gettable(L, -2);
        lua_Unsigned code = (lua_Unsigned)lua_tointeger(L, -1) - 1;
        values[i] = code < known->inputs[i].level_count ? (double)code : ML_UNSEEN;
        if (values[i] == ML_UNSEEN)
            examine(L, "check_unseen", schema, row, i);
    }
    if (listed > count || (found < count && (listed || has_other_keys(L, known, row, found))))
        examine(L, "check_keys", schema, row, 0);
    lua_settop(L, top);
}

static ml_schema *new_schema(lua_State *L)
{
    ml_schema *schema = mlb_new(L, &SCHEMA);
    schema->alloc = mlb_alloc(L);
    return schema;
}

/* identifiers(d) gives the numbers of the columns that name their rows. */
static int find_identifiers(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    lua_Integer count = 0;
    lua_newtable(L);
    for (size_t c = 0; c < data->column_count; c++) {
        bool is_identifier;
        mlb_check(L, ml_is_identifier(data, c, &is_identifier));
        if (is_identifier) {
            lua_pushinteger(L, (lua_Integer)c + 1);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

/* settle_constants(d, with_target) gives `d` itself when it has none to settle. */
static int settle_constants(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 1);
    bool with_target = lua_toboolean(L, 2);
    ml_dataset *settled = mlb_new_dataset(L);
    mlb_check(L, ml_settle_constants(data, with_target, settled));
    if (settled->column_count == 0)
        lua_pushvalue(L, 1);
    return 1;
}

/* Gives the schema on top of the stack its own copy of the list of { name, place } at `list`. */
static void keep_identifiers(lua_State *L, int list)
{
    if (lua_isnoneornil(L, list))
        return;
    mlb_push_library(L, LIBRARY, "copy_identifiers");
    lua_pushvalue(L, list);
    lua_call(L, 1, 1);
    lua_setiuservalue(L, -2, IDENTIFIERS);
}

/* schema(d, task, [identifiers]) */
static int learn(lua_State *L)
{
    static const char *const tasks[] = {"classify", "regress", "ignore_target", "all_columns",
                                        NULL};
    const ml_dataset *data = mlb_check_dataset(L, 1);
    ml_task_kind task = (ml_task_kind)luaL_checkoption(L, 2, NULL, tasks);
    ml_error error = {0};
    lua_settop(L, 3);
    mlb_check_error(L, ml_schema_learn(new_schema(L), data, task, &error), &error);
    keep_identifiers(L, 3);
    return 1;
}

/* schema_fields(schema) gives { inputs =, target =, identifiers =, height =, width =, channels = }.
 */
static int to_fields(lua_State *L)
{
    const ml_schema *schema = mlb_check_schema(L, 1);
    lua_newtable(L);
    lua_createtable(L, (int)schema->input_count, 0);
    for (size_t i = 0; i < schema->input_count; i++) {
        mlb_push_heading(L, &schema->inputs[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "inputs");
    if (schema->target) {
        mlb_push_heading(L, schema->target);
        lua_setfield(L, -2, "target");
    }
    mlb_push_library(L, LIBRARY, "copy_identifiers");
    lua_getiuservalue(L, 1, IDENTIFIERS);
    lua_call(L, 1, 1);
    lua_setfield(L, -2, "identifiers");
    if (schema->channels) {
        mlb_set_integer(L, "height", (lua_Integer)schema->height);
        mlb_set_integer(L, "width", (lua_Integer)schema->width);
        mlb_set_integer(L, "channels", (lua_Integer)schema->channels);
    }
    return 1;
}

static void read_shape(lua_State *L, ml_schema *schema)
{
    schema->height = (size_t)mlb_integer_field(L, 1, "height", 1, ML_MOST_COLUMNS, 0);
    schema->width = (size_t)mlb_integer_field(L, 1, "width", 1, ML_MOST_COLUMNS, 0);
    schema->channels = (size_t)mlb_integer_field(L, 1, "channels", 1, ML_MOST_COLUMNS, 0);
    if (!schema->height && !schema->width && !schema->channels)
        return;
    size_t pixels = 0;
    for (size_t i = 0; i < schema->input_count; i++)
        pixels += schema->inputs[i].type == ML_COLUMN_PIXEL;
    if (pixels == 0 || pixels != schema->input_count ||
        pixels != (uint64_t)schema->height * schema->width * schema->channels)
        mlb_error(L, "the size of the images does not fit the columns.");
}

/* restore_schema(fields) */
static int from_fields(lua_State *L)
{
    enum { INPUTS = 2, TARGET, LEFT_OUT };
    lua_settop(L, 1);
    if (!lua_istable(L, 1) || lua_getfield(L, 1, "inputs") != LUA_TTABLE ||
        lua_rawlen(L, INPUTS) > ML_MOST_COLUMNS)
        mlb_error(L, "the list of columns is lacking.");
    size_t count = lua_rawlen(L, INPUTS);
    bool has_target = lua_getfield(L, 1, "target") != LUA_TNIL;
    lua_getfield(L, 1, "identifiers");
    ml_levels *levels = mlb_new_levels(L, 2), *names = levels + 1;
    ml_schema *schema = new_schema(L);
    schema->inputs = ml_calloc(schema->alloc, count + 1, sizeof *schema->inputs);
    if (!schema->inputs)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    schema->input_count = count;
    schema->target = has_target ? schema->inputs + count : NULL;
    for (size_t i = 0; i < count + has_target; i++) {
        ml_column *column = &schema->inputs[i];
        int32_t place;
        if (i < count)
            lua_rawgeti(L, INPUTS, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, TARGET);
        if (!mlb_read_heading(L, column, levels))
            mlb_error(L, "the column \"%s\" has no type.", column->name);
        lua_pop(L, 1);
        if (levels->count)
            mlb_check(L, ml_levels_give(levels, column));
        ml_store_free(levels);
        mlb_check(L, ml_levels_add(names, column->name, strlen(column->name), &place));
        if ((size_t)place != i)
            mlb_error(L, "two columns are named \"%s\".", column->name);
    }
    if (has_target && schema->target->type != ML_COLUMN_NUMBER && !schema->target->level_count)
        mlb_error(L, "the target has no classes.");
    read_shape(L, schema);
    keep_identifiers(L, LEFT_OUT);
    return 1;
}

/* values(schema, row) */
static int row_values(lua_State *L)
{
    size_t count = mlb_check_schema(L, 1)->input_count;
    lua_settop(L, 2);
    double *values = mlb_scratch(L, count, sizeof *values);
    mlb_row_values(L, 1, 2, values);
    mlb_push_values(L, values, count);
    return 1;
}

/* targets(schema, d) gives each row's target as the model would name it. */
static int targets(lua_State *L)
{
    const ml_dataset *data = mlb_check_dataset(L, 2);
    const ml_match *match = mlb_match(L, 1, 2, true);
    size_t column = match->links[match->schema->input_count].column;
    lua_createtable(L, (int)data->rows, 1);
    for (size_t row = 0; row < data->rows; row++) {
        double value = ml_match_target(match, row);
        if (ml_schema_classes(match->schema) && value == ML_UNSEEN)
            mlb_push_cell(L, &data->columns[column], ml_dataset_value(data, row, column));
        else
            mlb_push_cell(L, match->schema->target, value);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    mlb_set_integer(L, "n", (lua_Integer)data->rows);
    return 1;
}

void mlb_push_values(lua_State *L, const double *numbers, size_t count)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        mlb_push_number(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void mlb_open_schemas(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"schema", learn},
        {"schema_fields", to_fields},
        {"restore_schema", from_fields},
        {"values", row_values},
        {"targets", targets},
        {"identifiers", find_identifiers},
        {"settle_constants", settle_constants},
        {NULL, NULL},
    };
    mlb_index_by_facts(L, &SCHEMA, LIBRARY);
    luaL_setfuncs(L, functions, 0);
}
