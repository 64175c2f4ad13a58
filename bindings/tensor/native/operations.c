/* Each operation as a Lua function. Its reader turns the arguments into inputs and settings. */
#include <float.h>
#include <string.h>

#include "tensor/native/parts.h"

enum { MOST_OPERANDS = 3 };

typedef struct {
    const char *name;
    int fewest, most; /* tensors, which come first */
    int extra;        /* the most arguments after them */
    void (*read)(lua_State *L, const char *name, const ml_tensor_shape *shape, ml_settings *out);
} form;

/* (x, axis?, keep?) */
static void read_reduction(lua_State *L, const char *name, const ml_tensor_shape *shape,
                           ml_settings *out)
{
    out->along.axis = lua_isnil(L, 2) ? ML_ALL_AXES : mlb_read_axis(L, 2, name, shape);
    if (!lua_isnil(L, 3) && !lua_isboolean(L, 3))
        mlb_error(L, "%s: after the axis comes true to keep it, or false, got %s.", name,
                  mlb_show(L, 3));
    out->along.keep = lua_toboolean(L, 3);
}

/* (x, shape) */
static void read_reshape(lua_State *L, const char *name, const ml_tensor_shape *shape,
                         ml_settings *out)
{
    (void)shape;
    out->shape = mlb_read_shape(L, 2, name, true);
}

/* (x, first?, second?) */
static void read_transpose(lua_State *L, const char *name, const ml_tensor_shape *shape,
                           ml_settings *out)
{
    if (shape->axes < 2)
        mlb_error(
            L, "%s: it swaps two axes, and the shape is %s.\nFor a column, use x:reshape{ -1, 1 }.",
            name, ML_SHAPE_TEXT(shape));
    bool is_usual = lua_isnil(L, 2) && lua_isnil(L, 3);
    int first = is_usual ? shape->axes - 2 : mlb_read_axis(L, 2, name, shape);
    int second = is_usual ? shape->axes - 1 : mlb_read_axis(L, 3, name, shape);
    for (int axis = 0; axis < shape->axes; axis++)
        out->order[axis] = axis;
    out->order[first] = second;
    out->order[second] = first;
}

/* (x, order) */
static void read_permute(lua_State *L, const char *name, const ml_tensor_shape *shape,
                         ml_settings *out)
{
    unsigned seen = 0;
    bool fits = lua_istable(L, 2) && lua_rawlen(L, 2) == (size_t)shape->axes;
    for (int axis = 0; fits && axis < shape->axes; axis++) {
        lua_rawgeti(L, 2, axis + 1);
        out->order[axis] = mlb_read_axis(L, 3, name, shape);
        lua_pop(L, 1);
        fits = !(seen >> out->order[axis] & 1);
        seen |= 1U << out->order[axis];
    }
    if (!fits)
        mlb_error(L, "%s: the order must be a list with each axis of the shape %s once, got %s.",
                  name, ML_SHAPE_TEXT(shape), mlb_show(L, 2));
}

static int axis_or_first(lua_State *L, int index, const char *name, const ml_tensor_shape *shape)
{
    if (lua_isnil(L, index)) {
        lua_pushinteger(L, 1);
        lua_replace(L, index);
    }
    return mlb_read_axis(L, index, name, shape);
}

/* (x, first, last?, axis?) */
static void read_slice(lua_State *L, const char *name, const ml_tensor_shape *shape,
                       ml_settings *out)
{
    int axis = out->along.axis = axis_or_first(L, 4, name, shape);
    uint32_t first = mlb_read_place(L, 2, name, shape, axis);
    uint32_t last =
        lua_isnil(L, 3) ? shape->sizes[axis] - 1 : mlb_read_place(L, 3, name, shape, axis);
    if (last < first)
        mlb_error(L, "%s: the last index, %u, is before the first, %u. A tensor is never empty.",
                  name, (unsigned)last + 1, (unsigned)first + 1);
    out->along.first = first;
    out->along.count = last - first + 1;
    out->along.keep = true;
}

