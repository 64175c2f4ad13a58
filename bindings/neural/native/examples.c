/* Datasets and arrays as a net's examples. */
#include <math.h>
#include <string.h>

#include "data/native/dataset.h"
#include "neural/native/neural.h"

enum { CACHE_LINE = 64, FETCHED_AHEAD = 1024 };

typedef struct {
    const float *of_level;
    size_t levels;
} symbol_map;

typedef struct {
    ml_examples examples;
    const ml_encoder *encoder;
    const ml_match *match;
    const symbol_map *symbols; /* one for each input, when the net begins with an embedding */
    double center, spread;     /* of the target */
} encoded;

static void fetch_symbols(const encoded *source, size_t row, float *inputs)
{
    for (size_t i = 0; i < source->match->schema->input_count; i++) {
        double code = ml_match_value(source->match, row, i);
        symbol_map map = source->symbols[i];
        inputs[i] = code >= 0 && code < (double)map.levels ? map.of_level[(size_t)code] : 0;
    }
}

static void fetch_encoded(const ml_examples *self, const uint32_t *rows, size_t count, size_t steps,
                          float *inputs, float *targets)
{
    (void)steps;
    const encoded *source = (const encoded *)self;
    /* Shuffled images come from all over memory. */
    const ml_dataset *data = source->match->data;
    size_t pixels = source->match->images ? source->encoder->width : 0;
    for (size_t i = 0; pixels && i < count; i++)
        for (size_t at = 0; at < ML_MIN(pixels, FETCHED_AHEAD); at += CACHE_LINE)
            __builtin_prefetch(data->pixels + rows[i] * pixels + at);
    if (!source->symbols)
        ml_encode_rows_floats(source->encoder, source->match, rows, 0, count, inputs);
    for (size_t i = 0; i < count; i++) {
        if (source->symbols)
            fetch_symbols(source, rows[i], inputs + i * source->match->schema->input_count);
        if (targets)
            targets[i] = (float)((ml_match_target(source->match, rows[i]) - source->center) /
                                 source->spread);
    }
}

static void check_fit(lua_State *L, bool fits)
{
    if (!fits)
        mlb_error(L, "the examples do not fit the net");
}

/* Keeps each string in a table on the stack, where no callback can take it away. */
static const symbol_map *open_symbols(lua_State *L, int list, size_t inputs)
{
    luaL_checktype(L, list, LUA_TTABLE);
    symbol_map *maps = mlb_scratch(L, inputs, sizeof *maps);
    lua_newtable(L);
    for (size_t i = 0; i < inputs; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        maps[i].of_level = mlb_check_floats(L, lua_gettop(L), &maps[i].levels);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return maps;
}

static ml_examples *open_dataset(lua_State *L, int index, const ml_net *net, bool with_targets)
{
    int dataset = lua_gettop(L);
    size_t rows = mlb_check_dataset(L, dataset)->rows;
    encoded *source = lua_newuserdatauv(L, sizeof *source, 0);
    *source = (encoded){.examples = {rows, false, fetch_encoded},
                        .center = mlb_number_field(L, index, "center", -INFINITY, INFINITY, 0),
                        .spread = mlb_number_field(L, index, "spread", 0, INFINITY, 1)};
    lua_getfield(L, index, "encoder");
    source->encoder = mlb_check_encoder(L, lua_gettop(L));
    const ml_schema *schema = mlb_push_encoder_schema(L, lua_gettop(L));
    check_fit(L, schema->target && ml_net_target_size(net) == 1);
    source->match = mlb_match(L, lua_gettop(L), dataset, with_targets);
    if (lua_getfield(L, index, "symbols") != LUA_TNIL)
        source->symbols = open_symbols(L, lua_gettop(L), schema->input_count);
    size_t width = source->symbols ? schema->input_count : source->encoder->width;
    check_fit(L, width == ml_shape_size(net->input));
    return &source->examples;
}

static ml_examples *open_arrays(lua_State *L, int index, const ml_net *net, bool with_targets)
{
    size_t in = ml_shape_size(net->input), out = ml_net_target_size(net), floats, target_floats;
    ml_arrays *arrays = lua_newuserdatauv(L, sizeof *arrays, 0);
    bool stream = lua_getfield(L, index, "stream") != LUA_TNIL;
    if (!stream)
        lua_getfield(L, index, "inputs");
    const float *inputs = mlb_check_floats(L, lua_gettop(L), &floats), *targets = NULL;
    size_t count = floats / in;
    check_fit(L, floats % in == 0 && count <= INT32_MAX && (!stream || in == out));
    if (with_targets && !stream) {
        lua_getfield(L, index, "targets");
        targets = mlb_check_floats(L, lua_gettop(L), &target_floats);
        check_fit(L, target_floats == count * out);
    }
    *arrays =
        stream ? ml_stream_of(count, inputs, in) : ml_arrays_of(count, inputs, in, targets, out);
    return &arrays->examples;
}

typedef struct {
    ml_own_loss loss;
    lua_State *L;
    int function;
    size_t width;
} scripted_loss;

static double call_loss(const ml_own_loss *self, const float *outputs, const float *targets,
                        size_t count, float *deltas)
{
    const scripted_loss *scripted = (const scripted_loss *)self;
    lua_State *L = scripted->L;
    size_t floats = count * scripted->width, given;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, scripted->function);
    lua_pushlstring(L, (const char *)outputs, floats * sizeof(float));
    lua_pushlstring(L, (const char *)targets, floats * sizeof(float));
    lua_pushinteger(L, (lua_Integer)count);
    lua_pushinteger(L, (lua_Integer)scripted->width);
    lua_call(L, 4, 2);
    const float *slopes = mlb_check_floats(L, lua_gettop(L), &given);
    check_fit(L, given == floats);
    memcpy(deltas, slopes, floats * sizeof *deltas);
    double loss = lua_tonumber(L, -2);
    lua_pop(L, 2);
    return loss;
}

const ml_own_loss *mlb_open_loss(lua_State *L, int index, const ml_net *net)
{
    scripted_loss *scripted = lua_newuserdatauv(L, sizeof *scripted, 0);
    *scripted = (scripted_loss){{call_loss}, L, index, net->outputs};
    return lua_isnil(L, index) ? NULL : &scripted->loss;
}

const ml_examples *mlb_open_examples(lua_State *L, int index, const ml_net *net, bool with_targets)
{
    luaL_checktype(L, index, LUA_TTABLE);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    ml_examples *examples = lua_getfield(L, index, "dataset") != LUA_TNIL
                                ? open_dataset(L, index, net, with_targets)
                                : open_arrays(L, index, net, with_targets);
    if (with_targets && lua_getfield(L, index, "judge") != LUA_TNIL)
        examples->loss = mlb_open_loss(L, lua_gettop(L), net);
    return examples;
}
