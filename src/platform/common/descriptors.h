/* What the common code needs of file descriptors and children, and each system does its own way. */
#ifndef ML_DESCRIPTORS_H
#define ML_DESCRIPTORS_H
#include <poll.h>

#include "platform/process.h"

/* Writes all of `bytes`, through signals and short writes. Sets errno on failure. */
bool ml_write_all(int descriptor, const void *bytes, size_t size);

/* Opens an empty file that has no name and closes on exec, or gives -1. */
int ml_nameless_file(void);

/* Closes every descriptor from `first` on. Safe after vfork. */
void ml_close_from(int first);

/* Does that one by one, among those that a program is likely to hold. */
void ml_close_each_from(int first);
enum { ML_LIKELY_DESCRIPTORS = 1024 };

/* A fork shares each open file's position with its parent and its siblings, so what it read would
 * depend on what they had. This gives each file that is open for reading a position of its own. */
void ml_unshare_read_positions(void);

/* Does that for one descriptor. `reopen` gives another, with the same bytes behind it, or -1. */
void ml_unshare_read_position(int shared, int (*reopen)(int shared));

/* As poll, for less than a second. */
int ml_poll(struct pollfd *watched, size_t count, double seconds);

/* Between them, these make a child die with its parent. The first runs in the child. The second
 * runs in the parent, and gives a process to reap after the child's group is killed, 0, or -1. */
void ml_die_with_parent(void);
int ml_guard_child(int pid);

#endif
