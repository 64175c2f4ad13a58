#include "provider/genes.h"

#include <math.h>

void mlb_push_genes(lua_State *L, const mlb_genes *shape, int alphabet, const void *genes)
{
    lua_createtable(L, (int)shape->length, 0);
    for (size_t i = 0; i < shape->length; i++) {
        if (shape->type == ML_GENE_BIT)
            lua_pushinteger(L, ((const uint8_t *)genes)[i]);
        else if (shape->type == ML_GENE_REAL)
            lua_pushnumber(L, ((const double *)genes)[i]);
        else if (shape->type == ML_GENE_INTEGER)
            lua_pushinteger(L, ((const int64_t *)genes)[i]);
        else
            lua_rawgeti(L, alphabet, ((const int64_t *)genes)[i] + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

ml_status mlb_lua_fitness_evaluate(void *self, const void *genes, double *out)
{
    const mlb_lua_fitness *fitness = self;
    lua_State *L = fitness->L;
    lua_pushvalue(L, fitness->function);
    mlb_push_genes(L, &fitness->shape, fitness->alphabet, genes);
    lua_call(L, 1, 1);
    *out = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || isnan(*out)) {
        const char *advice = lua_isnil(L, -1) ? "Is a `return` missing?"
                             : isnan(*out)
                                 ? "Look for 0 / 0, or the root or logarithm of a negative number."
                                 : "Call it on those genes to see why.";
        const char *value = mlb_show(L, -1);
        mlb_push_genes(L, &fitness->shape, fitness->alphabet, genes);
        mlb_error_in(L, fitness->function,
                     "fitness(genes) returned %s, and it must return a number.\n  genes: %s\n%s",
                     value, mlb_show(L, -1), advice);
    }
    lua_pop(L, 1);
    return ML_OK;
}
