/* Asks one rule of a world at a time, for the agents and episodes that Lua runs. */
#include "rl/native/run.h"

enum { RULES = 1, STATE, ACTION, DRAW };

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_world_close(payload);
}

static mlb_world *open_for_one_call(lua_State *L)
{
    static const mlb_type type = {"moonlab.RlRules", sizeof(mlb_world), 0, release, true};
    lua_settop(L, DRAW);
    luaL_checktype(L, RULES, LUA_TTABLE);
    mlb_world *self = mlb_new_scoped(L, &type);
    mlb_world_open(self, L, RULES);
    return self;
}

static uint32_t given_state(mlb_world *self)
{
    uint32_t state;
    mlb_check(self->codec.L,
              ml_world_state(&self->world, mlb_encode(&self->codec, STATE, "the state"), &state));
    return state;
}

/* start(rules) gives a first state. */
static int ask_start(lua_State *L)
{
    mlb_world *self = open_for_one_call(L);
    uint32_t state;
    mlb_check(L, mlb_world_push_start(self, &state));
    mlb_world_push_state(self, state);
    return 1;
}

/* actions(rules, state) gives the list. */
static int ask_actions(lua_State *L)
{
    mlb_world *self = open_for_one_call(L);
    mlb_check(L, mlb_world_push_actions(self, given_state(self)));
    /* A plain copy: the script's own list may have a metatable that tells another length. */
    lua_createtable(L, (int)self->world.choice_count, 0);
    for (lua_Integer i = 1; i <= (lua_Integer)self->world.choice_count; i++) {
        lua_rawgeti(L, -2, i);
        lua_rawseti(L, -2, i);
    }
    return 1;
}

/* features(rules, state, action) gives the checked table. */
static int ask_features(lua_State *L)
{
    mlb_world *self = open_for_one_call(L);
    uint32_t state = given_state(self);
    mlb_check(L, ml_world_add_choice(&self->world, mlb_encode(&self->codec, ACTION, "the action")));
    mlb_world_push_features(self, state, 0);
    return 1;
}

/* inputs(rules, state) gives a net's inputs, their count and the hash of their names. The list is
 * empty until the rules hold those two, as `input_count` and `input_names`. */
static int ask_inputs(lua_State *L)
{
    mlb_world *self = open_for_one_call(L);
    ml_floats found = {.room = (size_t)mlb_integer_field(L, RULES, "input_count", 0, INT32_MAX, 0)};
    if (found.room)
        found.values = mlb_scratch(L, found.room, sizeof(float));
    mlb_world_find_inputs(self, given_state(self), &found);
    lua_createtable(L, (int)found.room, 0);
    for (size_t i = 0; i < found.room; i++) {
        lua_pushnumber(L, found.values[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (lua_Integer)found.count);
    lua_pushinteger(L, (lua_Integer)found.names);
    return 3;
}

static const ml_outcome *likeliest_outcome(const ml_world *world)
{
    const ml_outcome *best = world->outcomes;
    for (size_t i = 1; i < world->outcome_count; i++)
        if (world->outcomes[i].probability > best->probability)
            best = &world->outcomes[i];
    return best;
}

/* step(rules, state, action, draw) gives the new state, the reward and whether the episode ends.
 * `draw`, from 0 to 1, picks among a model's outcomes; with nil the likeliest is taken. */
static int ask_step(lua_State *L)
{
    mlb_world *self = open_for_one_call(L);
    ml_world *world = &self->world;
    uint32_t state = given_state(self);
    mlb_check(L, ml_world_add_choice(world, mlb_encode(&self->codec, ACTION, "the action")));
    if (!world->rules.transitions) {
        mlb_check(L, mlb_world_push_step(self, state, world->choices[0].action, &(ml_outcome){0}));
        return 3;
    }
    mlb_check(L, ml_world_model(world, state, 0, 0));
    const ml_outcome *outcome = lua_isnil(L, DRAW)
                                    ? likeliest_outcome(world)
                                    : ml_world_draw(world, 0, luaL_checknumber(L, DRAW));
    mlb_world_push_state(self, outcome->next);
    mlb_push_number(L, outcome->reward);
    return 2;
}

const luaL_Reg mlb_rl_asking_functions[] = {
    {"start", ask_start},       {"actions", ask_actions}, {"step", ask_step},
    {"features", ask_features}, {"inputs", ask_inputs},   {NULL, NULL},
};
