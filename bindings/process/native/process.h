/* moonlab.native.process: child processes, and the messages between them and their parent. */
#ifndef MLB_PROCESS_H
#define MLB_PROCESS_H
#include "platform/process.h"
#include "support/native/support.h"

/* The other end of a channel: a child, or the parent. */
typedef struct {
    ml_process process;
    bool hung_up;
    ml_buffer received; /* whole messages and the start of one, each after its 4-byte length */
    size_t taken;
} mlb_peer;

extern const mlb_type MLB_PEER;

/* peer.c */
mlb_peer *mlb_peer_new(lua_State *L);
void mlb_peer_define_methods(lua_State *L);
int mlb_peer_ready(lua_State *L);

#endif
