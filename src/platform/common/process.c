/* Watching, talking to and ending a process. */
#include "platform/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "platform/common/descriptors.h"

#ifdef __APPLE__
enum { BYTES_IN_MAXRSS = 1 };
#else
enum { BYTES_IN_MAXRSS = 1024 };
#endif

static ml_ending reap(pid_t pid)
{
    int status = 0;
    struct rusage used = {0};
    while (wait4(pid, &status, 0, &used) < 0 && errno == EINTR)
        continue;
    ml_ending ending = {.memory = (int64_t)used.ru_maxrss * BYTES_IN_MAXRSS};
    ending.cpu = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                 (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
    if (WIFEXITED(status))
        ending.code = WEXITSTATUS(status);
    else
        ending.signal = WTERMSIG(status);
    return ending;
}

const char *ml_signal_text(int signal)
{
    return strsignal(signal);
}

/* The child is reaped only after its group is killed, so the group's number cannot be reused. */
bool ml_process_has_ended(ml_process *child, bool by_force)
{
    if (child->ended || !child->pid || child->owner != getpid())
        return child->ended;
    siginfo_t seen = {0};
    if (!by_force && waitid(P_PID, (id_t)child->pid, &seen, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        !seen.si_pid)
        return false;
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    child->ending = reap(child->pid);
    if (child->guard > 0)
        reap(child->guard);
    child->ended = true;
    return true;
}

void ml_process_interrupt(ml_process *child, bool with_commands)
{
    if (child->pid && !ml_process_has_ended(child, false))
        kill(with_commands ? -child->pid : child->pid, SIGINT);
}

double ml_process_cpu(const ml_process *child)
{
#if _POSIX_CPUTIME >= 0 /* an option of POSIX, which macOS lacks */
    clockid_t clock;
    struct timespec used;
    if (!child->ended && !clock_getcpuclockid(child->pid, &clock) && !clock_gettime(clock, &used))
        return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
#else
    (void)child;
#endif
    return -1;
}

size_t ml_process_captured(const ml_process *child, int stream, char *bytes, size_t size)
{
    struct stat facts;
    if (!bytes)
        return fstat(child->captured[stream], &facts) == 0 ? (size_t)facts.st_size : 0;
    ssize_t got = pread(child->captured[stream], bytes, size, 0);
    return got > 0 ? (size_t)got : 0;
}

size_t ml_process_take(const ml_process *child, int stream, char *bytes, size_t size)
{
    ssize_t got = read(child->captured[stream], bytes, size);
    return got > 0 ? (size_t)got : 0;
}

int ml_channel_descriptor(const ml_process *other)
{
    return other->channel;
}

int ml_stream_descriptor(const ml_process *child, int stream)
{
    return child->captured[stream];
}

void ml_process_close(ml_process *process)
{
    if (!process->owner)
        return;
    ml_process_has_ended(process, true);
    const int descriptors[] = {process->channel, process->captured[0], process->captured[1]};
    for (size_t i = 0; i < ML_COUNT(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    process->owner = 0;
}

static ptrdiff_t bytes_moved(ssize_t result)
{
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : result;
}

ptrdiff_t ml_channel_read(const ml_process *other, void *bytes, size_t size)
{
    ssize_t got = recv(other->channel, bytes, size, 0);
    return got == 0 ? -1 : bytes_moved(got);
}

ptrdiff_t ml_channel_write(const ml_process *other, const void *bytes, size_t size)
{
    return bytes_moved(send(other->channel, bytes, size, MSG_NOSIGNAL));
}

bool ml_channels_await(const ml_process *const *others, size_t count, ml_channel_event event,
                       double seconds)
{
    static const short events[] = {
        [ML_READABLE] = POLLIN, [ML_WRITABLE] = POLLOUT, [ML_HUNG_UP] = 0};
    struct pollfd watched[ML_MOST_AWAITED];
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){.fd = others[i]->channel, .events = events[event]};
    return ml_poll(watched, count, seconds) > 0;
}

int ml_process_id(void)
{
    return getpid();
}

int ml_process_parent_id(void)
{
    return getppid();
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
    enum { NICER = 10 };
    return setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICER) == 0;
}

bool ml_process_limit(ml_resource resource, uint64_t amount)
{
    static const int resources[] = {
        [ML_LIMIT_MEMORY] = RLIMIT_AS,       [ML_LIMIT_CPU] = RLIMIT_CPU,
        [ML_LIMIT_FILE_SIZE] = RLIMIT_FSIZE, [ML_LIMIT_FILES] = RLIMIT_NOFILE,
        [ML_LIMIT_CORE] = RLIMIT_CORE,
    };
    struct rlimit now;
    getrlimit(resources[resource], &now);
    now.rlim_cur = now.rlim_max = (rlim_t)ML_MIN(amount, now.rlim_max);
    return setrlimit(resources[resource], &now) == 0;
}
