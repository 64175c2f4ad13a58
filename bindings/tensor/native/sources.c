/* Where tensors come from: values, random numbers, bytes and datasets. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "data/native/dataset.h"
#include "tensor/native/parts.h"
#include "tensor/numbers.h"

/* new(caller, values) gives a tensor that is no other's. */
static int new_tensor(lua_State *L)
{
    lua_settop(L, 2);
    const ml_tensor *given = mlb_test_tensor(L, 2);
    if (given)
        mlb_push_copy(L, &given->shape, given->values);
    else
        mlb_operand(L, 2, luaL_checkstring(L, 1));
    return 1;
}

/* For a function of (caller, shape, options). */
static ml_tensor *new_of_shape(lua_State *L)
{
    luaL_checktype(L, 3, LUA_TTABLE);
    ml_tensor_shape shape = mlb_read_shape(L, 2, luaL_checkstring(L, 1), false);
    return mlb_new_tensor(L, &shape);
}

static double float_field(lua_State *L, const char *name, double otherwise)
{
    return mlb_number_field(L, 3, name, -FLT_MAX, FLT_MAX, otherwise);
}

/* The numbers `first`, `first + step` and so on. Both are 0 by default. */
static int progression(lua_State *L)
{
    ml_tensor *tensor = new_of_shape(L);
    double first = float_field(L, "first", 0), step = float_field(L, "step", 0);
    if (step == 0)
        ml_fill(tensor->values, tensor->count, (float)first);
    else
        for (size_t i = 0; i < tensor->count; i++)
            tensor->values[i] = (float)(first + (double)i * step);
    return 1;
}

static int draw_normal(lua_State *L)
{
    enum { AT_ONCE = 256 };
    ml_tensor *tensor = new_of_shape(L);
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    double mean = float_field(L, "mean", 0), deviation = float_field(L, "deviation", 1);
    double drawn[AT_ONCE];
    for (size_t first = 0; first < tensor->count; first += AT_ONCE) {
        size_t count = ML_MIN(tensor->count - first, (size_t)AT_ONCE);
        ml_random_normals(&random, drawn, count);
        for (size_t i = 0; i < count; i++)
            tensor->values[first + i] = (float)(mean + deviation * drawn[i]);
    }
    return 1;
}

static int draw_uniform(lua_State *L)
{
    ml_tensor *tensor = new_of_shape(L);
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    double low = float_field(L, "low", 0), high = float_field(L, "high", 1);
    float highest = nextafterf((float)high, (float)low); /* rounding must not reach `high` */
    for (size_t i = 0; i < tensor->count; i++) {
        float drawn = (float)(low + (high - low) * ml_random_unit(&random));
        tensor->values[i] = ML_MIN(drawn, highest);
    }
    return 1;
}

static int draw_integers(lua_State *L)
{
    ml_tensor *tensor = new_of_shape(L);
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    lua_Integer high = mlb_integer_field(L, 3, "high", 1, ML_MOST_INDEX, 1);
    for (size_t i = 0; i < tensor->count; i++)
        tensor->values[i] = (float)(ml_random_below(&random, (uint64_t)high) + 1);
    return 1;
}

static int draw_permutation(lua_State *L)
{
    ml_tensor *tensor = new_of_shape(L);
    ml_random random = ml_random_seeded(mlb_seed(L, 3), 0);
    for (size_t i = 0; i < tensor->count; i++) {
        tensor->values[i] = (float)(i + 1);
        size_t other = (size_t)ml_random_below(&random, i + 1);
        tensor->values[i] = tensor->values[other];
        tensor->values[other] = (float)(i + 1);
    }
    return 1;
}

/* decode(caller, shape, { type, size, big_endian, skip }, bytes) reads all after the first `skip`.
 */
