#include "search/native/side.h"

#include "search/native/data.h"

/* The data is on top of the stack. */
static ml_search_side open_data(mlb_side *side, lua_State *L, int subject)
{
    int data = lua_gettop(L);
    side->codec = &side->data_codec;
    side->data.alloc = side->data_start.alloc = mlb_alloc(L);
    side->data_rules = (ml_rules){&ml_network_ops, &side->data};
    mlb_codec_enter(side->codec, L, 0);

    bool backward = mlb_boolean_field(L, subject, "backward", false);
    int type = lua_getfield(L, subject, "goal");
    bool is_state = type != LUA_TNIL && type != LUA_TFUNCTION;
    ml_state goal = is_state ? mlb_encode(side->codec, -1, "goal") : (ml_state){0};
    ml_network *network = &side->data.network;
    *network = mlb_search_network(L, data, is_state ? &goal : NULL, backward);

    lua_getfield(L, subject, "start");
    ml_state start = mlb_encode(side->codec, -1, "start");
    if (network->number(network, start) == ML_NO_STATE)
        mlb_error(L, "%s is not one of the problem's states", mlb_show(L, -1));
    mlb_check(L, ml_buffer_add(&side->data_start, start.bytes, start.size));
    lua_settop(L, data);
    return (ml_search_side){&side->data_rules, {side->data_start.bytes, start.size}, network};
}

static ml_search_side open_rules(mlb_side *side, lua_State *L, int subject, int options)
{
    side->provider = mlb_provider_for_rules(L, subject, options);
    side->codec = mlb_provider_codec(side->provider);
    return (ml_search_side){mlb_provider_rules(side->provider), mlb_provider_start(side->provider)};
}

ml_search_side mlb_side_open(mlb_side *side, lua_State *L, int subject, int options, bool traced)
{
    luaL_checktype(L, subject, LUA_TTABLE);
    bool is_data = lua_getfield(L, subject, "data") != LUA_TNIL;
    if (!is_data)
        lua_pop(L, 1);
    ml_search_side opened =
        is_data ? open_data(side, L, subject) : open_rules(side, L, subject, options);
    opened.trace = traced ? &side->tracer.trace : NULL;
    return opened;
}

void mlb_side_enter(mlb_side *side, lua_State *L, int events)
{
    if (side->provider)
        mlb_provider_enter(L, -1);
    else
        mlb_codec_enter(side->codec, L, 0);
    if (events)
        mlb_tracer_enter(&side->tracer, L, events, side->codec);
}

void mlb_side_free(mlb_side *side)
{
    ml_network_provider_free(&side->data);
    mlb_codec_free(&side->data_codec);
    ml_buffer_free(&side->data_start);
}
