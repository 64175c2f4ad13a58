/* Resolution. The shortest clause that waits is taken next, and dropped if a clause in use says at
 * least as much. Else it is resolved with the clauses in use, and joins them.
 *
 * Two clauses are resolved when one is a unit, or when they clash in the first symbol of both. That
 * is enough to find any contradiction, and gives far fewer clauses than trying every pair. */
#include "logic/propositional/inference.h"

enum { RESOLVENTS };
enum { QUEUES = 64 }; /* one for each length; longer clauses share the last */

/* Clauses are known here by their numbers from 1, so that 0 is none. */
typedef struct {
    uint32_t parents[2];
    int32_t symbol; /* that the parents clash in */
    uint32_t next;  /* in its queue; then, among those in use with the same first literal */
    uint32_t proof_line;
    bool is_retired; /* a unit has shortened it */
} derivation;

typedef struct {
    ml_inference base;
    ml_clauses known; /* with their literals sorted */
    ml_store seen;
    derivation *derivations;
    size_t derivations_capacity;
    struct queue {
        uint32_t first, last;
    } queues[QUEUES];
    /* By literal, of the clauses in use: the unit, those that start with it, and all its uses. */
    uint32_t *units, *starting, *last_use;
    struct use {
        uint32_t clause, previous;
    } * uses;
    size_t use_count, uses_capacity;
    bool *marks; /* by literal */
    int64_t *shown;
    uint32_t given, empty; /* how many clauses were read in; the empty clause */
} resolution;

static ml_disjunction clause_numbered(const resolution *self, uint32_t number)
{
    return ml_clause_at(&self->known, number - 1);
}

static ml_status start(ml_inference *base)
{
    resolution *self = (resolution *)base;
    size_t slots = ml_literal_slots(base->clauses);
    self->known.alloc = self->seen.alloc = base->alloc;
    self->use_count = 1;
    ML_TRY(ML_ZEROED(base, self->units, slots));
    ML_TRY(ML_ZEROED(base, self->starting, slots));
    ML_TRY(ML_ZEROED(base, self->last_use, slots));
    ML_TRY(ML_ZEROED(base, self->marks, slots));
    return ML_ZEROED(base, self->shown, slots / 2);
}

/* `numbers` are those to show for the clause and its parents. */
static ml_status report(resolution *self, const ml_trace *trace, uint32_t number,
                        const uint32_t numbers[3])
{
    ml_disjunction clause = clause_numbered(self, number);
    int32_t symbol = self->derivations[number].symbol;
    const int64_t parents[] = {ML_MIN(numbers[1], numbers[2]), ML_MAX(numbers[1], numbers[2])};
    for (uint32_t i = 0; trace && i < clause.length; i++)
        self->shown[i] = clause.literals[i];
    return ML_TRACE(
        trace, symbol ? "resolve" : "given", ML_INTEGER("number", numbers[0]),
        ML_INTEGERS("literals", self->shown, clause.length),
        ML_WHEN(!symbol, ML_INTEGER("sentence", self->known.ends[number - 1].origin + 1)),
        ML_WHEN(symbol, ML_INTEGERS("from", parents, 2)),
        ML_WHEN(symbol, ML_INTEGER("symbol", symbol)));
}

/* Queues the open clause, unless it has been seen before. */
static ml_status keep(resolution *self, derivation derived, uint32_t origin)
{
    ml_clauses *known = &self->known;
    uint32_t number = known->count + 1;
    bool is_new;
    ML_TRY(ml_clauses_close(known, origin));
    ml_disjunction clause = clause_numbered(self, number);
    ML_TRY(ml_literals_remember(&self->seen, clause.literals, clause.length, &is_new));
    self->base.work += 16 + clause.length;
    if (!is_new) {
        ml_clauses_cut(known, number - 1);
        return ML_OK;
    }
    if (derived.symbol && self->base.counts[RESOLVENTS] >= self->base.settings.cap)
        return ML_LIMIT;
    self->base.counts[RESOLVENTS] += derived.symbol != 0;
    ML_TRY(ML_RESERVE(known->alloc, self->derivations, self->derivations_capacity, number + 1));
    self->derivations[number] = derived;
    struct queue *queue = &self->queues[ML_MIN(clause.length, QUEUES - 1)];
    if (queue->first)
        self->derivations[queue->last].next = number;
    else
        queue->first = number;
    queue->last = number;
    if (clause.length == 0)
        self->empty = number;
    return report(self, self->base.trace, number,
                  (uint32_t[]){number, derived.parents[0], derived.parents[1]});
}

