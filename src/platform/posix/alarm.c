/* All alarms share the process's one interval timer, since macOS has no timer_create. */
#include "platform/alarm.h"

#include <signal.h>
#include <stddef.h>
#include <sys/time.h>
#include <unistd.h>

/* The running alarms, linked through `handle`. It changes only while the signal is blocked. */
static void *first;

static void on_signal(int number)
{
    (void)number;
    for (ml_alarm *alarm = first; alarm; alarm = alarm->handle)
        if (alarm->process == getpid())
            alarm->ring(alarm->user);
}

static void mask_signal(int how)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGALRM);
    pthread_sigmask(how, &only, NULL);
}

static void set_timer(int milliseconds)
{
    struct timeval period = {.tv_usec = milliseconds * 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}

void ml_alarm_start(ml_alarm *alarm)
{
    mask_signal(SIG_BLOCK);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    /* Setting a running timer again would put off the alarms that already wait for it. */
    if (!first || ((ml_alarm *)first)->process != getpid())
        set_timer(ML_ALARM_PERIOD_MS);
    alarm->process = getpid();
    alarm->handle = first;
    first = alarm;
    mask_signal(SIG_UNBLOCK);
}

void ml_alarm_stop(ml_alarm *alarm)
{
    if (!alarm->process)
        return;
    mask_signal(SIG_BLOCK);
    void **link = &first;
    while (*link != alarm)
        link = &((ml_alarm *)*link)->handle;
    *link = alarm->handle;
    alarm->process = 0;
    if (!first)
        set_timer(0);
    mask_signal(SIG_UNBLOCK);
}
