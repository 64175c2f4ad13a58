/* moonlab.native.process: child processes, and the messages between them and their parent. */
#ifndef MLB_PROCESS_H
#define MLB_PROCESS_H
#include <sys/resource.h>
#include <sys/types.h>

#include "support/native/support.h"

enum { MLB_CHANNEL_DESCRIPTOR = 3 }; /* where a child that runs a program finds its channel */

/* The other end of a channel: a child, or the parent. Descriptors are -1 when absent. */
typedef struct {
    bool opened;
    pid_t owner, pid; /* pid is 0 for the parent */
    int channel, output, errors;
    bool hung_up, ended;
    int status;
    struct rusage usage;
    ml_buffer received; /* whole messages and the start of one, each after its 4-byte length */
    size_t taken;
} mlb_peer;

extern const mlb_type MLB_PEER;

/* peer.c */
mlb_peer *mlb_peer_new(lua_State *L);
void mlb_peer_define_methods(lua_State *L);
int mlb_peer_ready(lua_State *L);

#endif
