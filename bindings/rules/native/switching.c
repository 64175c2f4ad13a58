#include "rules/native/switching.h"

#include <math.h>

#include "platform/machine.h"
#include "rules/native/provider.h"
#include "rules/native/threads.h"

enum { LARGEST_ARENA = 1 << 28, ARENA_GROWTH = 4, ROOM_FOR_A_LOOK = 16 };
static const double MOST_RECHECK_DEBT = 0.002, SECONDS_TO_OTHER_ACTIONS = 0.05;

static bool has_rules(const mlb_provider *provider)
{
    return provider->rules.ops != NULL;
}

static void set_why(mlb_provider *provider, const char *why)
{
    lua_pushstring(provider->L, why);
    lua_setiuservalue(provider->L, provider->owner, MLB_WHY);
}

static void describe_rules(mlb_provider *provider, int samples)
{
    lua_State *L = provider->L;
    mlb_interpreted *interpreted = &provider->interpreted;
    for (int rule = 0; rule < MLB_RULE_COUNT; rule++) {
        if (rule != MLB_RULE_GOAL || !interpreted->goal_is_state) {
            lua_pushvalue(L, interpreted->base + rule);
            lua_setfield(L, -2, mlb_rule_names[rule]);
        }
    }
    if (provider->start_metatables) {
        lua_createtable(L, provider->start_metatables, 0);
        for (int i = 1; i <= provider->start_metatables; i++) {
            lua_rawgeti(L, interpreted->codec.metatables, i);
            lua_rawseti(L, -2, i);
        }
        lua_setfield(L, -2, "metatables");
    }
    mlb_decode(&interpreted->codec, provider->start);
    lua_rawseti(L, samples, 1);
    if (interpreted->goal_is_state) {
        mlb_decode(&interpreted->codec, mlb_goal_state(interpreted));
        lua_rawseti(L, samples, 2);
    }
}

static void describe_fitness(const mlb_provider *provider)
{
    const mlb_lua_fitness *fitness = &provider->lua_fitness;
    lua_State *L = fitness->L;
    if (fitness->shape.type == ML_GENE_PROGRAM) {
        mlb_push_library(L, "moonlab.compiler.programs", "wrap");
        lua_pushvalue(L, fitness->function);
        lua_getfield(L, fitness->alphabet, "inputs");
        lua_call(L, 2, 1);
        lua_setfield(L, -2, "fitness");
        mlb_set_integer(L, "gene_type", ML_GENE_REAL); /* the wrapped fitness reads none */
        mlb_set_integer(L, "length", 1);
        return;
    }
    if (provider->has_operators) {
        mlb_push_library(L, "moonlab.compiler.operators", "add");
        lua_pushvalue(L, -2);
        lua_pushvalue(L, fitness->function);
        lua_call(L, 2, 0);
        mlb_set_boolean(L, "is_optional", true);
    } else {
        lua_pushvalue(L, fitness->function);
        lua_setfield(L, -2, "fitness");
    }
    lua_pushvalue(L, fitness->alphabet);
    lua_setfield(L, -2, "alphabet");
    mlb_set_integer(L, "gene_type", fitness->shape.type);
    mlb_set_integer(L, "length", (lua_Integer)fitness->shape.length);
    mlb_set_integer(L, "least", fitness->shape.least);
    mlb_set_integer(L, "most", fitness->shape.most);
}

/* Pushes a function of the schedule, and the job as its first argument. */
static void begin_call(mlb_provider *provider, const char *name)
{
    lua_State *L = provider->L;
    luaL_checkstack(L, ROOM_FOR_A_LOOK, NULL);
    mlb_push_library(L, "moonlab.compiler.schedule", name);
    if (lua_getiuservalue(L, provider->owner, MLB_JOB) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    mlb_push_library(L, "moonlab.compiler.schedule", "job");
    lua_pushboolean(L, provider->option == MLB_COMPILE_NOW);
    lua_pushinteger(L, provider->ledger->family);
    lua_createtable(L, 2, 0);
    lua_createtable(L, 0, MLB_RULE_COUNT);
    if (has_rules(provider))
        describe_rules(provider, lua_gettop(L) - 1);
    else
        describe_fitness(provider);
    mlb_set_boolean(L, "allows_changes", provider->allows_changes);
    lua_call(L, 4, 1);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, provider->owner, MLB_JOB);
}

static ml_status carry_to_compiled(void *self, size_t slot, size_t *count)
{
    mlb_provider *provider = self;
    const mlb_slot *from = &provider->interpreted.slots[slot];
    *count = from->action_count;
    int top = lua_gettop(provider->L);
    ml_status status = mlb_compiled_take_actions(&provider->compiled, slot, from->listing,
                                                 mlb_actions_index(&provider->interpreted),
                                                 from->first_action + 1, from->action_count);
    lua_settop(provider->L, top);
    provider->has_unfit_actions = status != ML_OK;
    return status;
}

