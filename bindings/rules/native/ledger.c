#include "rules/native/ledger.h"

#include <math.h>

enum { MOST_LEDGERS = 256 };
/* A build that is found gets some credit to prove itself with, and no family saves up much. */
static const double TRIAL_CREDIT = 2e-5, MOST_CREDIT = 0.1;
static const double MOST_DEBT = 0.002, SHARE_FOR_COPYING = 0.02;
static const double GUESSED_CALL_SECONDS = 5e-7;
static const char LEDGERS_KEY;

static uint64_t mix(uint64_t hash, uint64_t more)
{
    return (hash ^ hash >> 29 ^ more) * 0x9E3779B97F4A7C15U;
}

/* A wrapper from the library stands for the functions among its upvalues. */
static uint64_t add_place(lua_State *L, uint64_t hash, int function, bool opens_wrappers)
{
    if (!lua_isfunction(L, function))
        return hash;
    lua_Debug place;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &place);
    hash = mix(hash, (uint64_t)place.linedefined);
    for (const char *letter = place.short_src; *letter; letter++)
        hash = hash * 31 + (unsigned char)*letter;
    if (opens_wrappers && !mlb_is_users(&place))
        for (int i = 1; lua_getupvalue(L, function, i); i++, lua_pop(L, 1))
            hash = add_place(L, hash, lua_gettop(L), false);
    return hash;
}

/* The table's item 0 counts its ledgers. A full one is dropped, and jobs keep their own. */
static void push_ledgers(lua_State *L, bool needs_room)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &LEDGERS_KEY) == LUA_TTABLE) {
        if (!needs_room)
            return;
        lua_rawgeti(L, -1, 0);
        lua_Integer count = lua_tointeger(L, -1) + 1;
        lua_pop(L, 1);
        lua_pushinteger(L, count);
        lua_rawseti(L, -2, 0);
        if (count <= MOST_LEDGERS)
            return;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LEDGERS_KEY);
}

mlb_ledger *mlb_push_ledger(lua_State *L, int first, int last)
{
    uint64_t hash = 0;
    for (int function = first; function <= last; function++)
        hash = add_place(L, mix(hash, 1), function, true);
    lua_Integer family = (lua_Integer)(hash | 1);
    push_ledgers(L, false);
    if (lua_rawgeti(L, -1, family) == LUA_TNIL) {
        lua_pop(L, 2);
        push_ledgers(L, true);
        *(mlb_ledger *)lua_newuserdatauv(L, sizeof(mlb_ledger), 0) = (mlb_ledger){
            .family = family, .interpreted_seconds = GUESSED_CALL_SECONDS, .interpreted_calls = 1};
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, family);
    }
    lua_remove(L, -2);
    return lua_touserdata(L, -1);
}

double mlb_interpreted_cost(const mlb_ledger *ledger, uint64_t calls)
{
    return (double)calls * ledger->interpreted_seconds / ledger->interpreted_calls;
}

void mlb_record_interpreted(mlb_ledger *ledger, double seconds, uint64_t calls)
{
    ledger->unreported += seconds;
    if (ledger->debt > 0)
        ledger->debt = fmax(ledger->debt - seconds * SHARE_FOR_COPYING, 0);
    if (calls) {
        ledger->interpreted_seconds += seconds;
        ledger->interpreted_calls += (double)calls;
    }
}

void mlb_record_compiled(mlb_ledger *ledger, double seconds, uint64_t calls, bool copies)
{
    /* Rules that have only ever run compiled are taken to have gained by it. */
    bool is_measured = ledger->interpreted_calls > 1;
    double saved = is_measured ? mlb_interpreted_cost(ledger, calls) - seconds : seconds;
    ledger->credit = fmin(ledger->credit + saved, MOST_CREDIT);
    if (copies)
        ledger->debt = fmax(ledger->debt - saved, -MOST_CREDIT);
}

double mlb_seconds_to_repay(const mlb_ledger *ledger)
{
    return ledger->debt > MOST_DEBT ? ledger->debt / SHARE_FOR_COPYING : 0;
}

void mlb_record_look(mlb_ledger *ledger, double seconds, bool gave_build)
{
    bool had_credit = ledger->credit > 0;
    ledger->credit = gave_build && !had_credit ? TRIAL_CREDIT : ledger->credit - seconds;
}
