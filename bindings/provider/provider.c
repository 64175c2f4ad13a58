#include "provider/provider.h"

#include "provider/genes.h"
#include "provider/interpreted.h"

struct mlb_provider {
    lua_State *L;
    ml_rules rules;
    ml_fitness fitness;
    mlb_interpreted interpreted;
    mlb_lua_fitness lua_fitness;
    ml_buffer start_bytes;
    ml_state start;
};

enum { KEPT = 1, ALPHABET, WORKING_ROOM = 24 };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_provider *provider = payload;
    mlb_interpreted_free(&provider->interpreted);
    ml_buffer_free(&provider->start_bytes);
}

static const mlb_type PROVIDER = {"moonlab.Provider", sizeof(mlb_provider), ALPHABET, release,
                                  true};

static void refuse_to_compile(lua_State *L, int options)
{
    luaL_checktype(L, options, LUA_TTABLE);
    if (lua_getfield(L, options, "compile") == LUA_TBOOLEAN && lua_toboolean(L, -1))
        mlb_error(L, "this build has no rule compiler");
    lua_pop(L, 1);
}

mlb_provider *mlb_provider_for_rules(lua_State *L, int subject, int options)
{
    subject = lua_absindex(L, subject);
    refuse_to_compile(L, options);
    mlb_provider *provider = mlb_new(L, &PROVIDER);
    int owner = lua_gettop(L);
    mlb_interpreted_open(&provider->interpreted, L, subject);
    lua_setiuservalue(L, owner, KEPT);
    provider->rules = (ml_rules){&mlb_interpreted_ops, &provider->interpreted};

    mlb_provider_enter(L, owner);
    lua_getfield(L, subject, "start");
    ml_state start = mlb_encode(mlb_provider_codec(provider), -1, "start");
    provider->start_bytes.alloc = mlb_alloc(L);
    mlb_check(L, ml_buffer_add(&provider->start_bytes, start.bytes, start.size + start.notes));
    provider->start = (ml_state){provider->start_bytes.bytes, start.size, start.notes};
    lua_settop(L, owner);
    return provider;
}

mlb_provider *mlb_provider_for_fitness(lua_State *L, int subject, int options, mlb_genes genes)
{
    subject = lua_absindex(L, subject);
    luaL_checktype(L, subject, LUA_TTABLE);
    refuse_to_compile(L, options);
    mlb_provider *provider = mlb_new(L, &PROVIDER);
    lua_getfield(L, subject, "fitness");
    lua_setiuservalue(L, -2, KEPT);
    if (lua_getfield(L, subject, "alphabet") != LUA_TTABLE && genes.type == ML_GENE_SYMBOL)
        mlb_error(L, "a genome of symbols needs an alphabet");
    lua_setiuservalue(L, -2, ALPHABET);
    provider->lua_fitness.shape = genes;
    provider->fitness = (ml_fitness){mlb_lua_fitness_evaluate, &provider->lua_fitness};
    return provider;
}

mlb_provider *mlb_provider_enter(lua_State *L, int owner)
{
    owner = lua_absindex(L, owner);
    mlb_provider *provider = mlb_object(L, owner, &PROVIDER);
    provider->L = L;
    luaL_checkstack(L, WORKING_ROOM, NULL);
    lua_getiuservalue(L, owner, KEPT);
    if (provider->rules.ops) {
        mlb_interpreted_enter(&provider->interpreted, L, -1);
    } else {
        lua_getiuservalue(L, owner, ALPHABET);
        provider->lua_fitness.L = L;
        provider->lua_fitness.alphabet = lua_gettop(L);
        provider->lua_fitness.function = lua_gettop(L) - 1;
    }
    return provider;
}

ml_rules *mlb_provider_rules(mlb_provider *provider)
{
    return &provider->rules;
}

ml_fitness *mlb_provider_fitness(mlb_provider *provider)
{
    return &provider->fitness;
}

mlb_codec *mlb_provider_codec(mlb_provider *provider)
{
    return &provider->interpreted.codec;
}

ml_state mlb_provider_start(const mlb_provider *provider)
{
    return provider->start;
}

void mlb_provider_tick(mlb_provider *provider)
{
    (void)provider;
}

void mlb_provider_report(mlb_provider *provider)
{
    mlb_set_boolean(provider->L, "compiled", false);
    mlb_set_string(provider->L, "why", "this build has no rule compiler");
}
