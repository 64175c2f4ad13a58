/* A function that interrupts the main thread again and again, whatever that is doing. */
#ifndef ML_ALARM_H
#define ML_ALARM_H

enum { ML_ALARM_PERIOD_MS = 100 };

/* Set `ring` and `user`, and the rest to zero. It must not move while it runs. */
typedef struct ml_alarm {
    void (*ring)(void *user); /* runs in a signal handler */
    void *user;
    int process; /* in which it runs, or 0 */
    void *handle;
} ml_alarm;

/* Rings once a period, but never in a forked child. Several can run at once.
 * Where the system refuses or has no timers, it never rings. */
void ml_alarm_start(ml_alarm *alarm);

/* Accepts one that is not running. */
void ml_alarm_stop(ml_alarm *alarm);

#endif
