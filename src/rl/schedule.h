/* A number that changes as learning goes on, such as the chance of exploring. */
#ifndef ML_RL_SCHEDULE_H
#define ML_RL_SCHEDULE_H
#include <math.h>

#include "core/core.h"

typedef struct {
    double first, last;
    uint64_t turns; /* it runs in a straight line, and is `last` at this turn and all later ones */
    bool eases;     /* it runs along a cubic instead, fast at first and then ever more slowly */
    double decay;   /* if not 0, it is multiplied by this at each turn instead, down to `last` */
    /* If given, it says each value instead. It may longjmp. Turns count from 1. */
    double (*ask)(void *user, uint64_t turn);
    void *user;
} ml_rl_schedule;

/* Its value after so many turns. */
static inline double ml_rl_scheduled(const ml_rl_schedule *schedule, uint64_t past)
{
    if (schedule->ask)
        return schedule->ask(schedule->user, past + 1);
    if (!islessgreater(schedule->first, schedule->last))
        return schedule->first;
    if (schedule->decay > 0)
        return fmax(schedule->first * pow(schedule->decay, (double)past), schedule->last);
    double done = ML_MIN((double)past / (double)(ML_MAX(schedule->turns, 2) - 1), 1);
    if (schedule->eases)
        done = 1 - (1 - done) * (1 - done) * (1 - done);
    return schedule->first + (schedule->last - schedule->first) * done;
}

#endif
