/* Starting children. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/common/descriptors.h"

/* vfork spares copying the page tables, which is much of the cost of a short program's run.
 * posix_spawn cannot make a child die with its parent. */
#ifdef _GNU_SOURCE
#define fork_to_execute vfork
#else
#define fork_to_execute fork
#endif

extern char **environ; /* NOLINT(readability-redundant-declaration): only GNU declares it */

enum { CHANNEL_DESCRIPTOR = 3 }; /* where a child that runs a program finds its channel */

/* The descriptors that only the child keeps. */
typedef struct {
    int channel, input, streams[2];
} far_ends;

static void begin(ml_process *process)
{
    *process = (ml_process){.owner = getpid(), .channel = -1, .captured = {-1, -1}};
}

static bool open_channel(ml_process *child, far_ends *far)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    for (size_t i = 0; i < ML_COUNT(ends); i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
    }
    child->channel = ends[0];
    far->channel = ends[1];
    return true;
}

static bool open_stream(int *near, int *far)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    for (size_t i = 0; i < ML_COUNT(ends); i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *near = ends[0];
    *far = ends[1];
    return true;
}

static bool open_captures(const ml_launch *launch, int captured[2], far_ends *far)
{
    if (launch->capture == ML_CAPTURE_STREAMS)
        return open_stream(&captured[0], &far->streams[0]) &&
               open_stream(&captured[1], &far->streams[1]);
    if (launch->log)
        captured[0] = open(launch->log, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    else if (launch->capture == ML_CAPTURE_NOTHING)
        return true;
    else
        captured[0] = ml_nameless_file();
    if (captured[0] < 0 || launch->log || launch->capture != ML_CAPTURE_APART)
        return captured[0] >= 0;
    captured[1] = ml_nameless_file();
    return captured[1] >= 0;
}

static bool prepare(const ml_launch *launch, ml_process *child, far_ends *far)
{
    begin(child);
    *far = (far_ends){.channel = -1, .input = ml_nameless_file(), .streams = {-1, -1}};
    fflush(NULL); /* so that what is waiting is printed once, and before the child's output */
    return far->input >= 0 && ml_write_all(far->input, launch->input, launch->input_size) &&
           lseek(far->input, 0, SEEK_SET) == 0 && open_channel(child, far) &&
           open_captures(launch, child->captured, far);
}

/* Runs in the child, which after vfork still shares its parent's memory. */
static void set_up_child(const ml_launch *launch, const ml_process *child, const far_ends *far)
{
    setpgid(0, 0);
    ml_die_with_parent();
    if (getppid() != child->owner)
        _exit(ML_CANNOT_RUN);
    close(child->channel);
    dup2(far->input, STDIN_FILENO);
    const int *outputs = launch->capture == ML_CAPTURE_STREAMS ? far->streams : child->captured;
    if (outputs[0] >= 0) {
        dup2(outputs[0], STDOUT_FILENO);
        dup2(outputs[1] >= 0 ? outputs[1] : outputs[0], STDERR_FILENO);
    }
    if (launch->folder && chdir(launch->folder) != 0) {
        perror(launch->folder);
        _exit(ML_CANNOT_RUN);
    }
}

/* Runs in the parent. `pid` is negative when no child was started. */
static bool adopt(ml_process *child, const far_ends *far, pid_t pid)
{
    int cause = errno;
    const int descriptors[] = {far->channel, far->input, far->streams[0], far->streams[1]};
    for (size_t i = 0; i < ML_COUNT(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    errno = cause;
    if (pid < 0)
        return false;
    child->pid = pid;
    setpgid(pid, pid);
    child->guard = ml_guard_child(pid);
    return child->guard >= 0;
}

bool ml_processes_available(void)
{
    return true;
}

bool ml_process_fork(const ml_launch *launch, ml_process *other)
{
    far_ends far;
    pid_t pid = prepare(launch, other, &far) ? fork() : -1;
    if (pid)
        return adopt(other, &far, pid);
    set_up_child(launch, other, &far);
    ml_unshare_read_positions();
    begin(other);
    other->channel = far.channel;
    return true;
}

static pid_t execute(const ml_launch *launch, char **words, const ml_process *child,
                     const far_ends *far)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t pid = fork_to_execute();
    if (!pid) {
        set_up_child(launch, child, far);
        dup2(far->channel, CHANNEL_DESCRIPTOR);
        fcntl(CHANNEL_DESCRIPTOR, F_SETFD, 0);
        ml_close_from(CHANNEL_DESCRIPTOR + 1);
        execvp(words[0], words);
        perror(words[0]);
        _exit(ML_CANNOT_RUN);
    }
    return pid;
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
}

bool ml_process_spawn(const ml_launch *launch, char **words, char **environment, ml_process *child)
{
    far_ends far;
    if (!prepare(launch, child, &far))
        return adopt(child, &far, -1);
    char **own = environ;
    environ = environment; /* so that execvp searches the child's PATH */
    pid_t pid = execute(launch, words, child, &far);
    environ = own;
    return adopt(child, &far, pid);
}

bool ml_process_parent(ml_process *parent)
{
    begin(parent);
    parent->channel = fcntl(CHANNEL_DESCRIPTOR, F_DUPFD_CLOEXEC, 0);
    return parent->channel >= 0;
}

char **ml_process_environment(void)
{
    return environ;
}
