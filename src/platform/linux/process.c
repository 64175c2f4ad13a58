#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "platform/common/descriptors.h"

void ml_die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int ml_guard_child(int pid)
{
    (void)pid;
    return 0;
}

/* Pages of files are left out, since the system can drop them. */
int64_t ml_process_memory(const ml_process *child)
{
    static const char label[] = "RssAnon:";
    char line[128];
    snprintf(line, sizeof line, "/proc/%d/status", child->pid);
    FILE *status = child->ended ? NULL : fopen(line, "re");
    if (!status)
        return -1;
    int64_t bytes = -1;
    while (bytes < 0 && fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = strtoll(line + strlen(label), NULL, 10) * 1024;
    fclose(status);
    return bytes;
}
