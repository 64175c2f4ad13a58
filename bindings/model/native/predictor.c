#include "model/native/predictor.h"

#include "data/native/dataset.h"

static void release(void *payload, ml_alloc *alloc)
{
    ml_free(alloc, ((mlb_predictor *)payload)->values);
}

const mlb_type MLB_PREDICTOR = {"moonlab.Predictor", sizeof(mlb_predictor), MLB_PREDICTOR_OWNER,
                                release, false};

static void keep(lua_State *L, int index, int user_value)
{
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, user_value);
}

mlb_predictor *mlb_new_predictor(lua_State *L, int schema, int classes, int owner)
{
    luaL_checktype(L, classes, LUA_TTABLE);
    mlb_predictor *self = mlb_new(L, &MLB_PREDICTOR);
    self->schema = mlb_check_schema(L, schema);
    self->values = ml_calloc(mlb_alloc(L), self->schema->input_count, sizeof *self->values);
    mlb_check(L, self->values ? ML_OK : ML_NO_MEMORY);
    mlb_push_row_lookup(L, schema);
    lua_setiuservalue(L, -2, MLB_PREDICTOR_LOOKUP);
    keep(L, classes, MLB_PREDICTOR_CLASSES);
    keep(L, schema, MLB_PREDICTOR_SCHEMA);
    keep(L, owner, MLB_PREDICTOR_OWNER);
    return self;
}
