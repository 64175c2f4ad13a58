/* What the calls that train share. */
#include "learn/native/calls.h"

const ml_match *mlb_begin_training(lua_State *L, mlb_need needed)
{
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    lua_settop(L, OPTIONS);
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    const ml_schema *schema = mlb_push_encoder_schema(L, ENCODER);
    bool classifies = ml_schema_classes(schema) > 0, has_target = needed != MLB_NEEDS_NO_TARGET;
    mlb_need unmet = classifies ? MLB_NEEDS_NUMBERS : MLB_NEEDS_CLASSES;
    luaL_argcheck(L, !has_target || (schema->target && needed != unmet), ENCODER,
                  "it has the wrong kind of target");
    const ml_match *match = mlb_match(L, SCHEMA, DATASET, has_target);
    luaL_argcheck(L, match->data->rows > 0, DATASET, "it has no rows");
    for (size_t row = 0; has_target && row < match->data->rows; row++) {
        double target = ml_match_target(match, row);
        luaL_argcheck(L, classifies ? target >= 0 : !isnan(target), DATASET, "a row has no target");
    }
    return match;
}

mlb_labels mlb_push_labels(lua_State *L, const ml_match *training)
{
    size_t rows = training->data->rows, classes = ml_schema_classes(training->schema), count = 0;
    uint32_t *labels = mlb_scratch(L, rows + 2 * classes, sizeof *labels);
    uint32_t *codes = labels + rows, *label_of = codes + classes;
    for (size_t row = 0; row < rows; row++)
        label_of[(size_t)ml_match_target(training, row)] = true;
    for (uint32_t code = 0; code < classes; code++) {
        if (label_of[code]) {
            label_of[code] = (uint32_t)count;
            codes[count++] = code;
        }
    }
    for (size_t row = 0; row < rows; row++)
        labels[row] = label_of[(size_t)ml_match_target(training, row)];
    return (mlb_labels){labels, codes, count};
}

ml_points mlb_push_points(lua_State *L, const ml_encoder *encoder, const ml_match *match)
{
    ml_points points = {.rows = match->data->rows, .width = encoder->width};
    if (!points.width)
        mlb_error(L, "the dataset has no column to measure distances by");
    if (ml_encodes_as_pixels(encoder, match)) {
        points.pixels = match->data->pixels;
        return points;
    }
    double *numbers = mlb_scratch(L, points.rows, points.width * sizeof *numbers);
    for (size_t first = 0; first < points.rows; first += MLB_ROWS_PER_POLL, mlb_poll(L))
        ml_encode_rows_doubles(encoder, match, NULL, first,
                               ML_MIN(MLB_ROWS_PER_POLL, points.rows - first),
                               numbers + first * points.width);
    points.numbers = numbers;
    return points;
}

bool mlb_run_in_time(lua_State *L, mlb_job job, void (*hurry)(void *self))
{
    job.seconds = mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, &job);
    bool late = status == ML_TIMEOUT;
    if (late && hurry) {
        hurry(job.self);
        job.seconds = 0;
        status = mlb_run(L, &job);
    }
    if (status == ML_INVALID)
        mlb_error(L,
                  "%s: the columns' products are too large for a number. Try scale = \"standard\".",
                  job.name);
    if (status != ML_TIMEOUT)
        mlb_check(L, status);
    return late;
}

bool mlb_report_round(lua_State *L, double value, const double *numbers, size_t count)
{
    int top = lua_gettop(L);
    if (lua_getfield(L, OPTIONS, "report") != LUA_TNIL) {
        lua_pushnumber(L, value);
        lua_pushlstring(L, (const char *)numbers, count * sizeof *numbers);
        lua_call(L, 2, 1);
    }
    bool stops = lua_toboolean(L, -1);
    lua_settop(L, top);
    return stops;
}

void mlb_set_array(lua_State *L, const char *name, const void *items, size_t bytes)
{
    lua_pushlstring(L, items, bytes);
    lua_setfield(L, -2, name);
}

void mlb_set_places(lua_State *L, const char *name, const uint32_t *places, size_t count)
{
    lua_createtable(L, (int)ML_MIN(count, INT32_MAX), 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)places[i] + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}
