#include "rl/native/rules.h"

#include <math.h>
#include <string.h>

enum { NO_ACTION = -1, MOST_REPEATS = 4 };

void mlb_world_push_state(mlb_world *self, uint32_t state)
{
    mlb_decode(&self->codec, ml_store_get(&self->world.states, state));
}

static void push_action(mlb_world *self, uint32_t action)
{
    mlb_decode(&self->codec, ml_store_get(&self->world.actions, action));
}

/* A call of a rule, whose results begin at `returned` on the stack. */
typedef struct {
    mlb_world *self;
    int function, returned;
    uint32_t state;
    int64_t action;
} call;

static call call_rule(mlb_world *self, int function, uint32_t state, int64_t action, int results)
{
    lua_State *L = self->codec.L;
    int returned = lua_gettop(L) + 1;
    lua_pushvalue(L, function);
    mlb_world_push_state(self, state);
    if (action != NO_ACTION)
        push_action(self, (uint32_t)action);
    lua_call(L, action == NO_ACTION ? 1 : 2, results);
    return (call){self, function, returned, state, action};
}

static const char *name_of_rule(const mlb_world *self, int function)
{
    if (function == self->actions)
        return "actions(state)";
    if (function == self->inputs)
        return "inputs(state)";
    if (function == self->features)
        return "features(state, action)";
    return self->world.rules.step ? "step(state, action)" : "transitions(state, action)";
}

static _Noreturn void refuse(const call *made, const char *advice)
{
    mlb_world *self = made->self;
    lua_State *L = self->codec.L;
    const char *value = mlb_show(L, made->returned), *action = "";
    if (made->function == self->move && self->world.rules.step)
        value = lua_pushfstring(L, "%s, %s", value, mlb_show(L, made->returned + 1));
    if (made->action != NO_ACTION) {
        push_action(self, (uint32_t)made->action);
        action = lua_pushfstring(L, "\n  action: %s", mlb_show(L, -1));
    }
    mlb_world_push_state(self, made->state);
    mlb_error_in(L, made->function, "%s returned %s.\n  state:  %s%s\n%s",
                 name_of_rule(self, made->function), value, mlb_show(L, -1), action, advice);
}

static _Noreturn void refuse_chance(const call *made)
{
    const char *advice = "Leave chance to the rule that makes the new state, and keep in the state "
                         "whatever it has drawn.";
    if (made->function == made->self->move)
        advice = "List every outcome with its probability, or draw one in step(state, action), "
                 "which takes the place of transitions.";
    refuse(made, lua_pushfstring(
                     made->self->codec.L,
                     "Asked again, it gave another answer: it draws random numbers.\n%s", advice));
}

/* The answer is remembered, so one lucky draw would stand for good. A rule that draws random
 * numbers is therefore asked again, and refused if its answer changes. */
static call call_remembered_rule(mlb_world *self, int function, uint32_t state, int64_t action)
{
    lua_State *L = self->codec.L;
    ml_random before = *self->random;
    call made = call_rule(self, function, state, action, 1);
    for (int i = 0; i < MOST_REPEATS && memcmp(&before, self->random, sizeof before) != 0; i++) {
        before = *self->random;
        mlb_push_library(L, "moonlab.native.core", "equal");
        lua_pushvalue(L, made.returned);
        call_rule(self, function, state, action, 1);
        lua_call(L, 2, 1);
        if (!lua_toboolean(L, -1))
            refuse_chance(&made);
        lua_pop(L, 1);
    }
    return made;
}

static ml_state encode(const call *made, int index, const char *name)
{
    ml_state encoded;
    lua_State *L = made->self->codec.L;
    index = lua_absindex(L, index);
    ml_status status = mlb_try_encode(&made->self->codec, index, &encoded);
    if (status == ML_INVALID || status == ML_LIMIT)
        refuse(made, mlb_encode_fault(L, index, name));
    mlb_check(L, status);
    return encoded;
}

