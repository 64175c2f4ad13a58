/* Without libseccomp, Linux can confine no more than POSIX can. */
#include "platform/posix/confine.c" /* NOLINT(bugprone-suspicious-include) */
