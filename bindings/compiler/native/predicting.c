/* model:predict on a row that needs no explaining, for the models that have an mlb_predictor. */
#include <math.h>

#include "compiler/native/machine.h"
#include "model/native/predictor.h"
#include "support/core/native/functions.h"

enum { WORKING_ROOM = 8, WORK_FOR_A_ROW = 64 };

/* A userdata, which the list of objects keeps under the model's address. */
typedef struct {
    mlb_predictor *predictor; /* its user value; NULL for a model that has none */
    rt_string names[];        /* of the inputs; the texts of the long ones follow */
} used_model;

static size_t text_size(const char *name)
{
    return rt_chunks(sizeof(rt_text) + strlen(name));
}

/* The names must outlast the arena's calls and the collector, so they are not made there. */
static void push_used_model(rt_run *run, mlb_predictor *predictor)
{
    size_t inputs = predictor ? predictor->schema->input_count : 0;
    size_t size = sizeof(used_model) + inputs * sizeof(rt_string);
    for (size_t i = 0; i < inputs; i++)
        size += text_size(predictor->schema->inputs[i].name);
    used_model *used = lua_newuserdatauv(mlb_machine_of(run)->L, size, 1);
    used->predictor = predictor;
    char *room = (char *)&used->names[inputs];
    for (size_t i = 0; i < inputs; i++) {
        const char *name = predictor->schema->inputs[i].name;
        rt_text *text = (rt_text *)room;
        text->length = strlen(name);
        memcpy(text->bytes, name, text->length);
        used->names[i] = text->length > RT_SHORT_STRING
                             ? (rt_string)text
                             : mlb_string(run, name, (rt_int)text->length);
        room += text_size(name);
    }
}

/* Pushes the model's predictor, or nil. */
static const used_model *find_model(rt_run *run, rt_value model)
{
    mlb_machine *machine = mlb_machine_of(run);
    lua_State *L = machine->L;
    if (lua_rawgetp(L, machine->objects, rt_as_table(model)) == LUA_TNIL) {
        lua_pop(L, 1);
        machine->is_interrupted = true;
        mlb_push_library(L, "moonlab.model.protocol", "predictor_of");
        mlb_export(run, model);
        if (!mlb_catch(L, 1, 1))
            lua_pushnil(L);
        push_used_model(run, mlb_test(L, -1, &MLB_PREDICTOR));
        lua_insert(L, -2);
        lua_setiuservalue(L, -2, 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, machine->objects, rt_as_table(model));
        machine->is_interrupted = false;
    }
    const used_model *used = lua_touserdata(L, -1);
    lua_getiuservalue(L, -1, 1);
    lua_replace(L, -2);
    return used;
}

/* The predictor is on top of the stack. NaN for a value that is not one of the input's levels. */
static double code_of(lua_State *L, const ml_schema *schema, size_t input, rt_value value)
{
    if (value.tag == RT_NIL || value.tag > RT_STRING)
        return NAN;
    lua_getiuservalue(L, -1, MLB_PREDICTOR_LOOKUP);
    lua_rawgeti(L, -1, (lua_Integer)(schema->input_count + input) + 1);
    mlb_push_scalar(L, &value);
    lua_rawget(L, -2);
    lua_Unsigned code = (lua_Unsigned)lua_tointeger(L, -1) - 1;
    lua_pop(L, 3);
    return code < schema->inputs[input].level_count ? (double)code : NAN;
}

static double number_of(rt_value value)
{
    if (value.tag == RT_INTEGER)
        return (double)(rt_int)value.bits;
    return value.tag == RT_FLOAT ? rt_as_float(value) : NAN;
}

/* As mlb_row_values does, which deals with every row that this gives false for. */
static bool read_row(rt_run *run, const used_model *used, const rt_table *row)
{
    const ml_schema *schema = used->predictor->schema;
    if (row->shape == RT_NO_SHAPE || row->metatable || mlb_shape_of(run, row)->meta.offset ||
        row->gaps || row->count > schema->input_count)
        return false;
    for (size_t i = 0; i < schema->input_count; i++) {
        rt_value value = mlb_look_up(run, row, rt_tag(RT_STRING, used->names[i]));
        if (value.tag == RT_NIL)
            value = mlb_look_up(run, row, rt_integer((rt_int)i + 1));
        used->predictor->values[i] = schema->inputs[i].type == ML_COLUMN_CATEGORY
                                         ? code_of(mlb_machine_of(run)->L, schema, i, value)
                                         : number_of(value);
        if (!isfinite(used->predictor->values[i]))
            return false;
    }
    return true;
}

bool mlb_predict(rt_run *run, rt_value model, rt_value row)
{
    lua_State *L = mlb_machine_of(run)->L;
    if (row.tag != RT_TABLE || !lua_checkstack(L, WORKING_ROOM))
        return false;
    const used_model *used = find_model(run, model);
    const mlb_predictor *predictor = used->predictor;
    double answer;
    if (!predictor || !read_row(run, used, rt_as_table(row)) ||
        predictor->predict(predictor->self, &answer) != ML_OK) {
        lua_pop(L, 1);
        return false;
    }
    if (predictor->classifies) {
        lua_getiuservalue(L, -1, MLB_PREDICTOR_CLASSES);
        lua_rawgeti(L, -1, (lua_Integer)answer + 1);
        lua_replace(L, -2);
    } else {
        lua_pushnumber(L, answer);
    }
    lua_replace(L, -2);
    run->fuel -= WORK_FOR_A_ROW;
    return true;
}