/* The length of the list that the rule returned. */
static size_t list_length(const call *made, const char *advice)
{
    lua_State *L = made->self->codec.L;
    if (!lua_istable(L, made->returned))
        refuse(made, advice);
    size_t length = lua_rawlen(L, made->returned), count = 0;
    for (lua_pushnil(L); lua_next(L, made->returned); lua_pop(L, 1))
        count++;
    if (count != length)
        refuse(made, advice);
    return length;
}

static bool read_number(lua_State *L, int index, double *out)
{
    *out = lua_tonumber(L, index);
    return lua_type(L, index) == LUA_TNUMBER && isfinite(*out);
}

ml_status mlb_world_push_start(mlb_world *self, uint32_t *state)
{
    lua_State *L = self->codec.L;
    lua_pushvalue(L, self->start);
    bool is_drawn = lua_isfunction(L, -1);
    if (is_drawn)
        lua_call(L, 0, 1);
    return ml_world_state(&self->world,
                          mlb_encode(&self->codec, -1, is_drawn ? "start()" : "start"), state);
}

static ml_status start(void *world, uint32_t *state)
{
    mlb_world *self = world;
    lua_State *L = self->codec.L;
    ml_state answer;
    *state = self->fixed_start;
    if (*state != ML_NO_STATE)
        return ML_OK;
    bool is_drawn = lua_isfunction(L, self->start);
    if (is_drawn && mlb_ask_compiled(&self->compiled, MLB_ASK_START, 0, 0, &answer))
        return mlb_read_start(&self->compiled.messages, &self->world, answer, state);
    ML_TRY(mlb_world_push_start(self, state));
    lua_pop(L, 1);
    if (!is_drawn)
        self->fixed_start = *state;
    return ML_OK;
}

ml_status mlb_world_push_actions(mlb_world *self, uint32_t state)
{
    lua_State *L = self->codec.L;
    call made = call_remembered_rule(self, self->actions, state, NO_ACTION);
    size_t count = list_length(
        &made, "It must return a list of actions with no nil in it, or {} where the episode ends.");
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, made.returned, (lua_Integer)i);
        ML_TRY(ml_world_add_choice(&self->world, encode(&made, -1, "action")));
        lua_pop(L, 1);
    }
    return ML_OK;
}

static ml_status actions(void *world, uint32_t state)
{
    mlb_world *self = world;
    ml_state answer;
    if (mlb_ask_compiled(&self->compiled, MLB_ASK_ACTIONS, state, 0, &answer))
        return mlb_read_actions(&self->compiled.messages, &self->world, answer);
    ML_TRY(mlb_world_push_actions(self, state));
    lua_pop(self->codec.L, 1);
    return ML_OK;
}

static ml_status transitions(void *world, uint32_t state, size_t choice)
{
    static const char shape[] = "It must return a list of {new_state, probability, reward}, with "
                                "finite numbers and no negative probability.";
    mlb_world *self = world;
    lua_State *L = self->codec.L;
    ml_state answer;
    if (mlb_ask_compiled(&self->compiled, MLB_ASK_TRANSITIONS, state, choice, &answer))
        return mlb_read_transitions(&self->compiled.messages, &self->world, answer);
    call made = call_remembered_rule(self, self->move, state, self->world.choices[choice].action);
    size_t count = list_length(&made, shape);
    double total = 0;
    for (size_t i = 1; i <= count; i++) {
        ml_outcome outcome;
        if (lua_rawgeti(L, made.returned, (lua_Integer)i) != LUA_TTABLE)
            refuse(&made, shape);
        for (int part = 1; part <= 3; part++)
            lua_rawgeti(L, made.returned + 1, part);
        if (!read_number(L, -2, &outcome.probability) || !read_number(L, -1, &outcome.reward) ||
            outcome.probability < 0)
            refuse(&made, shape);
        if (outcome.probability > 0) {
            ML_TRY(ml_world_state(&self->world, encode(&made, -3, "new_state"), &outcome.next));
            ML_TRY(ml_world_add_outcome(&self->world, outcome));
        }
        total += outcome.probability;
        lua_settop(L, made.returned);
    }
    if (fabs(total - 1) > MLB_PROBABILITY_SLACK)
        refuse(&made, lua_pushfstring(L, "The probabilities add up to %f, and not to 1.", total));
    lua_pop(L, 1);
    return ML_OK;
}

