#include "prob/gibbs.h"

#include <string.h>

/* An offer costs a fraction of a sweep, and most are refused. */
enum { MOST_TRIES = 1000000, OFFERS_IN_A_SWEEP = 6, LOCAL_OFFERS_IN_A_SWEEP = 16 };
enum { SHORTEST_CHAIN = 512 };
static const double NEARLY_ZERO = 5e-4, CHANCE_OF_A_PARENT = 0.7;

/* What a local jump does with a variable. */
enum { LEFT, WEIGHED, DRAWN };

static bool is_rigid(const ml_bn_variable *variable)
{
    return variable->has_zero || variable->least < NEARLY_ZERO;
}

ml_status ml_bn_gibbs_begin(ml_bn_gibbs *self, const ml_bn_query *query, uint64_t samples,
                            uint64_t burn_in, uint64_t seed, ml_arena *arena)
{
    const ml_bn *net = query->net;
    uint32_t most_values = 0;
    *self = (ml_bn_gibbs){
        .proposed = ML_BN_BATCH, .wanted = samples, .burn_in = burn_in, .run_length = 1};
    for (uint32_t v = 0; v < net->count; v++)
        most_values = ML_MAX(most_values, net->variables[v].values);
    ML_TAKE(arena, self->state, net->count);
    ML_TAKE(arena, self->places, net->count);
    ML_TAKE(arena, self->is_relevant, net->count);
    ML_TAKE(arena, self->rigid, net->count);
    ML_TAKE(arena, self->roles, net->count);
    ML_TAKE(arena, self->touched, net->count);
    ML_TAKE(arena, self->before, net->count);
    ML_TAKE(arena, self->chances, most_values);
    ML_TAKE(arena, self->totals, most_values);
    ML_TAKE(arena, self->counts, (uint64_t)ML_BN_MOST_RUNS * query->outcomes);
    ML_TAKE(arena, self->listed, query->relevant_count);
    ML_TRY(ml_bn_batch_open(&self->proposals, query, false, seed, arena));
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        uint32_t v = query->relevant[i];
        self->is_relevant[v] = true;
        if (is_rigid(&net->variables[v]))
            self->rigid[self->rigid_count++] = v;
    }
    return ML_OK;
}

/* Moves to the next sample of likelihood weighting, with the chance that its weight bears to the
 * weight of the present state. Gives whether it did. */
static bool offer_jump(ml_bn_gibbs *self)
{
    const ml_bn_query *query = self->proposals.query;
    if (self->proposed == ML_BN_BATCH) {
        ml_bn_batch_draw(&self->proposals);
        self->proposed = 0;
    }
    size_t sample = self->proposed++;
    ml_chance threshold = self->has_started ? ml_random_unit(&self->proposals.random) : 0;
    for (uint32_t i = 0; i < query->relevant_count && threshold != 0; i++) {
        uint32_t v = query->relevant[i];
        if (query->evidence[v] != ML_BN_UNKNOWN)
            threshold =
                ml_chance_product(threshold, query->net->variables[v].table[self->places[v]]);
    }
    if (!ml_chance_exceeds(self->proposals.weights[sample], threshold))
        return false;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        uint32_t v = query->relevant[i];
        self->state[v] = self->proposals.values[v * ML_BN_BATCH + sample];
        self->places[v] = ml_bn_row(&query->net->variables[v], self->state) + self->state[v];
    }
    return true;
}

/* Marks a variable to be drawn, with some of the ancestors that rigid tables tie it to. The choice
 * ignores the state, so a jump and its way back are chosen equally often. Gives the earliest. */
static uint32_t choose_block(ml_bn_gibbs *self, uint32_t last)
{
    const ml_bn_query *query = self->proposals.query;
    uint32_t first = last;
    self->roles[last] = query->evidence[last] == ML_BN_UNKNOWN ? DRAWN : WEIGHED;
    for (uint32_t v = last + 1; v-- > first;) {
        const ml_bn_variable *variable = &query->net->variables[v];
        if (self->roles[v] == LEFT || !is_rigid(variable))
            continue;
        for (uint32_t p = 0; p < variable->parent_count; p++) {
            uint32_t parent = variable->parents[p].variable;
            if (query->evidence[parent] == ML_BN_UNKNOWN &&
                ml_random_unit(&self->proposals.random) < CHANCE_OF_A_PARENT) {
                self->roles[parent] = DRAWN;
                first = ML_MIN(first, parent);
            }
        }
    }
    return first;
}

