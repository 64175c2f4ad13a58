/* The textbook's WalkSAT: from a random model, take a random false clause, and flip either a random
 * symbol of it, or the one that leaves the most clauses true. */
#include "logic/propositional/inference.h"

enum { FLIPS };

typedef struct {
    ml_inference base;
    ml_occurrences occurrences;
    ml_random random;
    uint32_t *true_literals; /* by clause */
    uint32_t *false_clauses, false_count;
    uint32_t *places; /* by clause, in `false_clauses` */
    bool has_begun;
} walksat;

static void add_false(walksat *self, uint32_t index)
{
    self->places[index] = self->false_count;
    self->false_clauses[self->false_count++] = index;
}

static void remove_false(walksat *self, uint32_t index)
{
    uint32_t last = self->false_clauses[--self->false_count];
    self->false_clauses[self->places[index]] = last;
    self->places[last] = self->places[index];
}

static ml_status start(ml_inference *base)
{
    walksat *self = (walksat *)base;
    self->random = ml_random_seeded(base->settings.seed, 0);
    ML_TRY(ml_occurrences_find(base->clauses, &self->occurrences));
    ML_TRY(ML_ZEROED(base, self->true_literals, base->clauses->count));
    ML_TRY(ML_ZEROED(base, self->false_clauses, base->clauses->count));
    return ML_ZEROED(base, self->places, base->clauses->count);
}

static ml_status draw_model(walksat *self)
{
    ml_inference *base = &self->base;
    self->has_begun = true;
    for (int32_t symbol = 1; symbol <= base->clauses->symbols; symbol++) {
        base->values[symbol] = ml_random_below(&self->random, 2) ? 1 : -1;
        ML_TRY(ML_TRACE(base->trace, "draw", ML_INTEGER("literal", symbol * base->values[symbol])));
    }
    for (uint32_t index = 0; index < base->clauses->count; index++) {
        ml_disjunction clause = ml_clause_at(base->clauses, index);
        if (clause.length == 0)
            return ml_inference_conclude(base, false);
        for (uint32_t i = 0; i < clause.length; i++)
            self->true_literals[index] += ml_literal_value(base, clause.literals[i]) > 0;
        if (self->true_literals[index] == 0)
            add_false(self, index);
    }
    return ML_TRACE(base->trace, "start", ML_INTEGER("unsatisfied", self->false_count));
}

/* How many of the literal's clauses have just that many true literals. */
static int64_t clauses_with(walksat *self, int32_t literal, uint32_t true_literals)
{
    const uint32_t *starts = self->occurrences.starts + ml_literal_slot(literal);
    int64_t count = 0;
    for (uint32_t at = starts[0]; at < starts[1]; at++)
        count += self->true_literals[self->occurrences.clauses[at]] == true_literals;
    self->base.work += 1 + starts[1] - starts[0];
    return count;
}

/* Ties are drawn by lot. */
static int32_t best_literal(walksat *self, ml_disjunction clause)
{
    int64_t best_gain = INT64_MIN;
    uint64_t ties = 0;
    int32_t best = 0;
    for (uint32_t i = 0; i < clause.length; i++) {
        int32_t literal = clause.literals[i];
        int64_t gain = clauses_with(self, literal, 0) - clauses_with(self, -literal, 1);
        if (gain > best_gain) {
            best_gain = gain;
            best = literal;
            ties = 1;
        } else if (gain == best_gain && ml_random_below(&self->random, ++ties) == 0) {
            best = literal;
        }
    }
    return best;
}

static void make_true(walksat *self, int32_t literal)
{
    const uint32_t *holders = self->occurrences.clauses;
    const uint32_t *gaining = self->occurrences.starts + ml_literal_slot(literal);
    const uint32_t *losing = self->occurrences.starts + ml_literal_slot(-literal);
    self->base.values[abs(literal)] = literal < 0 ? -1 : 1;
    for (uint32_t at = gaining[0], end = gaining[1]; at < end; at++)
        if (self->true_literals[holders[at]]++ == 0)
            remove_false(self, holders[at]);
    for (uint32_t at = losing[0], end = losing[1]; at < end; at++)
        if (--self->true_literals[holders[at]] == 0)
            add_false(self, holders[at]);
    self->base.work += gaining[1] - gaining[0] + losing[1] - losing[0];
}

static ml_status move(ml_inference *base)
{
    walksat *self = (walksat *)base;
    if (!self->has_begun)
        return draw_model(self);
    if (self->false_count == 0)
        return ml_inference_conclude(base, true);
    if (base->counts[FLIPS] >= base->settings.cap)
        return ML_LIMIT;
    uint32_t index = self->false_clauses[ml_random_below(&self->random, self->false_count)];
    ml_disjunction clause = ml_clause_at(base->clauses, index);
    bool at_random = ml_random_unit(&self->random) < base->settings.noise;
    int32_t literal = at_random ? clause.literals[ml_random_below(&self->random, clause.length)]
                                : best_literal(self, clause);
    make_true(self, literal);
    base->counts[FLIPS]++;
    return ML_TRACE(base->trace, "flip", ML_INTEGER("literal", literal),
                    ML_INTEGER("clause", index + 1), ML_BOOLEAN("random", at_random),
                    ML_INTEGER("unsatisfied", self->false_count));
}

static void release(ml_inference *base)
{
    walksat *self = (walksat *)base;
    ml_occurrences_free(&self->occurrences, base->alloc);
    ml_free(base->alloc, self->true_literals);
    ml_free(base->alloc, self->false_clauses);
    ml_free(base->alloc, self->places);
}

const ml_inference_method ml_by_walksat = {
    .name = "walksat",
    .counts = {"flips"},
    .size = sizeof(walksat),
    .start = start,
    .move = move,
    .release = release,
};