ml_status mlb_world_push_step(mlb_world *self, uint32_t state, uint32_t action, ml_outcome *out)
{
    lua_State *L = self->codec.L;
    call made = call_rule(self, self->move, state, action, 3);
    if (!read_number(L, -2, &out->reward) || !(lua_isnil(L, -1) || lua_isboolean(L, -1)))
        refuse(&made, "It must return the new state, a finite reward, and perhaps true to end the "
                      "episode:\n  return new_state, reward");
    out->next = ML_NO_STATE;
    if (!lua_toboolean(L, -1))
        ML_TRY(ml_world_state(&self->world, encode(&made, made.returned, "new_state"), &out->next));
    return ML_OK;
}

static ml_status step(void *world, uint32_t state, size_t choice, ml_outcome *out)
{
    mlb_world *self = world;
    ml_state answer;
    if (mlb_ask_compiled(&self->compiled, MLB_ASK_STEP, state, choice, &answer))
        return mlb_read_step(&self->compiled.messages, &self->world, choice, answer, out);
    ML_TRY(mlb_world_push_step(self, state, self->world.choices[choice].action, out));
    lua_pop(self->codec.L, 3);
    return ML_OK;
}

ml_state mlb_world_push_features(mlb_world *self, uint32_t state, size_t choice)
{
    call made =
        call_remembered_rule(self, self->features, state, self->world.choices[choice].action);
    ml_state encoded = {0};
    if (mlb_try_encode(&self->codec, -1, &encoded) == ML_NO_MEMORY)
        mlb_check(self->codec.L, ML_NO_MEMORY);
    if (!encoded.size || !ml_is_table_of_amounts(encoded))
        refuse(&made, "It must return a list of finite numbers, or a table of them by name:\n"
                      "  return { bias = 1, distance = 0.5 }");
    return encoded;
}

static ml_status features(void *world, uint32_t state, size_t choice, ml_state *out)
{
    mlb_world *self = world;
    if (mlb_ask_compiled(&self->compiled, MLB_ASK_FEATURES, state, choice, out)) {
        if (ml_is_table_of_amounts(*out))
            return ML_OK;
        mlb_decline_answer(&self->compiled);
    }
    *out = mlb_world_push_features(self, state, choice);
    lua_pop(self->codec.L, 1);
    return ML_OK;
}

/* Gives what is wrong with them, or NULL. With no room, they are only counted. */
static const char *read_inputs(const mlb_world *self, ml_state value, ml_floats *to)
{
    *to = (ml_floats){to->values, to->room};
    if (!ml_read_floats(value, to) || !to->count)
        return "A net takes only numbers and booleans, and at least one.";
    if (to->room && (to->count != to->room || to->names != self->input_names))
        return "A net needs as many numbers from every state as from the start, by the same names.";
    return NULL;
}

/* Without the rule, a state is its own inputs. */
void mlb_world_find_inputs(mlb_world *self, uint32_t state, ml_floats *to)
{
    lua_State *L = self->codec.L;
    ml_state answer;
    if (lua_isnil(L, self->inputs)) {
        const char *fault = read_inputs(self, ml_store_get(&self->world.states, state), to);
        if (!fault)
            return;
        mlb_world_push_state(self, state);
        mlb_error(L,
                  "the state %s cannot be a net's input. %s\n"
                  "Give the option inputs = function(state), which returns a list of numbers.",
                  mlb_show(L, -1), fault);
    }
    if (mlb_ask_compiled(&self->compiled, MLB_ASK_INPUTS, state, 0, &answer)) {
        if (!read_inputs(self, answer, to))
            return;
        mlb_decline_answer(&self->compiled);
    }
    call made = call_rule(self, self->inputs, state, NO_ACTION, 1);
    const char *fault = read_inputs(self, encode(&made, -1, "the result"), to);
    if (fault)
        refuse(&made, fault);
    lua_pop(L, 1);
}

