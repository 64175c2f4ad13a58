#include "rl/native/compiled.h"

/* Past this, the decoded questions are dropped, which leaves the arena's room to the rules. */
enum { MOST_KEPT_BYTES = 1 << 25 };

void mlb_compiled_world_open(mlb_compiled_world *self, lua_State *L, int settings,
                             const ml_world *world)
{
    self->world = world;
    self->random = &mlb_context_of(L)->random;
    mlb_messages_open(&self->messages, mlb_alloc(L));
    mlb_push_library(L, "moonlab.rl.adapter", "problem");
    lua_pushvalue(L, settings);
    lua_pushnumber(L, MLB_PROBABILITY_SLACK);
    lua_call(L, 2, 1);
    mlb_provider_allow_changes(mlb_provider_for_rules(L, -1, settings));
    mlb_close_later(L);
    self->provider = mlb_provider_enter(L, -1);
}

void mlb_compiled_world_close(mlb_compiled_world *self)
{
    ml_free(self->messages.content.alloc, self->questions);
    mlb_messages_close(&self->messages);
}

void mlb_forget_questions(mlb_compiled_world *self)
{
    self->question_count = 0;
    if (self->provider && self->provider->compiled.loaded.bytes)
        self->provider->compiled.start = self->first_question;
}

void mlb_doubt_compiled_world(mlb_compiled_world *self)
{
    if (self->provider->is_compiled)
        mlb_recheck_build(self->provider);
}

static rt_value call(mlb_compiled *compiled, mlb_rule rule, const rt_node *question, size_t place)
{
    rt_run *run = &compiled->machine.run;
    run->fresh = run->top;
    return compiled->module.rules[rule](run, question, place);
}

static void decode(mlb_compiled_world *self, mlb_question kind, uint32_t state, rt_node *out)
{
    mlb_compiled *compiled = &self->provider->compiled;
    rt_run *run = &compiled->machine.run;
    ml_status status = mlb_write_question(&self->messages, self->world,
                                          kind == MLB_ASK_START ? ML_NO_STATE : state,
                                          kind != MLB_ASK_ACTIONS, &compiled->loaded);
    if (status != ML_OK)
        mlb_fail(run, MLB_STARVED, NULL);
    run->top = compiled->start;
    rt_node question = {mlb_get_state(run, compiled->loaded), .listing = RT_ACTIONS};
    question.list = rt_as_table(call(compiled, MLB_RULE_ACTIONS, &question, 0));
    *out = question;
}

/* The question for the start has place 0, and the states' follow. */
static __attribute__((noinline)) void keep(mlb_compiled_world *self, mlb_question kind,
                                           uint32_t state, size_t place)
{
    mlb_compiled *compiled = &self->provider->compiled;
    rt_run *run = &compiled->machine.run;
    if (compiled->start - self->first_question > MOST_KEPT_BYTES)
        mlb_forget_questions(self);
    MLB_RESERVE(run, self->questions, self->questions_capacity, place + 1);
    while (self->question_count <= place)
        self->questions[self->question_count++].list = NULL;
    decode(self, kind, state, &self->questions[place]);
    compiled->start = run->top;
}

/* The rule of the search problem behind which moonlab.rl.adapter has put the answer. */
static mlb_rule rule_for(mlb_question kind)
{
    if (kind == MLB_ASK_INPUTS)
        return MLB_RULE_EVALUATE;
    return kind == MLB_ASK_FEATURES ? MLB_RULE_COST : MLB_RULE_RESULT;
}

static __attribute__((noinline)) ml_state ask(mlb_compiled_world *self, mlb_question kind,
                                              uint32_t state, size_t choice)
{
    mlb_compiled *compiled = &self->provider->compiled;
    rt_run *run = &compiled->machine.run;
    if (!compiled->loaded.bytes) { /* the build has just been taken up */
        self->first_question = compiled->start;
        self->question_count = 0;
    }
    rt_node question[2];
    /* Actions are asked for once, and a collector would not see the questions that are kept. */
    if (kind == MLB_ASK_ACTIONS || run->collects) {
        decode(self, kind, state, question);
    } else {
        size_t place = kind == MLB_ASK_START ? 0 : (size_t)state + 1;
        if (place >= self->question_count || !self->questions[place].list)
            keep(self, kind, state, place);
        question[0] = self->questions[place];
        run->top = compiled->start;
    }
    if (kind == MLB_ASK_FEATURES)
        question[1] = question[0]; /* a `cost` is also handed the next node */
    bool has_action =
        kind == MLB_ASK_STEP || kind == MLB_ASK_TRANSITIONS || kind == MLB_ASK_FEATURES;
    size_t action = has_action ? choice - self->world->places[state].first_choice : 0;
    ml_random before = *self->random;
    rt_value answer = call(compiled, rule_for(kind), question, action);
    bool is_remembered =
        kind == MLB_ASK_ACTIONS || kind == MLB_ASK_TRANSITIONS || kind == MLB_ASK_FEATURES;
    if (is_remembered && memcmp(&before, self->random, sizeof before) != 0)
        mlb_fail(run, MLB_DECLINED, "actions, transitions or features draws random numbers");
    if (kind == MLB_ASK_INPUTS || kind == MLB_ASK_FEATURES)
        return mlb_put_end(run, mlb_put(run, mlb_put_begin(run), answer));
    return mlb_put_end(run, compiled->module.put_state(run, mlb_put_begin(run), answer));
}

static bool try_to_ask(mlb_compiled_world *self, mlb_question question, uint32_t state,
                       size_t choice, ml_state *answer)
{
    MLB_ON_FAILURE(&self->provider->compiled.machine)
        return false;
    mlb_begin_call(&self->provider->compiled.machine);
    *answer = ask(self, question, state, choice);
    mlb_count_call(&self->provider->compiled);
    return true;
}

void mlb_decline_answer(mlb_compiled_world *self)
{
    mlb_compiled *compiled = &self->provider->compiled;
    compiled->machine.failure = MLB_DECLINED;
    compiled->machine.why = NULL;
    mlb_check(self->provider->L, compiled->recover(compiled));
}

bool mlb_ask_compiled(mlb_compiled_world *self, mlb_question question, uint32_t state,
                      size_t choice, ml_state *answer)
{
    mlb_provider *provider = self->provider;
    if (!provider)
        return false;
    while (provider->is_compiled) {
        if (try_to_ask(self, question, state, choice, answer))
            return true;
        mlb_check(provider->L, provider->compiled.recover(&provider->compiled));
    }
    provider->interpreted.calls++; /* from these the provider learns what compiling saves */
    return false;
}
