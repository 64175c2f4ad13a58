/* Tensors, shapes and indices from Lua's numbers and lists, and back. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "tensor/native/parts.h"

enum { POLL_EVERY = 1 << 16 };

typedef struct {
    const char *caller;
    ml_tensor_shape shape;
    uint32_t path[ML_MOST_AXES];
    float *to;
    size_t count;
} list_reader;

/* A dataset's column tells its length in `n`, since its last values may be missing. */
static size_t length_of(lua_State *L)
{
    size_t length = lua_rawlen(L, -1);
    lua_pushliteral(L, "n");
    lua_rawget(L, -2);
    lua_Integer stated = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return stated > 0 ? ml_size_from(stated) : length;
}

/* Explains the value on top of the stack. */
static _Noreturn void refuse_item(lua_State *L, const list_reader *reader, int depth)
{
    char place[16 * ML_MOST_AXES] = "the value";
    for (int axis = 0, used = 0; axis < depth; axis++)
        used += snprintf(place + used, sizeof place - (size_t)used, "%s[%u]", axis ? "" : "item ",
                         (unsigned)reader->path[axis] + 1);
    const char *advice =
        mlb_test_tensor(L, -1) ? "\nTo make one tensor of several, use tensor.stack." : "";
    if (depth < reader->shape.axes)
        mlb_error(L, "%s: %s must be a list of %u, like the first, got %s.%s", reader->caller,
                  place, (unsigned)reader->shape.sizes[depth], mlb_show(L, -1), advice);
    if (lua_type(L, -1) == LUA_TNUMBER)
        mlb_error(L, "%s: %s is %g, and a tensor's numbers lie between -3e38 and 3e38.",
                  reader->caller, place, lua_tonumber(L, -1));
    mlb_error(L, "%s: %s must be a number%s, got %s.%s", reader->caller, place,
              depth ? "" : ", a list of numbers or a tensor", mlb_show(L, -1), advice);
}

/* Reads the value on top of the stack, and pops it. */
static void read_items(lua_State *L, list_reader *reader, int depth)
{
    if (depth == reader->shape.axes) {
        double number = lua_tonumber(L, -1);
        if (lua_type(L, -1) != LUA_TNUMBER || (fabs(number) > FLT_MAX && isfinite(number)))
            refuse_item(L, reader, depth);
        reader->to[reader->count++] = (float)number;
        if (reader->count % POLL_EVERY == 0)
            mlb_poll(L);
    } else {
        if (!lua_istable(L, -1) || length_of(L) != reader->shape.sizes[depth])
            refuse_item(L, reader, depth);
        for (uint32_t i = 0; i < reader->shape.sizes[depth]; i++) {
            reader->path[depth] = i;
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
            read_items(L, reader, depth + 1);
        }
    }
    lua_pop(L, 1);
}

ml_tensor *mlb_operand(lua_State *L, int index, const char *caller)
{
    ml_tensor *tensor = mlb_test_tensor(L, index);
    if (tensor)
        return tensor;
    int top = lua_gettop(L);
    luaL_checkstack(L, ML_MOST_AXES + LUA_MINSTACK, NULL);
    list_reader reader = {caller};
    for (lua_pushvalue(L, index); lua_istable(L, -1); lua_rawgeti(L, -1, 1)) {
        size_t length = length_of(L);
        if (length == 0)
            mlb_error(L, "%s: a tensor needs a list with a number or more, got %s.", caller,
                      mlb_show(L, -1));
        if (reader.shape.axes == ML_MOST_AXES)
            mlb_error(L, "%s: a tensor has at most %d axes.", caller, ML_MOST_AXES);
        reader.shape.sizes[reader.shape.axes++] = (uint32_t)ML_MIN(length, UINT32_MAX);
    }
    lua_settop(L, top);
    tensor = mlb_new_tensor(L, &reader.shape);
    reader.to = tensor->values;
    lua_pushvalue(L, index);
    read_items(L, &reader, 0);
    lua_replace(L, index);
    return tensor;
}

lua_Integer mlb_whole(lua_State *L, int index, const char *caller, const char *noun)
{
    int is_whole = 0;
    lua_Integer number = lua_tointegerx(L, index, &is_whole);
    if (!is_whole || lua_type(L, index) != LUA_TNUMBER)
        mlb_error(L, "%s: %s must be a whole number, got %s.", caller, noun,
                  lua_isnone(L, index) ? "nothing" : mlb_show(L, index));
    return number;
}

ml_tensor_shape mlb_read_shape(lua_State *L, int index, const char *caller, bool may_be_open)
{
    bool is_list = lua_istable(L, index);
    size_t axes = is_list ? lua_rawlen(L, index) : 1;
    if (axes > ML_MOST_AXES)
        mlb_error(L, "%s: a tensor has at most %d axes.", caller, ML_MOST_AXES);
    ml_tensor_shape shape = {(int)axes};
    bool fits = true, is_open = false;
    for (size_t axis = 0; axis < axes; axis++) {
        if (is_list)
            lua_rawgeti(L, index, (lua_Integer)axis + 1);
        else
            lua_pushvalue(L, index);
        lua_Integer size = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
        lua_pop(L, 1);
        if (size == -1 && may_be_open && !is_open)
            is_open = true;
        else if (size >= 1 && size <= ML_MOST_NUMBERS)
            shape.sizes[axis] = (uint32_t)size;
        else
            fits = false;
    }
    /* Options that were written among the sizes must not be lost. */
    size_t entries = 0;
    if (is_list)
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
            entries++;
    if (!fits || entries > axes)
        mlb_error(L, "%s: a shape is a list of sizes from 1 to %d, such as { 2, 3 }, got %s.%s",
                  caller, ML_MOST_NUMBERS, mlb_show(L, index),
                  may_be_open ? "\nOne size may be -1, and is then worked out." : "");
    return shape;
}

