#include "rules/native/provider.h"

#include <math.h>

#include "platform/machine.h"
#include "rules/native/switching.h"
#include "rules/native/threads.h"

enum { WORKING_ROOM = 24 };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_provider *provider = payload;
    mlb_close_threads(provider);
    mlb_compiled_close(&provider->compiled);
    mlb_interpreted_free(&provider->interpreted);
    ml_buffer_free(&provider->start_bytes);
}

static const mlb_type PROVIDER = {"moonlab.Provider", sizeof(mlb_provider), MLB_WHY, release, true};

static mlb_provider *push_provider(lua_State *L, int options)
{
    luaL_checktype(L, options, LUA_TTABLE);
    mlb_compile_option option = MLB_COMPILE_AUTO;
    if (lua_getfield(L, options, "compile") == LUA_TBOOLEAN)
        option = lua_toboolean(L, -1) ? MLB_COMPILE_NOW : MLB_COMPILE_NEVER;
    lua_pop(L, 1);
    mlb_provider *provider = mlb_new(L, &PROVIDER);
    provider->option = option;
    if (provider->option != MLB_COMPILE_NEVER)
        provider->forced = mlb_context_of(L)->forced_switch;
    if (provider->forced.first)
        provider->option = MLB_COMPILE_NOW;
    provider->compiled.recover = mlb_recover;
    provider->compiled.rules = &provider->rules;
    provider->compiled.fitness = &provider->fitness;
    return provider;
}

void mlb_provider_allow_changes(mlb_provider *provider)
{
    provider->allows_changes = true;
}

static void write_back(mlb_provider *provider, lua_State *L, int objects)
{
    mlb_compiled *compiled = &provider->compiled;
    if (!provider->is_compiled || !compiled->machine.has_effects ||
        !compiled->module.outer.variable_count)
        return;
    if (compiled->machine.is_interrupted)
        mlb_check(L, mlb_undo_call(&compiled->machine));
    if (provider->written_calls != compiled->calls) {
        provider->written_calls = compiled->calls;
        mlb_check(L, mlb_write_back(&compiled->machine, L, objects));
    }
}

void mlb_provider_leave(mlb_provider *provider)
{
    write_back(provider, provider->L, provider->objects);
}

static void end_entry(lua_State *L, void *payload)
{
    (void)payload;
    lua_getiuservalue(L, 1, 1);
    mlb_provider *provider = mlb_test(L, -1, &PROVIDER);
    lua_getiuservalue(L, -1, MLB_OBJECTS);
    if (provider)
        write_back(provider, L, lua_gettop(L));
}

/* Its user value is the owner. */
static const mlb_type ENTRY = {"moonlab.Entry", 0, 1, NULL, true, end_entry};

static mlb_provider *push_working_values(lua_State *L, int owner)
{
    owner = lua_absindex(L, owner);
    mlb_provider *provider = mlb_object(L, owner, &PROVIDER);
    luaL_checkstack(L, WORKING_ROOM, NULL);
    lua_pushvalue(L, owner);
    provider->L = L;
    provider->owner = lua_gettop(L);
    lua_getiuservalue(L, owner, MLB_OBJECTS);
    provider->objects = provider->compiled.machine.objects = lua_gettop(L);
    if (provider->allows_changes && provider->option != MLB_COMPILE_NEVER) {
        mlb_new_scoped(L, &ENTRY);
        lua_pushvalue(L, owner);
        lua_setiuservalue(L, -2, 1);
    }
    lua_getiuservalue(L, owner, MLB_KEPT);
    if (provider->rules.ops) {
        mlb_interpreted_enter(&provider->interpreted, L, -1);
    } else {
        lua_getiuservalue(L, owner, MLB_ALPHABET);
        provider->lua_fitness.L = L;
        provider->lua_fitness.alphabet = lua_gettop(L);
        provider->lua_fitness.function = lua_gettop(L) - 1;
    }
    return provider;
}

