/* Sentences to clauses. Arrows and negations are rewritten on the way down, and | is distributed
 * over & on the way up, on a stack of clauses. */
#include <math.h>

#include "logic/propositional/clauses.h"

enum {
    LARGEST_PRODUCT = 16,      /* that ML_BY_DEFINITION multiplies out */
    LITERALS_TO_A_CLAUSE = 32, /* on average, in the most that distribution may add */
};

/* A part, or its negation. */
typedef struct {
    ml_part part;
    bool negated;
} signed_part;

/* Any compound is a conjunction or a disjunction of operands, or for <=>, two disjunctions. */
typedef struct {
    const ml_part *parts;
    uint32_t count;
    bool first_negated, others_negated;
    bool swapped; /* its two parts change places, as in the Q => P of P <=> Q */
} operands;

typedef struct {
    ml_sentences *sentences;
    ml_conversion way;
    ml_clauses stack, *out;
    double (*sizes)[2];  /* by compound and negation: the clauses that distribution would give */
    int32_t (*names)[2]; /* likewise: the symbol that stands for it, or 0 */
    signed_part *undefined;
    size_t undefined_count, undefined_capacity;
    struct factor {
        uint32_t first, end, chosen;
    } * factors;
    size_t factor_count, factors_capacity;
    int8_t *signs; /* by symbol, of the literals in the clause that is being written */
    double literals_left;
} converter;

static signed_part operand_at(operands all, uint32_t i)
{
    if (all.swapped)
        i = 1 - i;
    return (signed_part){all.parts[i], i == 0 ? all.first_negated : all.others_negated};
}

/* For <=>, they are those of the first of its two disjunctions. */
static operands operands_of(const converter *self, const ml_compound *compound, bool negated)
{
    operands all = {self->sentences->parts + compound->first, compound->count, negated, negated};
    if (compound->connective != ML_AND && compound->connective != ML_OR)
        all.first_negated = !negated;
    if (compound->connective == ML_IFF)
        all.others_negated = false;
    return all;
}

static operands opposite(operands all)
{
    return (operands){all.parts, all.count, !all.first_negated, !all.others_negated, true};
}

static bool is_conjunction(const ml_compound *compound, bool negated)
{
    return compound->connective == ML_NOT || (compound->connective == ML_AND) != negated;
}

static double size_of(const converter *self, signed_part item)
{
    if (item.part < ML_FIRST_COMPOUND)
        return 1;
    return self->sizes[item.part - ML_FIRST_COMPOUND][item.negated];
}

/* Sizes stop growing long before infinity, which could not be multiplied by 0. */
static double combined_size(const converter *self, operands all, bool add)
{
    double size = add ? 0 : 1;
    for (uint32_t i = 0; i < all.count; i++) {
        double next = size_of(self, operand_at(all, i));
        size = add ? size + next : size * next;
        size = ML_MIN(size, 1e100);
    }
    return size;
}

static void measure(converter *self)
{
    for (size_t i = 0; i < self->sentences->compound_count; i++) {
        const ml_compound *compound = &self->sentences->compounds[i];
        for (int negated = 0; negated < 2; negated++) {
            operands all = operands_of(self, compound, negated);
            self->sizes[i][negated] =
                compound->connective == ML_IFF
                    ? combined_size(self, all, false) + combined_size(self, opposite(all), false)
                    : combined_size(self, all, is_conjunction(compound, negated));
        }
    }
}

static ml_status push_unit(converter *self, int32_t literal)
{
    ML_TRY(ml_clauses_push(&self->stack, literal));
    return ml_clauses_close(&self->stack, 0);
}

static ml_status push_name(converter *self, signed_part item)
{
    int32_t *name = &self->names[item.part - ML_FIRST_COMPOUND][item.negated];
    if (!*name) {
        ML_TRY(ML_RESERVE(self->stack.alloc, self->undefined, self->undefined_capacity,
                          self->undefined_count + 1));
        ML_TRY(ml_symbol_auxiliary(self->sentences, name));
        self->undefined[self->undefined_count++] = item;
    }
    return push_unit(self, *name);
}

/* Moves on to the next choice of a clause from each factor, or gives false after the last. */
static bool choose_next(struct factor *factors, size_t count)
{
    while (count-- > 0) {
        if (++factors[count].chosen < factors[count].end)
            return true;
        factors[count].chosen = factors[count].first;
    }
    return false;
}

/* Replaces the factors' clauses, which are the top of the stack, with their product. */
static ml_status multiply(converter *self, struct factor *factors, size_t count)
{
    ml_clauses *stack = &self->stack;
    uint32_t bottom = factors[0].first, top = stack->count;
    do {
        for (size_t i = 0; i < count; i++) {
            uint32_t at = ml_clause_start(stack, factors[i].chosen);
            for (; at < stack->ends[factors[i].chosen].end; at++)
                ML_TRY(ml_clauses_push(stack, stack->literals[at]));
        }
        ML_TRY(ml_clauses_close(stack, 0));
        self->literals_left -= (double)(count + ml_clause_at(stack, stack->count - 1).length);
        if (self->literals_left < 0)
            return ML_LIMIT;
    } while (choose_next(factors, count));
    uint32_t to = ml_clause_start(stack, bottom), from = ml_clause_start(stack, top);
    if (stack->literals)
        memmove(stack->literals + to, stack->literals + from,
                (stack->literal_count - from) * sizeof *stack->literals);
    for (uint32_t i = top; i < stack->count; i++)
        stack->ends[bottom + i - top].end = stack->ends[i].end - (from - to);
    ml_clauses_cut(stack, bottom + stack->count - top);
    return ML_OK;
}

