#include "rl/deep.h"

/* A new net is far out when its inputs are large, and yet it may recover. */
static const double SLACK = 1e6;

static ml_alloc *alloc_of(const ml_deep_learner *self)
{
    return self->practice->world->states.alloc;
}

void ml_deep_close(ml_deep_learner *self)
{
    if (!self->practice)
        return;
    ml_updater_free(self->updater);
    ml_batch_free(self->acting);
    ml_batch_free(self->learning);
    ml_batch_free(self->valuing);
    ml_store_free(&self->actions);
    ml_buffer_free(&self->replay.bytes);
    void *blocks[] = {self->units, self->inputs,  self->q,     self->drawn,
                      self->rows,  self->targets, self->deltas};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(alloc_of(self), blocks[i]);
    ml_net_free(self->settings.net);
    ml_net_free(self->settings.target);
}

ml_status ml_deep_add_action(ml_deep_learner *self, ml_state action)
{
    self->actions.alloc = alloc_of(self);
    return ml_store_add(&self->actions, action, ml_state_hash(action), &(uint32_t){0},
                        &(bool){false});
}

ml_status ml_deep_open(ml_deep_learner *self)
{
    ml_alloc *alloc = alloc_of(self);
    ml_net *net = self->settings.net, *target = self->settings.target;
    size_t rows = self->settings.batch, inputs = ml_shape_size(net->input), outputs = net->outputs;
    if (outputs != self->actions.count || target->outputs != outputs ||
        target->weight_count != net->weight_count || ml_shape_size(target->input) != inputs)
        return ML_INVALID;
    self->replay = (ml_replay){
        .alloc = alloc, .inputs = inputs, .actions = outputs, .most = self->settings.memory};
    ml_batch_plan plan = {.rows = rows, .pool = self->settings.pool};
    ML_TRY(ml_batch_new(target, plan, &self->valuing));
    plan.learns = plan.halves = true;
    ML_TRY(ml_batch_new(net, plan, &self->learning));
    ML_TRY(ml_updater_new(net, self->learning, (ml_update_rule){ML_ADAM}, &self->updater));
    self->units = ml_calloc(alloc, inputs, sizeof(float));
    if (!self->units)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < inputs; i++)
        self->units[i] = 1;
    self->inputs = ml_calloc(alloc, inputs, sizeof(float));
    self->q = ml_calloc(alloc, outputs, sizeof(double));
    self->drawn = ml_calloc(alloc, rows, sizeof(ml_stretch));
    self->rows = ml_calloc(alloc, rows, inputs * sizeof(float));
    self->targets = ml_calloc(alloc, rows, sizeof(float));
    self->deltas = ml_calloc(alloc, rows, outputs * sizeof(float));
    bool has_all =
        self->inputs && self->q && self->drawn && self->rows && self->targets && self->deltas;
    return has_all ? ML_OK : ML_NO_MEMORY;
}

/* Learning from the memory. */

/* Adds up the rewards of a step and of those that the policy took next. A random action ends the
 * stretch, since it says nothing of what the policy would earn. */
static ml_stretch follow(const ml_deep_learner *self, size_t place)
{
    const ml_replay *replay = &self->replay;
    ml_stretch stretch = {.first = ml_replay_at(replay, place), .discount = 1};
    for (uint64_t left = self->settings.lookahead; left > 0; left--) {
        stretch.last = ml_replay_at(replay, place);
        stretch.reward += stretch.discount * stretch.last->reward;
        stretch.discount *= self->practice->world->discount;
        place = place + 1 < replay->count ? place + 1 : 0;
        if (place == replay->oldest || !ml_replay_at(replay, place)->follows_on)
            break;
    }
    return stretch;
}

/* A step's target is those rewards, plus the discounted q of the best action after them. */
static void find_targets(ml_deep_learner *self)
{
    const ml_replay *replay = &self->replay;
    size_t rows = self->settings.batch, outputs = replay->actions;
    for (size_t row = 0; row < rows; row++)
        memcpy(self->rows + row * replay->inputs, ml_next_inputs(replay, self->drawn[row].last),
               replay->inputs * sizeof(float));
    ml_batch_forward(self->valuing, self->rows, rows, false, 0);
    const float *values = ml_batch_outputs(self->valuing), *ranks = values;
    if (self->settings.is_double) {
        ml_batch_forward(self->learning, self->rows, rows, false, 0);
        ranks = ml_batch_outputs(self->learning);
    }
    ml_value_range range = ml_practice_value_range(self->practice);
    for (size_t row = 0; row < rows; row++, values += outputs, ranks += outputs) {
        const bool *allowed = ml_next_actions(replay, self->drawn[row].last);
        size_t best = outputs;
        for (size_t i = 0; i < outputs; i++)
            if (allowed[i] && (best == outputs || ranks[i] > ranks[best]))
                best = i;
        /* An impossible q would feed on itself, and grow without end. */
        double ahead =
            best < outputs ? ML_MIN(ML_MAX(values[best], range.least), range.greatest) : 0;
        self->targets[row] = (float)(self->drawn[row].reward + self->drawn[row].discount * ahead);
    }
}

