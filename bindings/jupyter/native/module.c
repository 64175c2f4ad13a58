/* moonlab.native.jupyter: the sockets and the signatures of Jupyter's protocol. */
#include <math.h>

#include "jupyter/signature.h"
#include "jupyter/sockets.h"
#include "support/native/support.h"

typedef struct {
    ml_sockets sockets;
    ml_buffer frame;
} connection;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    connection *self = payload;
    if (self->sockets.alloc)
        ml_sockets_free(&self->sockets);
    ml_buffer_free(&self->frame);
}

static const mlb_type SOCKETS = {"moonlab.Sockets", sizeof(connection), 0, release, true};

/* sockets() gives an empty set of them. */
static int new_sockets(lua_State *L)
{
    connection *self = mlb_new(L, &SOCKETS);
    self->sockets.alloc = self->frame.alloc = mlb_alloc(L);
    return 1;
}

/* sockets:bind("router" or "publisher", address) gives the socket's number, or nil and why. */
static int bind_socket(lua_State *L)
{
    static const char *const types[] = {
        [ML_SOCKET_ROUTER] = "router", [ML_SOCKET_PUBLISHER] = "publisher", NULL};
    connection *self = mlb_object(L, 1, &SOCKETS);
    ml_socket_type type = luaL_checkoption(L, 2, NULL, types);
    ml_error error = {0};
    ml_status status = ml_sockets_bind(&self->sockets, type, mlb_check_path(L, 3), &error);
    if (status == ML_IO) {
        lua_pushnil(L);
        lua_pushstring(L, error.text);
        return 2;
    }
    mlb_check_error(L, status, &error);
    lua_pushinteger(L, self->sockets.count - 1);
    return 1;
}

static int check_socket(lua_State *L, const connection *self, int index)
{
    lua_Integer socket = lua_isinteger(L, index) ? lua_tointeger(L, index) : -1;
    luaL_argcheck(L, socket >= 0 && socket < self->sockets.count, 2, "no such socket");
    return (int)socket;
}

/* sockets:send(socket, frame...) */
static int send_frames(lua_State *L)
{
    connection *self = mlb_object(L, 1, &SOCKETS);
    int socket = check_socket(L, self, 2), last = lua_gettop(L);
    /* All are checked first, since half a message would spoil the next. */
    for (int i = 3; i <= last; i++)
        luaL_checktype(L, i, LUA_TSTRING);
    for (int i = 3; i <= last; i++) {
        size_t size;
        const char *frame = lua_tolstring(L, i, &size);
        ml_sockets_send(&self->sockets, socket, frame, size, i < last);
    }
    return 0;
}

/* sockets:receive(socket) gives a list of frames, or nil when no message has come. */
static int receive_frames(lua_State *L)
{
    connection *self = mlb_object(L, 1, &SOCKETS);
    int socket = check_socket(L, self, 2);
    lua_newtable(L);
    bool more_follow = true;
    for (lua_Integer i = 1; more_follow; i++) {
        ml_status status = ml_sockets_receive(&self->sockets, socket, &self->frame, &more_follow);
        if (status == ML_PAUSED)
            return 0;
        mlb_check(L, status);
        lua_pushlstring(L, (const char *)self->frame.bytes, self->frame.size);
        lua_rawseti(L, -2, i);
    }
    return 1;
}

/* sockets:wait(sockets, descriptors, seconds) returns once one of them can be read. */
static int wait_for_input(lua_State *L)
{
    connection *self = mlb_object(L, 1, &SOCKETS);
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_checktype(L, 3, LUA_TTABLE);
    double seconds = fmin(fmax(luaL_checknumber(L, 4), 0), 1);
    ml_watched watched = {0};
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1))
        watched.sockets[check_socket(L, self, -1)] = true;
    for (int i = 1; i <= ML_MOST_OTHER_DESCRIPTORS && lua_rawgeti(L, 3, i) != LUA_TNIL; i++)
        watched.descriptors[watched.descriptor_count++] = (int)lua_tointeger(L, -1);
    ml_sockets_wait(&self->sockets, &watched, (int)ceil(seconds * 1000));
    return 0;
}

static void sign_arguments(lua_State *L, char digits[ML_SIGNATURE_DIGITS])
{
    size_t key_size, text_size;
    const char *key = luaL_checklstring(L, 1, &key_size);
    const char *text = luaL_checklstring(L, 2, &text_size);
    ml_error error = {0};
    mlb_check_error(L, ml_sign(key, key_size, text, text_size, digits, &error), &error);
}

/* sign(key, text) */
static int sign(lua_State *L)
{
    char digits[ML_SIGNATURE_DIGITS];
    sign_arguments(L, digits);
    lua_pushlstring(L, digits, sizeof digits);
    return 1;
}

/* verify(key, text, signature) takes the same time wherever a signature is wrong. */
static int verify(lua_State *L)
{
    char digits[ML_SIGNATURE_DIGITS];
    sign_arguments(L, digits);
    size_t size;
    const char *signature = luaL_checklstring(L, 3, &size);
    int difference = size != sizeof digits;
    for (size_t i = 0; i < ML_MIN(size, sizeof digits); i++)
        difference |= digits[i] ^ signature[i];
    lua_pushboolean(L, difference == 0);
    return 1;
}

MLB_MODULE(jupyter)
{
    static const luaL_Reg methods[] = {
        {"bind", bind_socket},    {"send", send_frames}, {"receive", receive_frames},
        {"wait", wait_for_input}, {NULL, NULL},
    };
    static const luaL_Reg functions[] = {
        {"sockets", new_sockets}, {"sign", sign}, {"verify", verify}, {NULL, NULL}};
    mlb_push_metatable(L, &SOCKETS);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