/* When a variable has changed, its rigid children must follow it, and the others judge the change.
 * Gives the latest variable that is marked. */
static uint32_t mark_children(ml_bn_gibbs *self, const ml_bn_variable *variable, uint32_t last)
{
    const ml_bn_query *query = self->proposals.query;
    for (uint32_t c = 0; c < variable->child_count; c++) {
        uint32_t child = variable->children[c].variable;
        if (!self->is_relevant[child] || self->roles[child] == DRAWN)
            continue;
        bool follows =
            query->evidence[child] == ML_BN_UNKNOWN && is_rigid(&query->net->variables[child]);
        self->roles[child] = follows ? DRAWN : WEIGHED;
        last = ML_MAX(last, child);
    }
    return last;
}

/* Draws a block around a rigid table from its own rows. Those cancel in the Metropolis-Hastings
 * rule, which leaves the tables just below the block. Gives whether the state changed. */
static bool offer_local_jump(ml_bn_gibbs *self)
{
    const ml_bn_variable *variables = self->proposals.query->net->variables;
    ml_random *random = &self->proposals.random;
    uint32_t last = self->rigid[ml_random_below(random, self->rigid_count)], count = 0;
    ml_chance weight = 1, threshold = ml_random_unit(random);
    bool differs = false;
    for (uint32_t v = choose_block(self, last); v <= last; v++) {
        if (self->roles[v] == LEFT)
            continue;
        const ml_bn_variable *own = &variables[v];
        uint32_t row = ml_bn_row(own, self->state);
        self->touched[count++] = v;
        self->before[v] = self->state[v];
        if (self->roles[v] == DRAWN) {
            self->state[v] =
                (int32_t)ml_pick(own->totals + row, own->values, ml_random_unit(random));
        } else {
            weight = ml_chance_product(weight, own->table[row + self->state[v]]);
            threshold = ml_chance_product(threshold, own->table[self->places[v]]);
        }
        self->roles[v] = LEFT;
        if (self->state[v] != self->before[v]) {
            differs = true;
            last = mark_children(self, own, last);
        }
    }
    bool is_taken = differs && ml_chance_exceeds(weight, threshold);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = self->touched[i];
        if (is_taken)
            self->places[v] = ml_bn_row(&variables[v], self->state) + self->state[v];
        else
            self->state[v] = self->before[v];
    }
    return is_taken;
}

/* Draws a variable given its Markov blanket: its own row, times an entry of each child's. */
static ml_status redraw(ml_bn_gibbs *self, uint32_t v, const ml_trace *trace)
{
    const ml_bn_variable *variables = self->proposals.query->net->variables, *own = &variables[v];
    uint32_t old = (uint32_t)self->state[v], values = own->values;
    ml_chance *chances = self->chances;
    for (uint32_t value = 0; value < values; value++)
        chances[value] = own->table[self->places[v] - old + value];
    for (uint32_t c = 0; c < own->child_count; c++) {
        ml_bn_link child = own->children[c];
        if (!self->is_relevant[child.variable])
            continue;
        const double *entries =
            variables[child.variable].table + (self->places[child.variable] - old * child.stride);
        for (uint32_t value = 0; value < values; value++)
            chances[value] = ml_chance_product(chances[value], entries[value * child.stride]);
    }
    ml_chances_normalise(chances, values);
    for (uint32_t value = 0; value < values; value++)
        chances[value] = ml_chance_value(chances[value]);
    ml_running_totals(chances, values, self->totals);
    uint32_t drawn = ml_pick(self->totals, values, ml_random_unit(&self->proposals.random));
    self->state[v] = (int32_t)drawn;
    self->places[v] += drawn - old;
    for (uint32_t c = 0; c < own->child_count && drawn != old; c++)
        self->places[own->children[c].variable] += (drawn - old) * own->children[c].stride;
    return ML_TRACE(trace, "draw", ML_INTEGER("variable", v),
                    ML_NUMBERS("chances", chances, values), ML_INTEGER("value", drawn));
}

