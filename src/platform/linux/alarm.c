/* Each alarm has a timer of its own, which leaves SIGALRM to a program that embeds the modules. */
#include "platform/alarm.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

static void on_signal(int number, siginfo_t *from, void *context)
{
    (void)number, (void)context;
    if (from->si_code == SI_TIMER) {
        ml_alarm *alarm = from->si_value.sival_ptr;
        alarm->ring(alarm->user);
    }
}

void ml_alarm_start(ml_alarm *alarm)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN, .sigev_value.sival_ptr = alarm};
    struct timespec period = {.tv_nsec = ML_ALARM_PERIOD_MS * 1000000L};
    timer_t timer;
    if (sigaction(SIGRTMIN, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        return;
    alarm->handle = timer;
    alarm->process = getpid();
    timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void ml_alarm_stop(ml_alarm *alarm)
{
    if (alarm->process == getpid())
        timer_delete(alarm->handle);
    alarm->process = 0;
}
