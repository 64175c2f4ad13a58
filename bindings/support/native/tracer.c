#include "support/native/tracer.h"

enum { ROOM_FOR_AN_EVENT = 8 };

static void push_field(const mlb_tracer *tracer, const ml_field *field)
{
    lua_State *L = tracer->L;
    switch (field->type) {
    case ML_FIELD_BOOLEAN:
        lua_pushboolean(L, field->integer != 0);
        break;
    case ML_FIELD_INTEGER:
        lua_pushinteger(L, field->integer);
        break;
    case ML_FIELD_NUMBER:
        mlb_push_number(L, field->number);
        break;
    case ML_FIELD_TEXT:
        lua_pushstring(L, field->text);
        break;
    case ML_FIELD_STATE:
        mlb_decode(tracer->codec, field->state);
        break;
    default:
        lua_createtable(L, (int)field->count, 0);
        for (size_t i = 0; i < field->count; i++) {
            if (field->type == ML_FIELD_INTEGERS)
                lua_pushinteger(L, field->integers[i]);
            else
                mlb_push_number(L, field->numbers[i]);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    }
}

static ml_status emit(void *self, const char *kind, const ml_field *fields, size_t count)
{
    const mlb_tracer *tracer = self;
    lua_State *L = tracer->L;
    luaL_checkstack(L, ROOM_FOR_AN_EVENT, NULL);
    lua_Integer events = (lua_Integer)lua_rawlen(L, tracer->list);
    if (events >= MLB_MOST_EVENTS) {
        lua_pushboolean(L, true);
        lua_setfield(L, tracer->list, "cut");
        return ML_OK;
    }
    lua_createtable(L, 0, (int)count + 1);
    mlb_set_string(L, "kind", kind);
    for (size_t i = 0; i < count; i++) {
        if (fields[i].type != ML_FIELD_ABSENT) {
            push_field(tracer, &fields[i]);
            lua_setfield(L, -2, fields[i].name);
        }
    }
    lua_rawseti(L, tracer->list, events + 1);
    return ML_OK;
}

const ml_trace *mlb_tracer_enter(mlb_tracer *tracer, lua_State *L, int list, mlb_codec *codec)
{
    luaL_checktype(L, list, LUA_TTABLE);
    *tracer = (mlb_tracer){{emit, tracer}, L, lua_absindex(L, list), codec};
    return &tracer->trace;
}