static void count_state(ml_bn_gibbs *self)
{
    size_t outcomes = self->proposals.query->outcomes, half = ML_BN_MOST_RUNS / 2 * outcomes;
    if (self->drawn == ML_BN_MOST_RUNS * self->run_length) {
        for (size_t i = 0; i < half; i++) {
            const double *pair = self->counts + i + i / outcomes * outcomes;
            self->counts[i] = pair[0] + pair[outcomes];
        }
        memset(self->counts + half, 0, half * sizeof *self->counts);
        self->run_length *= 2;
    }
    size_t run = (size_t)(self->drawn++ / self->run_length);
    self->counts[run * outcomes + ml_bn_outcome(self->proposals.query, self->state, 1)]++;
}

static ml_status sweep(ml_bn_gibbs *self)
{
    const ml_bn_query *query = self->proposals.query;
    const ml_trace *trace = self->burnt == self->burn_in ? query->trace : NULL;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        if (query->evidence[query->relevant[i]] == ML_BN_UNKNOWN)
            ML_TRY(redraw(self, query->relevant[i], trace));
    }
    bool jumped = false;
    for (int offer = 0; self->rigid_count > 0 && offer < OFFERS_IN_A_SWEEP; offer++)
        jumped |= offer_jump(self);
    for (uint32_t offer = 0; offer < ML_MIN(self->rigid_count, LOCAL_OFFERS_IN_A_SWEEP); offer++)
        jumped |= offer_local_jump(self);
    if (self->burnt < self->burn_in) {
        self->burnt++;
    } else {
        count_state(self);
        if (self->drawn % ML_MAX(self->run_length, SHORTEST_CHAIN) == 0) {
            self->has_started = false;
            self->burnt = 0;
        }
    }
    if (trace)
        ml_bn_list_values(query, self->state, 1, self->listed);
    return ML_TRACE(trace, "sample", ML_INTEGERS("values", self->listed, query->relevant_count),
                    ML_BOOLEAN("jumped", jumped));
}

ml_status ml_bn_gibbs_step(ml_bn_gibbs *self, size_t budget)
{
    for (; budget > 0 && self->drawn < self->wanted; budget--) {
        if (self->has_started)
            ML_TRY(sweep(self));
        else if (++self->tries < MOST_TRIES)
            self->has_started = offer_jump(self);
        else if (self->drawn > 0) /* starts are too rare to find another, so this chain goes on */
            self->has_started = true;
        else
            return ML_OK;
    }
    return self->drawn < self->wanted ? ML_PAUSED : ML_OK;
}

void ml_bn_gibbs_estimate(const ml_bn_gibbs *self, double *shares, double *errors)
{
    size_t outcomes = self->proposals.query->outcomes;
    size_t full_runs = (size_t)(self->drawn / self->run_length);
    double drawn = (double)self->drawn, length = (double)self->run_length;
    for (size_t outcome = 0; outcome < outcomes; outcome++) {
        double count = 0, spread = 0;
        for (size_t run = 0; run < ML_BN_MOST_RUNS; run++)
            count += self->counts[run * outcomes + outcome];
        shares[outcome] = count / drawn;
        for (size_t run = 0; run < full_runs; run++) {
            double difference = self->counts[run * outcomes + outcome] / length - shares[outcome];
            spread += difference * difference;
        }
        double others = fmax((double)full_runs - 1, 1), between = spread / others;
        /* Runs that each keep to one answer show where they began, and their mean is no surer than
         * one of them. `stuck` goes from 0 for independent samples to 1 for such runs. */
        double most = shares[outcome] * (1 - shares[outcome]);
        double stuck = most > 0 ? fmin(fmax(between / most - 1 / length, 0), 1) : 0;
        double variance = between * length / drawn * (1 + others * stuck * stuck);
        /* The runs show little of a rare outcome, so assume no better than independent samples. */
        double independent = (count * (1 - shares[outcome]) + 1) / (drawn * drawn);
        errors[outcome] = sqrt(fmax(variance, independent));
    }
}
