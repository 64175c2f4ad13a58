/* Forward and backward chaining. A Horn clause is a rule: its negative literals are the premises,
 * and its positive one is the conclusion. A clause with none concludes GOAL. The denial of a query
 * is such a clause, so to prove GOAL is to prove the query. */
#include "logic/propositional/inference.h"

enum { INFERENCES };
enum { GOAL = 0 };

/* Rules are known here by their numbers from 1, so that 0 is none. */
typedef struct {
    int32_t conclusion;
    uint32_t missing;      /* forward: its premises that are not yet known */
    uint32_t position;     /* backward: the literal that it has reached */
    uint32_t alternative;  /* the next rule with the same conclusion */
    uint32_t next_waiting; /* on the same premise */
} rule;

typedef struct {
    uint32_t proved_by, untried, waiting; /* rules */
    enum { UNASKED, OPEN, CLOSED } state;
    uint32_t proof_line;
} fact;

typedef struct {
    ml_inference base;
    ml_occurrences occurrences;
    rule *rules;
    fact *facts;
    int32_t *proved; /* in order; forward chaining's agenda is those from `taken` on */
    uint32_t proved_count, taken, rules_read;
    struct task {
        uint32_t rule; /* to go on with; or 0, to try the next rule for `symbol` */
        int32_t symbol;
        uint32_t depth;
    } * tasks;
    size_t task_count, tasks_capacity;
    int64_t *shown;
} chaining;

static ml_disjunction literals_of(const chaining *self, uint32_t number)
{
    return ml_clause_at(self->base.clauses, number - 1);
}

static ml_status start(ml_inference *base)
{
    chaining *self = (chaining *)base;
    const ml_clauses *clauses = base->clauses;
    size_t symbols = (size_t)clauses->symbols + 1;
    ML_TRY(ml_occurrences_find(clauses, &self->occurrences));
    ML_TRY(ML_ZEROED(base, self->rules, (size_t)clauses->count + 1));
    ML_TRY(ML_ZEROED(base, self->facts, symbols));
    ML_TRY(ML_ZEROED(base, self->proved, symbols));
    ML_TRY(ML_ZEROED(base, self->shown, symbols));
    for (uint32_t number = 1; number <= clauses->count; number++) {
        ml_disjunction clause = literals_of(self, number);
        for (uint32_t i = 0; i < clause.length; i++) {
            if (clause.literals[i] > 0)
                self->rules[number].conclusion = clause.literals[i];
            else
                self->rules[number].missing++;
        }
    }
    /* A symbol's rules are tried in order. GOAL's are tried from the last, which is the query. */
    for (uint32_t number = 1; number <= clauses->count; number++) {
        if (self->rules[number].conclusion == GOAL) {
            self->rules[number].alternative = self->facts[GOAL].untried;
            self->facts[GOAL].untried = number;
        }
    }
    for (uint32_t number = clauses->count; number > 0; number--) {
        rule *next = &self->rules[number];
        if (next->conclusion != GOAL) {
            next->alternative = self->facts[next->conclusion].untried;
            self->facts[next->conclusion].untried = number;
        }
    }
    return ML_OK;
}

static bool is_proved(const chaining *self, int32_t symbol)
{
    return self->facts[symbol].proved_by != 0;
}

static void conclude_rule(chaining *self, uint32_t number)
{
    int32_t symbol = self->rules[number].conclusion;
    self->facts[symbol].proved_by = number;
    self->proved[self->proved_count++] = symbol;
    if (symbol == GOAL)
        ml_inference_conclude(&self->base, false);
}

static ml_status report(const chaining *self, const char *kind, int32_t symbol, uint32_t number,
                        const struct task *task)
{
    return ML_TRACE(self->base.trace, kind, ML_WHEN(symbol != GOAL, ML_INTEGER("symbol", symbol)),
                    ML_WHEN(number, ML_INTEGER("clause", number)),
                    ML_WHEN(task, ML_INTEGER("depth", task->depth)));
}

/* Forward chaining. Backward chaining ends with it too, unseen, to complete a counterexample. */

static ml_status fire_if_ready(chaining *self, uint32_t number, bool is_seen)
{
    int32_t symbol = self->rules[number].conclusion;
    if (self->rules[number].missing > 0 || is_proved(self, symbol) || self->base.finished)
        return ML_OK;
    conclude_rule(self, number);
    self->base.counts[INFERENCES] += is_seen && symbol != GOAL;
    return is_seen ? report(self, "infer", symbol, number, NULL) : ML_OK;
}

static ml_status chain_forward(chaining *self, bool is_seen)
{
    ml_inference *base = &self->base;
    if (self->rules_read < base->clauses->count)
        return fire_if_ready(self, ++self->rules_read, is_seen);
    if (self->taken == self->proved_count) {
        for (int32_t symbol = 1; symbol <= base->clauses->symbols; symbol++)
            base->values[symbol] = is_proved(self, symbol) ? 1 : -1;
        return ml_inference_conclude(base, true);
    }
    int32_t symbol = self->proved[self->taken++];
    const uint32_t *starts = self->occurrences.starts + ml_literal_slot(-symbol);
    if (is_seen)
        ML_TRY(report(self, "take", symbol, 0, NULL));
    for (uint32_t at = starts[0]; at < starts[1]; at++, base->work++) {
        uint32_t number = self->occurrences.clauses[at] + 1;
        self->rules[number].missing--;
        ML_TRY(fire_if_ready(self, number, is_seen));
    }
    return ML_OK;
}

