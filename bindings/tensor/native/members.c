/* A tensor's metatable: its operators, fields and methods. The last are in moonlab.tensor.methods.
 */
#include <string.h>

#include "tensor/native/parts.h"

static int call_printing(lua_State *L, const char *function)
{
    mlb_push_library(L, "moonlab.tensor.printing", function);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

/* The nil just past the end lets ipairs go through the rows. */
static int get_row(lua_State *L, ml_tensor *tensor)
{
    if (tensor->shape.axes > 0 && lua_tointeger(L, 2) == (lua_Integer)tensor->shape.sizes[0] + 1)
        return 0;
    ml_settings settings = {
        .along = {.first = mlb_read_place(L, 2, "x[i]", &tensor->shape, 0), .count = 1}};
    mlb_operate(L, lua_touserdata(L, lua_upvalueindex(2)), &settings, &tensor, 1);
    return 1;
}

static bool push_field(lua_State *L, const ml_tensor *tensor, const char *name)
{
    if (strcmp(name, "shape") == 0) {
        lua_createtable(L, tensor->shape.axes, 0);
        for (int axis = 0; axis < tensor->shape.axes; axis++) {
            lua_pushinteger(L, tensor->shape.sizes[axis]);
            lua_rawseti(L, -2, axis + 1);
        }
    } else if (strcmp(name, "gradient") == 0 && tensor->tracked) {
        /* A finaliser that runs as the copy is made may clear the gradient. */
        ml_tensor *copy = mlb_push_copy(L, &tensor->shape, NULL);
        copy->is_excerpt = true;
        if (tensor->gradient)
            memcpy(copy->values, tensor->gradient, copy->count * sizeof(float));
    } else if (strcmp(name, "gradient") == 0) {
        lua_pushnil(L);
    } else if (strcmp(name, "size") == 0) {
        lua_pushinteger(L, (lua_Integer)tensor->count);
    } else if (strcmp(name, "learn") == 0) {
        lua_pushboolean(L, tensor->learns);
    } else if (strcmp(name, "name") == 0) {
        lua_pushstring(L, tensor->name[0] ? tensor->name : NULL);
    } else {
        return false;
    }
    return true;
}

/* The first upvalue keeps the methods that have been asked for. */
static int get_member(lua_State *L)
{
    lua_settop(L, 2);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        return 1;
    ml_tensor *tensor = mlb_check_tensor(L, 1);
    if (lua_type(L, 2) == LUA_TNUMBER)
        return get_row(L, tensor);
    if (lua_type(L, 2) == LUA_TSTRING && push_field(L, tensor, lua_tostring(L, 2)))
        return 1;
    mlb_push_library(L, "moonlab.tensor.methods", "named");
    lua_pushvalue(L, 2);
    lua_call(L, 1, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, lua_upvalueindex(1));
    return 1;
}

static void set_gradient(lua_State *L, ml_tensor *tensor)
{
    const ml_tensor *from = lua_isnil(L, 3) ? NULL : mlb_operand(L, 3, "gradient");
    if (!tensor->learns)
        mlb_error(L, "gradient: only a tensor that learns keeps one.");
    if (from && !ml_same_shape(&from->shape, &tensor->shape))
        mlb_error(L, "gradient: it must have its tensor's shape, %s, got %s. Nil clears it.",
                  ML_SHAPE_TEXT(&tensor->shape), ML_SHAPE_TEXT(&from->shape));
    float *gradient = from ? ml_floats_for(tensor, tensor->count) : NULL;
    if (from && !gradient)
        mlb_check(L, ML_NO_MEMORY);
    ml_clear_gradient(tensor);
    if (gradient)
        tensor->gradient = memcpy(gradient, from->values, tensor->count * sizeof *gradient);
}

static int set_member(lua_State *L)
{
    lua_settop(L, 3);
    ml_tensor *tensor = mlb_check_tensor(L, 1);
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (strcmp(key, "gradient") == 0) {
        set_gradient(L, tensor);
    } else if (strcmp(key, "name") == 0) {
        size_t length = 0;
        const char *name = lua_isnil(L, 3) ? "" : lua_tolstring(L, 3, &length);
        if (!name || length >= ML_NAME_SIZE)
            mlb_error(L, "a tensor's name is a string of at most %d bytes, got %s.",
                      ML_NAME_SIZE - 1, mlb_show(L, 3));
        memcpy(tensor->name, name, length + 1);
    } else {
        mlb_error(L, "only a tensor's name and gradient can be assigned.\nChange its numbers by "
                     "x:set(values, index...). For a copy that learns, use tensor.new(x, { learn = "
                     "true }).");
    }
    return 0;
}

static int get_length(lua_State *L)
{
    const ml_tensor *tensor = mlb_check_tensor(L, 1);
    if (tensor->shape.axes == 0)
        mlb_error(L, "a tensor with no axes has no length.");
    lua_pushinteger(L, tensor->shape.sizes[0]);
    return 1;
}

static double compared(lua_State *L, int index)
{
    lua_settop(L, 2);
    if (lua_type(L, index) == LUA_TNUMBER)
        return lua_tonumber(L, index);
    const ml_tensor *tensor = mlb_operand(L, index, "a < b");
    if (tensor->count > 1)
        mlb_error(L,
                  "< and > give one answer, and the shape %s holds %zu numbers.\nFor an answer "
                  "for each, use a:less(b) or a:greater(b).",
                  ML_SHAPE_TEXT(&tensor->shape), tensor->count);
    return tensor->values[0];
}

static int is_less(lua_State *L)
{
    double first = compared(L, 1);
    lua_pushboolean(L, first < compared(L, 2));
    return 1;
}

static int is_at_most(lua_State *L)
{
    double first = compared(L, 1);
    lua_pushboolean(L, first <= compared(L, 2));
    return 1;
}

/* For moonlab.copy. The copy has no graph and no gradient. */
static int duplicate(lua_State *L)
{
    const ml_tensor *tensor = mlb_check_tensor(L, 1);
    ml_tensor *copy = mlb_push_copy(L, &tensor->shape, tensor->values);
    memcpy(copy->name, tensor->name, sizeof copy->name);
    if (tensor->learns)
        ml_tensor_learn(copy);
    return 1;
}

static int to_string(lua_State *L)
{
    return call_printing(L, "whole");
}

static int concatenate(lua_State *L)
{
    return call_printing(L, "concatenate");
}

void mlb_open_members(lua_State *L)
{
    static const luaL_Reg functions[] = {{"__newindex", set_member}, {"__len", get_length},
                                         {"__lt", is_less},          {"__le", is_at_most},
                                         {"__tostring", to_string},  {"__concat", concatenate},
                                         {"__duplicate", duplicate}, {0}};
    static const char *const operators[][2] = {{"__add", "+"}, {"__sub", "-"}, {"__mul", "*"},
                                               {"__div", "/"}, {"__pow", "^"}, {"__unm", "negate"}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    lua_pushlightuserdata(L, (void *)ml_operation_named("slice"));
    lua_pushcclosure(L, get_member, 2);
    lua_setfield(L, -2, "__index");
    lua_newtable(L);
    mlb_open_operations(L);
    for (size_t i = 0; i < ML_COUNT(operators); i++) {
        lua_getfield(L, -1, operators[i][1]);
        lua_setfield(L, -3, operators[i][0]);
    }
    lua_pop(L, 1);
}
