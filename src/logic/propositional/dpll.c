/* DPLL, in the textbook's order: stop when every clause is true or one is false; else set the first
 * pure symbol; else obey the first unit clause; else choose a symbol, and try both values. */
#include "logic/propositional/inference.h"

enum { DECISIONS, PROPAGATIONS, CONFLICTS };
#define NONE UINT32_MAX

/* Numbers that may be worth a look, given out from the lowest. */
typedef struct {
    uint64_t *bits;
    size_t words, lowest_word;
} candidates;

typedef struct {
    ml_inference base;
    ml_occurrences occurrences;
    struct clause_state {
        uint32_t true_literals, not_false;
    } * states;
    uint32_t *open_uses; /* by literal: the clauses that hold it and are not yet true */
    uint32_t open_clauses, false_clause;
    candidates pure_symbols, unit_clauses;
    struct assignment {
        int32_t literal;
        bool has_alternative;
    } * trail;
    uint32_t assigned;
    int32_t first_unassigned; /* no symbol before it can be chosen */
    float *scores;            /* by literal */
} dpll;

static void add_candidate(candidates *set, uint32_t number)
{
    set->bits[number / 64] |= (uint64_t)1 << number % 64;
    set->lowest_word = ML_MIN(set->lowest_word, number / 64);
}

static uint32_t take_candidate(dpll *self, candidates *set)
{
    for (; set->lowest_word < set->words; set->lowest_word++, self->base.work++) {
        uint64_t *word = &set->bits[set->lowest_word];
        if (*word) {
            uint32_t number = (uint32_t)(set->lowest_word * 64) + (uint32_t)__builtin_ctzll(*word);
            *word &= *word - 1;
            return number;
        }
    }
    return NONE;
}

static ml_status start(ml_inference *base)
{
    dpll *self = (dpll *)base;
    const ml_clauses *clauses = base->clauses;
    self->pure_symbols.words = (size_t)clauses->symbols / 64 + 1;
    self->unit_clauses.words = clauses->count / 64 + 1;
    ML_TRY(ml_occurrences_find(clauses, &self->occurrences));
    ML_TRY(ML_ZEROED(base, self->states, clauses->count));
    ML_TRY(ML_ZEROED(base, self->open_uses, ml_literal_slots(clauses)));
    ML_TRY(ML_ZEROED(base, self->scores, ml_literal_slots(clauses)));
    ML_TRY(ML_ZEROED(base, self->trail, (size_t)clauses->symbols));
    ML_TRY(ML_ZEROED(base, self->pure_symbols.bits, self->pure_symbols.words));
    ML_TRY(ML_ZEROED(base, self->unit_clauses.bits, self->unit_clauses.words));
    self->open_clauses = clauses->count;
    self->false_clause = NONE;
    self->first_unassigned = 1;
    for (uint32_t index = 0; index < clauses->count; index++) {
        uint32_t length = self->states[index].not_false = ml_clause_at(clauses, index).length;
        if (length == 0)
            self->false_clause = ML_MIN(self->false_clause, index);
        if (length == 1)
            add_candidate(&self->unit_clauses, index);
    }
    for (uint32_t at = 0; at < clauses->literal_count; at++)
        self->open_uses[ml_literal_slot(clauses->literals[at])]++;
    for (int32_t symbol = 1; symbol <= clauses->symbols; symbol++)
        add_candidate(&self->pure_symbols, (uint32_t)symbol);
    return ML_OK;
}

static void close_clause(dpll *self, uint32_t index)
{
    ml_disjunction clause = ml_clause_at(self->base.clauses, index);
    self->open_clauses--;
    for (uint32_t i = 0; i < clause.length; i++)
        if (--self->open_uses[ml_literal_slot(clause.literals[i])] == 0)
            add_candidate(&self->pure_symbols, (uint32_t)abs(clause.literals[i]));
    self->base.work += clause.length;
}

static void reopen_clause(dpll *self, uint32_t index)
{
    ml_disjunction clause = ml_clause_at(self->base.clauses, index);
    self->open_clauses++;
    for (uint32_t i = 0; i < clause.length; i++)
        self->open_uses[ml_literal_slot(clause.literals[i])]++;
}

static void assign(dpll *self, int32_t literal, bool has_alternative)
{
    const uint32_t *starts = self->occurrences.starts, *holders = self->occurrences.clauses;
    size_t slot = ml_literal_slot(literal), against = ml_literal_slot(-literal);
    self->base.values[abs(literal)] = literal < 0 ? -1 : 1;
    self->trail[self->assigned++] = (struct assignment){literal, has_alternative};
    for (uint32_t at = starts[slot], end = starts[slot + 1]; at < end; at++)
        if (self->states[holders[at]].true_literals++ == 0)
            close_clause(self, holders[at]);
    for (uint32_t at = starts[against], end = starts[against + 1]; at < end; at++) {
        struct clause_state *state = &self->states[holders[at]];
        if (--state->not_false == 0)
            self->false_clause = ML_MIN(self->false_clause, holders[at]);
        else if (state->not_false == 1 && state->true_literals == 0)
            add_candidate(&self->unit_clauses, holders[at]);
    }
    self->base.work += starts[slot + 1] - starts[slot] + starts[against + 1] - starts[against];
}

static struct assignment undo(dpll *self)
{
    const uint32_t *starts = self->occurrences.starts, *holders = self->occurrences.clauses;
    struct assignment last = self->trail[--self->assigned];
    size_t slot = ml_literal_slot(last.literal), against = ml_literal_slot(-last.literal);
    self->base.values[abs(last.literal)] = 0;
    for (uint32_t at = starts[slot], end = starts[slot + 1]; at < end; at++)
        if (--self->states[holders[at]].true_literals == 0)
            reopen_clause(self, holders[at]);
    for (uint32_t at = starts[against], end = starts[against + 1]; at < end; at++)
        self->states[holders[at]].not_false++;
    return last;
}

