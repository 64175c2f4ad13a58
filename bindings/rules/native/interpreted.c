#include "rules/native/interpreted.h"

#include <limits.h>
#include <math.h>

const char *const mlb_rule_names[MLB_RULE_COUNT] = {
    "actions", "result", "goal", "cost", "heuristic", "player", "utility", "evaluate", "chances"};

/* No rule may change the state that it is given. That is checked after each of the first calls,
 * which tells the guilty rule. Later, a state is checked only when its slot is emptied, and the
 * rules are then tried one by one. A changed leaf harms nothing, so only some leaves are checked.
 */
enum { EARLY_CHECKS = 512, LEAVES_PER_CHECK = 61, WORKING_ROOM = 24 };
enum { KEPT_STATES = MLB_RULE_COUNT + 1, KEPT_ACTIONS, KEPT_METATABLES };

static void push_state(mlb_interpreted *self, size_t slot)
{
    lua_rawgeti(self->codec.L, mlb_states_index(self), (lua_Integer)slot + 1);
}

static size_t action_place(const mlb_interpreted *self, size_t slot, size_t index)
{
    return self->slots[slot].first_action + index + 1;
}

static ml_status check_unchanged(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action)
{
    ml_state now;
    push_state(self, slot);
    ml_status status = mlb_try_encode(&self->codec, -1, &now);
    lua_pop(self->codec.L, 1);
    if (status == ML_NO_MEMORY)
        return status;
    if (status != ML_OK || !ml_state_equal(now, mlb_slot_state(self, slot)))
        mlb_fault_changed(self, rule, slot, action);
    return ML_OK;
}

/* Leaves the rule's result on the stack. */
static inline ml_status call(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action)
{
    lua_State *L = self->codec.L;
    int arguments = 1;
    lua_pushvalue(L, self->base + (int)rule);
    push_state(self, slot);
    if (action) {
        lua_rawgeti(L, mlb_actions_index(self), (lua_Integer)action);
        arguments++;
    }
    if (rule == MLB_RULE_COST) {
        push_state(self, slot + 1);
        arguments++;
    }
    lua_call(L, arguments, 1);
    self->calls++;
    if (!self->early_checks)
        return ML_OK;
    self->early_checks--;
    if (rule == MLB_RULE_COST)
        ML_TRY(check_unchanged(self, rule, slot + 1, action));
    return check_unchanged(self, rule, slot, action);
}

static ml_status empty_from(mlb_interpreted *self, size_t slot)
{
    for (; self->filled > slot; self->filled--) {
        const mlb_slot *top = &self->slots[self->filled - 1];
        if (top->listing != ML_UNLISTED || ++self->leaves % LEAVES_PER_CHECK == 0)
            ML_TRY(check_unchanged(self, MLB_RULE_COUNT, self->filled - 1, 0));
        self->encodings.size = top->offset;
    }
    return ML_OK;
}

/* Records the encoding of the next slot, whose value the caller then sets. */
static ml_status fill(mlb_interpreted *self, ml_state state)
{
    ML_TRY(ML_RESERVE(self->encodings.alloc, self->slots, self->slots_capacity, self->filled + 1));
    size_t offset = self->encodings.size;
    ML_TRY(ml_buffer_add(&self->encodings, state.bytes, (size_t)state.size + state.notes));
    self->slots[self->filled++] = (mlb_slot){offset, state.size, state.notes, 0, 0, ML_UNLISTED};
    return ML_OK;
}

static ml_status load(void *provider, size_t slot, ml_state state)
{
    mlb_interpreted *self = provider;
    ML_TRY(empty_from(self, slot));
    ML_TRY(fill(self, state));
    mlb_decode(&self->codec, mlb_slot_state(self, slot));
    lua_rawseti(self->codec.L, mlb_states_index(self), (lua_Integer)slot + 1);
    return ML_OK;
}

static ml_status save(void *provider, size_t slot, ml_state *out)
{
    *out = mlb_slot_state(provider, slot);
    return ML_OK;
}

