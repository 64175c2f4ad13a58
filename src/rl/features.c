#include "rl/features.h"

#include "rl/reader.h"

enum { MOST_KEPT_FEATURES = 1 << 20, SLACK = 100 };

static ml_alloc *alloc_of(const ml_feature_learner *self)
{
    return self->practice->world->states.alloc;
}

void ml_feature_close(ml_feature_learner *self)
{
    if (!self->practice)
        return;
    ml_store_free(&self->names);
    ml_free(alloc_of(self), self->weights);
    ml_free(alloc_of(self), self->features);
    ml_free(alloc_of(self), self->spans);
}

/* Its amount is next in `from`. */
static ml_status add_feature(ml_feature_learner *self, ml_state name, ml_reader *from)
{
    ml_alloc *alloc = self->names.alloc = alloc_of(self);
    ml_feature feature = {0};
    bool is_new;
    ml_read_amount(from, &feature.amount);
    ML_TRY(ML_RESERVE(alloc, self->weights, self->weights_capacity, (size_t)self->names.count + 1));
    ML_TRY(ml_store_add(&self->names, name, ml_state_hash(name), &feature.name, &is_new));
    if (is_new)
        self->weights[feature.name] = (ml_weight){0, INFINITY};
    if (!isnormal(feature.amount))
        return ML_OK;
    ML_TRY(ML_RESERVE(alloc, self->features, self->features_capacity, self->feature_count + 1));
    self->features[self->feature_count++] = feature;
    return ML_OK;
}

static ml_status ask_features(ml_feature_learner *self, uint32_t state, size_t choice)
{
    const ml_world_rules *rules = &self->practice->world->rules;
    ml_state encoded;
    ML_TRY(rules->features(rules->self, state, choice, &encoded));
    size_t first = self->feature_count;
    ml_reader from = {encoded.bytes};
    ml_table_head table = {0};
    ml_read_table(&from, &table);
    for (size_t i = 1; i <= table.items; i++) {
        uint8_t index[ML_CODE_MAX_SIZE];
        uint32_t size = (uint32_t)(ml_put_integer(index, (int64_t)i) - index);
        ML_TRY(add_feature(self, (ml_state){index, size, 0}, &from));
    }
    for (size_t left = ml_read_pair_count(&from, table); left > 0; left--)
        ML_TRY(add_feature(self, ml_read_value(&from), &from));
    self->spans[choice] = (ml_feature_span){first, self->feature_count - first, true};
    return ML_OK;
}

/* Sets the choice's q from the weights as they are now. */
static ml_status estimate(ml_feature_learner *self, uint32_t state, size_t choice)
{
    ml_world *world = self->practice->world;
    ML_TRY(ML_RESERVE(alloc_of(self), self->spans, self->spans_capacity, world->choice_count));
    while (self->span_count < world->choice_count)
        self->spans[self->span_count++].is_known = false;
    if (!self->spans[choice].is_known)
        ML_TRY(ask_features(self, state, choice));
    ml_feature_span span = self->spans[choice];
    double q = 0;
    for (size_t i = span.first; i < span.first + span.count; i++)
        q += self->weights[self->features[i].name].value * self->features[i].amount;
    world->choices[choice].q = q;
    return ML_OK;
}

static ml_status estimate_all(ml_feature_learner *self, uint32_t state)
{
    const ml_place *place = &self->practice->world->places[state];
    for (size_t i = 0; i < place->choice_count; i++)
        ML_TRY(estimate(self, state, place->first_choice + i));
    return ML_OK;
}

static ml_status choose(ml_feature_learner *self, uint32_t state, size_t *choice)
{
    ML_TRY(estimate_all(self, state));
    *choice = ml_practice_choose(self->practice, &self->practice->world->places[state]);
    return ML_OK;
}

/* Each feature is measured against the largest size that it has had. The step is divided by the
 * greatest squared length of any features so far, and not of these, so that all steps count alike.
 */
