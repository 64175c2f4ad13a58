/* Making a net from its design, and reading and writing its weights. */
#include <math.h>
#include <string.h>

#include "neural/native/neural.h"

static const char *const LOSSES[] = {
    [ML_SQUARED_ERROR] = "squared", [ML_CROSS_ENTROPY] = "cross_entropy", NULL};
const char *const mlb_optimizers[] = {[ML_SGD] = "sgd", [ML_ADAM] = "adam", NULL};

static void release(void *payload, ml_alloc *alloc)
{
    mlb_net *box = payload;
    ml_batch_free(box->single);
    ml_free(alloc, box->input);
    ml_free(alloc, box->places);
    ml_net_free(box->net);
}

const mlb_type mlb_net_type = {"moonlab.Weights", sizeof(mlb_net), 0, release};

mlb_net *mlb_check_net(lua_State *L, int index)
{
    return mlb_object(L, index, &mlb_net_type);
}

static size_t size_field(lua_State *L, int table, const char *name, lua_Integer otherwise)
{
    return (size_t)mlb_integer_field(L, table, name, 0, ML_MOST_VALUES, otherwise);
}

/* Pushes a field that must be a table, and gives its index. */
static int push_table(lua_State *L, int table, const char *name)
{
    if (lua_getfield(L, table, name) != LUA_TTABLE)
        mlb_error(L, "%s must be a table, got %s", name, mlb_show(L, -1));
    return lua_gettop(L);
}

static ml_window read_window(lua_State *L, int layer, const char *name)
{
    int at = push_table(L, layer, name);
    return (ml_window){size_field(L, at, "size", 1), size_field(L, at, "stride", 1),
                       size_field(L, at, "padding", 0)};
}

static ml_layer read_layer(lua_State *L, int at)
{
    const char *name = lua_getfield(L, at, "kind") == LUA_TSTRING ? lua_tostring(L, -1) : "";
    ml_layer layer = {
        .kind = ml_layer_kind_named(name),
        .activation = mlb_choice_field(L, at, "activation", ml_activation_names, ML_LINEAR),
        .units = size_field(L, at, "units", 0),
        .rate = (float)mlb_number_field(L, at, "rate", 0, 1, 0),
        .symbols = size_field(L, at, "symbols", 0),
        .positions = size_field(L, at, "count", 0),
        .heads = size_field(L, at, "heads", 0),
        .causal = mlb_boolean_field(L, at, "causal", false),
        .span = size_field(L, at, "span", 0),
    };
    if (!layer.kind)
        mlb_error(L, "the engine has no layer \"%s\"", name);
    if (lua_getfield(L, at, "down") != LUA_TNIL) {
        layer.down = read_window(L, at, "down");
        layer.across = read_window(L, at, "across");
    }
    return layer;
}