static ml_status same(void *provider, size_t slot, size_t other, bool *out)
{
    *out = ml_state_equal(mlb_slot_state(provider, slot), mlb_slot_state(provider, other));
    return ML_OK;
}

static ml_status take_chance(mlb_interpreted *self, size_t slot, size_t index)
{
    lua_State *L = self->codec.L;
    if (!lua_istable(L, -1) || lua_rawgeti(L, -1, 2) != LUA_TNUMBER)
        return ML_INVALID;
    self->probabilities[index] = lua_tonumber(L, -1);
    if (lua_rawgeti(L, -2, 1) == LUA_TNIL || !(self->probabilities[index] >= 0))
        return ML_INVALID;
    lua_rawseti(L, mlb_actions_index(self), (lua_Integer)action_place(self, slot, index));
    lua_pop(L, 2);
    return ML_OK;
}

/* Copies the list, since a rule may fill the same table again for the next state. */
static ml_status list(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t *count)
{
    lua_State *L = self->codec.L;
    bool by_chance = rule == MLB_RULE_CHANCES;
    const char *problem = by_chance ? "chances" : "list";
    ML_TRY(empty_from(self, slot + 1));
    ML_TRY(call(self, rule, slot, 0));
    int table = lua_gettop(L);
    if (!lua_istable(L, table))
        mlb_fault_returned(self, rule, slot, 0, problem);
    size_t length = lua_rawlen(L, table), found = 0;
    mlb_slot *at = &self->slots[slot];
    at->first_action = slot ? at[-1].first_action + at[-1].action_count : 0;
    if (by_chance)
        ML_TRY(ML_RESERVE(self->encodings.alloc, self->probabilities, self->probabilities_capacity,
                          length));
    bool fits = true;
    for (lua_pushnil(L); fits && lua_next(L, table); found++) {
        size_t index = (size_t)(lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0) - 1;
        fits = index < length && (!by_chance || take_chance(self, slot, index) == ML_OK);
        if (fits && !by_chance)
            lua_rawseti(L, mlb_actions_index(self), (lua_Integer)action_place(self, slot, index));
    }
    if (!fits || found != length) {
        lua_settop(L, table);
        mlb_fault_returned(self, rule, slot, 0, problem);
    }
    at->action_count = *count = length;
    at->listing = by_chance ? ML_LISTED_CHANCES : ML_LISTED_ACTIONS;
    return ML_OK;
}

size_t mlb_interpreted_take_actions(mlb_interpreted *self, size_t slot, ml_listing listing)
{
    lua_State *L = self->codec.L;
    mlb_slot *at = &self->slots[slot];
    at->first_action = slot ? at[-1].first_action + at[-1].action_count : 0;
    at->action_count = lua_rawlen(L, -1);
    at->listing = listing;
    for (size_t i = 0; i < at->action_count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        lua_rawseti(L, mlb_actions_index(self), (lua_Integer)action_place(self, slot, i));
    }
    lua_pop(L, 1);
    return at->action_count;
}

static ml_status actions(void *provider, size_t slot, size_t *count)
{
    mlb_interpreted *self = provider;
    ML_TRY(list(self, MLB_RULE_ACTIONS, slot, count));
    lua_pop(self->codec.L, 1);
    return ML_OK;
}

static ml_status chances(void *provider, size_t slot, size_t *count, const double **probabilities)
{
    mlb_interpreted *self = provider;
    ML_TRY(list(self, MLB_RULE_CHANCES, slot, count));
    double total = 0;
    for (size_t i = 0; i < *count; i++)
        total += self->probabilities[i];
    if (fabs(total - 1) > MLB_PROBABILITY_SLACK)
        mlb_fault_returned(self, MLB_RULE_CHANCES, slot, 0, "total");
    lua_pop(self->codec.L, 1);
    *probabilities = self->probabilities;
    return ML_OK;
}

