/* What a search found, as a Lua table. */
#include "search/audit.h"
#include "search/native/run.h"

enum { POLL_EVERY = 4096, WORKING_ROOM = 16 };

typedef struct {
    lua_State *L;
    mlb_codec *codec;
    int states, actions;
    lua_Integer length;
} plan_lists;

static ml_status add_state(void *lists, ml_state state)
{
    plan_lists *self = lists;
    mlb_decode(self->codec, state);
    lua_rawseti(self->L, self->states, ++self->length);
    if (self->length % POLL_EVERY == 0)
        mlb_poll(self->L);
    return ML_OK;
}

static ml_status add_action(void *lists, ml_state action)
{
    const plan_lists *self = lists;
    mlb_decode(self->codec, action);
    lua_rawseti(self->L, self->actions, self->length);
    return ML_OK;
}

static void set_state(lua_State *L, mlb_codec *codec, const char *name, ml_state state)
{
    if (state.bytes) {
        mlb_decode(codec, state);
        lua_setfield(L, -2, name);
    }
}

static void set_amount(lua_State *L, const char *name, double value)
{
    mlb_push_number(L, value);
    lua_setfield(L, -2, name);
}

/* A plan that the rules do not bear out ends early, and has `missed`, the state that was next. */
static void set_plan(lua_State *L, mlb_search_run *run)
{
    int result = lua_gettop(L);
    plan_lists lists = {L, run->sides[0].codec, result + 1, result + 2};
    lua_newtable(L);
    lua_newtable(L);
    double cost;
    ml_state missed = {0};
    ml_plan_reader reader = {add_state, add_action, &lists};
    ml_status status = ml_search_read_plan(run->search, &reader, &cost, &missed);
    lua_setfield(L, result, "actions");
    lua_setfield(L, result, "states");
    set_amount(L, "cost", cost);
    if (status == ML_INVALID)
        set_state(L, lists.codec, "missed", (ml_state){missed.bytes, missed.size});
    else
        mlb_check(L, status);
}

static void set_layers(lua_State *L, const mlb_search_run *run)
{
    uint32_t reached = (uint32_t)ml_search_report_of(run->search)->reached;
    lua_newtable(L);
    for (uint32_t first = 0, layer = 1; first < reached; layer++) {
        uint32_t end = ml_search_layer_end(run->search, first);
        lua_pushinteger(L, end - first);
        lua_rawseti(L, -2, layer);
        first = end;
    }
    lua_setfield(L, -2, "layers");
}

static void set_audit(lua_State *L, mlb_search_run *run)
{
    mlb_codec *codec = run->sides[0].codec;
    ml_audit audit;
    mlb_check(L, ml_search_audit(run->search, &audit));
    if (audit.overestimates) {
        lua_newtable(L);
        mlb_set_integer(L, "count", (lua_Integer)audit.overestimates);
        set_state(L, codec, "state", audit.overestimate.state);
        set_amount(L, "h", audit.overestimate.h);
        set_amount(L, "cost", audit.overestimate.cost);
        lua_setfield(L, -2, "overestimate");
    }
    if (audit.drops) {
        lua_newtable(L);
        mlb_set_integer(L, "count", (lua_Integer)audit.drops);
        set_state(L, codec, "state", audit.drop.state);
        set_state(L, codec, "action", audit.drop.action);
        set_state(L, codec, "new_state", audit.drop.next);
        set_amount(L, "h", audit.drop.h);
        set_amount(L, "new_h", audit.drop.next_h);
        set_amount(L, "cost", audit.drop.cost);
        lua_setfield(L, -2, "inconsistency");
    }
}

static void set_status(lua_State *L, ml_status status, ml_search_outcome outcome)
{
    static const char *const reasons[] = {[ML_SEARCH_CUT_BY_NODES] = "max_nodes",
                                          [ML_SEARCH_CUT_BY_DEPTH] = "depth",
                                          [ML_SEARCH_CUT_BY_WIDTH] = "width"};
    const char *reason = status == ML_OK ? reasons[outcome] : "seconds";
    if (status == ML_NO_MEMORY)
        reason = "memory";
    if (reason) {
        mlb_set_string(L, "reason", reason);
        mlb_set_string(L, "status", "limit");
    } else {
        mlb_set_string(L, "status", outcome == ML_SEARCH_SOLVED ? "solved" : "unsolvable");
    }
}

static void set_counts(lua_State *L, const ml_search_report *report)
{
    mlb_set_integer(L, "expanded", (lua_Integer)report->expanded);
    mlb_set_integer(L, "generated", (lua_Integer)report->generated);
    mlb_set_integer(L, "duplicates", (lua_Integer)report->duplicates);
    mlb_set_integer(L, "reopened", (lua_Integer)report->reopened);
    mlb_set_integer(L, "max_frontier", (lua_Integer)report->max_frontier);
    if (report->iterations)
        mlb_set_integer(L, "iterations", (lua_Integer)report->iterations);
    else
        mlb_set_integer(L, "reached", (lua_Integer)report->reached);
}

void mlb_search_push_result(lua_State *L, mlb_search_run *run, ml_status status)
{
    const ml_search_report *report = ml_search_report_of(run->search);
    if (status != ML_TIMEOUT && status != ML_NO_MEMORY)
        mlb_check(L, status);
    for (int i = 0; i < run->side_count && status != ML_NO_MEMORY; i++)
        if (run->sides[i].provider)
            mlb_check(L, ML_RULES(mlb_provider_rules(run->sides[i].provider), finish));
    luaL_checkstack(L, WORKING_ROOM, NULL);
    lua_newtable(L);
    set_status(L, status, report->outcome);
    set_counts(L, report);
    mlb_set_number(L, "seconds", run->seconds);
    if (status == ML_OK && report->outcome == ML_SEARCH_SOLVED)
        set_plan(L, run);
    if (run->algorithm->explores)
        set_layers(L, run);
    if (run->algorithm->audits && status != ML_NO_MEMORY)
        set_audit(L, run);
    if (run->algorithm->explores || run->algorithm->audits)
        mlb_set_integer(L, "goals", (lua_Integer)report->goals);
    if (run->sides[0].provider)
        mlb_provider_report(run->sides[0].provider);
    else
        mlb_set_boolean(L, "compiled", true);
}
