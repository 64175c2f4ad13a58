#include "rules/native/genes.h"

#include <math.h>

#include "ga/program.h"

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

static void push_program(lua_State *L, int prototype, const ml_node *program)
{
    lua_createtable(L, 0, 2);
    lua_pushlstring(L, (const char *)program, ml_program_bytes(program));
    lua_setfield(L, -2, "code");
    lua_getfield(L, prototype, "inputs");
    lua_setfield(L, -2, "inputs");
    if (lua_getmetatable(L, prototype))
        lua_setmetatable(L, -2);
}

void mlb_push_genes(lua_State *L, const mlb_genes *shape, int alphabet, const void *genes)
{
    size_t length = shape->length;
    ml_gene_type type = shape->type;
    if (type == ML_GENE_PROGRAM) {
        push_program(L, alphabet, genes);
        return;
    }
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

/* Reads the value on top of the stack, and gives whether it may be a fitness. */
static bool read_number(const mlb_lua_fitness *fitness, double *out)
{
    *out = lua_tonumber(fitness->L, -1);
    return lua_type(fitness->L, -1) == LUA_TNUMBER &&
           (!isnan(*out) || fitness->shape.type == ML_GENE_PROGRAM);
}

/* On failure, `out[0]` is NaN if an objective was. */
static bool read_objectives(const mlb_lua_fitness *fitness, double *out)
{
    lua_State *L = fitness->L;
    size_t count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    bool fits = count >= 1 && count <= ML_MOST_OBJECTIVES;
    out[0] = (double)count;
    for (size_t i = 1; fits && i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        fits = read_number(fitness, &out[i]);
        out[0] = !fits && isnan(out[i]) ? NAN : out[0];
    }
    return fits;
}

static const char *advice_for(const mlb_lua_fitness *fitness, bool met_nan)
{
    lua_State *L = fitness->L;
    if (lua_isnil(L, -1))
        return "Is a `return` missing?";
    if (met_nan)
        return "Look for 0 / 0, or the root or logarithm of a negative number.";
    if (fitness->shape.has_objectives)
        return "Write it as: return { first, second }";
    if (lua_istable(L, -1) && lua_rawlen(L, -1) > 1)
        return "For several objectives, use ga.pareto.";
    return "Call it on those genes to see why.";
}

ml_status mlb_lua_fitness_evaluate(void *self, const void *genes, double *out)
{
    mlb_lua_fitness *fitness = self;
    fitness->calls++;
    lua_State *L = fitness->L;
    lua_pushvalue(L, fitness->function);
    mlb_push_genes(L, &fitness->shape, fitness->alphabet, genes);
    lua_call(L, 1, 1);
    bool has_objectives = fitness->shape.has_objectives;
    if (!(has_objectives ? read_objectives(fitness, out) : read_number(fitness, out))) {
        const char *advice = advice_for(fitness, isnan(*out)), *value = mlb_show(L, -1);
        const char *wanted =
            has_objectives ? lua_pushfstring(L, "a list of 1 to %d numbers", ML_MOST_OBJECTIVES)
                           : "a number";
        mlb_push_genes(L, &fitness->shape, fitness->alphabet, genes);
        mlb_error_in(L, fitness->function,
                     "fitness(genes) returned %s, and it must return %s.\n  genes: %s\n%s", value,
                     wanted, mlb_show(L, -1), advice);
    }
    lua_pop(L, 1);
    return ML_OK;
}
