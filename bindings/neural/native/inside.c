/* Looking inside a net, for one example. */
#include "neural/native/neural.h"

static void release_batch(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_batch_free(*(ml_batch **)payload);
}

static ml_batch *push_batch(lua_State *L, const ml_net *net, ml_batch_plan plan)
{
    static const mlb_type type = {"moonlab.Batch", sizeof(ml_batch *), 0, release_batch, true};
    ml_batch **batch = mlb_new_scoped(L, &type);
    mlb_check(L, ml_batch_new(net, plan, batch));
    return *batch;
}

static void set_by_layer(lua_State *L, const char *name, const ml_net *net, const ml_batch *batch,
                         const float *(*part)(const ml_batch *, size_t))
{
    lua_createtable(L, (int)net->layer_count, 0);
    for (size_t i = 0; i < net->layer_count; i++) {
        mlb_push_floats(L, part(batch, i), ml_shape_size(net->layers[i].out));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}

/* inspect(net, numbers, target?, judge?) gives { values }, and with a target { loss, deltas,
 * gradient }. */
static int inspect(lua_State *L)
{
    lua_settop(L, 4);
    const ml_net *net = mlb_check_net(L, 1)->net;
    bool judged = !lua_isnil(L, 3);
    size_t inputs = ml_shape_size(net->input);
    float *input = mlb_scratch(L, inputs + ml_net_target_size(net), sizeof(float));
    float *gradient = mlb_scratch(L, judged ? net->weight_count : 0, sizeof(float));
    mlb_read_exactly(L, 2, "the net's input", input, inputs);
    if (judged)
        mlb_read_exactly(L, 3, "the target", input + inputs, ml_net_target_size(net));
    ml_arrays one = ml_arrays_of(1, input, inputs, input + inputs, ml_net_target_size(net));
    one.examples.loss = mlb_open_loss(L, 4, net);
    ml_batch *batch =
        push_batch(L, net, (ml_batch_plan){.rows = 1, .learns = judged, .halves = true});
    ml_tally tally = ml_batch_run(batch, &one.examples, &(uint32_t){0}, 1,
                                  judged ? ML_BACK_PROPAGATE : ML_PREDICT, 0);
    lua_newtable(L);
    set_by_layer(L, "values", net, batch, ml_batch_values);
    if (!judged)
        return 1;
    mlb_set_number(L, "loss", tally.loss);
    set_by_layer(L, "deltas", net, batch, ml_batch_deltas);
    ml_batch_whole_gradient(batch, gradient);
    mlb_push_floats(L, gradient, net->weight_count);
    lua_setfield(L, -2, "gradient");
    return 1;
}

static void push_head(lua_State *L, const float *shares, size_t length)
{
    lua_createtable(L, (int)length, 0);
    for (size_t query = 0; query < length; query++) {
        lua_createtable(L, (int)length, 0);
        for (size_t key = 0; key < length; key++) {
            lua_pushnumber(L, shares[key * length + query]);
            lua_rawseti(L, -2, (lua_Integer)key + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)query + 1);
        mlb_poll(L);
    }
}

/* attention(net, floats) gives [layer][head][query][key] for an example, or some steps of a stream.
 */
static int attention(lua_State *L)
{
    const ml_net *net = mlb_check_net(L, 1)->net;
    size_t count;
    const float *inputs = mlb_check_floats(L, 2, &count);
    size_t steps = count / ml_shape_size(net->input);
    luaL_argcheck(L, steps > 0, 2, "too few floats");
    ml_batch *batch = push_batch(L, net, (ml_batch_plan){.rows = 1, .steps = steps});
    ml_batch_forward(batch, inputs, 1, false, 0);
    lua_newtable(L);
    for (size_t i = 0; i < net->layer_count; i++) {
        const ml_layer *layer = &net->layers[i];
        const float *shares = ml_batch_attention(batch, i);
        size_t length = steps * layer->in.height * layer->in.width;
        if (!shares)
            continue;
        lua_newtable(L);
        for (size_t head = 0; head < layer->heads; head++) {
            push_head(L, shares + head * length * length, length);
            lua_rawseti(L, -2, (lua_Integer)head + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

const luaL_Reg mlb_inside_functions[] = {{"inspect", inspect}, {"attention", attention}, {0}};
