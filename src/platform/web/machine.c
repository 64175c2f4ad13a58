/* WebAssembly, in a browser or under Node.js: one thread, no signals, and 32-bit addresses. */
#include "platform/machine.h"

#include <stdlib.h>

#include "platform/alarm.h"
#include "platform/blocks.h"

const char *ml_platform_name(void)
{
    return "web";
}

/* A page cannot learn what the computer has, and may share it with many others. The engines and
 * Lua may each take half of this, which leaves room for gaps in the 2 GB of addresses. */
size_t ml_machine_memory(void)
{
    return (size_t)1 << 30;
}

int ml_machine_cores(void)
{
    return 1;
}

void ml_program_invoked_as(const char *name)
{
    (void)name;
}

const char *ml_program_path(void)
{
    return NULL;
}

/* WebAssembly's memory never shrinks, so Lua's heap keeps its empty pages for later. */
void *ml_pages_map(size_t size)
{
    return malloc(size);
}

bool ml_pages_unmap(void *pages, size_t size)
{
    (void)pages, (void)size;
    return false;
}

void ml_alarm_start(ml_alarm *alarm)
{
    (void)alarm;
}

void ml_alarm_stop(ml_alarm *alarm)
{
    (void)alarm;
}
