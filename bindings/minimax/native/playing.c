/* The moves of ready-made players, one after another on one provider. The referee, in Lua, takes
 * over for all else: the end of the game, chance, and whatever seems wrong. */
#include <math.h>

#include "minimax/native/search.h"
#include "platform/machine.h"

enum { PROVIDER = 1, PLAYERS, STATE, MOVES, MOST_MOVES, DEADLINE, UNDISTURBED };

typedef struct {
    mlb_game_search search;
    ml_buffer position; /* the bytes of `state` */
    ml_state state;     /* also in slot 0, between moves */
} game_in_play;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    game_in_play *self = payload;
    ml_minimax_free(self->search.engine);
    ml_buffer_free(&self->position);
}

static const mlb_type GAME_IN_PLAY = {"moonlab.GameInPlay", sizeof(game_in_play), 0, release, true};

/* open(rules, settings) gives a provider, to be closed. */
int mlb_game_open(lua_State *L)
{
    mlb_provider_allow_changes(mlb_provider_for_rules(L, 1, 2));
    return 1;
}

static ml_status go_to(game_in_play *self, ml_rules *rules, ml_state state)
{
    self->position.size = 0;
    ML_TRY(ml_buffer_add(&self->position, state.bytes, (size_t)state.size + state.notes));
    self->state = (ml_state){self->position.bytes, state.size, state.notes};
    return ML_RULES(rules, load, 0, self->state);
}

/* 1 or 2, or else 0 when no player is to move. */
static ml_status side_to_move(ml_rules *rules, int *side)
{
    bool over;
    double utility;
    *side = 0;
    ML_TRY(ML_RULES(rules, utility, 0, &over, &utility));
    if (!over)
        ML_TRY(ML_RULES(rules, player, 0, side));
    *side = ML_MIN(*side, 2);
    return ML_OK;
}

/* Lists the actions, and finds the search's among them. One that has no move yet takes the first.
 */
static ml_status find_choice(game_in_play *self, ml_rules *rules, size_t *index, size_t *count)
{
    const ml_line *line = &ml_minimax_result_of(self->search.engine)->line;
    ML_TRY(ML_RULES(rules, load, 0, self->state));
    ML_TRY(ML_RULES(rules, actions, 0, count));
    *index = 0;
    if (line->length == 0)
        return ML_OK;
    ml_state chosen = ml_line_next(line, &(size_t){line->packed.size}), action;
    for (; *index < *count; ++*index) {
        ML_TRY(ML_RULES(rules, action, 0, *index, &action));
        if (ml_state_equal(action, chosen))
            break;
    }
    return ML_OK;
}

typedef enum { MOVED, NO_MOVE, GAME_AT_FAULT } attempt;

/* Pops the player: the settings of a search, or true for one who moves at random. */
static attempt make_move(lua_State *L, game_in_play *self, ml_rules *rules)
{
    size_t index = 0, count = 0;
    bool searches = lua_istable(L, -1);
    if (searches)
        mlb_game_search_read(L, &self->search, lua_gettop(L));
    lua_pop(L, 1);
    if (!searches) {
        mlb_check(L, ML_RULES(rules, actions, 0, &count));
        index = count ? ml_random_below(&mlb_context_of(L)->random, count) : 0;
    } else if (mlb_game_search_run(L, &self->search, self->state)) {
        mlb_check(L, find_choice(self, rules, &index, &count));
    } else {
        return GAME_AT_FAULT;
    }
    if (index == count)
        return NO_MOVE;

    ml_state action, next;
    mlb_check(L, ML_RULES(rules, action, 0, index, &action));
    mlb_decode(mlb_provider_codec(self->search.provider), action);
    mlb_check(L, ML_RULES(rules, apply, 0, index));
    mlb_check(L, ML_RULES(rules, save, 1, &next));
    mlb_check(L, go_to(self, rules, next));
    lua_rawseti(L, MOVES, (lua_Integer)lua_rawlen(L, MOVES) + 1);
    return MOVED;
}

/* play(provider, players, state, moves, most_moves, deadline, undisturbed) adds to `moves` while
 * the side to move is in `players`. It gives the state; the other side if that is to move; whether
 * the rules have surely changed nothing; and any fault of the game. `undisturbed` says that nothing
 * has changed since the provider's last call. */
int mlb_game_play(lua_State *L)
{
    luaL_checktype(L, PLAYERS, LUA_TTABLE);
    luaL_checktype(L, MOVES, LUA_TTABLE);
    double most_moves = luaL_checknumber(L, MOST_MOVES), deadline = luaL_checknumber(L, DEADLINE);
    bool undisturbed = lua_toboolean(L, UNDISTURBED);
    game_in_play *self = mlb_new_scoped(L, &GAME_IN_PLAY);
    self->position.alloc = mlb_alloc(L);
    mlb_provider *provider = self->search.provider =
        undisturbed ? mlb_provider_resume(L, PROVIDER) : mlb_provider_enter(L, PROVIDER);
    ml_rules *rules = mlb_provider_rules(provider);
    mlb_check(L, go_to(self, rules, mlb_encode(mlb_provider_codec(provider), STATE, "the state")));

    attempt last = MOVED;
    int side, waiting = 0;
    while (last == MOVED && (double)lua_rawlen(L, MOVES) < most_moves &&
           (isinf(deadline) || ml_clock() < deadline)) {
        mlb_poll(L);
        mlb_provider_tick(provider);
        mlb_check(L, side_to_move(rules, &side));
        if (lua_rawgeti(L, PLAYERS, side) == LUA_TNIL) {
            waiting = side;
            break;
        }
        last = make_move(L, self, rules);
    }
    int fault = lua_gettop(L);
    mlb_check(L, ML_RULES(rules, finish));
    mlb_provider_account(provider);
    mlb_decode(mlb_provider_codec(provider), self->state);
    if (waiting)
        lua_pushinteger(L, waiting);
    else
        lua_pushnil(L);
    lua_pushboolean(L, mlb_provider_has_stayed_pure(provider));
    if (last != GAME_AT_FAULT)
        return 3;
    lua_pushvalue(L, fault);
    return 4;
}
