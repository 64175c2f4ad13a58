/* Tables in text. moonlab.data.read decides what the text means; this does the bulk of the work. */
#include <stdlib.h>

#include "data/input.h"
#include "data/native/parts.h"
#include "data/number.h"
#include "data/reader.h"
#include "data/summary.h"

enum { TEXT = 1, PLAN }; /* the arguments */

typedef struct {
    ml_reader reader;
    ml_error error;
} parsing;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_reader_free(&((parsing *)payload)->reader);
}

static char letter_field(lua_State *L, const char *name)
{
    char letter = lua_getfield(L, PLAN, name) == LUA_TSTRING ? *lua_tostring(L, -1) : '\0';
    lua_pop(L, 1);
    return letter;
}

/* The plan has separator, above, skipped, comments and width. Leaves its owners on the stack. */
static parsing *begin(lua_State *L)
{
    static const mlb_type type = {"moonlab.Parsing", sizeof(parsing), 0, release, true};
    luaL_checktype(L, PLAN, LUA_TTABLE);
    ml_dialect dialect = {.separator = letter_field(L, "separator")};
    dialect.above = (size_t)mlb_integer_field(L, PLAN, "above", 0, LUA_MAXINTEGER, 0);
    dialect.comments = mlb_boolean_field(L, PLAN, "comments", false);
    dialect.width = (size_t)mlb_integer_field(L, PLAN, "width", 0, ML_MOST_COLUMNS, 0);
    dialect.skipped_count = lua_getfield(L, PLAN, "skipped") == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    double *skipped = mlb_scratch(L, dialect.skipped_count, sizeof *skipped);
    for (size_t i = 0; i < dialect.skipped_count; i++) {
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        skipped[i] = (double)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    qsort(skipped, dialect.skipped_count, sizeof *skipped, ml_number_compare);
    dialect.skipped = skipped;
    parsing *self = mlb_new_scoped(L, &type);
    ml_records_begin(&self->reader.records, mlb_claim_bytes(L, TEXT), dialect);
    return self;
}

/* decode(bytes, encoding) gives true, or nil and a reason. */
static int decode(lua_State *L)
{
    const char *encoding = luaL_checkstring(L, 2);
    ml_error error = {0};
    ml_status status = ml_input_decode(mlb_claim_bytes(L, TEXT), encoding, &error);
    lua_pushboolean(L, true);
    return status == ML_OK ? 1 : mlb_fault(L, status, &error);
}

/* clean_arff_comments(bytes) */
static int clean_arff_comments(lua_State *L)
{
    ml_arff_clean_comments(mlb_claim_bytes(L, TEXT));
    return 0;
}

static void push_record(lua_State *L, const ml_records *records)
{
    lua_createtable(L, (int)records->count, 2);
    lua_newtable(L);
    for (size_t i = 0; i < records->count; i++) {
        if (records->cells[i].quoted) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    }
    lua_setfield(L, -2, "quoted");
    mlb_set_integer(L, "line", (lua_Integer)records->line);
    for (size_t i = 0; i < records->count; i++) {
        ml_cell cell = records->cells[i];
        size_t guard = ml_cell_guard(records, cell);
        lua_pushlstring(L, cell.text + guard, cell.length - guard);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* records(text, plan, visit) calls visit(cells), with cells.line and cells.quoted, until that gives
 * false. It gives true, or nil and a reason. */
static int visit_records(lua_State *L)
{
    luaL_checktype(L, 3, LUA_TFUNCTION);
    parsing *self = begin(L);
    ml_records *records = &self->reader.records;
    for (bool more = true; more; lua_pop(L, 1)) {
        ml_status status = ml_records_next(records, &self->error);
        if (status != ML_OK)
            return mlb_fault(L, status, &self->error);
        if (records->count == 0)
            break;
        lua_pushvalue(L, 3);
        push_record(L, records);
        lua_call(L, 1, 1);
        more = lua_toboolean(L, -1);
    }
    lua_pushboolean(L, true);
    return 1;
}

/* is_number(cell), with either decimal mark */
static int is_number(lua_State *L)
{
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    double value;
    lua_pushboolean(L, ml_number_parse_written(text, length, '.', &value) ||
                           ml_number_parse_written(text, length, ',', &value));
    return 1;
}

static void plan_missing(lua_State *L, ml_reader *reader)
{
    reader->missing.alloc = mlb_alloc(L);
    luaL_argcheck(L, lua_getfield(L, PLAN, "missing") == LUA_TTABLE, PLAN, "no missing");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
        size_t length;
        const char *text = lua_tolstring(L, -1, &length);
        int32_t code;
        mlb_check(L, ml_levels_add(&reader->missing, text, length, &code));
    }
    lua_pop(L, 2);
}

static void plan_columns(lua_State *L, ml_reader *reader)
{
    luaL_argcheck(L, lua_getfield(L, PLAN, "columns") == LUA_TTABLE, PLAN, "no columns");
    mlb_check(L, ml_dataset_begin(reader->data, lua_rawlen(L, -1)));
    mlb_check(L, ml_reader_begin(reader));
    for (size_t c = 0; c < reader->column_count; c++, lua_pop(L, 1)) {
        ml_column_reader *source = &reader->columns[c];
        ml_column *column = &reader->data->columns[c];
        lua_rawgeti(L, -1, (lua_Integer)c + 1);
        if (mlb_read_heading(L, column, &source->levels))
            source->reading =
                column->type == ML_COLUMN_CATEGORY ? ML_READ_CATEGORY : ML_READ_NUMBER;
        if (source->levels.count > 0)
            source->reading = ML_READ_DECLARED;
        if (mlb_boolean_field(L, lua_gettop(L), "dropped", false))
            source->reading = ML_READ_NOTHING;
        column->labels_rows = mlb_boolean_field(L, lua_gettop(L), "no_input", false);
        source->may_label_rows = mlb_boolean_field(L, lua_gettop(L), "may_label_rows", false);
        if (lua_getfield(L, -1, "unit") == LUA_TSTRING)
            snprintf(source->unit, sizeof source->unit, "%s", lua_tostring(L, -1));
        lua_pop(L, 1);
        column->level_kind = ML_LEVELS_TEXT;
    }
    lua_pop(L, 1);
    lua_Integer last = (lua_Integer)reader->column_count;
    reader->data->target = (size_t)mlb_integer_field(L, PLAN, "target", 1, last, last) - 1;
}

static void set_sighting(lua_State *L, const char *name, const ml_sighting *sighting)
{
    if (!sighting->line)
        return;
    lua_createtable(L, 0, 2);
    mlb_set_integer(L, "line", (lua_Integer)sighting->line);
    mlb_set_string(L, "text", sighting->text);
    lua_setfield(L, -2, name);
}

static void push_evidence(lua_State *L, const ml_reader *reader)
{
    static const char *const sights[ML_SIGHTS] = {"word",        "point",       "comma",
                                                  "maybe_point", "maybe_comma", "code"};
    lua_createtable(L, (int)reader->column_count, 1);
    set_sighting(L, "last", &reader->last);
    for (size_t c = 0; c < reader->column_count; c++) {
        const ml_column_reader *column = &reader->columns[c];
        lua_newtable(L);
        mlb_set_integer(L, "numbers", (lua_Integer)column->numbers);
        mlb_set_integer(L, "words", (lua_Integer)column->words);
        mlb_set_integer(L, "levels", column->levels.count);
        if (column->first[ML_SIGHT_CODE].line)
            mlb_set_boolean(L, "whole", ml_summarise(reader->data, c).whole);
        for (int sight = 0; sight < ML_SIGHTS; sight++)
            set_sighting(L, sights[sight], &column->first[sight]);
        lua_rawseti(L, -2, (lua_Integer)c + 1);
    }
}

static ml_status step(void *user, size_t budget)
{
    enum { CELLS = 256 };
    parsing *self = user;
    return ml_reader_step(&self->reader, budget * CELLS, &self->error);
}

/* parse(text, plan) gives the dataset and the evidence, or nil and a reason. The plan also has
 * columns (headings, perhaps dropped), target, missing, decimal, and header. */
static int parse(lua_State *L)
{
    parsing *self = begin(L);
    ml_reader *reader = &self->reader;
    reader->mark = letter_field(L, "decimal");
    reader->data = mlb_new_dataset(L);
    ml_status status = ML_OK;
    if (mlb_boolean_field(L, PLAN, "header", false))
        status = ml_records_next(&reader->records, &self->error);
    plan_missing(L, reader);
    plan_columns(L, reader);
    int dataset = lua_gettop(L);
    if (status == ML_OK)
        status = mlb_run(L, &(mlb_job){.self = self, .step = step});
    if (status != ML_OK)
        return mlb_fault(L, status, &self->error);
    lua_pushvalue(L, dataset);
    push_evidence(L, reader);
    return 2;
}

void mlb_open_parsing(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"decode", decode},         {"clean_arff_comments", clean_arff_comments},
        {"records", visit_records}, {"is_number", is_number},
        {"parse", parse},           {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