static ml_status read_given(resolution *self)
{
    const ml_clauses *clauses = self->base.clauses;
    uint32_t index = self->given++, start = self->known.literal_count;
    ml_disjunction clause = ml_clause_at(clauses, index);
    for (uint32_t i = 0; i < clause.length; i++)
        ML_TRY(ml_clauses_push(&self->known, clause.literals[i]));
    if (clause.length > 0)
        ml_literals_sort(self->known.literals + start, clause.length);
    return keep(self, (derivation){0}, clauses->ends[index].origin);
}

/* Merges two sorted clauses. A second clash would make the resolvent always true. */
static ml_status resolve(resolution *self, uint32_t first, uint32_t second, int32_t symbol)
{
    ml_clauses *known = &self->known;
    uint32_t a = ml_clause_start(known, first - 1), a_end = known->ends[first - 1].end;
    uint32_t b = ml_clause_start(known, second - 1), b_end = known->ends[second - 1].end;
    self->base.work += a_end - a + b_end - b;
    while (a < a_end || b < b_end) {
        int32_t left = a < a_end ? known->literals[a] : INT32_MAX;
        int32_t right = b < b_end ? known->literals[b] : INT32_MAX;
        int32_t literal = abs(left) <= abs(right) ? left : right;
        a += abs(left) == abs(literal);
        b += abs(right) == abs(literal);
        if (abs(literal) == symbol)
            continue;
        if (left == -right) {
            ml_clauses_cut(known, known->count);
            return ML_OK;
        }
        ML_TRY(ml_clauses_push(known, literal));
    }
    return keep(self, (derivation){{first, second}, symbol}, 0);
}

static bool is_all_marked(const resolution *self, ml_disjunction clause)
{
    for (uint32_t i = 0; i < clause.length; i++)
        if (!self->marks[ml_literal_slot(clause.literals[i])])
            return false;
    return true;
}

static bool is_subsumed(resolution *self, ml_disjunction clause)
{
    bool found = false;
    for (uint32_t i = 0; i < clause.length; i++)
        self->marks[ml_literal_slot(clause.literals[i])] = true;
    for (uint32_t i = 0; i < clause.length && !found; i++) {
        uint32_t other = self->starting[ml_literal_slot(clause.literals[i])];
        for (; other && !found; other = self->derivations[other].next, self->base.work += 2)
            found = is_all_marked(self, clause_numbered(self, other));
    }
    for (uint32_t i = 0; i < clause.length; i++)
        self->marks[ml_literal_slot(clause.literals[i])] = false;
    return found;
}

static ml_status put_in_use(resolution *self, uint32_t number)
{
    ml_disjunction clause = clause_numbered(self, number);
    size_t first = ml_literal_slot(clause.literals[0]);
    ML_TRY(ML_RESERVE(self->base.alloc, self->uses, self->uses_capacity,
                      self->use_count + clause.length));
    for (uint32_t i = 0; i < clause.length; i++) {
        uint32_t *last = &self->last_use[ml_literal_slot(clause.literals[i])];
        self->uses[self->use_count] = (struct use){number, *last};
        *last = (uint32_t)self->use_count++;
    }
    self->derivations[number].next = self->starting[first];
    self->starting[first] = number;
    if (clause.length == 1)
        self->units[first] = number;
    return ML_OK;
}

