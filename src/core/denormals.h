/* Fading moments and gradients become denormal, which x86 handles a hundred times more slowly.
 * Each task flushes them to zero, and puts the thread's mode back before it ends. */
#ifndef ML_DENORMALS_H
#define ML_DENORMALS_H

static inline unsigned ml_flush_denormals(void)
{
#ifdef __x86_64__
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    unsigned before = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(before | FLUSH_RESULTS | FLUSH_OPERANDS);
    return before;
#else
    return 0;
#endif
}

static inline void ml_restore_denormals(unsigned before)
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(before);
#else
    (void)before;
#endif
}

#endif
