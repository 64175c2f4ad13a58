/* Stands in for sockets.c in a build without libzmq. */
#include "jupyter/sockets.h"

#include "platform/absent.h"

ml_status ml_sockets_bind(ml_sockets *sockets, ml_socket_type type, const char *address,
                          ml_error *error)
{
    return ml_library_absent("zmq", error);
}

void ml_sockets_send(ml_sockets *sockets, int socket, const void *frame, size_t size,
                     bool more_follow)
{
    ML_NEVER_CALLED();
}

ml_status ml_sockets_receive(ml_sockets *sockets, int socket, ml_buffer *frame, bool *more_follow)
{
    ML_NEVER_CALLED();
}

void ml_sockets_wait(ml_sockets *sockets, const ml_watched *watched, int milliseconds)
{
}

void ml_sockets_free(ml_sockets *sockets)
{
}
