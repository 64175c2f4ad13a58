/* Talking to, waiting for and ending another process. Waits take seconds, or nil for no limit. */
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/machine.h"
#include "process/native/process.h"

enum { READ_SIZE = 1 << 16, MOST_WATCHED = 1024 };
/* A child's end is seen at once when it closes its channel, and within this time otherwise. */
static const double LOOK_AGAIN = 0.02, FIRST_NAP = 2e-5;

/* The child is reaped only after its group is killed, so the group's number cannot be reused. */
static bool has_ended(mlb_peer *peer, bool by_force)
{
    if (peer->ended || !peer->pid || peer->owner != getpid())
        return peer->ended;
    siginfo_t seen = {0};
    if (!by_force && waitid(P_PID, (id_t)peer->pid, &seen, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        !seen.si_pid)
        return false;
    kill(-peer->pid, SIGKILL);
    kill(peer->pid, SIGKILL);
    while (wait4(peer->pid, &peer->status, 0, &peer->usage) < 0 && errno == EINTR)
        continue;
    return peer->ended = true;
}

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    mlb_peer *peer = payload;
    if (!peer->opened)
        return;
    has_ended(peer, true);
    const int descriptors[] = {peer->channel, peer->output, peer->errors};
    for (size_t i = 0; i < ML_COUNT(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    ml_buffer_free(&peer->received);
}

const mlb_type MLB_PEER = {"moonlab.Process", sizeof(mlb_peer), 0, release, true};

mlb_peer *mlb_peer_new(lua_State *L)
{
    mlb_peer *peer = mlb_new(L, &MLB_PEER);
    *peer =
        (mlb_peer){.opened = true, .owner = getpid(), .channel = -1, .output = -1, .errors = -1};
    peer->received.alloc = mlb_alloc(L);
    return peer;
}

static double deadline_at(lua_State *L, int argument)
{
    return ml_clock() + luaL_optnumber(L, argument, INFINITY);
}

/* Waits for one look's time at most. False when the deadline had already passed. */
static bool await(lua_State *L, struct pollfd *watched, size_t count, double deadline, double nap)
{
    mlb_poll(L);
    double left = deadline - ml_clock();
    struct timespec time = {.tv_nsec = (long)(fmax(0, fmin(left, fmin(nap, LOOK_AGAIN))) * 1e9)};
    return ppoll(watched, count, &time, NULL) > 0 || left > 0;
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
    ssize_t got = recv(peer->channel, received->bytes + received->size, READ_SIZE, MSG_DONTWAIT);
    received->size += got > 0 ? (size_t)got : 0;
    peer->hung_up = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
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
        if (peer->hung_up || (has_ended(peer, false) && !read_some(L, peer)))
            return fail(L, "closed");
        if (!peer->ended && !await(L, &(struct pollfd){peer->channel, POLLIN, 0}, 1, deadline, 1))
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
        int channel = ((mlb_peer *)mlb_object(L, 1, &MLB_PEER))->channel;
        ssize_t sent = send(channel, at, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            at += sent;
            size -= (size_t)sent;
        } else if (errno != EAGAIN && errno != EINTR) {
            return fail(L, "closed");
        } else if (!await(L, &(struct pollfd){channel, POLLOUT, 0}, 1, deadline, 1)) {
            return fail(L, "timeout");
        }
    }
    lua_pushboolean(L, true);
    return 1;
}

static int push_ending(lua_State *L, const mlb_peer *peer)
{
    const struct rusage *used = &peer->usage;
    lua_createtable(L, 0, 4);
    if (WIFEXITED(peer->status)) {
        mlb_set_integer(L, "code", WEXITSTATUS(peer->status));
    } else {
        mlb_set_integer(L, "signal", WTERMSIG(peer->status));
        mlb_set_string(L, "cause", strsignal(WTERMSIG(peer->status)));
    }
    mlb_set_number(L, "cpu",
                   (double)(used->ru_utime.tv_sec + used->ru_stime.tv_sec) +
                       (double)(used->ru_utime.tv_usec + used->ru_stime.tv_usec) * 1e-6);
    mlb_set_integer(L, "memory", used->ru_maxrss * 1024);
    return 1;
}

/* child:wait([seconds]) gives { code | signal and cause, cpu, memory }, or nil and "timeout". */
static int wait_for_end(lua_State *L)
{
    double deadline = deadline_at(L, 2), nap = FIRST_NAP;
    for (bool hung_up = false;;) {
        mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
        if (has_ended(peer, false))
            return push_ending(L, peer);
        struct pollfd channel = {peer->channel, 0, 0};
        if (!await(L, &channel, !hung_up, deadline, hung_up ? nap : 1))
            return fail(L, "timeout");
        nap = hung_up ? fmin(nap * 1.5, 1) : nap;
        hung_up = hung_up || channel.revents;
    }
}

/* child:kill() ends it and all that it started, and gives what `wait` does. */
static int kill_child(lua_State *L)
{
    mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    has_ended(peer, true);
    return push_ending(L, peer);
}

/* child:interrupt() is its Ctrl-C. */
static int interrupt(lua_State *L)
{
    mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    if (peer->pid && !has_ended(peer, false))
        kill(peer->pid, SIGINT);
    return 0;
}

static void push_captured(lua_State *L, int descriptor)
{
    struct stat facts;
    size_t size = fstat(descriptor, &facts) == 0 ? (size_t)facts.st_size : 0;
    luaL_Buffer text;
    ssize_t got = pread(descriptor, luaL_buffinitsize(L, &text, size), size, 0);
    luaL_pushresultsize(&text, got > 0 ? (size_t)got : 0);
}

/* child:output() gives what was captured so far, of standard output and of standard error. */
static int output(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    push_captured(L, peer->output);
    push_captured(L, peer->errors);
    return 2;
}

/* child:cpu() gives the processor seconds that it has used so far, or nil once it has ended. */
static int cpu(lua_State *L)
{
    const mlb_peer *peer = mlb_object(L, 1, &MLB_PEER);
    clockid_t clock;
    struct timespec used;
    if (peer->ended || clock_getcpuclockid(peer->pid, &clock) || clock_gettime(clock, &used))
        return 0;
    lua_pushnumber(L, (double)used.tv_sec + (double)used.tv_nsec * 1e-9);
    return 1;
}

static int pid(lua_State *L)
{
    lua_pushinteger(L, ((mlb_peer *)mlb_object(L, 1, &MLB_PEER))->pid);
    return 1;
}

/* ready(peers, [seconds]) gives the index of one with a message or at its end, or nil. */
int mlb_peer_ready(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count <= MOST_WATCHED, 1, "too many processes");
    double deadline = deadline_at(L, 2);
    struct pollfd watched[MOST_WATCHED];
    do {
        for (size_t i = 0; i < count; i++) {
            lua_rawgeti(L, 1, (lua_Integer)i + 1);
            mlb_peer *peer = mlb_object(L, -1, &MLB_PEER);
            lua_pop(L, 1);
            if (has_message(peer) || (read_some(L, peer) && has_message(peer)) || peer->hung_up ||
                has_ended(peer, false)) {
                lua_pushinteger(L, (lua_Integer)i + 1);
                return 1;
            }
            watched[i] = (struct pollfd){peer->channel, POLLIN, 0};
        }
    } while (await(L, watched, count, deadline, 1));
    return 0;
}

void mlb_peer_define_methods(lua_State *L)
{
    static const luaL_Reg methods[] = {
        {"send", send_message}, {"receive", receive},     {"wait", wait_for_end},
        {"kill", kill_child},   {"output", output},       {"pid", pid},
        {"cpu", cpu},           {"interrupt", interrupt}, {NULL, NULL},
    };
    mlb_push_metatable(L, &MLB_PEER);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