/* The loss is half the squared error of the q of the action that was taken. */
static ml_status learn_from_batch(ml_deep_learner *self)
{
    ml_practice *practice = self->practice;
    const ml_replay *replay = &self->replay;
    size_t rows = self->settings.batch, outputs = replay->actions;
    for (size_t row = 0; row < rows; row++)
        self->drawn[row] = follow(self, ml_random_below(&practice->random, replay->count));
    find_targets(self);
    for (size_t row = 0; row < rows; row++)
        memcpy(self->rows + row * replay->inputs, self->drawn[row].first->inputs,
               replay->inputs * sizeof(float));
    ml_batch_forward(self->learning, self->rows, rows, true, ml_random_bits(&practice->random));
    const float *q = ml_batch_outputs(self->learning);
    memset(self->deltas, 0, rows * outputs * sizeof(float));
    double loss = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t taken = row * outputs + self->drawn[row].first->action;
        float error = q[taken] - self->targets[row];
        self->deltas[taken] = error / (float)rows;
        loss += (double)error * error / 2 / (double)rows;
    }
    if (ml_practice_has_diverged(practice, sqrt(loss), SLACK))
        return ML_INVALID;
    ml_batch_backward(self->learning, self->deltas, NULL, NULL);
    ml_update(self->updater, practice->rate);
    practice->episode.loss += loss;
    practice->episode.updates++;
    return ML_OK;
}

static ml_status learn_when_due(ml_deep_learner *self)
{
    const ml_deep_settings *settings = &self->settings;
    uint64_t steps = self->practice->steps;
    if (steps >= settings->warmup && steps % settings->learn_every == 0)
        ML_TRY(learn_from_batch(self));
    if (steps % settings->target_every == 0) {
        memcpy(settings->target->weights, settings->net->weights,
               settings->net->weight_count * sizeof(float));
        settings->target->edits++;
    }
    return ML_OK;
}

/* Acting. */

static ml_status find_output(ml_deep_learner *self, size_t choice, uint32_t *output)
{
    ml_state action = ml_world_action(self->practice->world, choice);
    *output = ml_store_find(&self->actions, action, ml_state_hash(action));
    self->unknown_choice = choice;
    return *output == ML_NO_STATE ? ML_LIMIT : ML_OK;
}

/* Sets the q of each choice at hand. */
static ml_status estimate(ml_deep_learner *self, const ml_place *place)
{
    const float *q = ml_net_forward(self->settings.net, &self->acting, self->inputs);
    if (!q)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < self->replay.actions; i++)
        self->q[i] = q[i];
    for (size_t choice = place->first_choice; choice < place->first_choice + place->choice_count;
         choice++) {
        uint32_t output;
        ML_TRY(find_output(self, choice, &output));
        self->practice->world->choices[choice].q = q[output];
    }
    return ML_OK;
}

static ml_status read_inputs(ml_deep_learner *self, uint32_t state)
{
    const ml_world_rules *rules = &self->practice->world->rules;
    ML_TRY(rules->inputs(rules->self, state, self->inputs, self->replay.inputs));
    for (size_t i = 0; i < self->replay.inputs; i++)
        self->inputs[i] /= self->units[i];
    return ML_OK;
}

/* It leaves the next state's inputs at hand. */
static ml_status remember(ml_deep_learner *self, ml_outcome outcome, const ml_place *next,
                          bool explored)
{
    ml_replay *replay = &self->replay;
    ml_experience *experience;
    ML_TRY(ml_replay_add(replay, &experience));
    ML_TRY(find_output(self, self->practice->choice, &experience->action));
    experience->follows_on = self->practice->episode.steps > 1 && !explored;
    experience->reward = (float)outcome.reward;
    memcpy(experience->inputs, self->inputs, replay->inputs * sizeof(float));
    if (!next)
        return ML_OK;
    for (size_t i = 0; i < next->choice_count; i++) {
        uint32_t output;
        ML_TRY(find_output(self, next->first_choice + i, &output));
        ml_next_actions(replay, experience)[output] = true;
    }
    ML_TRY(read_inputs(self, outcome.next));
    memcpy(ml_next_inputs(replay, experience), self->inputs, replay->inputs * sizeof(float));
    return ML_OK;
}

static ml_status take_step(ml_deep_learner *self)
{
    ml_practice *practice = self->practice;
    const ml_place *place = &practice->world->places[practice->state], *next;
    bool explores = ml_practice_explores(practice);
    if (!explores || practice->settings.trace)
        ML_TRY(estimate(self, place));
    practice->choice = explores ? ml_practice_choose_any(practice, place)
                                : ml_practice_choose_greedily(practice, place);
    ml_outcome outcome;
    ML_TRY(ml_practice_act(practice, &outcome, &next));
    ML_TRY(ML_TRACE(practice->settings.trace, "step", ML_STEP_FIELDS(practice, outcome),
                    ML_NUMBERS("q", self->q, self->replay.actions),
                    ML_BOOLEAN("explored", explores)));
    ML_TRY(remember(self, outcome, next, explores));
    ML_TRY(learn_when_due(self));
    if (next)
        practice->choice = next->first_choice;
    return ml_practice_move_on(practice, outcome, !next);
}

static ml_status begin_episode(ml_deep_learner *self)
{
    ML_TRY(ml_practice_begin_episode(self->practice));
    return self->practice->under_way ? read_inputs(self, self->practice->state) : ML_OK;
}

ml_status ml_deep_step(ml_deep_learner *self, size_t budget)
{
    ml_practice *practice = self->practice;
    for (; budget > 0 && !ml_practice_is_over(practice); budget--) {
        ML_TRY(practice->under_way ? take_step(self) : begin_episode(self));
        if (ml_practice_is_crowded(practice))
            ML_TRY(ml_practice_forget(practice));
    }
    return ml_practice_is_over(practice) ? ML_OK : ML_PAUSED;
}