mlb_provider *mlb_provider_for_rules(lua_State *L, int subject, int options)
{
    subject = lua_absindex(L, subject);
    mlb_provider *provider = push_provider(L, options);
    int owner = lua_gettop(L);
    mlb_interpreted_open(&provider->interpreted, L, subject);
    lua_setiuservalue(L, owner, MLB_KEPT);
    provider->rules = (ml_rules){&mlb_interpreted_ops, &provider->interpreted};

    push_working_values(L, owner);
    lua_getfield(L, subject, "start");
    ml_state start = mlb_encode(mlb_provider_codec(provider), -1, "start");
    provider->start_bytes.alloc = mlb_alloc(L);
    mlb_check(L, ml_buffer_add(&provider->start_bytes, start.bytes, start.size + start.notes));
    provider->start = (ml_state){provider->start_bytes.bytes, start.size, start.notes};
    provider->start_metatables = (int)lua_rawlen(L, provider->interpreted.codec.metatables);
    int rules = provider->interpreted.base;
    provider->ledger = mlb_push_ledger(L, rules, rules + MLB_RULE_COUNT - 1);
    lua_setiuservalue(L, owner, MLB_LEDGER);
    lua_settop(L, owner);
    return provider;
}

mlb_provider *mlb_provider_for_fitness(lua_State *L, int subject, int options, mlb_genes genes)
{
    subject = lua_absindex(L, subject);
    luaL_checktype(L, subject, LUA_TTABLE);
    mlb_provider *provider = push_provider(L, options);
    lua_getfield(L, subject, "fitness");
    provider->ledger = mlb_push_ledger(L, lua_gettop(L), lua_gettop(L));
    lua_setiuservalue(L, -3, MLB_LEDGER);
    lua_setiuservalue(L, -2, MLB_KEPT);
    if (lua_getfield(L, subject, "alphabet") != LUA_TTABLE && genes.type == ML_GENE_SYMBOL)
        mlb_error(L, "a genome of symbols needs an alphabet");
    lua_setiuservalue(L, -2, MLB_ALPHABET);
    provider->lua_fitness.shape = genes;
    provider->compiled.has_objectives = genes.has_objectives;
    provider->compiled.allows_nan = genes.type == ML_GENE_PROGRAM;
    provider->fitness = (ml_fitness){mlb_lua_fitness_evaluate, &provider->lua_fitness};
    return provider;
}

mlb_provider *mlb_provider_for_operators(lua_State *L, int subject, int options, mlb_genes genes)
{
    subject = lua_absindex(L, subject);
    mlb_provider *provider = push_provider(L, options);
    int owner = lua_gettop(L);
    lua_getfield(L, subject, "selection");
    lua_getfield(L, subject, "crossover");
    lua_getfield(L, subject, "mutation");
    provider->ledger = mlb_push_ledger(L, owner + 1, lua_gettop(L));
    lua_setiuservalue(L, owner, MLB_LEDGER);
    lua_settop(L, owner);
    lua_pushvalue(L, subject);
    lua_setiuservalue(L, owner, MLB_KEPT);
    lua_getfield(L, subject, "alphabet");
    lua_setiuservalue(L, owner, MLB_ALPHABET);
    provider->lua_fitness.shape = genes;
    provider->has_operators = true;
    return provider;
}

mlb_compiled *mlb_provider_turn(mlb_provider *provider)
{
    mlb_settle_doubt(provider);
    if (provider->is_compiled)
        return &provider->compiled;
    provider->lua_fitness.calls++;
    return NULL;
}

void mlb_provider_count_earlier_calls(mlb_provider *provider, uint64_t calls)
{
    provider->lua_fitness.calls += calls;
}

/* A job looks for a build at once if builds have saved the earlier jobs more than that costs. */
static void begin(mlb_provider *provider)
{
    const mlb_ledger *ledger = provider->ledger;
    double wait = MLB_SECONDS_TO_A_LOOK - ledger->unreported;
    if (provider->option == MLB_COMPILE_NEVER || provider->forced.first)
        provider->next_look = INFINITY;
    else if (provider->option == MLB_COMPILE_NOW || ledger->credit > 0 || wait <= 0)
        mlb_look_for_build(provider);
    else
        provider->next_look = provider->recorded.time + wait;
}