/* (x, indices, axis?) */
static void read_take(lua_State *L, const char *name, const ml_tensor_shape *shape,
                      ml_settings *out)
{
    out->along.axis = axis_or_first(L, 3, name, shape);
}

/* For the next readers, the last argument is a table of options that Lua has checked. */
static int options_index(lua_State *L)
{
    luaL_checktype(L, lua_gettop(L), LUA_TTABLE);
    return lua_gettop(L);
}

static void read_huber(lua_State *L, const char *name, const ml_tensor_shape *shape,
                       ml_settings *out)
{
    (void)name, (void)shape;
    out->bend = (float)mlb_number_field(L, options_index(L), "bend", 0, FLT_MAX, 1);
}

static void read_attention(lua_State *L, const char *name, const ml_tensor_shape *shape,
                           ml_settings *out)
{
    (void)name, (void)shape;
    int at = options_index(L);
    out->attention.heads = (uint32_t)mlb_integer_field(L, at, "heads", 1, ML_MOST_NUMBERS, 1);
    out->attention.causal = mlb_boolean_field(L, at, "causal", false);
}

static void read_dropout(lua_State *L, const char *name, const ml_tensor_shape *shape,
                         ml_settings *out)
{
    (void)name, (void)shape;
    int at = options_index(L);
    out->dropout.rate = (float)mlb_number_field(L, at, "rate", 0, 1 - FLT_EPSILON, 0);
    ml_random random = ml_random_seeded(mlb_seed(L, at), 0);
    out->dropout.noise = (uint32_t)ml_random_bits(&random);
}

static void read_window(lua_State *L, const char *name, const ml_tensor_shape *shape,
                        ml_settings *out)
{
    (void)name, (void)shape;
    int at = options_index(L);
    lua_Integer size = mlb_integer_field(L, at, "size", 1, ML_MOST_VALUES, 1);
    ml_window window = {.size = (size_t)size};
    window.stride = (size_t)mlb_integer_field(L, at, "stride", 1, ML_MOST_VALUES, size);
    out->window.down = out->window.across = window;
    out->window.down.padding = (size_t)mlb_integer_field(L, at, "above", 0, ML_MOST_VALUES, 0);
    out->window.across.padding = (size_t)mlb_integer_field(L, at, "beside", 0, ML_MOST_VALUES, 0);
}

/* clang-format off */
static const form FORMS[] = {
    {"+", 2, 2}, {"-", 2, 2}, {"*", 2, 2}, {"/", 2, 2}, {"^", 2, 2},
    {"maximum", 2, 2}, {"minimum", 2, 2}, {"greater", 2, 2}, {"less", 2, 2}, {"equal", 2, 2},
    {"where", 3, 3}, {"matmul", 2, 2}, {"linear", 2, 3}, {"layer_norm", 1, 3}, {"pick", 2, 2},
    {"negate", 1, 1, 1}, /* Lua hands the operand of a unary operator over twice */
    {"abs", 1, 1}, {"sqrt", 1, 1}, {"exp", 1, 1}, {"log", 1, 1}, {"sin", 1, 1}, {"cos", 1, 1},
    {"relu", 1, 1}, {"leaky_relu", 1, 1}, {"sigmoid", 1, 1}, {"tanh", 1, 1}, {"gelu", 1, 1},
    {"softmax", 1, 1}, {"log_softmax", 1, 1}, {"detach", 1, 1},
    {"squared_error", 2, 2}, {"cross_entropy", 2, 2}, {"binary_cross_entropy", 2, 2},
    {"sum", 1, 1, 2, read_reduction}, {"mean", 1, 1, 2, read_reduction},
    {"max", 1, 1, 2, read_reduction}, {"min", 1, 1, 2, read_reduction},
    {"argmax", 1, 1, 2, read_reduction}, {"argmin", 1, 1, 2, read_reduction},
    {"reshape", 1, 1, 1, read_reshape}, {"transpose", 1, 1, 2, read_transpose},
    {"permute", 1, 1, 1, read_permute}, {"slice", 1, 1, 3, read_slice},
    {"take", 2, 2, 1, read_take},
    {"huber", 2, 2, 1, read_huber}, {"attention", 3, 3, 1, read_attention},
    {"dropout", 1, 1, 1, read_dropout}, {"conv", 2, 3, 1, read_window},
    {"max_pool", 1, 1, 1, read_window}, {"average_pool", 1, 1, 1, read_window},
};
/* clang-format on */

