#include "learn/native/learn.h"
#include "neural/classic/native/classic.h"
#include "neural/classic/separation.h"

ml_points mlb_classic_points(lua_State *L, const ml_match **match, bool with_target)
{
    lua_settop(L, MLB_CLASSIC_OPTIONS);
    luaL_checktype(L, MLB_CLASSIC_OPTIONS, LUA_TTABLE);
    const ml_schema *schema = mlb_push_encoder_schema(L, MLB_CLASSIC_ENCODER);
    const ml_encoder *encoder = mlb_check_encoder(L, MLB_CLASSIC_ENCODER);
    luaL_argcheck(L, !with_target || ml_schema_classes(schema), 1, "it has no classes");
    *match = mlb_match(L, MLB_CLASSIC_SCHEMA, MLB_CLASSIC_ROWS, with_target);
    size_t rows = (*match)->data->rows, width = encoder->width;
    luaL_argcheck(L, rows > 0 && rows <= INT32_MAX && width > 0, 2, "it has no rows or no inputs");
    return mlb_push_points(L, encoder, *match);
}

uint32_t *mlb_classic_order(lua_State *L, size_t count)
{
    uint32_t *order = mlb_scratch(L, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    return order;
}

const ml_trace *mlb_classic_trace(lua_State *L, int options, mlb_tracer *tracer)
{
    bool traced = lua_getfield(L, options, "trace") == LUA_TTABLE;
    return traced ? mlb_tracer_enter(tracer, L, -1, NULL) : NULL;
}

void mlb_classic_set_list(lua_State *L, const char *name, const double *numbers, size_t count)
{
    lua_createtable(L, (int)ML_MIN(count, INT32_MAX), 0);
    for (size_t i = 0; i < count; i++) {
        mlb_push_number(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}

MLB_MODULE(classic)
{
    static const luaL_Reg functions[] = {
        {"margin", mlb_classic_margin},
        {"answers", mlb_classic_answers},
        {"perceptron", mlb_classic_perceptron},
        {"separate", mlb_classic_separate},
        {"compete", mlb_classic_compete},
        {"recall", mlb_classic_recall},
        {NULL, NULL},
    };
    luaL_newlib(L, functions);
    mlb_set_integer(L, "most_epochs", MLB_MOST_EPOCHS);
    mlb_set_integer(L, "widest", ML_WIDEST_SEPARATION);
    return 1;
}
