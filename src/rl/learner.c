#include "rl/learner.h"

#include <float.h>

#include "rl/graph.h"

/* The falling rate is c / (c + earlier tries). It sums to infinity and its square does not, which
 * is what convergence asks for. A wrong first guess is handed back from step to step, so c must
 * grow with the horizon, the number of steps that lie ahead: then such errors fade as a power of
 * the tries, however long episodes are. SARSA must also forget how it used to explore. */
static const double LEAST_CONSTANT = 6, GREATEST_CONSTANT = 500;
static const double Q_LEARNING_HORIZONS = 2, SARSA_HORIZONS = 6;

/* A margin favours actions whose outcomes vary little. Where no state has more actions than this,
 * that does more harm than luck does, so there are no margins. */
enum { FEW_CHOICES = 8 };

/* The choice that wins in spite of its margin is still a little lucky, so a target gives up this
 * share of it. The whole margin would add up along an episode, to values that are far too low. */
static const double MARGIN_IN_TARGET = 0.1;

/* How much of a choice's q is luck. */
struct ml_noise {
    double variance, squared_error; /* of a target, and of the q that averages them */
    double errors; /* standard errors in its margin: more where more choices can be lucky */
    double last_target, last_reward;
    uint32_t last_next;
    bool is_known;
};

void ml_td_close(ml_td_learner *self)
{
    if (self->practice)
        ml_free(self->practice->world->states.alloc, self->noises);
}

ml_status ml_td_update(double *q, double rate, double target)
{
    *q += rate * (target - *q);
    return isfinite(*q) ? ML_OK : ML_INVALID;
}

/* The choice's horizon is learnt beside its q, as if each step paid 1. */
static double falling_rate(const ml_td_learner *self, ml_choice *choice, const ml_choice *ahead)
{
    double horizons = self->on_policy ? SARSA_HORIZONS : Q_LEARNING_HORIZONS;
    double constant = ML_MIN(ML_MAX(horizons * choice->horizon, LEAST_CONSTANT), GREATEST_CONSTANT);
    double rate = constant / (constant + (double)choice->tries);
    double steps = 1 + (ahead ? self->practice->world->discount * ahead->horizon : 0);
    choice->horizon += rate * (steps - choice->horizon);
    return rate;
}

/* The greatest of many noisy estimates is too high, and with little discount that error is handed
 * on and grows. So each q gets a margin, which fades as its tries add up. A world in which every
 * choice has always had the same outcome has no margins. */
static ml_status learn_margin(ml_td_learner *self, ml_outcome outcome, double target, double rate)
{
    const ml_practice *practice = self->practice;
    const ml_world *world = practice->world;
    ml_choice *choice = &world->choices[practice->choice];
    ML_TRY(
        ML_RESERVE(world->states.alloc, self->noises, self->noises_capacity, world->choice_count));
    while (self->noise_count < world->choice_count)
        self->noises[self->noise_count++].is_known = false;
    ml_noise *noise = &self->noises[practice->choice];
    double surprise = 0;
    if (!noise->is_known) {
        uint32_t choices = world->places[practice->state].choice_count;
        *noise = (ml_noise){.errors = log(choices) * log(choices) / 4, .is_known = true};
        surprise = (target - choice->q) * (target - choice->q);
    } else if (outcome.next != noise->last_next || outcome.reward != noise->last_reward) {
        /* After the same outcome as before, a new target is progress and not luck. */
        surprise = (target - noise->last_target) * (target - noise->last_target) / 2;
        self->has_met_luck = true;
    }
    noise->last_target = target;
    noise->last_reward = outcome.reward;
    noise->last_next = outcome.next;
    if (!self->has_met_luck || isinf(surprise))
        return ML_OK;
    double weight = ML_MAX(rate / 2, 1 / ((double)choice->tries + 1));
    noise->variance += weight * (surprise - noise->variance);
    noise->squared_error =
        (1 - rate) * (1 - rate) * noise->squared_error + rate * rate * noise->variance;
    /* On its way down to 0 it would be a subnormal number, with which arithmetic is slow. */
    if (noise->squared_error < DBL_MIN / DBL_EPSILON)
        noise->variance = noise->squared_error = 0;
    choice->margin = noise->errors * sqrt(noise->squared_error);
    return ML_OK;
}

/* Moves the q of the choice just taken toward its reward plus the discounted q of the choice
 * `ahead`, which is NULL at the end of an episode. */
static ml_status update(ml_td_learner *self, ml_outcome outcome, const ml_choice *ahead)
{
    const ml_practice *practice = self->practice;
    const ml_world *world = practice->world;
    ml_choice *choice = &world->choices[practice->choice];
    double later = ahead ? ahead->q - MARGIN_IN_TARGET * ahead->margin : 0;
    double before = choice->q, target = outcome.reward + world->discount * later;
    double rate = isnan(practice->rate) ? falling_rate(self, choice, ahead) : practice->rate;
    self->has_many_choices |= world->places[practice->state].choice_count > FEW_CHOICES;
    if (self->is_cautious && self->has_many_choices)
        ML_TRY(learn_margin(self, outcome, target, rate));
    choice->tries++;
    ML_TRY(ml_td_update(&choice->q, rate, target));
    return ML_TRACE(practice->settings.trace, "update", ML_STEP_FIELDS(practice, outcome),
                    ML_NUMBER("rate", rate), ML_NUMBER("target", target),
                    ML_NUMBER("before", before), ML_NUMBER("after", choice->q));
}

