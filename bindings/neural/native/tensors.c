/* A net among tensors. */
#include "neural/native/neural.h"
#include "tensor/native/tensor.h"
#include "tensor/net.h"

static void append_weights(lua_State *L, ml_net *net, size_t first, ml_tensor_shape shape)
{
    ml_tensor_learn(mlb_new_borrowed_tensor(L, &shape, net->weights + first, ml_net_lender(net)));
    ml_net_retain(net);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* parameters(net) gives new tensors over its own weights: each layer's matrix, and any biases. */
static int parameters(lua_State *L)
{
    ml_net *net = mlb_check_net(L, 1)->net;
    lua_newtable(L);
    for (const ml_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        size_t matrix = layer->depth * layer->columns;
        if (matrix > 0)
            append_weights(
                L, net, layer->first_weight,
                (ml_tensor_shape){2, {(uint32_t)layer->depth, (uint32_t)layer->columns}});
        if (layer->weight_count > matrix)
            append_weights(L, net, layer->first_weight + matrix,
                           (ml_tensor_shape){1, {(uint32_t)(layer->weight_count - matrix)}});
    }
    return 1;
}

/* apply(net, inputs, parameters, { training, seed }) */
static int apply(lua_State *L)
{
    ml_net *net = mlb_check_net(L, 1)->net;
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_checktype(L, 4, LUA_TTABLE);
    ml_tensor *inputs[1 + 2 * ML_MOST_LAYERS] = {mlb_check_tensor(L, 2)};
    size_t count = 1;
    for (; count < ML_COUNT(inputs) && lua_rawgeti(L, 3, (lua_Integer)count) != LUA_TNIL; count++) {
        inputs[count] = mlb_check_tensor(L, lua_gettop(L));
        luaL_argcheck(L, inputs[count]->lender.owner == net, 3, "they are not this net's");
        lua_pop(L, 1);
    }
    bool training = mlb_boolean_field(L, 4, "training", false);
    ml_settings settings = {.net = {net, training, training ? mlb_seed(L, 4) : 0}};
    mlb_operate(L, &ml_net_operation, &settings, inputs, count);
    return 1;
}

const luaL_Reg mlb_tensor_functions[] = {{"parameters", parameters}, {"apply", apply}, {0}};
