/* POSIX sends a child no signal when its parent dies. So a shell in the child's group reads from a
 * pipe that only the parent can write to, and kills the group when that pipe ends. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/common/descriptors.h"

static int lifeline[2] = {-1, -1};

/* The child must not keep its parent's pipe open. It makes another for children of its own. */
void ml_die_with_parent(void)
{
    for (size_t i = 0; i < ML_COUNT(lifeline); i++) {
        close(lifeline[i]);
        lifeline[i] = -1;
    }
}

static bool open_lifeline(void)
{
    return lifeline[0] >= 0 ||
           (pipe(lifeline) == 0 && fcntl(lifeline[0], F_SETFD, FD_CLOEXEC) == 0 &&
            fcntl(lifeline[1], F_SETFD, FD_CLOEXEC) == 0);
}

int ml_guard_child(int pid)
{
    static char *const words[] = {"sh", "-c", "read line; kill -s KILL 0", NULL};
    static char *const no_variables[] = {NULL};
    if (!open_lifeline())
        return -1;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, pid);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, lifeline[0], STDIN_FILENO);
    pid_t guard;
    int failure = posix_spawn(&guard, "/bin/sh", &actions, &attributes, words, no_variables);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (failure == EPERM) /* the group is gone, so the child has already ended */
        return 0;
    errno = failure;
    return failure ? -1 : guard;
}

/* POSIX has no call for this, so `ps` is asked. */
int64_t ml_process_memory(const ml_process *child)
{
    char line[64];
    snprintf(line, sizeof line, "ps -o rss= -p %d", child->pid);
    FILE *answer = child->ended ? NULL : popen(line, "r"); /* NOLINT(cert-env33-c) */
    if (!answer)
        return -1;
    int64_t bytes = fgets(line, sizeof line, answer) ? strtoll(line, NULL, 10) * 1024 : -1;
    pclose(answer);
    return bytes;
}