static ml_status inputs(void *world, uint32_t state, float *out, size_t count)
{
    mlb_world_find_inputs(world, state, &(ml_floats){out, count});
    return ML_OK;
}

static void forget(void *world)
{
    mlb_world *self = world;
    self->fixed_start = ML_NO_STATE;
    mlb_forget_questions(&self->compiled);
}

static int keep(lua_State *L, int settings, const char *name)
{
    lua_getfield(L, settings, name);
    return lua_gettop(L);
}

/* In stock Lua, math.random has a generator of its own: the same four words, as its upvalue. */
static const ml_random *generator_of_rules(lua_State *L, int settings)
{
    const ml_random *generator = &mlb_context_of(L)->random;
    int top = lua_gettop(L);
    if (lua_getfield(L, settings, "stock_random") == LUA_TFUNCTION && lua_getupvalue(L, -1, 1) &&
        lua_type(L, -1) == LUA_TUSERDATA && lua_rawlen(L, -1) == sizeof *generator)
        generator = lua_touserdata(L, -1);
    lua_settop(L, top);
    return generator;
}

void mlb_world_open(mlb_world *self, lua_State *L, int settings)
{
    ml_world *world = &self->world;
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    ml_world_open(world, mlb_alloc(L));
    self->random = generator_of_rules(L, settings);
    world->discount = mlb_number_field(L, settings, "discount", 0, 1, 1);
    world->first_q = mlb_number_field(L, settings, "initial", -1e300, 1e300, 0);
    world->most_states =
        (size_t)mlb_integer_field(L, settings, "max_states", 1, INT32_MAX, INT32_MAX);
    self->input_names =
        (uint64_t)mlb_integer_field(L, settings, "input_names", LUA_MININTEGER, LUA_MAXINTEGER, 0);
    self->start = keep(L, settings, "start");
    self->actions = keep(L, settings, "actions");
    self->features = keep(L, settings, "features");
    self->inputs = keep(L, settings, "inputs");
    self->move = keep(L, settings, "transitions");
    self->fixed_start = ML_NO_STATE;
    world->rules = (ml_world_rules){.start = start,
                                    .actions = actions,
                                    .transitions = transitions,
                                    .features = features,
                                    .inputs = inputs,
                                    .forget = forget,
                                    .self = self};
    if (lua_isnil(L, -1)) {
        self->move = keep(L, settings, "step");
        world->rules.transitions = NULL;
        world->rules.step = step;
    }
    lua_newtable(L);
    mlb_codec_enter(&self->codec, L, -1);
}

void mlb_world_provide(mlb_world *self, int settings)
{
    lua_State *L = self->codec.L;
    /* The provider would name a fault of the start by its place in a question. */
    if (!lua_isfunction(L, self->start))
        mlb_encode(&self->codec, self->start, "start");
    mlb_compiled_world_open(&self->compiled, L, settings, &self->world);
    /* Compiled code and the interpreter must give a metatable the same number. */
    mlb_codec_enter(&self->codec, L, mlb_provider_codec(self->compiled.provider)->metatables);
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
}

void mlb_world_leave(mlb_world *self)
{
    mlb_provider_leave(self->compiled.provider);
}

void mlb_world_doubt(mlb_world *self)
{
    self->fixed_start = ML_NO_STATE;
    mlb_doubt_compiled_world(&self->compiled);
}

void mlb_world_close(mlb_world *self)
{
    mlb_compiled_world_close(&self->compiled);
    ml_world_close(&self->world);
    mlb_codec_free(&self->codec);
}

ml_status mlb_world_add_states(mlb_world *self, int list)
{
    lua_State *L = self->codec.L;
    luaL_checktype(L, list, LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++) {
        uint32_t id;
        ML_TRY(ml_world_state(&self->world, mlb_encode(&self->codec, -1, "a listed state"), &id));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return ML_OK;
}
