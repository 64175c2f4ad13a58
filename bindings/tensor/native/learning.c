/* Gradients, the graph that they run through, and optimisers. */
#include <float.h>
#include <string.h>

#include "tensor/native/parts.h"
#include "tensor/optimizer.h"

/* learn(x), for a tensor that has just been made. */
static int learn(lua_State *L)
{
    ml_tensor *tensor = mlb_check_tensor(L, 1);
    luaL_argcheck(L, !tensor->operation && !tensor->stale, 1, "it is a result");
    ml_tensor_learn(tensor);
    return 0;
}

static const float *gradient_for(lua_State *L, const char *caller, const ml_tensor *tensor)
{
    const ml_tensor *given = mlb_operand(L, 2, caller);
    if (!ml_same_shape(&given->shape, &tensor->shape))
        mlb_error(L, "%s: the tensor has the shape %s, and the gradient %s.", caller,
                  ML_SHAPE_TEXT(&tensor->shape), ML_SHAPE_TEXT(&given->shape));
    return given->values;
}

/* check_loss(caller, x) raises unless a gradient can start from x. */
static int check_loss(lua_State *L)
{
    const char *caller = luaL_checkstring(L, 1);
    const ml_tensor *loss = mlb_test_tensor(L, 2);
    if (!loss || loss->count > 1)
        mlb_error(L, "%s: a loss is a tensor of one number, got %s%s.\nTake a mean or a sum.",
                  caller, loss ? "the shape " : "",
                  loss ? ML_SHAPE_TEXT(&loss->shape) : mlb_show(L, 2));
    ml_error error;
    mlb_check_for(L, caller, ml_check_tracked(loss, &error), &error);
    return 0;
}

/* backward(x, gradient?) */
static int backward(lua_State *L)
{
    ml_tensor *last = mlb_self(L, "backward");
    lua_settop(L, 2);
    if (lua_isnil(L, 2) && last->count > 1)
        mlb_error(L,
                  "backward: it starts from one number, and the shape is %s.\nTake a mean or a sum "
                  "first.",
                  ML_SHAPE_TEXT(&last->shape));
    const float *gradient = lua_isnil(L, 2) ? NULL : gradient_for(L, "backward", last);
    ml_error error;
    mlb_check_for(L, "backward", ml_backward(last, gradient, &error), &error);
    return 0;
}

/* Pushes an empty owner for each input, and gives them. Making them may run finalisers, which may
 * change the graph, so they are all made before it is read. */
static ml_tensor ***push_owners(lua_State *L, const ml_tensor *result)
{
    size_t count = result->input_count;
    ml_tensor ***owners = mlb_scratch(L, count, sizeof *owners);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        owners[i] = mlb_new(L, &mlb_tensor_type);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return owners;
}

/* origin(x) gives a number that orders tensors by their making, and for a tracked result its
 * operation and its inputs. */
static int get_origin(lua_State *L)
{
    const ml_tensor *tensor = mlb_check_tensor(L, 1);
    ml_tensor ***owners = push_owners(L, tensor);
    for (size_t i = 0; i < tensor->input_count; i++)
        *owners[i] = ml_tensor_retain(tensor->inputs[i].tensor);
    lua_pushinteger(L, (lua_Integer)tensor->serial);
    lua_pushstring(L, tensor->operation ? tensor->operation->name : NULL);
    lua_pushvalue(L, -3);
    return 3;
}

/* pass_back(result, gradient) gives what each input gets of it, or false, and changes nothing. */
static int pass_back(lua_State *L)
{
    ml_tensor *result = mlb_check_tensor(L, 1);
    lua_settop(L, 2);
    const float *gradient = gradient_for(L, "tensor.graph", result);
    ml_tensor ***owners = push_owners(L, result);
    luaL_argcheck(L, result->operation, 1, "it is no tracked result");
    ml_error error;
    ml_status status = ml_pass_back(result, gradient, &error);
    for (size_t i = 0; i < result->input_count; i++) {
        ml_input *input = &result->inputs[i];
        if (status == ML_OK && input->gradient)
            status = ml_tensor_new(result->tape, &input->tensor->shape, owners[i], &error);
        if (status == ML_OK && input->gradient)
            memcpy((*owners[i])->values, input->gradient, input->tensor->count * sizeof(float));
        ml_free_for(result, input->gradient);
        input->gradient = NULL;
    }
    mlb_check_for(L, "tensor.graph", status, &error);
    for (size_t i = 0; i < result->input_count; i++) {
        if (!*owners[i]) {
            lua_pushboolean(L, false);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    }
    return 1;
}

static void release_optimizer(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_optimizer_free(payload);
}

static const mlb_type OPTIMIZER = {"moonlab.Moments", sizeof(ml_tensor_optimizer), 0,
                                   release_optimizer, false};

/* optimizer(tensors, options), where each tensor learns and stands once. */
static int new_optimizer(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    ml_tensor_optimizer *optimizer = mlb_new(L, &OPTIMIZER);
    optimizer->alloc = mlb_alloc(L);
    optimizer->rule = (ml_update_rule){mlb_boolean_field(L, 2, "adam", false) ? ML_ADAM : ML_SGD,
                                       mlb_number_field(L, 2, "momentum", 0, 1, 0),
                                       mlb_number_field(L, 2, "weight_decay", 0, FLT_MAX, 0),
                                       mlb_number_field(L, 2, "clip", 0, FLT_MAX, 0)};
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        ml_tensor *tensor = mlb_check_tensor(L, lua_gettop(L));
        luaL_argcheck(L, tensor->learns, 1, "a tensor does not learn");
        mlb_check(L, ml_optimizer_add(optimizer, tensor));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return 1;
}

/* step(optimizer, rate) */
static int step(lua_State *L)
{
    ml_tensor_optimizer *optimizer = mlb_object(L, 1, &OPTIMIZER);
    double rate = lua_type(L, 2) == LUA_TNUMBER ? lua_tonumber(L, 2) : -1;
    if (!(rate >= 0 && rate <= FLT_MAX))
        mlb_error(L, "step: the rate must be a number of 0 or more, got %s.", mlb_show(L, 2));
    ml_error error;
    mlb_check_for(L, "step", ml_optimizer_step(optimizer, rate, &error), &error);
    return 0;
}

const luaL_Reg mlb_learning_functions[] = {{"learn", learn},         {"check_loss", check_loss},
                                           {"backward", backward},   {"origin", get_origin},
                                           {"pass_back", pass_back}, {"optimizer", new_optimizer},
                                           {"step", step},           {0}};
