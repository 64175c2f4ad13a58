/* Encoders. Their methods are in moonlab.data.encoder. */
#include <float.h>

#include "data/native/parts.h"

enum { SCHEMA = 2 }; /* the user value */

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    ml_encoder_free(payload);
}

static const mlb_type ENCODER = {"moonlab.Encoder", sizeof(ml_encoder), 2, release, false};

const double *mlb_row_weights(lua_State *L, int options, size_t rows)
{
    luaL_checktype(L, options, LUA_TTABLE);
    if (lua_getfield(L, options, "row_weights") == LUA_TNIL)
        return NULL;
    int list = lua_gettop(L);
    luaL_argcheck(L, lua_istable(L, list), options, "its row_weights are no list");
    double *weights = mlb_scratch(L, rows, sizeof *weights);
    for (size_t row = 0; row < rows; row++) {
        lua_rawgeti(L, list, (lua_Integer)row + 1);
        weights[row] = lua_tonumber(L, -1);
        luaL_argcheck(L, weights[row] > 0 && isfinite(weights[row]), options,
                      "a row has no weight");
        lua_pop(L, 1);
    }
    return weights;
}

const ml_encoder *mlb_check_encoder(lua_State *L, int index)
{
    return mlb_object(L, index, &ENCODER);
}

const ml_schema *mlb_push_encoder_schema(lua_State *L, int encoder)
{
    mlb_check_encoder(L, encoder);
    lua_getiuservalue(L, encoder, SCHEMA);
    return mlb_check_schema(L, -1);
}

/* For the schema that is the first argument. */
static ml_encoder *new_encoder(lua_State *L)
{
    ml_encoder *encoder = mlb_new(L, &ENCODER);
    encoder->alloc = mlb_alloc(L);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, SCHEMA);
    return encoder;
}

/* encoder(schema, d, options) */
static int learn(lua_State *L)
{
    static const char *const scalings[] = {"none", "standard", "minmax", NULL};
    luaL_checktype(L, 3, LUA_TTABLE);
    ml_scaling scaling = (ml_scaling)mlb_choice_field(L, 3, "scale", scalings, ML_SCALE_NONE);
    bool drop_first = mlb_boolean_field(L, 3, "drop_first", false);
    const ml_match *match = mlb_match(L, 1, 2, false);
    mlb_check(L, ml_encoder_learn(new_encoder(L), match, scaling, drop_first));
    return 1;
}

/* features(encoder) gives a list of { input =, level =, fill =, center =, spread = }, and the
 * schema. */
static int get_features(lua_State *L)
{
    const ml_encoder *encoder = mlb_check_encoder(L, 1);
    lua_createtable(L, (int)encoder->width, 0);
    for (size_t f = 0; f < encoder->width; f++) {
        const ml_feature *feature = &encoder->features[f];
        lua_newtable(L);
        mlb_set_integer(L, "input", feature->input + 1);
        mlb_set_number(L, "fill", feature->fill);
        if (feature->level >= 0)
            mlb_set_integer(L, "level", feature->level + 1);
        if (feature->baseline)
            mlb_set_integer(L, "baseline", feature->baseline);
        mlb_set_number(L, "center", feature->center);
        mlb_set_number(L, "spread", feature->spread);
        lua_rawseti(L, -2, (lua_Integer)f + 1);
    }
    mlb_push_encoder_schema(L, 1);
    return 2;
}

static ml_feature read_feature(lua_State *L, const ml_schema *schema)
{
    int at = lua_gettop(L);
    if (!lua_istable(L, at))
        mlb_error(L, "a feature is not a table.");
    lua_Integer input = mlb_integer_field(L, at, "input", 1, (lua_Integer)schema->input_count, 0);
    if (input == 0)
        mlb_error(L, "a feature has no input.");
    const ml_column *column = &schema->inputs[input - 1];
    lua_Integer level = mlb_integer_field(L, at, "level", 1, (lua_Integer)column->level_count, 0);
    if (level == 0 && column->type == ML_COLUMN_CATEGORY)
        mlb_error(L, "a feature of \"%s\" has no level.", column->name);
    return (ml_feature){
        .baseline =
            (uint32_t)mlb_integer_field(L, at, "baseline", 1, (lua_Integer)column->level_count, 0),
        .input = (uint32_t)input - 1,
        .level = (int32_t)level - 1,
        .fill = mlb_number_field(L, at, "fill", -DBL_MAX, DBL_MAX, 0),
        .center = mlb_number_field(L, at, "center", -DBL_MAX, DBL_MAX, 0),
        .spread = mlb_number_field(L, at, "spread", DBL_TRUE_MIN, DBL_MAX, 1),
    };
}

/* restore_encoder(schema, features) */
static int from_features(lua_State *L)
{
    const ml_schema *schema = mlb_check_schema(L, 1);
    if (!lua_istable(L, 2))
        mlb_error(L, "the list of features is lacking.");
    size_t width = lua_rawlen(L, 2);
    ml_encoder *encoder = new_encoder(L);
    encoder->features = ml_malloc(encoder->alloc, width, sizeof *encoder->features);
    if (!encoder->features)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    for (; encoder->width < width; encoder->width++) {
        lua_rawgeti(L, 2, (lua_Integer)encoder->width + 1);
        ml_feature *feature = &encoder->features[encoder->width];
        *feature = read_feature(L, schema);
        if (encoder->width > 0 && !ml_feature_precedes(feature - 1, feature))
            mlb_error(L, "the features are out of order.");
        lua_pop(L, 1);
    }
    return 1;
}

/* encode(encoder, row) */
static int encode(lua_State *L)
{
    const ml_encoder *encoder = mlb_check_encoder(L, 1);
    lua_settop(L, 2);
    size_t inputs = mlb_push_encoder_schema(L, 1)->input_count;
    double *values = mlb_scratch(L, inputs + encoder->width, sizeof *values);
    mlb_row_values(L, 3, 2, values);
    ml_encode_doubles(encoder, values, values + inputs);
    mlb_push_values(L, values + inputs, encoder->width);
    return 1;
}

void mlb_open_encoders(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"encoder", learn},
        {"features", get_features},
        {"restore_encoder", from_features},
        {"encode", encode},
        {NULL, NULL},
    };
    mlb_index_by_facts(L, &ENCODER, "moonlab.data.encoder");
    luaL_setfuncs(L, functions, 0);
}
