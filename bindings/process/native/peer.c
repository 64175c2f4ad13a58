/* Talking to, waiting for and ending another process. Waits take seconds, or nil for no limit. */
#include <math.h>
#include <string.h>

#include "platform/machine.h"
#include "process/native/process.h"

enum { READ_SIZE = 1 << 16 };
/* A child's end is seen at once when it closes its channel, and within this time otherwise. */
static const double LOOK_AGAIN = 0.02, FIRST_NAP = 2e-5;

static bool has_ended(mlb_peer *peer)
{
    return ml_process_has_ended(&peer->process, false);
}

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_peer *peer = payload;
    ml_process_close(&peer->process);
    ml_buffer_free(&peer->received);
}

const mlb_type MLB_PEER = {"moonlab.Process", sizeof(mlb_peer), 0, release, true};

mlb_peer *mlb_peer_new(lua_State *L)
{
    mlb_peer *peer = mlb_new(L, &MLB_PEER);
    peer->received.alloc = mlb_alloc(L);
    return peer;
}

static double deadline_at(lua_State *L, int argument)
{
    return ml_clock() + luaL_optnumber(L, argument, INFINITY);
}

/* How long to wait before looking again. */
static double next_wait(double deadline)
{
    return fmax(0, fmin(deadline - ml_clock(), LOOK_AGAIN));
}

/* Waits for one look's time at most. False when the deadline had already passed. */
static bool await(lua_State *L, const ml_process *const *others, size_t count,
                  ml_channel_event event, double deadline)
{
    mlb_poll(L);
    double seconds = next_wait(deadline);
    return ml_channels_await(others, count, event, seconds) || seconds > 0;
}

static bool await_one(lua_State *L, const mlb_peer *peer, ml_channel_event event, double deadline)
{
    const ml_process *other = &peer->process;
    return await(L, &other, 1, event, deadline);
}

static int fail(lua_State *L, const char *reason)
{
    lua_pushnil(L);
    lua_pushstring(L, reason);
    return 2;
}

/* The length of the next message, or -1 while it is not known. */
static int64_t next_length(const mlb_peer *peer)
{
    uint32_t length;
    if (peer->received.size - peer->taken < sizeof length)
        return -1;
    memcpy(&length, peer->received.bytes + peer->taken, sizeof length);
    return length;
}

static bool has_message(const mlb_peer *peer)
{
    int64_t length = next_length(peer);
    return length >= 0 && peer->received.size - peer->taken - sizeof(uint32_t) >= (size_t)length;
}

static bool read_some(lua_State *L, mlb_peer *peer)
{
    ml_buffer *received = &peer->received;
    if (peer->taken) {
        received->size -= peer->taken;
        memmove(received->bytes, received->bytes + peer->taken, received->size);
        peer->taken = 0;
    }
    mlb_check(L, ml_buffer_reserve(received, READ_SIZE));
    ptrdiff_t got = ml_channel_read(&peer->process, received->bytes + received->size, READ_SIZE);
    received->size += got > 0 ? (size_t)got : 0;
    peer->hung_up = got < 0;
    return got > 0;
}

/* peer:receive([seconds], [most_bytes]) gives a message, or nil and "timeout", "closed" or "large".
 */
static int receive(lua_State *L)
{
    double deadline = deadline_at(L, 2);
    lua_Integer most = luaL_optinteger(L, 3, UINT32_MAX);
    for (;;) {
        mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
        int64_t length = next_length(peer);
        if (length > most)
            return fail(L, "large");
        if (has_message(peer)) {
            const uint8_t *message = peer->received.bytes + peer->taken + sizeof(uint32_t);
            peer->taken += sizeof(uint32_t) + (size_t)length;
            lua_pushlstring(L, (const char *)message, (size_t)length);
            return 1;
        }
        if (read_some(L, peer))
            continue;
        if (peer->hung_up || (has_ended(peer) && !read_some(L, peer)))
            return fail(L, "closed");
        if (!peer->process.ended && !await_one(L, peer, ML_READABLE, deadline))
            return fail(L, "timeout");
    }
}

/* peer:send(message, [seconds]) gives true, or nil and "timeout" or "closed". */
static int send_message(lua_State *L)
{
    size_t size;
    luaL_checklstring(L, 2, &size);
    luaL_argcheck(L, size <= UINT32_MAX, 2, "message too long");
    double deadline = deadline_at(L, 3);
    uint32_t length = (uint32_t)size;
    lua_pushlstring(L, (const char *)&length, sizeof length);
    lua_pushvalue(L, 2);
    lua_concat(L, 2);
    for (const char *at = lua_tolstring(L, -1, &size); size > 0;) {
        const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
        ptrdiff_t sent = ml_channel_write(&peer->process, at, size);
        if (sent < 0)
            return fail(L, "closed");
        if (sent == 0 && !await_one(L, peer, ML_WRITABLE, deadline))
            return fail(L, "timeout");
        at += sent;
        size -= (size_t)sent;
    }
    lua_pushboolean(L, true);
    return 1;
}

