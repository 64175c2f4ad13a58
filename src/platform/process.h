/* Child processes, each with a channel of bytes to its parent. A child leads its own process group,
 * and dies with its parent. Calls that give false set errno: to ENOSYS where there are no
 * processes.
 */
#ifndef ML_PROCESS_H
#define ML_PROCESS_H
#include "core/core.h"

enum { ML_CANNOT_RUN = 127, ML_MOST_AWAITED = 1024 };

typedef enum {
    ML_CAPTURE_APART,
    ML_CAPTURE_TOGETHER,
    ML_CAPTURE_STREAMS, /* apart, and not kept: the child waits until its parent takes them */
    ML_CAPTURE_NOTHING,
} ml_capture;

typedef struct {
    const char *input; /* all of its standard input */
    size_t input_size;
    ml_capture capture; /* of its standard output and error */
    const char *log;    /* a file that captures both instead, or NULL */
    const char *folder; /* where it works, or NULL */
} ml_launch;

typedef struct {
    int code, signal; /* `signal` is 0 when it exited by itself */
    double cpu;       /* seconds */
    int64_t memory;   /* bytes, at the peak */
} ml_ending;

/* A child, or the parent. Start from zeroes, and end with ml_process_close even after a failure. */
typedef struct {
    int pid; /* 0 for the parent */
    bool ended;
    ml_ending ending;
    /* The rest is the platform's own. */
    int owner, guard, channel, captured[2];
} ml_process;

/* False where nothing can be started, as in a browser. */
bool ml_processes_available(void);

/* Returns twice. In the copy, `other` is the parent; leave by _Exit. */
bool ml_process_fork(const ml_launch *launch, ml_process *other);

/* Runs words[0] from the PATH of `environment`, with no shell. Both lists end with NULL.
 * The child exits with ML_CANNOT_RUN when the program cannot start. */
bool ml_process_spawn(const ml_launch *launch, char **words, char **environment, ml_process *child);

/* Gives a spawned program its parent. */
bool ml_process_parent(ml_process *parent);

/* Never waits for a child that still runs, but kills it if `by_force`. When it has ended, all that
 * it started is killed too, and `ending` is filled. Only the process that started a child can end
 * it. */
bool ml_process_has_ended(ml_process *child, bool by_force);

/* Lends an ending's signal in words. */
const char *ml_signal_text(int signal);

/* Is its Ctrl-C. `with_commands` has it reach the commands that it runs too, as on a terminal. */
void ml_process_interrupt(ml_process *child, bool with_commands);

/* Processor seconds, and bytes in memory, of a running child. Negative when they are not known. */
double ml_process_cpu(const ml_process *child);
int64_t ml_process_memory(const ml_process *child);

/* Copies at most `size` bytes from the start of its output (stream 0) or errors (stream 1), and
 * gives their count. With NULL for `bytes`, it gives how many there are. */
size_t ml_process_captured(const ml_process *child, int stream, char *bytes, size_t size);

/* Under ML_CAPTURE_STREAMS, takes what has come of a stream, and gives the count. Never waits. */
size_t ml_process_take(const ml_process *child, int stream, char *bytes, size_t size);

/* For a wait that watches other things too: what is readable when the channel or a stream is. */
int ml_channel_descriptor(const ml_process *other);
int ml_stream_descriptor(const ml_process *child, int stream);

/* Kills a child that still runs. */
void ml_process_close(ml_process *process);

/* Neither waits. They give the bytes moved, which may be 0, or -1 when the other end is closed. */
ptrdiff_t ml_channel_read(const ml_process *other, void *bytes, size_t size);
ptrdiff_t ml_channel_write(const ml_process *other, const void *bytes, size_t size);

typedef enum { ML_READABLE, ML_WRITABLE, ML_HUNG_UP } ml_channel_event;

/* Whether the event came to any of at most ML_MOST_AWAITED channels within `seconds`, which is less
 * than 1. A closed channel counts as every event. A signal ends the wait. */
bool ml_channels_await(const ml_process *const *others, size_t count, ml_channel_event event,
                       double seconds);

/* This process. */
int ml_process_id(void);
/* It changes when the process that started this one has ended. */
int ml_process_parent_id(void);
/* "NAME=value" entries, and then NULL. */
char **ml_process_environment(void);
/* A NULL value unsets the variable. */
void ml_process_set_variable(const char *name, const char *value);
/* Leaves this process about a tenth of a core that another wants too. */
bool ml_process_lower_priority(void);

typedef enum {
    ML_LIMIT_MEMORY,    /* bytes of addresses */
    ML_LIMIT_CPU,       /* seconds */
    ML_LIMIT_FILE_SIZE, /* bytes */
    ML_LIMIT_FILES,     /* that are open at once */
    ML_LIMIT_CORE,      /* bytes of a core dump */
} ml_resource;

/* Lowers a limit for good. */
bool ml_process_limit(ml_resource resource, uint64_t amount);

#endif
