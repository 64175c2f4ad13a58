/* A bandit has arms, and each pays by a law that the player does not know. */
#ifndef ML_RL_BANDIT_H
#define ML_RL_BANDIT_H
#include "core/trace.h"
#include "rl/schedule.h"

enum { ML_MOST_BANDIT_RECORDS = 2000 };

typedef enum { ML_EPSILON_GREEDY, ML_UCB, ML_THOMPSON, ML_GRADIENT_BANDIT } ml_bandit_method;
typedef enum { ML_COIN_ARM, ML_NORMAL_ARM, ML_OWN_ARM } ml_arm_law;

typedef struct {
    ml_arm_law law;
    double mean, deviation; /* the mean of an arm of one's own is NaN */
    /* What the player knows in the run under way. */
    uint64_t pulls;
    double estimate;
    double preference, chance; /* of a gradient bandit */
    double average;            /* of its rewards, which is the estimate unless there is a rate */
} ml_arm;

/* Sums over a stretch of pulls, and over all runs. Regret and best pulls need every arm's mean. */
typedef struct {
    uint64_t pulls, best_pulls;
    double reward, regret;
} ml_bandit_record;

typedef struct {
    ml_bandit_method method;
    uint64_t pulls, runs;         /* each at least 1 */
    ml_rl_schedule epsilon, rate; /* with a turn for each pull; a rate of NaN averages */
    double initial, confidence;
    uint64_t seed;
    const ml_trace *trace; /* of the first run */
    /* Each may longjmp. The first comes before each run, and sets each arm's law. */
    ml_status (*set_arms)(void *user, uint64_t run);
    double (*pull_own)(void *user, size_t arm);
    bool (*pulled)(void *user, size_t arm, double reward); /* optional; gives whether to go on */
    void *user;
} ml_bandit_settings;

/* Start from zeroes and set the first two fields. */
typedef struct {
    ml_alloc *alloc;
    ml_bandit_settings settings;
    ml_arm *arms;
    size_t arm_count, arms_capacity;
    uint64_t runs, pulls; /* the runs that were begun, and the pulls of the last */
    bool was_stopped;
    ml_bandit_record history[ML_MOST_BANDIT_RECORDS];
    unsigned merges; /* a record spans 2 to this power of pulls */
    ml_random random;
    double normals[32]; /* they are quicker to draw together */
    size_t normals_left;
    size_t leader;
    double runner_up;          /* no other arm's estimate is greater */
    double best_mean;          /* NaN when it is not known */
    double average;            /* of all rewards, for a gradient bandit */
    double squares;            /* of the rewards' distances from their arms' averages */
    bool has_only_zero_or_one; /* for rewards */
} ml_bandit;

/* For `set_arms`: makes room for so many. */
ml_status ml_bandit_count_arms(ml_bandit *bandit, size_t count);

/* Pulls at most `budget` times; ML_PAUSED means call again. ML_INVALID when a number overflows. */
ml_status ml_bandit_step(ml_bandit *bandit, size_t budget);

void ml_bandit_close(ml_bandit *bandit);

#endif