static int push_ending(lua_State *L, const mlb_peer *peer)
{
    const ml_ending *ending = &peer->process.ending;
    lua_createtable(L, 0, 4);
    if (ending->signal) {
        mlb_set_integer(L, "signal", ending->signal);
        mlb_set_string(L, "cause", ml_signal_text(ending->signal));
    } else {
        mlb_set_integer(L, "code", ending->code);
    }
    mlb_set_number(L, "cpu", ending->cpu);
    mlb_set_integer(L, "memory", ending->memory);
    return 1;
}

/* child:wait([seconds]) gives { code | signal and cause, cpu, memory }, or nil and "timeout". */
static int wait_for_end(lua_State *L)
{
    double deadline = deadline_at(L, 2), nap = FIRST_NAP;
    for (;; mlb_poll(L)) {
        mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
        if (has_ended(peer))
            return push_ending(L, peer);
        double seconds = next_wait(deadline);
        if (seconds <= 0)
            return fail(L, "timeout");
        /* Its channel closes a moment before it ends, so the naps after that start short. */
        const ml_process *child = &peer->process;
        if (ml_channels_await(&child, 1, ML_HUNG_UP, seconds) && !has_ended(peer)) {
            ml_sleep(nap);
            nap = fmin(nap * 1.5, seconds);
        }
    }
}

/* child:kill() ends it and all that it started, and gives what `wait` does. */
static int kill_child(lua_State *L)
{
    mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    ml_process_has_ended(&peer->process, true);
    return push_ending(L, peer);
}

/* child:interrupt(with_commands) is its Ctrl-C. */
static int interrupt(lua_State *L)
{
    mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    ml_process_interrupt(&peer->process, lua_toboolean(L, 2));
    return 0;
}

static void push_captured(lua_State *L, const ml_process *child, int stream)
{
    size_t size = ml_process_captured(child, stream, NULL, 0);
    luaL_Buffer text;
    char *bytes = luaL_buffinitsize(L, &text, size);
    luaL_pushresultsize(&text, ml_process_captured(child, stream, bytes, size));
}

/* child:output() gives what was captured so far, of standard output and of standard error. */
static int output(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    push_captured(L, &peer->process, 0);
    push_captured(L, &peer->process, 1);
    return 2;
}

/* child:take() gives what has come of standard output and of standard error since the last call. */
static int take(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    char bytes[READ_SIZE];
    for (int stream = 0; stream < 2; stream++)
        lua_pushlstring(L, bytes, ml_process_take(&peer->process, stream, bytes, sizeof bytes));
    return 2;
}

/* child:descriptors() gives those of its channel, standard output and standard error. */
static int descriptors(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    lua_pushinteger(L, ml_channel_descriptor(&peer->process));
    for (int stream = 0; stream < 2; stream++)
        lua_pushinteger(L, ml_stream_descriptor(&peer->process, stream));
    return 3;
}

/* child:cpu() gives the processor seconds that it has used so far, or nil once it has ended. */
static int cpu(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    double seconds = ml_process_cpu(&peer->process);
    if (seconds < 0)
        return 0;
    lua_pushnumber(L, seconds);
    return 1;
}

/* child:memory() gives the bytes that it has in memory now, or nil once it has ended. */
static int memory(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    int64_t bytes = ml_process_memory(&peer->process);
    if (bytes < 0)
        return 0;
    lua_pushinteger(L, bytes);
    return 1;
}

static int pid(lua_State *L)
{
    lua_pushinteger(L, ((mlb_peer *)mlb_object(L, 1, &MLB_PEER))->process.pid);
    return 1;
}

/* ready(peers, [seconds]) gives the index of one with a message or at its end, or nil. */
int mlb_peer_ready(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count <= ML_MOST_AWAITED, 1, "too many processes");
    double deadline = deadline_at(L, 2);
    const ml_process *watched[ML_MOST_AWAITED];
    do {
        for (size_t i = 0; i < count; i++) {
            lua_rawgeti(L, 1, (lua_Integer)i + 1);
            mlb_peer *peer = mlb_object(L, -1, &MLB_PEER);
            lua_pop(L, 1);
            if (has_message(peer) || (read_some(L, peer) && has_message(peer)) || peer->hung_up ||
                has_ended(peer)) {
                lua_pushinteger(L, (lua_Integer)i + 1);
                return 1;
            }
            watched[i] = &peer->process;
        }
    } while (await(L, watched, count, ML_READABLE, deadline));
    return 0;
}

void mlb_peer_define_methods(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"send", send_message}, {"receive", receive},         {"wait", wait_for_end},
        {"kill", kill_child},   {"output", output},           {"pid", pid},
        {"cpu", cpu},           {"interrupt", interrupt},     {"memory", memory},
        {"take", take},         {"descriptors", descriptors}, {NULL, NULL},
    };
    mlb_push_metatable(L, &MLB_PEER);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
