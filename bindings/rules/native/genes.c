#include "rules/native/genes.h"

#include <math.h>

/* Between these lengths, Lua's table constructor fills a list faster than lua_rawseti does. */
enum { LEAST_PACKED = 24, MOST_PACKED = 10000 };

static void push_packer(lua_State *L)
{
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    static const char source[] = "return { ... }";
    if (luaL_loadbuffer(L, source, sizeof source - 1, "=[moonlab] genes") != LUA_OK)
        lua_error(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

static inline void push_gene(lua_State *L, ml_gene_type type, int alphabet, const void *genes,
                             size_t place)
{
    if (type == ML_GENE_BIT)
        lua_pushinteger(L, ((const uint8_t *)genes)[place]);
    else if (type == ML_GENE_REAL)
        lua_pushnumber(L, ((const double *)genes)[place]);
    else if (type == ML_GENE_INTEGER)
        lua_pushinteger(L, ((const int64_t *)genes)[place]);
    else
        lua_rawgeti(L, alphabet, ((const int64_t *)genes)[place] + 1);
}

void mlb_push_genes(lua_State *L, const mlb_genes *shape, int alphabet, const void *genes)
{
    size_t length = shape->length;
    ml_gene_type type = shape->type;
    if (length >= LEAST_PACKED && length <= MOST_PACKED && lua_checkstack(L, (int)length + 2)) {
        push_packer(L);
        for (size_t i = 0; i < length; i++)
            push_gene(L, type, alphabet, genes, i);
        lua_call(L, (int)length, 1);
        return;
    }
    lua_createtable(L, (int)length, 0);
    for (size_t i = 0; i < length; i++) {
        push_gene(L, type, alphabet, genes, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

ml_status mlb_lua_fitness_evaluate(void *self, const void *genes, double *out)
{
    mlb_lua_fitness *fitness = self;
    fitness->evaluations++;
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
