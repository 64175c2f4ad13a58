/* The rules of a problem or a game, as an engine calls them in compiled code. */
#include <limits.h>

#include "compiler/native/answers.h"
#include "compiler/native/compiled.h"
#include "support/native/rule_names.h"

/* A failed call reads only its unchanged arguments. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

_Static_assert(+RT_RULE_COUNT == MLB_RULE_COUNT,
               "a module lists the rules in the provider's order");

_Static_assert(+RT_ACTIONS == ML_LISTED_ACTIONS && +RT_CHANCES == ML_LISTED_CHANCES,
               "and listings too");

/* Begins each of the functions that may fail. After a failure it hands the job to another provider,
 * and makes the same call there. A failed call has changed no slot that it was given. */
#define RETRY_ON_FAILURE(call, ...)                                                                \
    mlb_compiled *self = provider;                                                                 \
    rt_run *run = &self->machine.run;                                                              \
    MLB_ON_FAILURE(&self->machine) {                                                               \
        ml_rules *next = self->rules;                                                              \
        ML_TRY(self->recover(self));                                                               \
        return ML_RULES(next, call, __VA_ARGS__);                                                  \
    }

static inline rt_value call(mlb_compiled *self, mlb_rule rule, size_t slot, size_t action)
{
    rt_run *run = &self->machine.run;
    run->top = run->fresh = self->slots[self->filled - 1].end;
    mlb_begin_call(&self->machine);
    rt_value value = self->module.rules[rule](run, &self->slots[slot], action);
    mlb_count_call(self);
    return value;
}

static inline void fill(mlb_compiled *self, size_t slot, rt_value state)
{
    rt_run *run = &self->machine.run;
    MLB_RESERVE(run, self->slots, self->slots_capacity, slot + 1);
    self->slots[slot] = (rt_node){.state = state, .state_end = run->top, .end = run->top};
    self->filled = slot + 1;
}

static inline void decode_into(mlb_compiled *self, size_t slot, ml_state state)
{
    self->filled = slot;
    self->loaded = state;
    self->machine.run.top = slot ? self->slots[slot - 1].end : self->start;
    fill(self, slot, mlb_get_state(&self->machine.run, state));
}

static ml_status load(void *provider, size_t slot, ml_state state)
{
    RETRY_ON_FAILURE(load, slot, state)
    (void)run;
    decode_into(self, slot, state);
    return ML_OK;
}

static inline ml_state encode(mlb_compiled *self, rt_value state)
{
    rt_run *run = &self->machine.run;
    return mlb_put_end(run, self->module.put_state(run, mlb_put_begin(run), state));
}

/* Apart from `save`, for the same reason as make_result. */
static __attribute__((noinline)) void encode_slot(mlb_compiled *self, size_t slot, ml_state *out)
{
    *out = encode(self, self->slots[slot].state);
}

static ml_status save(void *provider, size_t slot, ml_state *out)
{
    RETRY_ON_FAILURE(save, slot, out)
    (void)run;
    encode_slot(self, slot, out);
    return ML_OK;
}

/* Comparing states never fails: they are nested less deep than a comparison may go. */
static ml_status same(void *provider, size_t slot, size_t other, bool *out)
{
    mlb_compiled *self = provider;
    *out = self->module.same_state(&self->machine.run, self->slots[slot].state,
                                   self->slots[other].state);
    return ML_OK;
}

static inline const rt_table *list(mlb_compiled *self, mlb_rule rule, size_t slot)
{
    rt_run *run = &self->machine.run;
    rt_node *at = &self->slots[slot];
    self->filled = slot + 1;
    at->listing = RT_UNLISTED;
    at->end = at->state_end;
    at->actions = NULL;
    rt_value listed = call(self, rule, slot, 0);
    mlb_expect(run, listed.tag == RT_TABLE);
    const rt_table *table = at->list = rt_as_table(listed);
    bool has_more = table->map || mlb_shape_of(run, table)->field_count;
    mlb_expect(run, !table->gaps && (!has_more || mlb_count_pairs(run, table) == table->count));
    at->end = run->top;
    return table;
}

/* A later call may fill the same table again. */
static void keep_actions(mlb_compiled *self, rt_node *at)
{
    rt_run *run = &self->machine.run;
    rt_value *actions = mlb_new_actions(run, at->list->count);
    for (size_t i = 0; i < at->list->count; i++)
        actions[i] = self->module.action(run, at, i);
    at->action_count = at->list->count;
    at->actions = actions;
}

static inline void finish_listing(mlb_compiled *self, size_t slot, ml_listing listing)
{
    rt_node *at = &self->slots[slot];
    at->listing = (int)listing;
    if (RT_RARELY(self->module.outer.collects) &&
        (listing == ML_LISTED_CHANCES || mlb_shape_of(&self->machine.run, at->list)->is_dated))
        keep_actions(self, at);
}