/* Encodes what is on top of the stack, which `rule` gave. */
static ml_status encode_top(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action,
                            ml_state *out)
{
    ml_status status = mlb_try_encode(&self->codec, -1, out);
    if (status == ML_INVALID || status == ML_LIMIT)
        mlb_fault_returned(self, rule, slot, action, action ? "state" : "action");
    return status;
}

static ml_status action(void *provider, size_t slot, size_t index, ml_state *out)
{
    mlb_interpreted *self = provider;
    bool by_chance = self->slots[slot].listing == ML_LISTED_CHANCES;
    lua_rawgeti(self->codec.L, mlb_actions_index(self),
                (lua_Integer)action_place(self, slot, index));
    ML_TRY(encode_top(self, by_chance ? MLB_RULE_CHANCES : MLB_RULE_ACTIONS, slot, 0, out));
    lua_pop(self->codec.L, 1);
    return ML_OK;
}

static ml_status apply(void *provider, size_t slot, size_t index)
{
    mlb_interpreted *self = provider;
    lua_State *L = self->codec.L;
    size_t place = action_place(self, slot, index);
    ml_state state;
    ML_TRY(empty_from(self, slot + 1));
    ML_TRY(call(self, MLB_RULE_RESULT, slot, place));
    ML_TRY(encode_top(self, MLB_RULE_RESULT, slot, place, &state));
    ML_TRY(fill(self, state));
    if (self->codec.irregular) {
        lua_pop(L, 1);
        mlb_decode(&self->codec, mlb_slot_state(self, slot + 1));
    }
    lua_rawseti(L, mlb_states_index(self), (lua_Integer)slot + 2);
    return ML_OK;
}

static ml_status goal(void *provider, size_t slot, bool *out)
{
    mlb_interpreted *self = provider;
    lua_State *L = self->codec.L;
    if (self->goal_is_state || !self->has[MLB_RULE_GOAL]) {
        *out =
            self->goal_is_state && ml_state_equal(mlb_slot_state(self, slot), mlb_goal_state(self));
        return ML_OK;
    }
    ML_TRY(call(self, MLB_RULE_GOAL, slot, 0));
    if (lua_type(L, -1) == LUA_TNUMBER) /* 0 would count as true */
        mlb_fault_returned(self, MLB_RULE_GOAL, slot, 0, "truth");
    *out = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return ML_OK;
}

static ml_status take_number(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action,
                             double *out)
{
    lua_State *L = self->codec.L;
    bool is_distance = rule == MLB_RULE_COST || rule == MLB_RULE_HEURISTIC;
    *out = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || isnan(*out) || (is_distance && *out < 0))
        mlb_fault_returned(self, rule, slot, action, is_distance ? "distance" : "number");
    lua_pop(L, 1);
    return ML_OK;
}

static ml_status ask_number(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action,
                            double *out)
{
    if (!self->has[rule]) {
        *out = rule == MLB_RULE_COST;
        return ML_OK;
    }
    ML_TRY(call(self, rule, slot, action));
    return take_number(self, rule, slot, action, out);
}

static ml_status cost(void *provider, size_t slot, size_t index, double *out)
{
    return ask_number(provider, MLB_RULE_COST, slot, action_place(provider, slot, index), out);
}

static ml_status heuristic(void *provider, size_t slot, double *out)
{
    return ask_number(provider, MLB_RULE_HEURISTIC, slot, 0, out);
}

static ml_status evaluate(void *provider, size_t slot, double *out)
{
    return ask_number(provider, MLB_RULE_EVALUATE, slot, 0, out);
}