static ml_status begin_episode(ml_practice *practice)
{
    ML_TRY(ml_practice_begin_episode(practice));
    if (practice->under_way)
        practice->choice = ml_practice_choose(practice, &practice->world->places[practice->state]);
    return ML_OK;
}

static ml_status take_step(ml_td_learner *self)
{
    ml_practice *practice = self->practice;
    const ml_world *world = practice->world;
    ml_outcome outcome;
    const ml_place *next;
    ML_TRY(ml_practice_act(practice, &outcome, &next));
    /* SARSA looks ahead to the action that it will take, and Q-learning to the best one. */
    size_t ahead = 0;
    if (next)
        ahead = self->on_policy ? ml_practice_choose(practice, next)
                                : next->first_choice + ml_world_best(world, next);
    ML_TRY(update(self, outcome, next ? &world->choices[ahead] : NULL));
    if (next)
        practice->choice = self->on_policy ? ahead : ml_practice_choose(practice, next);
    return ml_practice_move_on(practice, outcome, !next);
}

ml_status ml_td_step(ml_td_learner *self, size_t budget)
{
    ml_practice *practice = self->practice;
    for (; budget > 0 && !ml_practice_is_over(practice); budget--)
        ML_TRY(practice->under_way ? take_step(self) : begin_episode(practice));
    return ml_practice_is_over(practice) ? ML_OK : ML_PAUSED;
}

static bool is_free(const ml_world *world, uint32_t choice)
{
    const ml_outcome *outcomes = ml_world_outcomes(world, choice);
    for (uint32_t k = 0; k < world->choices[choice].outcome_count; k++)
        if (outcomes[k].reward != 0)
            return false;
    return outcomes != NULL;
}

/* With no discount, a step into a wall has as high a q as the way to the goal, but a policy that
 * takes it earns nothing. Such states get the nearly best choice that leads on to an end. */
static void leave_free_loops(ml_world *world, ml_graph *graph, uint32_t *policy, bool *idles,
                             bool *allowed)
{
    static const double SHARES_OF_THE_BEST[] = {1 - 1e-9, 1 - 1e-6, 0.999, 0.99, 0.9, 0.5};
    for (uint32_t state = 0; state < world->states.count; state++) {
        const ml_place *place = &world->places[state];
        policy[state] = place->choice_count ? place->first_choice + place->policy : ML_STOP;
        if (place->choice_count)
            idles[policy[state]] = place->value > 0 && is_free(world, policy[state]);
    }
    ml_graph_keep_loops(graph, idles);
    ml_graph_follow(graph, policy);
    for (size_t i = 0; i < ML_COUNT(SHARES_OF_THE_BEST); i++) {
        for (size_t choice = 0; choice < world->choice_count; choice++) {
            const ml_place *place = &world->places[graph->owners[choice]];
            allowed[choice] = idles[place->first_choice + place->policy] &&
                              world->choices[choice].q >= SHARES_OF_THE_BEST[i] * place->value;
        }
        ml_graph_steer(graph, policy, allowed);
    }
    for (uint32_t state = 0; state < world->states.count; state++)
        if (policy[state] != ML_STOP)
            world->places[state].policy = policy[state] - world->places[state].first_choice;
}

static ml_status break_ties(ml_world *world)
{
    ml_alloc *alloc = world->states.alloc;
    ml_graph graph = {0};
    uint32_t *policy = ml_malloc(alloc, world->states.count, sizeof *policy);
    bool *idles = ml_calloc(alloc, world->choice_count, sizeof *idles);
    bool *allowed = ml_malloc(alloc, world->choice_count, sizeof *allowed);
    ml_status status = policy && idles && allowed ? ml_graph_open(&graph, world) : ML_NO_MEMORY;
    if (status == ML_OK)
        leave_free_loops(world, &graph, policy, idles, allowed);
    ml_graph_close(&graph);
    ml_free(alloc, policy);
    ml_free(alloc, idles);
    ml_free(alloc, allowed);
    return status;
}

/* An action that was never tried has only its first guess, so it wins only where none was tried. */
ml_status ml_td_finish(ml_td_learner *self)
{
    ml_world *world = self->practice->world;
    for (uint32_t state = 0; state < world->states.count; state++) {
        ml_place *place = &world->places[state];
        place->policy = 0;
        for (uint32_t i = 0; i < place->choice_count; i++) {
            const ml_choice *choices = world->choices + place->first_choice;
            const ml_choice *best = &choices[place->policy];
            if (choices[i].tries && (!best->tries || ml_sure_q(&choices[i]) > ml_sure_q(best)))
                place->policy = i;
            place->value = choices[place->policy].q;
        }
    }
    return world->discount < 1 ? ML_OK : break_ties(world);
}