static inline void do_actions(mlb_compiled *self, size_t slot, size_t *count)
{
    *count = list(self, MLB_RULE_ACTIONS, slot)->count;
    finish_listing(self, slot, ML_LISTED_ACTIONS);
}

static ml_status actions(void *provider, size_t slot, size_t *count)
{
    RETRY_ON_FAILURE(actions, slot, count)
    (void)run;
    do_actions(self, slot, count);
    return ML_OK;
}

static inline rt_value item(rt_run *run, const rt_table *table, size_t index)
{
    return rt_read(&mlb_shape_of(run, table)->item, table->items, index, 0);
}

static ml_status chances(void *provider, size_t slot, size_t *count, const double **probabilities)
{
    RETRY_ON_FAILURE(chances, slot, count, probabilities)
    const rt_table *pairs = list(self, MLB_RULE_CHANCES, slot);
    MLB_RESERVE(run, self->probabilities, self->probabilities_capacity, pairs->count);
    double total = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        rt_value pair = item(run, pairs, i);
        mlb_expect(run, pair.tag == RT_TABLE && rt_as_table(pair)->count >= 2 &&
                            !rt_as_table(pair)->gaps);
        total += self->probabilities[i] = mlb_expect_number(run, item(run, rt_as_table(pair), 1));
        mlb_expect(run, self->probabilities[i] >= 0);
    }
    mlb_expect(run, fabs(total - 1) <= MLB_PROBABILITY_SLACK);
    finish_listing(self, slot, ML_LISTED_CHANCES);
    *count = pairs->count;
    *probabilities = self->probabilities;
    return ML_OK;
}

static ml_status action(void *provider, size_t slot, size_t index, ml_state *out)
{
    RETRY_ON_FAILURE(action, slot, index, out)
    *out = mlb_put_end(
        run, mlb_put(run, mlb_put_begin(run), self->module.action(run, &self->slots[slot], index)));
    return ML_OK;
}

static inline void do_apply(mlb_compiled *self, size_t slot, size_t index)
{
    rt_run *run = &self->machine.run;
    self->filled = slot + 1;
    rt_value state = call(self, MLB_RULE_RESULT, slot, index);
    mlb_expect(run, state.tag != RT_NIL);
    if (self->module.irregular)
        decode_into(self, slot + 1, encode(self, state));
    else
        fill(self, slot + 1, state);
}

/* Apart from `apply`, since a function that catches keeps all its variables in memory. */
static __attribute__((noinline)) void make_result(mlb_compiled *self, size_t slot, size_t index)
{
    do_apply(self, slot, index);
}

static ml_status apply(void *provider, size_t slot, size_t index)
{
    RETRY_ON_FAILURE(apply, slot, index)
    (void)run;
    make_result(self, slot, index);
    return ML_OK;
}

static __attribute__((noinline)) void encode_results(mlb_compiled *self, size_t slot, size_t count,
                                                     ml_buffer *bytes, ml_state *out)
{
    rt_run *run = &self->machine.run;
    size_t used = bytes->size;
    self->filled = slot + 1;
    for (size_t i = 0; i < count; i++) {
        rt_value result = call(self, MLB_RULE_RESULT, slot, i);
        mlb_expect(run, result.tag != RT_NIL);
        ml_state state = out[i] = encode(self, result);
        MLB_RESERVE(run, bytes->bytes, bytes->capacity, used + state.size + state.notes);
        used = (size_t)(ml_state_copy(bytes->bytes + used, state) - bytes->bytes);
    }
    bytes->size = used;
}

/* Only without effects can the calls before one that fails be made again. */
static ml_status results(void *provider, size_t slot, size_t count, ml_buffer *bytes, ml_state *out,
                         bool *is_done)
{
    mlb_compiled *self = provider;
    *is_done = false;
    if (self->machine.has_effects || self->module.irregular)
        return ML_OK;
    MLB_ON_FAILURE(&self->machine)
        return self->recover(self);
    encode_results(self, slot, count, bytes, out);
    *is_done = true;
    return ML_OK;
}

static ml_status goal_by_rule(void *provider, size_t slot, bool *out)
{
    RETRY_ON_FAILURE(goal, slot, out)
    rt_value answer = call(self, MLB_RULE_GOAL, slot, 0);
    mlb_expect(run, answer.tag != RT_INTEGER && answer.tag != RT_FLOAT && answer.tag != RT_OPAQUE);
    *out = answer.tag > RT_FALSE;
    return ML_OK;
}

static ml_status goal(void *provider, size_t slot, bool *out)
{
    mlb_compiled *self = provider;
    if (self->module.rules[MLB_RULE_GOAL])
        return goal_by_rule(provider, slot, out);
    *out = self->goal.tag != RT_NIL &&
           self->module.same_state(&self->machine.run, self->slots[slot].state, self->goal);
    return ML_OK;
}