static mlb_provider *enter(lua_State *L, int owner, bool may_have_changed)
{
    mlb_provider *provider = push_working_values(L, owner);
    bool is_first = !provider->entered;
    provider->entered = true;
    /* When the last entry ended is not known, so it is left out of the ledger. */
    provider->recorded.time = ml_clock();
    provider->recorded.interpreted = provider->interpreted_at_entry =
        mlb_interpreted_calls(provider);
    provider->recorded.compiled = provider->compiled.calls;
    if (provider->is_compiled) {
        mlb_machine_enter(&provider->compiled.machine, L);
        if (may_have_changed)
            mlb_recheck_build(provider);
    } else if (is_first) {
        begin(provider);
    } else if (isfinite(provider->next_look)) {
        provider->next_look = provider->recorded.time + MLB_SECONDS_TO_A_LOOK;
    }
    return provider;
}

mlb_provider *mlb_provider_enter(lua_State *L, int owner)
{
    return enter(L, owner, true);
}

mlb_provider *mlb_provider_resume(lua_State *L, int owner)
{
    return enter(L, owner, false);
}

bool mlb_provider_has_stayed_pure(const mlb_provider *provider)
{
    const rt_outer *outer = &provider->compiled.module.outer;
    return provider->is_compiled && !outer->has_effects && !outer->calls[0].object &&
           mlb_interpreted_calls(provider) == provider->interpreted_at_entry;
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

static void force_switch(mlb_provider *provider)
{
    mlb_forced_switch *forced = &provider->forced;
    uint64_t calls = mlb_interpreted_calls(provider) + provider->compiled.calls;
    if (provider->is_compiled || calls + 1 < forced->first)
        return;
    uint64_t length = forced->last - forced->first + 1;
    mlb_look_for_build(provider);
    provider->compiled.failing_call = provider->compiled.calls + length;
    if (!forced->again)
        forced->first = 0;
}

void mlb_provider_tick(mlb_provider *provider)
{
    if (provider->forced.first)
        force_switch(provider);
    else if (isfinite(provider->next_look) && ml_clock() >= provider->next_look)
        mlb_look_for_build(provider);
}

void mlb_provider_look_now(mlb_provider *provider)
{
    if (isfinite(provider->next_look))
        mlb_look_for_build(provider);
}

bool mlb_provider_writes(const mlb_provider *provider)
{
    const rt_outer *outer = &provider->compiled.module.outer;
    return !provider->is_compiled || outer->written_count ||
           (outer->collects && outer->variable_count);
}

static ml_status recheck_and_evaluate(void *self, const void *genes, double *out)
{
    mlb_provider *provider = self;
    mlb_settle_doubt(provider);
    return provider->fitness.evaluate(provider->fitness.self, genes, out);
}

void mlb_provider_doubt(mlb_provider *provider)
{
    if (provider->is_compiled)
        provider->fitness = (ml_fitness){recheck_and_evaluate, provider};
}

void mlb_settle_doubt(mlb_provider *provider)
{
    if (provider->fitness.evaluate != recheck_and_evaluate)
        return;
    provider->fitness = (ml_fitness){mlb_compiled_evaluate, &provider->compiled};
    mlb_recheck_build(provider);
}

void mlb_provider_recheck(mlb_provider *provider)
{
    provider->recheck_debt = 0; /* the time that the build saves is the workers' */
    mlb_settle_doubt(provider);
}

void mlb_provider_account(mlb_provider *provider)
{
    if (provider->option != MLB_COMPILE_NEVER)
        mlb_update_ledger(provider);
}

void mlb_provider_report(mlb_provider *provider)
{
    lua_State *L = provider->L;
    mlb_provider_leave(provider);
    mlb_provider_account(provider);
    uint64_t compiled = provider->compiled.calls, interpreted = mlb_interpreted_calls(provider);
    bool did_most = compiled == interpreted ? provider->is_compiled : compiled > interpreted;
    mlb_set_boolean(L, "compiled", did_most);
    if (did_most && provider->is_compiled)
        return;
    if (provider->is_compiled) {
        lua_pushliteral(L, "most of the job was over before the compiled rules were ready");
    } else if (lua_getiuservalue(L, provider->owner, MLB_WHY) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushstring(L, provider->option == MLB_COMPILE_NEVER
                              ? "compile is false"
                              : "the job was over before compiling could pay");
    }
    lua_setfield(L, -2, "why");
}