static ml_status carry_to_interpreter(void *self, size_t slot, size_t *count)
{
    mlb_provider *provider = (mlb_provider *)((char *)self - offsetof(mlb_provider, interpreted));
    ML_TRY(mlb_compiled_push_actions(&provider->compiled, slot));
    *count = mlb_interpreted_take_actions(self, slot,
                                          (ml_listing)provider->compiled.slots[slot].listing);
    return ML_OK;
}

/* Rebuilds the slots in the other provider. While it does, a compiled call that fails is final. */
static ml_status hand_over(mlb_provider *provider, bool to_compiled)
{
    mlb_compiled *compiled = &provider->compiled;
    mlb_interpreted *interpreted = &provider->interpreted;
    if (!has_rules(provider)) {
        mlb_close_threads(provider);
        provider->fitness = to_compiled
                                ? (ml_fitness){mlb_compiled_evaluate, compiled}
                                : (ml_fitness){mlb_lua_fitness_evaluate, &provider->lua_fitness};
        provider->is_compiled = to_compiled;
        return ML_OK;
    }
    size_t count = to_compiled ? interpreted->filled : compiled->filled;
    ml_listing *listings = lua_newuserdatauv(provider->L, count * sizeof *listings, 0);
    for (size_t slot = 0; slot < count; slot++)
        listings[slot] = to_compiled ? interpreted->slots[slot].listing
                                     : (ml_listing)compiled->slots[slot].listing;
    if (!to_compiled)
        mlb_interpreted_restart(interpreted);
    ml_rules next = to_compiled ? (ml_rules){&mlb_compiled_ops, compiled}
                                : (ml_rules){&mlb_interpreted_ops, interpreted};
    provider->is_handing_over = true;
    ml_carry carry = to_compiled ? carry_to_compiled : carry_to_interpreter;
    ml_status status = ml_rules_hand_over(&provider->rules, next, listings, count,
                                          compiled->machine.has_effects ? carry : NULL);
    provider->is_handing_over = false;
    provider->is_compiled = provider->rules.self == compiled;
    lua_pop(provider->L, 1);
    return status;
}

static ml_status try_build(mlb_provider *provider, mlb_build *build)
{
    lua_State *L = provider->L;
    mlb_compiled *compiled = &provider->compiled;
    mlb_interpreted *interpreted = &provider->interpreted;
    if (mlb_compiled_open(compiled, L, build) != ML_OK) {
        compiled->machine.failure = MLB_STARVED;
        return ML_NO_MEMORY;
    }
    const rt_outer *outer = &build->module->outer;
    provider->written_calls = compiled->calls;
    ML_TRY(mlb_compiled_import(compiled, provider->objects));
    if (!has_rules(provider))
        return hand_over(provider, true);
    for (int i = 0; outer->metatables[i]; i++) {
        lua_rawgeti(L, provider->objects, outer->metatables[i]);
        compiled->machine.metatable_numbers[i + 1] = mlb_metatable_number(&interpreted->codec);
    }
    if (interpreted->goal_is_state)
        ML_TRY(mlb_compiled_set_goal(compiled, mlb_goal_state(interpreted)));
    mlb_check(L, ML_RULES(&provider->rules, finish));
    return hand_over(provider, true);
}

static const char *explain_failure(const mlb_machine *machine)
{
    if (machine->failure == MLB_STARVED)
        return "there is not enough memory for compiled rules";
    return machine->why ? machine->why : "a rule did something that only the interpreter does";
}

static void ask_for_another_build(mlb_provider *provider, mlb_failure failure)
{
    begin_call(provider, "revise");
    lua_pushstring(provider->L, mlb_failure_name(failure));
    if (failure == MLB_STATE_MISMATCH)
        mlb_decode(&provider->interpreted.codec, provider->compiled.loaded);
    else
        lua_pushnil(provider->L);
    lua_call(provider->L, 3, 0);
}

/* Tells the schedule of the failure, and gives whether another try may do better. */
static bool learn_from_failure(mlb_provider *provider)
{
    mlb_machine *machine = &provider->compiled.machine;
    set_why(provider, explain_failure(machine));
    if (provider->has_unfit_actions) {
        provider->has_unfit_actions = false;
        provider->next_look = ml_clock() + SECONDS_TO_OTHER_ACTIONS;
        return false;
    }
    provider->next_look = INFINITY;
    switch (machine->failure) {
    case MLB_DECLINED:
    case MLB_STARVED:
        return false;
    case MLB_ARENA_FULL:
        if (machine->build->arena_size >= LARGEST_ARENA)
            return false;
        machine->build->arena_size *= ARENA_GROWTH;
        return true;
    default:
        ask_for_another_build(provider, machine->failure);
        return true;
    }
}

