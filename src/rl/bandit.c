#include "rl/bandit.h"

void ml_bandit_close(ml_bandit *self)
{
    ml_free(self->alloc, self->arms);
}

ml_status ml_bandit_count_arms(ml_bandit *self, size_t count)
{
    ML_TRY(ML_RESERVE(self->alloc, self->arms, self->arms_capacity, count));
    self->arm_count = count;
    return ML_OK;
}

static ml_status begin_run(ml_bandit *self)
{
    ML_TRY(self->settings.set_arms(self->settings.user, self->runs + 1));
    /* Stream 1 is the one that the script's own arms draw from. */
    self->random = ml_random_seeded(self->settings.seed, 2 + self->runs++);
    self->pulls = self->leader = 0;
    self->runner_up = INFINITY;
    self->average = self->squares = 0;
    self->has_only_zero_or_one = true;
    self->best_mean = -INFINITY;
    for (ml_arm *arm = self->arms; arm < self->arms + self->arm_count; arm++) {
        *arm = (ml_arm){arm->law, arm->mean, arm->deviation, .estimate = self->settings.initial};
        if (isnan(arm->mean) || arm->mean > self->best_mean)
            self->best_mean = arm->mean;
    }
    return ML_OK;
}

static inline double draw_normal(ml_bandit *self)
{
    if (!self->normals_left) {
        self->normals_left = ML_COUNT(self->normals);
        ml_random_normals(&self->random, self->normals, self->normals_left);
    }
    return self->normals[--self->normals_left];
}

/* Choosing. Each method gives every arm a score, and pulls the highest. */

/* Marsaglia and Tsang's method, for a shape of at least 1. */
static double draw_gamma(ml_bandit *self, double shape)
{
    double d = shape - 1.0 / 3, c = 1 / sqrt(9 * d);
    for (;;) {
        double x = draw_normal(self), root = 1 + c * x, v = root * root * root;
        double u = ml_random_unit(&self->random);
        if (root > 0 &&
            (u < 1 - 0.0331 * x * x * x * x || log(u) < x * x / 2 + d * (1 - v + log(v))))
            return d * v;
    }
}

/* A guess at the arm's mean, drawn from what its rewards leave likely. */
static double draw_belief(ml_bandit *self, const ml_arm *arm)
{
    double pulls = (double)arm->pulls;
    if (self->has_only_zero_or_one) {
        double wins = arm->average * pulls, won = draw_gamma(self, 1 + wins);
        return won / (won + draw_gamma(self, 1 + fmax(pulls - wins, 0)));
    }
    if (arm->pulls < 2)
        return INFINITY; /* the spread is learnt from two pulls of each */
    double variance = self->squares / fmax((double)self->pulls - (double)self->arm_count, 1);
    return arm->average + sqrt(variance / pulls) * draw_normal(self);
}

static inline double score(ml_bandit *self, const ml_arm *arm, double log_time)
{
    switch (self->settings.method) {
    case ML_UCB:
        if (!arm->pulls)
            return INFINITY;
        return arm->estimate + self->settings.confidence * sqrt(log_time / (double)arm->pulls);
    case ML_THOMPSON:
        return draw_belief(self, arm);
    default:
        return arm->estimate;
    }
}

static size_t choose_highest(ml_bandit *self)
{
    double log_time = self->settings.method == ML_UCB ? log((double)self->pulls + 1) : 0;
    double highest = score(self, self->arms, log_time);
    size_t best = 0, ties = 1;
    for (size_t i = 1; i < self->arm_count; i++) {
        double found = score(self, &self->arms[i], log_time);
        if (found > highest) {
            highest = found;
            best = i;
            ties = 1;
        } else if (found == highest && ml_random_below(&self->random, ++ties) == 0) {
            best = i;
        }
    }
    return best;
}

/* Sets each arm's chance to the softmax of the preferences, and draws one. */
static size_t choose_by_preference(ml_bandit *self)
{
    ml_arm *arms = self->arms;
    double greatest = -INFINITY, total = 0;
    for (size_t i = 0; i < self->arm_count; i++)
        greatest = ML_MAX(greatest, arms[i].preference);
    for (size_t i = 0; i < self->arm_count; i++)
        total += arms[i].chance = exp(arms[i].preference - greatest);
    for (size_t i = 0; i < self->arm_count; i++)
        arms[i].chance /= total;
    size_t chosen = 0;
    for (double left = ml_random_unit(&self->random);
         chosen + 1 < self->arm_count && left >= arms[chosen].chance; chosen++)
        left -= arms[chosen].chance;
    return chosen;
}

/* Most pulls leave the same arm in the lead, and then the others need not be looked at. */
static size_t choose_leader(ml_bandit *self)
{
    if (self->arms[self->leader].estimate > self->runner_up)
        return self->leader;
    self->leader = choose_highest(self);
    self->runner_up = -INFINITY;
    for (size_t i = 0; i < self->arm_count; i++)
        if (i != self->leader)
            self->runner_up = ML_MAX(self->runner_up, self->arms[i].estimate);
    return self->leader;
}