static inline double distance(rt_run *run, rt_value value)
{
    double found = mlb_expect_number(run, value);
    mlb_expect(run, found >= 0);
    return found;
}

static ml_status cost_by_rule(void *provider, size_t slot, size_t index, double *out)
{
    RETRY_ON_FAILURE(cost, slot, index, out)
    *out = distance(run, call(self, MLB_RULE_COST, slot, index));
    return ML_OK;
}

static ml_status cost(void *provider, size_t slot, size_t index, double *out)
{
    *out = 1;
    return ((mlb_compiled *)provider)->module.rules[MLB_RULE_COST]
               ? cost_by_rule(provider, slot, index, out)
               : ML_OK;
}

static ml_status heuristic(void *provider, size_t slot, double *out)
{
    RETRY_ON_FAILURE(heuristic, slot, out)
    bool has_rule = self->module.rules[MLB_RULE_HEURISTIC];
    *out = has_rule ? distance(run, call(self, MLB_RULE_HEURISTIC, slot, 0)) : 0;
    return ML_OK;
}

static inline void do_evaluate(mlb_compiled *self, size_t slot, double *out)
{
    bool has_rule = self->module.rules[MLB_RULE_EVALUATE];
    *out = has_rule ? mlb_expect_number(&self->machine.run, call(self, MLB_RULE_EVALUATE, slot, 0))
                    : 0;
}

static ml_status evaluate(void *provider, size_t slot, double *out)
{
    RETRY_ON_FAILURE(evaluate, slot, out)
    (void)run;
    do_evaluate(self, slot, out);
    return ML_OK;
}

static ml_status advise(void *provider, size_t slot, size_t *count, const double **numbers)
{
    RETRY_ON_FAILURE(advise, slot, count, numbers)
    rt_value listed = call(self, MLB_RULE_EVALUATE, slot, 0);
    mlb_expect(run, listed.tag == RT_TABLE && !rt_as_table(listed)->gaps);
    const rt_table *table = rt_as_table(listed);
    MLB_RESERVE(run, self->probabilities, self->probabilities_capacity, table->count);
    for (size_t i = 0; i < table->count; i++)
        self->probabilities[i] = mlb_expect_number(run, item(run, table, i));
    *count = table->count;
    *numbers = self->probabilities;
    return ML_OK;
}

static inline void do_utility(mlb_compiled *self, size_t slot, bool *over, double *out)
{
    rt_value payoff = call(self, MLB_RULE_UTILITY, slot, 0);
    *over = payoff.tag > RT_FALSE;
    if (*over)
        *out = mlb_expect_number(&self->machine.run, payoff);
}

static ml_status utility(void *provider, size_t slot, bool *over, double *out)
{
    RETRY_ON_FAILURE(utility, slot, over, out)
    (void)run;
    do_utility(self, slot, over, out);
    return ML_OK;
}

static inline void do_player(mlb_compiled *self, size_t slot, int *out)
{
    rt_run *run = &self->machine.run;
    rt_value who = call(self, MLB_RULE_PLAYER, slot, 0);
    if (RT_RARELY(who.tag == RT_STRING)) {
        static const char chance[] = "chance";
        mlb_expect(run, who.bits == mlb_string(run, chance, sizeof chance - 1) &&
                            self->module.rules[MLB_RULE_CHANCES]);
        *out = ML_CHANCE;
        return;
    }
    if (RT_RARELY(who.tag != RT_INTEGER) && rt_is_whole(mlb_expect_number(run, who)))
        who = rt_integer((rt_int)rt_as_float(who));
    mlb_expect(run, who.tag == RT_INTEGER && who.bits - 1 < INT_MAX);
    *out = (int)who.bits;
}

static ml_status player(void *provider, size_t slot, int *out)
{
    RETRY_ON_FAILURE(player, slot, out)
    (void)run;
    do_player(self, slot, out);
    return ML_OK;
}

/* Apart from `advance`, for the same reason as make_result. */
static __attribute__((noinline, flatten)) void make_calls(mlb_compiled *self, ml_advance *move)
{
#define CALL(name, ...) do_##name(self, __VA_ARGS__)
    ML_ADVANCE_BY(CALL, move);
#undef CALL
}

static ml_status advance(void *provider, ml_advance *move)
{
    mlb_compiled *self = provider;
    MLB_ON_FAILURE(&self->machine) {
        ml_rules *next = self->rules;
        ML_TRY(self->recover(self));
        return ml_rules_advance_in_steps(next, move);
    }
    make_calls(self, move);
    return ML_OK;
}

static ml_status finish(void *provider)
{
    (void)provider;
    return ML_OK;
}

const ml_rules_ops mlb_compiled_ops = {load,    save,   same,      actions, action,  apply,
                                       goal,    cost,   heuristic, player,  utility, evaluate,
                                       chances, finish, advise,    results, advance};