void mlb_update_ledger(mlb_provider *provider)
{
    double now = ml_clock(), seconds = now - provider->recorded.time;
    uint64_t interpreted = mlb_interpreted_calls(provider), compiled = provider->compiled.calls;
    if (provider->is_compiled)
        mlb_record_compiled(provider->ledger, seconds, compiled - provider->recorded.compiled,
                            provider->compiled.module.outer.variable_count > 0);
    else
        mlb_record_interpreted(provider->ledger, seconds,
                               interpreted - provider->recorded.interpreted);
    provider->recorded.time = now;
    provider->recorded.interpreted = interpreted;
    provider->recorded.compiled = compiled;
}

/* Gives whether to look again at once. */
static bool look_once(mlb_provider *provider)
{
    lua_State *L = provider->L;
    int top = lua_gettop(L);
    begin_call(provider, "look");
    lua_pushnumber(L, provider->ledger->unreported);
    lua_pushboolean(L, provider->ledger->credit > 0);
    provider->ledger->unreported = 0;
    /* It gives a build and its objects; or nil, why, and the seconds to the next look. */
    lua_call(L, 3, 3);
    mlb_build *build = mlb_test(L, top + 1, &MLB_BUILD);
    bool again = false;
    if (build && lua_istable(L, top + 2)) {
        mlb_compiled_close(&provider->compiled);
        lua_pushvalue(L, top + 1);
        lua_setiuservalue(L, provider->owner, MLB_LOADED);
        lua_copy(L, top + 2, provider->objects);
        lua_pushvalue(L, top + 2);
        lua_setiuservalue(L, provider->owner, MLB_OBJECTS);
        provider->next_look = INFINITY;
        again = try_build(provider, build) != ML_OK && learn_from_failure(provider);
    } else {
        set_why(provider, lua_tostring(L, top + 2));
        provider->next_look = ml_clock() + luaL_optnumber(L, top + 3, INFINITY);
    }
    lua_settop(L, top);
    return again;
}

void mlb_look_for_build(mlb_provider *provider)
{
    mlb_update_ledger(provider);
    double wait = mlb_seconds_to_repay(provider->ledger);
    if (wait > 0 && provider->option == MLB_COMPILE_AUTO) {
        set_why(provider, "the rules' outer tables take longer to copy than compiled rules save");
        provider->next_look = provider->recorded.time + wait;
        return;
    }
    while (look_once(provider))
        continue;
    double now = ml_clock();
    mlb_record_look(provider->ledger, now - provider->recorded.time, provider->is_compiled);
    if (provider->is_compiled && provider->compiled.module.outer.variable_count &&
        provider->option == MLB_COMPILE_AUTO)
        provider->ledger->debt += now - provider->recorded.time;
    provider->recorded.time = now;
    if (!provider->is_compiled)
        mlb_compiled_close(&provider->compiled);
}

static ml_status hand_back(mlb_provider *provider)
{
    mlb_provider_leave(provider);
    mlb_update_ledger(provider);
    return hand_over(provider, false);
}

ml_status mlb_recover(mlb_compiled *compiled)
{
    mlb_provider *provider = (mlb_provider *)compiled;
    if (provider->is_handing_over)
        return compiled->machine.failure == MLB_STARVED ? ML_NO_MEMORY : ML_LIMIT;
    ML_TRY(mlb_undo_call(&compiled->machine));
    bool may_do_better = learn_from_failure(provider);
    ML_TRY(hand_back(provider));
    mlb_compiled_close(compiled);
    if (may_do_better)
        mlb_look_for_build(provider);
    return ML_OK;
}

void mlb_recheck_build(mlb_provider *provider)
{
    lua_State *L = provider->L;
    const rt_outer *outer = &provider->compiled.module.outer;
    if (outer->variable_count || outer->calls[0].object) {
        mlb_check(L, hand_back(provider));
        mlb_look_for_build(provider);
        return;
    }
    double began = ml_clock();
    mlb_close_threads(provider);
    begin_call(provider, "holds");
    lua_call(L, 1, 1);
    bool holds = lua_toboolean(L, -1);
    lua_pop(L, 1);
    uint64_t calls = provider->compiled.calls;
    double saved = mlb_interpreted_cost(provider->ledger, calls - provider->rechecked_calls);
    provider->rechecked_calls = calls;
    provider->recheck_debt = fmax(provider->recheck_debt + ml_clock() - began - saved, -1);
    bool pays = provider->option == MLB_COMPILE_NOW || provider->recheck_debt < MOST_RECHECK_DEBT;
    if (holds && pays)
        return;
    mlb_check(L, hand_back(provider));
    set_why(provider, "callbacks run between the rules too often for compiled rules to pay");
    if (!holds)
        mlb_look_for_build(provider);
}