static void move_weights_in_units(ml_feature_learner *self, ml_feature_span span, double change)
{
    double length = 0;
    for (size_t i = span.first; i < span.first + span.count; i++) {
        ml_weight *weight = &self->weights[self->features[i].name];
        double size = fabs(self->features[i].amount);
        if (size * weight->unit > 1) {
            /* A weight that was learnt from small amounts would be far too large for this one. */
            weight->value /= size * weight->unit;
            weight->unit = 1 / size;
        }
        length += size * weight->unit * size * weight->unit;
    }
    self->longest = ML_MAX(self->longest, length);
    for (size_t i = span.first; i < span.first + span.count; i++) {
        ml_weight *weight = &self->weights[self->features[i].name];
        weight->value +=
            change / self->longest * (self->features[i].amount * weight->unit) * weight->unit;
    }
}

static ml_status trace_update(ml_feature_learner *self, ml_outcome outcome, double target)
{
    const ml_practice *practice = self->practice;
    const ml_choice *choice = &practice->world->choices[practice->choice];
    double before = choice->q, weights[ML_MOST_TRACED_WEIGHTS];
    size_t count = ML_MIN(self->names.count, ML_MOST_TRACED_WEIGHTS);
    for (size_t i = 0; i < count; i++)
        weights[i] = self->weights[i].value;
    ML_TRY(estimate(self, practice->state, practice->choice));
    return ML_TRACE(practice->settings.trace, "update", ML_STEP_FIELDS(practice, outcome),
                    ML_NUMBER("rate", practice->rate), ML_NUMBER("target", target),
                    ML_NUMBER("before", before), ML_NUMBER("after", choice->q),
                    ML_NUMBERS("weights", weights, count));
}

static ml_status update(ml_feature_learner *self, ml_outcome outcome, double target)
{
    const ml_practice *practice = self->practice;
    ML_TRY(estimate(self, practice->state, practice->choice));
    double q = practice->world->choices[practice->choice].q, change = practice->rate * (target - q);
    if (ml_practice_has_diverged(practice, q, SLACK) || !isfinite(change))
        return ML_INVALID;
    ml_feature_span span = self->spans[practice->choice];
    if (self->scales_rate)
        move_weights_in_units(self, span, change);
    else
        for (size_t i = span.first; i < span.first + span.count; i++)
            self->weights[self->features[i].name].value += change * self->features[i].amount;
    return practice->settings.trace ? trace_update(self, outcome, target) : ML_OK;
}

static ml_status take_step(ml_feature_learner *self)
{
    ml_practice *practice = self->practice;
    const ml_world *world = practice->world;
    ml_outcome outcome;
    const ml_place *next;
    ML_TRY(ml_practice_act(practice, &outcome, &next));
    size_t ahead = 0;
    double target = outcome.reward;
    if (next) {
        ML_TRY(estimate_all(self, outcome.next));
        ahead = self->on_policy ? ml_practice_choose(practice, next)
                                : next->first_choice + ml_world_best(world, next);
        target += world->discount * world->choices[ahead].q;
    }
    ML_TRY(update(self, outcome, target));
    if (next && !self->on_policy)
        ML_TRY(choose(self, outcome.next, &ahead));
    practice->choice = ahead;
    return ml_practice_move_on(practice, outcome, !next);
}

static ml_status begin_episode(ml_feature_learner *self)
{
    ml_practice *practice = self->practice;
    ML_TRY(ml_practice_begin_episode(practice));
    return practice->under_way ? choose(self, practice->state, &practice->choice) : ML_OK;
}

ml_status ml_feature_step(ml_feature_learner *self, size_t budget)
{
    ml_practice *practice = self->practice;
    for (; budget > 0 && !ml_practice_is_over(practice); budget--) {
        ML_TRY(practice->under_way ? take_step(self) : begin_episode(self));
        if (ml_practice_is_crowded(practice) || self->feature_count > MOST_KEPT_FEATURES) {
            self->feature_count = self->span_count = 0;
            ML_TRY(ml_practice_forget(practice));
        }
    }
    return ml_practice_is_over(practice) ? ML_OK : ML_PAUSED;
}