static void check_arguments(lua_State *L, const form *f)
{
    int given = lua_gettop(L), most = f->most + f->extra;
    if (given < f->fewest)
        mlb_error(L,
                  "%s: it needs %d tensor%s, got %d.\nA method is called with a colon, as in "
                  "x:matmul(w).",
                  f->name, f->fewest, f->fewest > 1 ? "s" : "", given);
    if (given > most && !lua_isnil(L, most + 1))
        mlb_error(L, "%s: %s is one argument too many.%s", f->name, mlb_show(L, most + 1),
                  lua_isinteger(L, most + 1) && (f->read == read_reshape || f->read == read_permute)
                      ? " Give them as one list, in braces."
                      : "");
    lua_settop(L, most);
}

static int run_operation(lua_State *L)
{
    const form *f = lua_touserdata(L, lua_upvalueindex(1));
    check_arguments(L, f);
    int count = f->most;
    while (count > f->fewest && lua_isnil(L, count))
        count--;
    ml_tensor *inputs[MOST_OPERANDS] = {mlb_operand(L, 1, f->name)};
    for (int i = 1; i < count; i++)
        inputs[i] = mlb_operand(L, i + 1, f->name);
    ml_settings settings = {0};
    if (f->read)
        f->read(L, f->name, &inputs[0]->shape, &settings);
    mlb_operate(L, lua_touserdata(L, lua_upvalueindex(2)), &settings, inputs, (size_t)count);
    return 1;
}

/* join(list, axis?) and stack(list, axis?) */
static int run_on_list(lua_State *L)
{
    const ml_operation *operation = lua_touserdata(L, lua_upvalueindex(1));
    const char *name = operation->name;
    lua_settop(L, 2);
    size_t count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
    if (count == 0)
        mlb_error(L, "%s: it takes a list of tensors, in braces, got %s.", name, mlb_show(L, 1));
    ml_tensor **inputs = mlb_scratch(L, count, sizeof(ml_tensor *));
    lua_newtable(L); /* keeps the tensors that are made from lists */
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        inputs[i] = mlb_operand(L, lua_gettop(L), name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    ml_tensor_shape shape = inputs[0]->shape;
    if (strcmp(name, "stack") == 0 && shape.axes < ML_MOST_AXES)
        shape.sizes[shape.axes++] = (uint32_t)count;
    ml_settings settings = {.along.axis = axis_or_first(L, 2, name, &shape)};
    mlb_operate(L, operation, &settings, inputs, count);
    return 1;
}

void mlb_open_operations(lua_State *L)
{
    for (const form *f = FORMS; f < FORMS + ML_COUNT(FORMS); f++) {
        lua_pushlightuserdata(L, (void *)f);
        lua_pushlightuserdata(L, (void *)ml_operation_named(f->name));
        lua_pushcclosure(L, run_operation, 2);
        lua_setfield(L, -2, f->name);
    }
    static const char *const on_lists[] = {"join", "stack"};
    for (size_t i = 0; i < ML_COUNT(on_lists); i++) {
        lua_pushlightuserdata(L, (void *)ml_operation_named(on_lists[i]));
        lua_pushcclosure(L, run_on_list, 1);
        lua_setfield(L, -2, on_lists[i]);
    }
}