/* No symbol was pure and no clause a unit when the decision was made, so none is missed now. */
static ml_status backtrack(dpll *self)
{
    ml_inference *base = &self->base;
    base->counts[CONFLICTS]++;
    ML_TRY(ML_TRACE(base->trace, "conflict", ML_INTEGER("clause", self->false_clause + 1),
                    ML_INTEGER("depth", self->assigned)));
    self->false_clause = NONE;
    self->first_unassigned = 1;
    while (self->assigned > 0) {
        struct assignment last = undo(self);
        if (last.has_alternative) {
            assign(self, -last.literal, false);
            return ML_TRACE(base->trace, "backtrack", ML_INTEGER("literal", -last.literal),
                            ML_INTEGER("depth", self->assigned));
        }
    }
    return ml_inference_conclude(base, false);
}

static bool is_used(const dpll *self, int32_t literal)
{
    return self->open_uses[ml_literal_slot(literal)] > 0;
}

static int32_t find_pure_literal(dpll *self)
{
    for (uint32_t next; (next = take_candidate(self, &self->pure_symbols)) != NONE;) {
        int32_t symbol = (int32_t)next;
        if (!self->base.values[symbol] && is_used(self, symbol) != is_used(self, -symbol))
            return is_used(self, symbol) ? symbol : -symbol;
    }
    return 0;
}

static int32_t find_unit_literal(dpll *self, uint32_t *index)
{
    while ((*index = take_candidate(self, &self->unit_clauses)) != NONE) {
        if (self->states[*index].true_literals > 0 || self->states[*index].not_false != 1)
            continue;
        const int32_t *literal = ml_clause_at(self->base.clauses, *index).literals;
        while (ml_literal_value(&self->base, *literal) != 0)
            literal++;
        return *literal;
    }
    return 0;
}

/* The first symbol that is left in a clause which is not yet true. */
static int32_t first_symbol(dpll *self)
{
    int32_t symbol = self->first_unassigned;
    while (self->base.values[symbol] || !(is_used(self, symbol) || is_used(self, -symbol)))
        symbol++;
    self->base.work += (uint64_t)(symbol - self->first_unassigned);
    return self->first_unassigned = symbol;
}

/* Counts each literal's open clauses, a short one five times as much as the next longer. The best
 * symbol is frequent both ways, so that both branches are short. */
static int32_t most_frequent_literal(dpll *self)
{
    static const float WEIGHTS[] = {0, 3125, 625, 125, 25, 5, 1};
    const ml_clauses *clauses = self->base.clauses;
    float *scores = self->scores, best_score = 0;
    memset(scores, 0, ml_literal_slots(clauses) * sizeof *scores);
    for (uint32_t index = 0; index < clauses->count; index++) {
        if (self->states[index].true_literals > 0)
            continue;
        float weight = WEIGHTS[ML_MIN(self->states[index].not_false, ML_COUNT(WEIGHTS) - 1)];
        ml_disjunction clause = ml_clause_at(clauses, index);
        for (uint32_t i = 0; i < clause.length; i++)
            scores[ml_literal_slot(clause.literals[i])] += weight;
    }
    int32_t best = 0;
    for (int32_t symbol = 1; symbol <= clauses->symbols; symbol++) {
        float yes = scores[ml_literal_slot(symbol)], no = scores[ml_literal_slot(-symbol)];
        float score = (yes + 1) * (no + 1);
        if (score > best_score && !self->base.values[symbol]) {
            best = yes >= no ? symbol : -symbol;
            best_score = score;
        }
    }
    self->base.work += clauses->literal_count + (uint64_t)clauses->symbols;
    return best;
}

static ml_status move(ml_inference *base)
{
    dpll *self = (dpll *)base;
    if (self->false_clause != NONE)
        return backtrack(self);
    if (self->open_clauses == 0)
        return ml_inference_conclude(base, true);
    uint32_t unit = NONE;
    int32_t literal = base->settings.pure ? find_pure_literal(self) : 0;
    if (!literal && base->settings.units)
        literal = find_unit_literal(self, &unit);
    bool is_decision = !literal;
    if (is_decision)
        literal = base->settings.by_frequency ? most_frequent_literal(self) : first_symbol(self);
    assign(self, literal, is_decision);
    base->counts[is_decision ? DECISIONS : PROPAGATIONS]++;
    const char *rule = unit != NONE ? "unit" : "pure";
    return ML_TRACE(base->trace, is_decision ? "decide" : rule, ML_INTEGER("literal", literal),
                    ML_WHEN(unit != NONE, ML_INTEGER("clause", unit + 1)),
                    ML_INTEGER("depth", self->assigned));
}

static void release(ml_inference *base)
{
    dpll *self = (dpll *)base;
    ml_occurrences_free(&self->occurrences, base->alloc);
    ml_free(base->alloc, self->states);
    ml_free(base->alloc, self->open_uses);
    ml_free(base->alloc, self->scores);
    ml_free(base->alloc, self->trail);
    ml_free(base->alloc, self->pure_symbols.bits);
    ml_free(base->alloc, self->unit_clauses.bits);
}

const ml_inference_method ml_by_dpll = {
    .name = "dpll",
    .counts = {"decisions", "propagations", "conflicts"},
    .size = sizeof(dpll),
    .start = start,
    .move = move,
    .release = release,
};