static ml_status move_forward(ml_inference *base)
{
    return chain_forward((chaining *)base, true);
}

/* Backward chaining asks for each symbol once. A rule that needs one which was asked for, but is
 * not proved, waits. It goes on if the symbol is proved later, so circles lose no proof. */

static ml_status add_task(chaining *self, struct task task)
{
    ML_TRY(ML_RESERVE(self->base.alloc, self->tasks, self->tasks_capacity, self->task_count + 1));
    self->tasks[self->task_count++] = task;
    return ML_OK;
}

static ml_status ask(chaining *self, int32_t symbol, uint32_t depth)
{
    self->facts[symbol].state = OPEN;
    return add_task(self, (struct task){0, symbol, depth});
}

static ml_status try_next_rule(chaining *self, struct task task)
{
    fact *goal = &self->facts[task.symbol];
    uint32_t number = goal->untried;
    if (goal->proved_by || !number) {
        goal->state = CLOSED;
        self->task_count--;
        return goal->proved_by ? ML_OK : report(self, "fail", task.symbol, 0, &task);
    }
    goal->untried = self->rules[number].alternative;
    ML_TRY(add_task(self, (struct task){number, task.symbol, task.depth}));
    bool is_fact = self->rules[number].missing == 0;
    return is_fact ? ML_OK : report(self, "try", task.symbol, number, &task);
}

static ml_status finish_rule(chaining *self, struct task task)
{
    conclude_rule(self, task.rule);
    self->base.counts[INFERENCES] += task.symbol != GOAL;
    uint32_t number = self->facts[task.symbol].waiting;
    for (; number; number = self->rules[number].next_waiting, self->base.work++)
        ML_TRY(add_task(self, (struct task){number, self->rules[number].conclusion, task.depth}));
    return report(self, "infer", task.symbol, task.rule, &task);
}

static ml_status go_on_with_rule(chaining *self, struct task task)
{
    rule *current = &self->rules[task.rule];
    ml_disjunction clause = literals_of(self, task.rule);
    int32_t premise = 0;
    for (; current->position < clause.length; current->position++, self->base.work++) {
        premise = -clause.literals[current->position];
        if (premise > 0 && !is_proved(self, premise))
            break;
    }
    bool is_complete = current->position == clause.length,
         is_needed = !is_proved(self, task.symbol);
    if (is_needed && !is_complete && self->facts[premise].state == UNASKED)
        return ask(self, premise, task.depth + 1);
    self->task_count--;
    if (!is_needed)
        return ML_OK;
    if (is_complete)
        return finish_rule(self, task);
    current->next_waiting = self->facts[premise].waiting;
    self->facts[premise].waiting = task.rule;
    return report(self, self->facts[premise].state == OPEN ? "circle" : "stuck", premise, task.rule,
                  &task);
}

static ml_status move_backward(ml_inference *base)
{
    chaining *self = (chaining *)base;
    if (self->facts[GOAL].state == UNASKED)
        return ask(self, GOAL, 0);
    if (self->task_count == 0)
        return chain_forward(self, false);
    struct task task = self->tasks[self->task_count - 1];
    return task.rule ? go_on_with_rule(self, task) : try_next_rule(self, task);
}

/* The symbols that GOAL rests on, in the order in which they were proved. */
static ml_status prove(ml_inference *base, const ml_trace *proof)
{
    chaining *self = (chaining *)base;
    self->facts[GOAL].proof_line = 1;
    for (uint32_t i = self->proved_count; i-- > 0;) {
        const fact *known = &self->facts[self->proved[i]];
        ml_disjunction clause = literals_of(self, known->proved_by);
        for (uint32_t k = 0; known->proof_line && k < clause.length; k++)
            self->facts[abs(clause.literals[k])].proof_line = 1;
    }
    for (uint32_t i = 0, line = 0; i < self->proved_count; i++) {
        int32_t symbol = self->proved[i];
        fact *known = &self->facts[symbol];
        if (!known->proof_line)
            continue;
        ml_disjunction clause = literals_of(self, known->proved_by);
        size_t premises = 0;
        for (uint32_t k = 0; k < clause.length; k++)
            if (clause.literals[k] < 0)
                self->shown[premises++] = self->facts[-clause.literals[k]].proof_line;
        known->proof_line = ++line;
        uint32_t origin = base->clauses->ends[known->proved_by - 1].origin;
        ML_TRY(ML_TRACE(proof, "infer", ML_INTEGER("number", line),
                        ML_WHEN(symbol != GOAL, ML_INTEGER("symbol", symbol)),
                        ML_INTEGER("sentence", origin + 1),
                        ML_INTEGERS("from", self->shown, premises)));
    }
    return ML_OK;
}

static void release(ml_inference *base)
{
    chaining *self = (chaining *)base;
    ml_occurrences_free(&self->occurrences, base->alloc);
    ml_free(base->alloc, self->rules);
    ml_free(base->alloc, self->facts);
    ml_free(base->alloc, self->proved);
    ml_free(base->alloc, self->tasks);
    ml_free(base->alloc, self->shown);
}

#define CHAINING(direction)                                                                        \
    {                                                                                              \
        .name = #direction, .counts = {"inferences"}, .needs_horn_clauses = true,                  \
        .size = sizeof(chaining), .start = start, .move = move_##direction, .prove = prove,        \
        .release = release,                                                                        \
    }

const ml_inference_method ml_by_forward_chaining = CHAINING(forward);
const ml_inference_method ml_by_backward_chaining = CHAINING(backward);