static ml_status work_on(resolution *self, uint32_t number)
{
    ml_disjunction clause = clause_numbered(self, number);
    if (is_subsumed(self, clause))
        return ML_OK;
    for (uint32_t i = 0; i < clause.length; i++) {
        uint32_t unit = self->units[ml_literal_slot(-clause.literals[i])];
        if (unit) /* the resolvent is part of this clause, and takes its place */
            return resolve(self, number, unit, abs(clause.literals[i]));
    }
    int32_t literal = clause.literals[0];
    bool is_unit = clause.length == 1;
    ML_TRY(put_in_use(self, number));
    uint32_t use = self->last_use[ml_literal_slot(-literal)];
    for (; use && !self->empty; use = self->uses[use].previous, self->base.work++) {
        uint32_t other = self->uses[use].clause;
        if (self->derivations[other].is_retired ||
            !(is_unit || clause_numbered(self, other).literals[0] == -literal))
            continue;
        self->derivations[other].is_retired = is_unit;
        ML_TRY(resolve(self, number, other, abs(literal)));
    }
    return ML_OK;
}

/* With nothing left to resolve, there is a model. From the last symbol to the first, make each
 * false unless a clause that starts with it then would be. */
static void build_model(resolution *self)
{
    ml_inference *base = &self->base;
    for (int32_t symbol = base->clauses->symbols; symbol >= 1; symbol--) {
        base->values[symbol] = -1;
        uint32_t number = self->starting[ml_literal_slot(symbol)];
        for (; number; number = self->derivations[number].next) {
            ml_disjunction clause = clause_numbered(self, number);
            uint32_t i = 0;
            while (i < clause.length && ml_literal_value(base, clause.literals[i]) < 0)
                i++;
            if (i == clause.length)
                base->values[symbol] = 1;
        }
    }
}

static ml_status move(ml_inference *base)
{
    resolution *self = (resolution *)base;
    if (self->empty)
        return ml_inference_conclude(base, false);
    if (self->given < base->clauses->count)
        return read_given(self);
    for (struct queue *queue = self->queues; queue < self->queues + QUEUES; queue++) {
        uint32_t number = queue->first;
        if (number) {
            queue->first = self->derivations[number].next;
            return work_on(self, number);
        }
    }
    build_model(self);
    return ml_inference_conclude(base, true);
}

/* The empty clause and its ancestors, numbered afresh. */
static ml_status prove(ml_inference *base, const ml_trace *proof)
{
    resolution *self = (resolution *)base;
    derivation *derivations = self->derivations;
    derivations[0] = (derivation){0};
    derivations[self->empty].proof_line = 1;
    for (uint32_t number = self->empty; number > 0; number--)
        if (derivations[number].proof_line && derivations[number].symbol)
            for (int i = 0; i < 2; i++)
                derivations[derivations[number].parents[i]].proof_line = 1;
    for (uint32_t number = 1, line = 0; number <= self->empty; number++) {
        derivation *derived = &derivations[number];
        if (!derived->proof_line)
            continue;
        derived->proof_line = ++line;
        ML_TRY(report(self, proof, number,
                      (uint32_t[]){line, derivations[derived->parents[0]].proof_line,
                                   derivations[derived->parents[1]].proof_line}));
    }
    return ML_OK;
}

static void release(ml_inference *base)
{
    resolution *self = (resolution *)base;
    self->known.alloc = self->seen.alloc = base->alloc;
    ml_clauses_free(&self->known);
    ml_store_free(&self->seen);
    ml_free(base->alloc, self->derivations);
    ml_free(base->alloc, self->units);
    ml_free(base->alloc, self->starting);
    ml_free(base->alloc, self->last_use);
    ml_free(base->alloc, self->uses);
    ml_free(base->alloc, self->marks);
    ml_free(base->alloc, self->shown);
}

const ml_inference_method ml_by_resolution = {
    .name = "resolution",
    .counts = {"resolvents"},
    .size = sizeof(resolution),
    .start = start,
    .move = move,
    .prove = prove,
    .release = release,
};
