#include "platform/confine.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/common/descriptors.h"
#include "platform/library.h"

/* The headers of older systems lack Landlock. Its calls have these numbers on x86 and Arm alike. */
#ifndef SYS_landlock_create_ruleset
#define SYS_landlock_create_ruleset 444
#define SYS_landlock_restrict_self 446
#endif

#define SECCOMP(X) X(seccomp_init) X(seccomp_rule_add) X(seccomp_export_bpf) X(seccomp_release)

/* clang-format off */
static const int ALLOWED[] = {
    SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(close),
    SCMP_SYS(recvfrom), SCMP_SYS(sendto), SCMP_SYS(ppoll),
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(madvise),
    SCMP_SYS(futex), SCMP_SYS(sched_yield), SCMP_SYS(getpid), SCMP_SYS(getrandom), SCMP_SYS(sysinfo),
    SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday), SCMP_SYS(time),
    SCMP_SYS(timer_create), SCMP_SYS(timer_settime), SCMP_SYS(timer_delete),
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall), SCMP_SYS(exit), SCMP_SYS(exit_group),
};
/* clang-format on */

_Static_assert(ML_LONGEST_FILTER >= BPF_MAXINSNS * sizeof(struct sock_filter), "a filter must fit");

ml_status ml_confine_filter(uint8_t filter[ML_LONGEST_FILTER], size_t *size, ml_error *error)
{
    static const char *const names[] = {SECCOMP(ML_LIBRARY_NAME)};
    struct {
        SECCOMP(ML_LIBRARY_FIELD)
    } library;
    ML_TRY(ml_library_load("seccomp", names, ML_COUNT(names), &library, error));
    scmp_filter_ctx rules = library.seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int failure = rules ? 0 : -ENOSYS, file = ml_nameless_file();
    for (size_t i = 0; !failure && i < ML_COUNT(ALLOWED); i++)
        failure = library.seccomp_rule_add(rules, SCMP_ACT_ALLOW, ALLOWED[i], 0);
    failure = failure ? failure : library.seccomp_export_bpf(rules, file);
    ssize_t exported = pread(file, filter, ML_LONGEST_FILTER, 0);
    library.seccomp_release(rules);
    close(file);
    if (failure || exported <= 0)
        return ml_fail(error, ML_IO, "no seccomp filter can be built: %s", strerror(-failure));
    *size = (size_t)exported;
    return ML_OK;
}

/* A ruleset with no rules denies all that it handles: here, the rights that every version knows. */
static void lock_files_away(void)
{
    enum { FIRST_RIGHTS = 13 };
    uint64_t handled = (1 << FIRST_RIGHTS) - 1; /* the first field of landlock_ruleset_attr */
    long ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset >= 0) {
        syscall(SYS_landlock_restrict_self, ruleset, 0);
        close((int)ruleset);
    }
}

ml_status ml_confine(const void *filter, size_t size, ml_error *error)
{
    struct sock_fprog program = {(unsigned short)(size / sizeof(struct sock_filter)),
                                 (struct sock_filter *)filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) {
        lock_files_away();
        if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0)
            return ML_OK;
    }
    return ml_fail(error, ML_IO, "the kernel refused the seccomp filter: %s", strerror(errno));
}