static void push_layers(lua_State *L, const ml_net *net)
{
    lua_createtable(L, (int)net->layer_count, 0);
    for (size_t i = 0; i < net->layer_count; i++) {
        const ml_layer *layer = &net->layers[i];
        lua_newtable(L);
        mlb_set_integer(L, "height", (lua_Integer)layer->out.height);
        mlb_set_integer(L, "width", (lua_Integer)layer->out.width);
        mlb_set_integer(L, "channels", (lua_Integer)layer->out.channels);
        mlb_set_integer(L, "first", (lua_Integer)layer->first_weight + 1);
        mlb_set_integer(L, "weights", (lua_Integer)layer->weight_count);
        mlb_set_integer(L, "columns", (lua_Integer)layer->columns);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* new(design) gives a net of zeroes and its layers' sizes; or nil and why the layers do not fit. */
static int new_net(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    int input = push_table(L, 1, "input"), layers = push_table(L, 1, "layers");
    ml_design design = {.input = {size_field(L, input, "height", 1),
                                  size_field(L, input, "width", 1),
                                  size_field(L, input, "channels", 1)},
                        .layer_count = lua_rawlen(L, layers),
                        .loss = mlb_choice_field(L, 1, "loss", LOSSES, ML_SQUARED_ERROR),
                        .classes = size_field(L, 1, "classes", 0)};
    for (size_t i = 0; i < ML_MIN(design.layer_count, ML_MOST_LAYERS); i++) {
        lua_rawgeti(L, layers, (lua_Integer)i + 1);
        design.layers[i] = read_layer(L, layers + 1);
        lua_settop(L, layers);
    }
    mlb_net *box = mlb_new(L, &mlb_net_type);
    ml_error error = {0};
    ml_status status = ml_net_new(mlb_alloc(L), &design, &box->net, &error);
    if (status == ML_INVALID || status == ML_LIMIT) {
        lua_pushnil(L);
        lua_pushstring(L, error.text);
        return 2;
    }
    mlb_check(L, status);
    push_layers(L, box->net);
    return 2;
}

/* randomise(net, options) gives the seed. */
static int randomise(lua_State *L)
{
    ml_net *net = mlb_check_net(L, 1)->net;
    uint64_t seed = mlb_seed(L, 2);
    ml_net_randomise(net, seed);
    net->edits++;
    lua_pushinteger(L, (lua_Integer)seed);
    return 1;
}

/* Reads `first` (from 1) at the argument, and checks that `count` weights stand from there on. */
static float *weights_from(lua_State *L, const ml_net *net, int argument, size_t count)
{
    size_t first = (size_t)luaL_optinteger(L, argument, 1) - 1;
    luaL_argcheck(L, first <= net->weight_count && count <= net->weight_count - first, argument,
                  "beyond the weights");
    return net->weights + first;
}

/* weights(net, first?, count?) gives floats. */
static int get_weights(lua_State *L)
{
    const ml_net *net = mlb_check_net(L, 1)->net;
    size_t count = (size_t)luaL_optinteger(L, 3, (lua_Integer)net->weight_count);
    lua_pushlstring(L, (const char *)weights_from(L, net, 2, count), count * sizeof(float));
    return 1;
}

static const float *check_finite(lua_State *L, int index, size_t *count)
{
    const float *floats = mlb_check_floats(L, index, count);
    for (size_t i = 0; i < *count; i++)
        if (!isfinite(floats[i]))
            mlb_error(L, "a weight is not a finite number");
    return floats;
}

/* set_weights(net, floats, first?) */
static int set_weights(lua_State *L)
{
    ml_net *net = mlb_check_net(L, 1)->net;
    size_t count;
    const float *floats = check_finite(L, 2, &count);
    memcpy(weights_from(L, net, 3, count), floats, count * sizeof(float));
    net->edits++;
    return 0;
}

/* memory(net) gives the optimiser's { optimizer, updates, moments }, or nil when it has none. */
static int get_memory(lua_State *L)
{
    const ml_net *net = mlb_check_net(L, 1)->net;
    if (!net->memory.moments || !net->memory.updates)
        return 0;
    size_t count = net->weight_count * (net->memory.optimizer == ML_ADAM ? 2 : 1);
    lua_newtable(L);
    mlb_set_string(L, "optimizer", mlb_optimizers[net->memory.optimizer]);
    mlb_set_integer(L, "updates", (lua_Integer)net->memory.updates);
    lua_pushlstring(L, (const char *)net->memory.moments, count * sizeof(float));
    lua_setfield(L, -2, "moments");
    return 1;
}

/* set_memory(net, memory) */
static int set_memory(lua_State *L)
{
    ml_net *net = mlb_check_net(L, 1)->net;
    ml_optimizer optimizer = mlb_choice_field(L, 2, "optimizer", mlb_optimizers, ML_ADAM);
    lua_Integer updates = mlb_integer_field(L, 2, "updates", 0, LUA_MAXINTEGER, 0);
    lua_getfield(L, 2, "moments");
    size_t count;
    const float *moments = mlb_check_floats(L, lua_gettop(L), &count);
    if (count != net->weight_count * (optimizer == ML_ADAM ? 2 : 1))
        mlb_error(L, "the optimiser's memory does not fit the weights");
    mlb_check(L, ml_net_remember(net, optimizer));
    memcpy(net->memory.moments, moments, count * sizeof(float));
    net->memory.updates = (uint64_t)updates;
    return 0;
}

/* activations() gives their names. */
static int list_activations(lua_State *L)
{
    lua_newtable(L);
    for (int i = 0; ml_activation_names[i]; i++) {
        lua_pushstring(L, ml_activation_names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

const luaL_Reg mlb_net_functions[] = {{"new", new_net},
                                      {"activations", list_activations},
                                      {"randomise", randomise},
                                      {"weights", get_weights},
                                      {"set_weights", set_weights},
                                      {"memory", get_memory},
                                      {"set_memory", set_memory},
                                      {0}};
