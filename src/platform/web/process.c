/* No process ever starts, so nothing is ever asked about a child. */
#include "platform/process.h"

#include <errno.h>
#include <unistd.h>

#include "platform/absent.h"

static bool refuse(void)
{
    errno = ENOSYS;
    return false;
}

bool ml_processes_available(void)
{
    return false;
}

bool ml_process_fork(const ml_launch *launch, ml_process *other)
{
    return refuse();
}

bool ml_process_spawn(const ml_launch *launch, char **words, char **environment, ml_process *child)
{
    return refuse();
}

bool ml_process_parent(ml_process *parent)
{
    return refuse();
}

bool ml_process_has_ended(ml_process *child, bool by_force)
{
    ML_NEVER_CALLED();
}

const char *ml_signal_text(int signal)
{
    ML_NEVER_CALLED();
}

void ml_process_interrupt(ml_process *child, bool with_commands)
{
    ML_NEVER_CALLED();
}

double ml_process_cpu(const ml_process *child)
{
    ML_NEVER_CALLED();
}

int64_t ml_process_memory(const ml_process *child)
{
    ML_NEVER_CALLED();
}

size_t ml_process_captured(const ml_process *child, int stream, char *bytes, size_t size)
{
    ML_NEVER_CALLED();
}

size_t ml_process_take(const ml_process *child, int stream, char *bytes, size_t size)
{
    ML_NEVER_CALLED();
}

int ml_channel_descriptor(const ml_process *other)
{
    ML_NEVER_CALLED();
}

int ml_stream_descriptor(const ml_process *child, int stream)
{
    ML_NEVER_CALLED();
}

void ml_process_close(ml_process *process)
{
}

ptrdiff_t ml_channel_read(const ml_process *other, void *bytes, size_t size)
{
    ML_NEVER_CALLED();
}

ptrdiff_t ml_channel_write(const ml_process *other, const void *bytes, size_t size)
{
    ML_NEVER_CALLED();
}

bool ml_channels_await(const ml_process *const *others, size_t count, ml_channel_event event,
                       double seconds)
{
    return false;
}

int ml_process_id(void)
{
    return getpid();
}

char **ml_process_environment(void)
{
    return environ;
}

int ml_process_parent_id(void)
{
    return 0;
}

void ml_process_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

bool ml_process_lower_priority(void)
{
    return refuse();
}

bool ml_process_limit(ml_resource resource, uint64_t amount)
{
    return refuse();
}