/* The rule is moonlab.minimax.advice's, which has checked the script's answer. */
static ml_status advise(void *provider, size_t slot, size_t *count, const double **numbers)
{
    mlb_interpreted *self = provider;
    lua_State *L = self->codec.L;
    ML_TRY(call(self, MLB_RULE_EVALUATE, slot, 0));
    *count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    ML_TRY(ML_RESERVE(self->encodings.alloc, self->probabilities, self->probabilities_capacity,
                      *count));
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        self->probabilities[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    *numbers = self->probabilities;
    return ML_OK;
}

static ml_status utility(void *provider, size_t slot, bool *over, double *out)
{
    mlb_interpreted *self = provider;
    ML_TRY(call(self, MLB_RULE_UTILITY, slot, 0));
    *over = lua_toboolean(self->codec.L, -1);
    if (*over)
        return take_number(self, MLB_RULE_UTILITY, slot, 0, out);
    lua_pop(self->codec.L, 1);
    return ML_OK;
}

static ml_status player(void *provider, size_t slot, int *out)
{
    mlb_interpreted *self = provider;
    lua_State *L = self->codec.L;
    ML_TRY(call(self, MLB_RULE_PLAYER, slot, 0));
    int type = lua_type(L, -1);
    lua_Integer number = type == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    if (number >= 1 && number <= INT_MAX)
        *out = (int)number;
    else if (type != LUA_TSTRING || strcmp(lua_tostring(L, -1), "chance") != 0)
        mlb_fault_returned(self, MLB_RULE_PLAYER, slot, 0, "player");
    else if (!self->has[MLB_RULE_CHANCES])
        mlb_fault_returned(self, MLB_RULE_PLAYER, slot, 0, "no_chances");
    else
        *out = ML_CHANCE;
    lua_pop(L, 1);
    return ML_OK;
}

static ml_status finish(void *provider)
{
    mlb_interpreted *self = provider;
    for (size_t slot = self->filled; slot-- > 0;)
        ML_TRY(check_unchanged(self, MLB_RULE_COUNT, slot, 0));
    return ML_OK;
}

const ml_rules_ops mlb_interpreted_ops = {load,    save,     same,    actions,   action,
                                          apply,   goal,     cost,    heuristic, player,
                                          utility, evaluate, chances, finish,    advise};

void mlb_interpreted_open(mlb_interpreted *self, lua_State *L, int subject)
{
    subject = lua_absindex(L, subject);
    luaL_checktype(L, subject, LUA_TTABLE);
    self->goal.alloc = self->encodings.alloc = mlb_alloc(L);
    self->early_checks = EARLY_CHECKS;
    mlb_codec_enter(&self->codec, L, 0);
    lua_createtable(L, KEPT_METATABLES, 0);
    for (int rule = 0; rule < MLB_RULE_COUNT; rule++) {
        int type = lua_getfield(L, subject, mlb_rule_names[rule]);
        self->has[rule] = type != LUA_TNIL;
        if (rule == MLB_RULE_GOAL && type != LUA_TNIL && type != LUA_TFUNCTION) {
            ml_state wanted = mlb_encode(&self->codec, -1, "goal");
            mlb_check(L, ml_buffer_add(&self->goal, wanted.bytes, wanted.size));
            self->goal_is_state = true;
        }
        lua_rawseti(L, -2, rule + 1);
    }
    for (int table = KEPT_STATES; table <= KEPT_METATABLES; table++) {
        lua_newtable(L);
        lua_rawseti(L, -2, table);
    }
}

void mlb_interpreted_enter(mlb_interpreted *self, lua_State *L, int kept)
{
    kept = lua_absindex(L, kept);
    luaL_checkstack(L, KEPT_METATABLES + WORKING_ROOM, NULL);
    self->base = lua_gettop(L) + 1;
    for (int i = 1; i <= KEPT_METATABLES; i++)
        lua_rawgeti(L, kept, i);
    mlb_codec_enter(&self->codec, L, -1);
}

void mlb_interpreted_restart(mlb_interpreted *self)
{
    self->filled = self->encodings.size = 0;
    self->early_checks = EARLY_CHECKS;
}

void mlb_interpreted_free(mlb_interpreted *self)
{
    ml_free(self->encodings.alloc, self->slots);
    ml_free(self->encodings.alloc, self->probabilities);
    ml_buffer_free(&self->goal);
    ml_buffer_free(&self->encodings);
    mlb_codec_free(&self->codec);
}