static size_t choose(ml_bandit *self)
{
    const ml_bandit_settings *settings = &self->settings;
    if (settings->method == ML_GRADIENT_BANDIT)
        return choose_by_preference(self);
    if (settings->method != ML_EPSILON_GREEDY)
        return choose_highest(self);
    if (ml_random_unit(&self->random) < ml_rl_scheduled(&settings->epsilon, self->pulls))
        return ml_random_below(&self->random, self->arm_count);
    return choose_leader(self);
}

/* Learning. */

static double draw_reward(ml_bandit *self, size_t chosen)
{
    const ml_arm *arm = &self->arms[chosen];
    if (arm->law == ML_COIN_ARM)
        return ml_random_unit(&self->random) < arm->mean;
    if (arm->law == ML_NORMAL_ARM)
        return arm->mean + arm->deviation * draw_normal(self);
    return self->settings.pull_own(self->settings.user, chosen);
}

/* A reward above the average so far raises the pulled arm's preference, and lowers the others'. */
static void move_preferences(ml_bandit *self, const ml_arm *pulled, double reward, double rate)
{
    self->average += (reward - self->average) / (double)self->pulls;
    for (ml_arm *arm = self->arms; arm < self->arms + self->arm_count; arm++)
        arm->preference += rate * (reward - self->average) * ((arm == pulled) - arm->chance);
}

static ml_status learn(ml_bandit *self, ml_arm *arm, double reward)
{
    double rate = ml_rl_scheduled(&self->settings.rate, self->pulls);
    double distance = reward - arm->average;
    arm->average += distance / (double)++arm->pulls;
    self->squares += distance * (reward - arm->average);
    self->pulls++;
    self->has_only_zero_or_one &= reward == 0 || reward == 1;
    bool is_gradient = self->settings.method == ML_GRADIENT_BANDIT;
    arm->estimate =
        isnan(rate) || is_gradient ? arm->average : arm->estimate + rate * (reward - arm->estimate);
    if (arm != &self->arms[self->leader])
        self->runner_up = ML_MAX(self->runner_up, arm->estimate);
    if (is_gradient)
        move_preferences(self, arm, reward, rate);
    return isfinite(self->squares) ? ML_OK : ML_INVALID;
}

/* When the first run fills the history, each two records become one. */
static void record(ml_bandit *self, const ml_arm *arm, double reward)
{
    ml_bandit_record *history = self->history;
    if ((self->pulls >> self->merges) == ML_MOST_BANDIT_RECORDS) {
        for (size_t i = 0; i < ML_MOST_BANDIT_RECORDS / 2; i++) {
            ml_bandit_record a = history[2 * i], b = history[2 * i + 1];
            history[i] = (ml_bandit_record){a.pulls + b.pulls, a.best_pulls + b.best_pulls,
                                            a.reward + b.reward, a.regret + b.regret};
        }
        memset(history + ML_MOST_BANDIT_RECORDS / 2, 0, sizeof self->history / 2);
        self->merges++;
    }
    ml_bandit_record *latest = &history[self->pulls >> self->merges];
    latest->pulls++;
    latest->best_pulls += arm->mean == self->best_mean;
    latest->reward += reward;
    latest->regret += self->best_mean - arm->mean;
}

static ml_status pull(ml_bandit *self)
{
    const ml_bandit_settings *settings = &self->settings;
    size_t chosen = choose(self);
    ml_arm *arm = &self->arms[chosen];
    double reward = draw_reward(self, chosen), before = arm->estimate;
    record(self, arm, reward);
    ML_TRY(learn(self, arm, reward));
    if (self->runs == 1)
        ML_TRY(ML_TRACE(settings->trace, "pull", ML_INTEGER("pull", self->pulls),
                        ML_INTEGER("arm", chosen + 1), ML_NUMBER("reward", reward),
                        ML_INTEGER("count", arm->pulls), ML_NUMBER("before", before),
                        ML_NUMBER("after", arm->estimate)));
    self->was_stopped = settings->pulled && !settings->pulled(settings->user, chosen, reward);
    return ML_OK;
}

static bool is_over(const ml_bandit *self)
{
    return self->was_stopped ||
           (self->runs == self->settings.runs && self->pulls == self->settings.pulls);
}

ml_status ml_bandit_step(ml_bandit *self, size_t budget)
{
    for (; budget > 0 && !is_over(self); budget--) {
        if (!self->runs || self->pulls == self->settings.pulls)
            ML_TRY(begin_run(self));
        ML_TRY(pull(self));
    }
    return is_over(self) ? ML_OK : ML_PAUSED;
}
