/* ZeroMQ sockets, which carry Jupyter's messages. A message is a list of frames. */
#ifndef ML_JUPYTER_SOCKETS_H
#define ML_JUPYTER_SOCKETS_H
#include "core/core.h"

enum { ML_MOST_SOCKETS = 5, ML_MOST_OTHER_DESCRIPTORS = 3 };

typedef enum { ML_SOCKET_ROUTER, ML_SOCKET_PUBLISHER } ml_socket_type;

/* Set `alloc`, and the rest to zero. End with ml_sockets_free, even after a failure. */
typedef struct {
    ml_alloc *alloc;
    struct ml_zmq_library *library;
    void *context, *sockets[ML_MOST_SOCKETS];
    int count;
} ml_sockets;

/* Adds a socket that listens at `address`. Its number is the `count` before the call. */
ml_status ml_sockets_bind(ml_sockets *sockets, ml_socket_type type, const char *address,
                          ml_error *error);

/* Never waits. A frame for a client that has gone is dropped. */
void ml_sockets_send(ml_sockets *sockets, int socket, const void *frame, size_t size,
                     bool more_follow);

/* Replaces the bytes of `frame` with the next one. Never waits: it gives ML_PAUSED when none has
 * come. */
ml_status ml_sockets_receive(ml_sockets *sockets, int socket, ml_buffer *frame, bool *more_follow);

/* What ml_sockets_wait watches. */
typedef struct {
    bool sockets[ML_MOST_SOCKETS];
    int descriptors[ML_MOST_OTHER_DESCRIPTORS], descriptor_count;
} ml_watched;

/* Waits until one of them can be read, a signal comes, or the time is up. */
void ml_sockets_wait(ml_sockets *sockets, const ml_watched *watched, int milliseconds);

/* Gives what has not been sent a second to leave. */
void ml_sockets_free(ml_sockets *sockets);

#endif