static int decode(lua_State *L)
{
    static const char *const types[] = {"f", "i", "u", NULL};
    const char *caller = luaL_checkstring(L, 1);
    size_t size = 0, count = 0;
    const char *bytes = luaL_checklstring(L, 4, &size);
    luaL_checktype(L, 3, LUA_TTABLE);
    ml_number_format format = {mlb_choice_field(L, 3, "type", types, ML_STORED_FLOAT),
                               (size_t)mlb_integer_field(L, 3, "size", 1, 8, sizeof(float)),
                               mlb_boolean_field(L, 3, "big_endian", false)};
    size_t skip = (size_t)mlb_integer_field(L, 3, "skip", 0, (lua_Integer)size, 0);
    ml_tensor_shape shape = mlb_read_shape(L, 2, caller, false);
    ml_error error;
    mlb_check_for(L, caller, ml_count_numbers(&shape, &count, &error), &error);
    uint64_t needed = (uint64_t)count * format.size;
    if (needed != size - skip)
        mlb_error(L, "%s: the shape %s needs %llu bytes of numbers, and there are %zu.", caller,
                  ML_SHAPE_TEXT(&shape), (unsigned long long)needed, size - skip);
    float *values = mlb_new_tensor(L, &shape)->values;
    mlb_check_for(L, caller,
                  ml_decode_numbers((const uint8_t *)bytes + skip, format, count, values, &error),
                  &error);
    return 1;
}

/* from_floats(floats, shape, learn?) */
static int from_floats(lua_State *L)
{
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lua_settop(L, 3);
    ml_tensor_shape shape = mlb_read_shape(L, 2, "tensor", false);
    size_t count = 0;
    if (ml_count_numbers(&shape, &count, NULL) != ML_OK || size != count * sizeof(float))
        mlb_error(L, "a tensor's numbers do not fit its shape, %s.", ML_SHAPE_TEXT(&shape));
    ml_tensor *tensor = mlb_new_tensor(L, &shape);
    memcpy(tensor->values, bytes, size);
    if (lua_toboolean(L, 3))
        ml_tensor_learn(tensor);
    return 1;
}

static int to_floats(lua_State *L)
{
    const ml_tensor *tensor = mlb_check_tensor(L, 1);
    lua_pushlstring(L, (const char *)tensor->values, tensor->count * sizeof(float));
    return 1;
}

/* encode(encoder, dataset, with_targets) gives {rows, features}, and the targets as {rows}. A class
 * counts from 1. */
static int encode(lua_State *L)
{
    const ml_encoder *encoder = mlb_check_encoder(L, 1);
    size_t rows = mlb_check_dataset(L, 2)->rows;
    lua_settop(L, 3);
    const ml_column *target = mlb_push_encoder_schema(L, 1)->target;
    bool with_targets = target && lua_toboolean(L, 3);
    const ml_match *match = mlb_match(L, 4, 2, with_targets);
    if (rows == 0 || encoder->width == 0)
        mlb_error(L, "tensor.from_dataset: the dataset has no %s.", rows ? "inputs" : "rows");
    ml_tensor_shape shape = {2, {(uint32_t)rows, (uint32_t)encoder->width}};
    ml_encode_rows_floats(encoder, match, NULL, 0, rows, mlb_new_tensor(L, &shape)->values);
    if (!with_targets)
        return 1;
    shape.axes = 1;
    float *targets = mlb_new_tensor(L, &shape)->values;
    bool has_classes = target->type == ML_COLUMN_CATEGORY;
    for (size_t row = 0; row < rows; row++) {
        double value = ml_match_target(match, row);
        if (isnan(value))
            mlb_error(L,
                      "tensor.from_dataset: row %zu has no target. d:complete(\"%s\") leaves such "
                      "rows out.",
                      row + 1, target->name);
        if (has_classes && value < 0)
            mlb_error(L,
                      "tensor.from_dataset: row %zu is of a class that the encoder does not know.",
                      row + 1);
        targets[row] = (float)(value + has_classes);
    }
    return 2;
}

const luaL_Reg mlb_source_functions[] = {{"new", new_tensor},
                                         {"progression", progression},
                                         {"normal", draw_normal},
                                         {"uniform", draw_uniform},
                                         {"integers", draw_integers},
                                         {"permutation", draw_permutation},
                                         {"decode", decode},
                                         {"from_floats", from_floats},
                                         {"floats", to_floats},
                                         {"encode", encode},
                                         {0}};