static ml_status push_clauses(converter *self, signed_part item);

static ml_status push_disjunction(converter *self, operands all)
{
    double size = combined_size(self, all, false);
    bool by_names = self->way == ML_BY_DEFINITION && size > LARGEST_PRODUCT;
    uint32_t bottom = self->stack.count;
    size_t first = self->factor_count;
    if (size == 0) /* an operand is true */
        return ML_OK;
    for (uint32_t i = 0; i < all.count; i++) {
        signed_part operand = operand_at(all, i);
        uint32_t start = self->stack.count;
        ML_TRY(by_names && size_of(self, operand) > 1 ? push_name(self, operand)
                                                      : push_clauses(self, operand));
        ML_TRY(ML_RESERVE(self->stack.alloc, self->factors, self->factors_capacity,
                          self->factor_count + 1));
        self->factors[self->factor_count++] = (struct factor){start, self->stack.count, start};
    }
    self->factor_count = first;
    if (self->stack.count - bottom > all.count)
        return multiply(self, self->factors + first, all.count);
    /* Each factor is one clause, and their literals already lie side by side. */
    self->stack.count = bottom;
    return ml_clauses_close(&self->stack, 0);
}

static ml_status push_clauses(converter *self, signed_part item)
{
    const ml_compound *compound = ml_compound_of(self->sentences, item.part);
    if (!compound)
        return push_unit(self, item.negated ? -item.part : item.part);
    operands all = operands_of(self, compound, item.negated);
    if (compound->connective == ML_IFF) {
        ML_TRY(push_disjunction(self, all));
        return push_disjunction(self, opposite(all));
    }
    if (!is_conjunction(compound, item.negated))
        return push_disjunction(self, all);
    for (uint32_t i = 0; i < all.count; i++)
        ML_TRY(push_clauses(self, operand_at(all, i)));
    return ML_OK;
}

/* Writes a clause out, after `condition` unless that is 0, without repeated literals. */
static ml_status write_clause(converter *self, int32_t condition, ml_disjunction clause,
                              uint32_t origin)
{
    ml_clauses *out = self->out;
    uint32_t start = out->literal_count;
    bool always_true = false;
    if (condition)
        ML_TRY(ml_clauses_push(out, condition));
    for (uint32_t i = 0; i < clause.length; i++) {
        int32_t literal = clause.literals[i];
        int8_t sign = literal < 0 ? -1 : 1, *seen = &self->signs[abs(literal)];
        always_true |= *seen == -sign;
        if (*seen == 0)
            ML_TRY(ml_clauses_push(out, literal));
        *seen = sign;
    }
    for (uint32_t i = 0; i < clause.length; i++)
        self->signs[abs(clause.literals[i])] = 0;
    if (!always_true)
        return ml_clauses_close(out, origin);
    out->literal_count = start;
    return ML_OK;
}

static ml_status write_clauses(converter *self, int32_t condition, signed_part item,
                               uint32_t origin)
{
    ml_clauses_cut(&self->stack, 0);
    ML_TRY(push_clauses(self, item));
    for (uint32_t i = 0; i < self->stack.count; i++)
        ML_TRY(write_clause(self, condition, ml_clause_at(&self->stack, i), origin));
    return ML_OK;
}

static ml_status convert(converter *self)
{
    const ml_sentences *sentences = self->sentences;
    measure(self);
    if (self->way == ML_BY_DISTRIBUTION) {
        double most = ML_MOST_DISTRIBUTED + (double)(sentences->count + sentences->part_count);
        operands roots = {sentences->roots, (uint32_t)sentences->count};
        if (combined_size(self, roots, true) > most)
            return ML_LIMIT;
        self->literals_left = LITERALS_TO_A_CLAUSE * most;
    }
    for (uint32_t origin = 0; origin < sentences->count; origin++) {
        ML_TRY(write_clauses(self, 0, (signed_part){sentences->roots[origin]}, origin));
        for (size_t i = 0; i < self->undefined_count; i++) {
            signed_part item = self->undefined[i];
            int32_t name = self->names[item.part - ML_FIRST_COMPOUND][item.negated];
            ML_TRY(write_clauses(self, -name, item, origin));
        }
        self->undefined_count = 0;
    }
    self->out->symbols = ml_symbol_count(sentences);
    return ML_OK;
}

ml_status ml_clauses_convert(ml_sentences *sentences, ml_conversion way, ml_clauses *clauses)
{
    ml_alloc *alloc = sentences->alloc;
    size_t compounds = sentences->compound_count;
    converter self = {sentences, way, {.alloc = alloc}, clauses, .literals_left = INFINITY};
    self.sizes = ml_malloc(alloc, compounds, sizeof *self.sizes);
    self.names = ml_calloc(alloc, compounds, sizeof *self.names);
    self.signs = ml_calloc(alloc, ml_sentences_word_count(sentences) + compounds, 1);
    ml_status status = self.sizes && self.names && self.signs ? convert(&self) : ML_NO_MEMORY;
    ml_clauses_free(&self.stack);
    ml_free(alloc, self.sizes);
    ml_free(alloc, self.names);
    ml_free(alloc, self.signs);
    ml_free(alloc, self.undefined);
    ml_free(alloc, self.factors);
    return status;
}
