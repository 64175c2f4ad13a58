#include "jupyter/sockets.h"

#include <errno.h>
#include <zmq.h>

#include "platform/library.h"

/* clang-format off */
#define ZMQ(X)                                                                                     \
    X(zmq_ctx_new) X(zmq_ctx_term) X(zmq_socket) X(zmq_setsockopt) X(zmq_bind) X(zmq_close)        \
    X(zmq_send) X(zmq_poll) X(zmq_errno) X(zmq_strerror)                                           \
    X(zmq_msg_init) X(zmq_msg_recv) X(zmq_msg_data) X(zmq_msg_size) X(zmq_msg_more) X(zmq_msg_close)
/* clang-format on */

struct ml_zmq_library {
    ZMQ(ML_LIBRARY_FIELD)
};

enum { LINGER_MILLISECONDS = 1000, NO_LIMIT = 0 };

static ml_status fail(const ml_sockets *sockets, ml_error *error)
{
    const struct ml_zmq_library *zmq = sockets->library;
    return ml_fail(error, ML_IO, "%s", zmq->zmq_strerror(zmq->zmq_errno()));
}

static ml_status start(ml_sockets *sockets, ml_error *error)
{
    static const char *const names[] = {ZMQ(ML_LIBRARY_NAME)};
    if (!sockets->library)
        sockets->library = ml_calloc(sockets->alloc, 1, sizeof *sockets->library);
    if (!sockets->library)
        return ML_NO_MEMORY;
    ML_TRY(ml_library_load("zmq", names, ML_COUNT(names), sockets->library, error));
    sockets->context = sockets->library->zmq_ctx_new();
    return sockets->context ? ML_OK : fail(sockets, error);
}

static void set_option(const ml_sockets *sockets, void *socket, int option, int value)
{
    sockets->library->zmq_setsockopt(socket, option, &value, sizeof value);
}

ml_status ml_sockets_bind(ml_sockets *sockets, ml_socket_type type, const char *address,
                          ml_error *error)
{
    if (sockets->count == ML_MOST_SOCKETS)
        return ml_fail(error, ML_INVALID, "there are too many sockets");
    if (!sockets->context)
        ML_TRY(start(sockets, error));
    const struct ml_zmq_library *zmq = sockets->library;
    void *socket =
        zmq->zmq_socket(sockets->context, type == ML_SOCKET_ROUTER ? ZMQ_ROUTER : ZMQ_PUB);
    if (!socket)
        return fail(sockets, error);
    sockets->sockets[sockets->count++] = socket;
    set_option(sockets, socket, ZMQ_LINGER, LINGER_MILLISECONDS);
    /* Past its high-water mark, a socket would drop a cell's output without a word. */
    set_option(sockets, socket, ZMQ_SNDHWM, NO_LIMIT);
    /* A client that connects again keeps its name. */
    if (type == ML_SOCKET_ROUTER)
        set_option(sockets, socket, ZMQ_ROUTER_HANDOVER, true);
    return zmq->zmq_bind(socket, address) == 0 ? ML_OK : fail(sockets, error);
}

void ml_sockets_send(ml_sockets *sockets, int socket, const void *frame, size_t size,
                     bool more_follow)
{
    const struct ml_zmq_library *zmq = sockets->library;
    int flags = ZMQ_DONTWAIT | (more_follow ? ZMQ_SNDMORE : 0);
    while (zmq->zmq_send(sockets->sockets[socket], frame, size, flags) < 0 &&
           zmq->zmq_errno() == EINTR)
        continue;
}

ml_status ml_sockets_receive(ml_sockets *sockets, int socket, ml_buffer *frame, bool *more_follow)
{
    const struct ml_zmq_library *zmq = sockets->library;
    zmq_msg_t received;
    zmq->zmq_msg_init(&received);
    ml_status status = ML_PAUSED;
    if (zmq->zmq_msg_recv(&received, sockets->sockets[socket], ZMQ_DONTWAIT) >= 0) {
        *more_follow = zmq->zmq_msg_more(&received);
        frame->size = 0;
        status = ml_buffer_add(frame, zmq->zmq_msg_data(&received), zmq->zmq_msg_size(&received));
    }
    zmq->zmq_msg_close(&received);
    return status;
}

void ml_sockets_wait(ml_sockets *sockets, const ml_watched *watched, int milliseconds)
{
    zmq_pollitem_t items[ML_MOST_SOCKETS + ML_MOST_OTHER_DESCRIPTORS];
    int count = 0;
    for (int i = 0; i < sockets->count; i++)
        if (watched->sockets[i])
            items[count++] = (zmq_pollitem_t){.socket = sockets->sockets[i], .events = ZMQ_POLLIN};
    for (int i = 0; i < watched->descriptor_count; i++)
        items[count++] = (zmq_pollitem_t){.fd = watched->descriptors[i], .events = ZMQ_POLLIN};
    if (sockets->context)
        sockets->library->zmq_poll(items, count, milliseconds);
}

void ml_sockets_free(ml_sockets *sockets)
{
    for (int i = 0; i < sockets->count; i++)
        sockets->library->zmq_close(sockets->sockets[i]);
    if (sockets->context)
        sockets->library->zmq_ctx_term(sockets->context);
    ml_free(sockets->alloc, sockets->library);
}