static const char *advice_on(lua_Integer number)
{
    return number == 0 ? "\nCounting starts at 1, as everywhere in Lua. The last is also -1." : "";
}

int mlb_read_axis(lua_State *L, int index, const char *caller, const ml_tensor_shape *shape)
{
    lua_Integer axis = mlb_whole(L, index, caller, "the axis");
    if (axis == 0 || axis > shape->axes || axis < -shape->axes)
        mlb_error(L, "%s: the shape %s has no axis %lld.%s", caller, ML_SHAPE_TEXT(shape), axis,
                  advice_on(axis));
    return (int)(axis > 0 ? axis - 1 : shape->axes + axis);
}

uint32_t mlb_read_place(lua_State *L, int index, const char *caller, const ml_tensor_shape *shape,
                        int axis)
{
    if (axis >= shape->axes)
        mlb_error(L, "%s: the shape %s has no axis %d.", caller, ML_SHAPE_TEXT(shape), axis + 1);
    lua_Integer place = mlb_whole(L, index, caller, "an index"), size = shape->sizes[axis];
    if (place == 0 || place > size || place < -size)
        mlb_error(L, "%s: along axis %d, the shape %s has no index %lld.%s", caller, axis + 1,
                  ML_SHAPE_TEXT(shape), place, advice_on(place));
    return (uint32_t)(place > 0 ? place - 1 : size + place);
}

/* Indices and counts become integers, which print and format as such. */
void mlb_push_float(lua_State *L, float value)
{
    if (fabsf(value) <= ML_MOST_INDEX && value == (float)(int32_t)value)
        lua_pushinteger(L, (lua_Integer)value);
    else
        lua_pushnumber(L, isnan(value) ? NAN : value);
}

static const float *push_items(lua_State *L, const ml_tensor_shape *shape, int depth,
                               const float *values)
{
    if (depth == shape->axes) {
        mlb_push_float(L, *values);
        return values + 1;
    }
    lua_createtable(L, (int)shape->sizes[depth], 0);
    for (uint32_t i = 0; i < shape->sizes[depth]; i++) {
        values = push_items(L, shape, depth + 1, values);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    mlb_poll(L);
    return values;
}

static int to_list(lua_State *L)
{
    const ml_tensor *tensor = mlb_self(L, "list");
    push_items(L, &tensor->shape, 0, tensor->values);
    return 1;
}

static int to_number(lua_State *L)
{
    const ml_tensor *tensor = mlb_self(L, "number");
    if (tensor->count > 1)
        mlb_error(L, "number: the shape %s holds %zu numbers. Use list, get, or a mean of them.",
                  ML_SHAPE_TEXT(&tensor->shape), tensor->count);
    mlb_push_float(L, tensor->values[0]);
    return 1;
}

/* The part that the arguments from `first` on are the indices of. */
static float *find_part(lua_State *L, const char *caller, const ml_tensor *tensor, int first,
                        ml_tensor_shape *part)
{
    size_t place = 0;
    *part = tensor->shape;
    for (int axis = 0; first + axis <= lua_gettop(L); axis++) {
        uint32_t index = mlb_read_place(L, first + axis, caller, &tensor->shape, axis);
        place = place * tensor->shape.sizes[axis] + index;
        ml_remove_axis(part, 0);
    }
    return tensor->values + place * ml_count_between(part, 0, part->axes);
}

/* get(x, index...) */
static int get(lua_State *L)
{
    ml_tensor_shape part;
    const float *values = find_part(L, "get", mlb_self(L, "get"), 2, &part);
    lua_settop(L, 1);
    push_items(L, &part, 0, values);
    return 1;
}

/* set(x, values, index...) */
static int set(lua_State *L)
{
    ml_tensor *tensor = mlb_self(L, "set");
    if (lua_isnone(L, 2))
        mlb_error(L, "set: the new values are lacking.");
    const ml_tensor *from = mlb_operand(L, 2, "set");
    if (tensor->is_excerpt)
        mlb_error(L,
                  "set: a row, a slice or a gradient is a copy, so its tensor would not change.\n"
                  "Write x:set(values, index...) or x.gradient = values. For a copy to change, use "
                  "tensor.new(part).");
    if (tensor->operation)
        mlb_error(L, "set: this tensor was computed from one that learns, so its gradient would be "
                     "wrong.\nSet a copy, from x:detach().");
    ml_tensor_shape part;
    float *to = find_part(L, "set", tensor, 3, &part);
    ml_tensor_shape wide = part;
    if (!ml_broadcast(&wide, &from->shape) || !ml_same_shape(&wide, &part))
        mlb_error(L, "set: values of the shape %s cannot fill the shape %s.",
                  ML_SHAPE_TEXT(&from->shape), ML_SHAPE_TEXT(&part));
    if (from != tensor)
        ml_repeat_to(from->values, &from->shape, to, &part);
    ml_clear_gradient(tensor);
    tensor->changed = true;
    ml_note_changes(&tensor, 1);
    lua_settop(L, 1);
    return 1;
}

const luaL_Reg mlb_list_functions[] = {
    {"list", to_list}, {"number", to_number}, {"get", get}, {"set", set}, {0}};
