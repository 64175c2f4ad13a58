#include "csp/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A range may have this many bits for each value, and an all-different this many slots for each
 * member, beyond one word of them. */
enum { BITS_PER_VALUE = 4, SLOTS_PER_MEMBER = 8, MOST_KEYS_GATHERED = 1 << 20 };

typedef struct {
    double key;
    uint32_t bit;
} keyed_bit;

/* It serves keyed_bit too, which begins with its key. */
static int compare_keys(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static ml_status sort_domain(ml_alloc *alloc, ml_csp_domain *domain)
{
    domain->sorted = ml_malloc(alloc, domain->bits, sizeof *domain->sorted);
    keyed_bit *pairs = domain->sorted ? ml_malloc(alloc, domain->bits, sizeof *pairs) : NULL;
    if (!pairs)
        return ML_NO_MEMORY;
    for (uint32_t bit = 0; bit < domain->bits; bit++)
        pairs[bit] = (keyed_bit){domain->keys[bit], bit};
    qsort(pairs, domain->bits, sizeof *pairs, compare_keys);
    bool repeats = false;
    for (uint32_t i = 0; i < domain->bits; i++) {
        domain->sorted[i] = pairs[i].bit;
        repeats |= i > 0 && pairs[i].key == pairs[i - 1].key;
    }
    ml_free(alloc, pairs);
    return repeats ? ML_INVALID : ML_OK;
}

ml_status ml_csp_add_domain(ml_csp_model *model, const double *keys, size_t count)
{
    if (count > ML_CSP_MOST)
        return ML_INVALID;
    ml_csp_domain made = {.count = (uint32_t)count, .is_whole = true};
    bool rises = true;
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(keys[i]) <= ML_CSP_LARGEST_KEY))
            return ML_INVALID;
        made.least = i ? ML_MIN(made.least, keys[i]) : keys[i];
        made.most = i ? ML_MAX(made.most, keys[i]) : keys[i];
        made.is_whole &= keys[i] == (double)(int64_t)keys[i];
        rises &= i == 0 || keys[i] > keys[i - 1];
    }
    double span = count ? made.most - made.least + 1 : 0;
    made.is_range = rises && made.is_whole && span <= ML_MAX(64, BITS_PER_VALUE * (double)count);
    made.bits = made.is_range ? (uint32_t)span : made.count;

    ML_TRY(
        ML_RESERVE(model->alloc, model->domains, model->domain_capacity, model->domain_count + 1));
    made.keys = ml_malloc(model->alloc, made.bits, sizeof *made.keys + sizeof *made.places);
    if (!made.keys)
        return ML_NO_MEMORY;
    made.places = (uint32_t *)(made.keys + made.bits);
    for (uint32_t bit = 0, place = 0; bit < made.bits; bit++) {
        made.keys[bit] = made.is_range ? made.least + bit : keys[bit];
        made.places[bit] = made.keys[bit] == keys[place] ? place++ : ML_CSP_NONE;
    }
    ml_csp_domain *domain = &model->domains[model->domain_count++];
    *domain = made;
    return rises ? ML_OK : sort_domain(model->alloc, domain);
}

ml_status ml_csp_add_variable(ml_csp_model *model, uint32_t domain)
{
    if (domain >= model->domain_count || model->variable_count == ML_CSP_MOST)
        return ML_INVALID;
    ML_TRY(ML_RESERVE(model->alloc, model->variables, model->variable_capacity,
                      model->variable_count + 1));
    model->variables[model->variable_count++] =
        (ml_csp_variable){.domain = domain, .word = (uint32_t)model->word_count};
    model->word_count += ml_csp_words_for(model->domains[domain].bits);
    return ML_OK;
}

static ml_status add_member(ml_csp_model *model, ml_csp_kind kind, uint32_t variable, double amount)
{
    if (variable >= model->variable_count || !(fabs(amount) <= ML_CSP_LARGEST_KEY))
        return ML_INVALID;
    const ml_csp_domain *domain = ml_csp_domain_of(model, variable);
    bool is_offset = kind == ML_CSP_DIFFERENT && amount != 0;
    if (is_offset && !(domain->is_whole && amount == (double)(int64_t)amount))
        return ML_INVALID;
    model->members[model->member_count++] =
        (ml_csp_member){variable, model->variables[variable].word, domain->bits,
                        (int64_t)(domain->least + amount), amount};
    model->variables[variable].use_count++;
    return ML_OK;
}

ml_status ml_csp_add_constraint(ml_csp_model *model, const ml_csp_statement *statement)
{
    bool is_test = statement->kind == ML_CSP_TEST;
    if (model->constraint_count == ML_CSP_MOST || statement->count > model->variable_count ||
        statement->count >= UINT32_MAX - model->member_count ||
        (statement->count == 0 && statement->kind != ML_CSP_DIFFERENT) ||
        (is_test && statement->relation > model->relation_count))
        return ML_INVALID;
    ML_TRY(ML_RESERVE(model->alloc, model->constraints, model->constraint_capacity,
                      model->constraint_count + 1));
    ML_TRY(ML_RESERVE(model->alloc, model->members, model->member_capacity,
                      model->member_count + statement->count + 1));
    for (size_t i = 0; i < statement->count; i++) {
        double amount = statement->amounts ? statement->amounts[i] : statement->kind == ML_CSP_SUM;
        ML_TRY(add_member(model, statement->kind, statement->variables[i], amount));
    }
    if (is_test && statement->relation == model->relation_count) {
        ML_TRY(ML_RESERVE(model->alloc, model->relations, model->relation_capacity,
                          model->relation_count + 1));
        model->relations[model->relation_count++] =
            (ml_csp_relation){.constraint = (uint32_t)model->constraint_count};
    }
    model->constraints[model->constraint_count++] = (ml_csp_constraint){
        .kind = statement->kind,
        .count = (uint32_t)statement->count,
        .least = statement->least,
        .most = statement->most,
        .relation = statement->relation,
    };
    model->widest = ML_MAX(model->widest, (uint32_t)statement->count);
    return ML_OK;
}

/* Whether this member can take just the keys that the one before it can. */
static bool repeats_member(const ml_csp_model *model, const ml_csp_member *member)
{
    return member->amount == member[-1].amount && ml_csp_domain_of(model, member->variable) ==
                                                      ml_csp_domain_of(model, member[-1].variable);
}

static ml_status list_slots(ml_csp_model *model, ml_csp_constraint *constraint, double most_slots)
{
    const ml_csp_member *members = constraint->members;
    size_t total = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        uint32_t count = ml_csp_domain_of(model, members[i].variable)->count;
        if (i == 0 || !repeats_member(model, &members[i]))
            total += count;
        if (count > most_slots || total > MOST_KEYS_GATHERED)
            return ML_OK;
    }
    double *keys = constraint->slot_keys = ml_malloc(model->alloc, total, sizeof *keys);
    if (!keys)
        return ML_NO_MEMORY;
    total = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        if (i > 0 && repeats_member(model, &members[i]))
            continue;
        const ml_csp_domain *domain = ml_csp_domain_of(model, members[i].variable);
        for (uint32_t bit = 0; bit < domain->bits; bit++)
            if (domain->places[bit] != ML_CSP_NONE)
                keys[total++] = domain->keys[bit] + members[i].amount;
    }
    qsort(keys, total, sizeof *keys, compare_keys);
    for (size_t i = 0; i < total; i++)
        if (i == 0 || keys[i] != keys[constraint->slots - 1])
            keys[constraint->slots++] = keys[i];
    return ML_OK;
}

static ml_status prepare_different(ml_csp_model *model, ml_csp_constraint *constraint)
{
    double least = INFINITY, most = -INFINITY;
    bool is_whole = true;
    constraint->has_ranges = true;
    for (uint32_t i = 0; i < constraint->count; i++) {
        const ml_csp_member *member = &constraint->members[i];
        const ml_csp_domain *domain = ml_csp_domain_of(model, member->variable);
        least = ML_MIN(least, domain->least + member->amount);
        most = ML_MAX(most, domain->most + member->amount);
        is_whole &= domain->is_whole;
        constraint->has_ranges &= domain->is_range;
    }
    double most_slots = SLOTS_PER_MEMBER * (double)constraint->count + 64;
    if (constraint->count < 3)
        return ML_OK;
    if (!is_whole || most - least >= most_slots)
        return list_slots(model, constraint, most_slots);
    constraint->first_key = least;
    constraint->slots = (uint32_t)(most - least) + 1;
    return ML_OK;
}

static bool fits_relation(const ml_csp_model *model, const ml_csp_constraint *test)
{
    const ml_csp_constraint *first =
        &model->constraints[model->relations[test->relation].constraint];
    if (first->count != test->count)
        return false;
    for (uint32_t i = 0; i < test->count; i++)
        if (ml_csp_domain_of(model, first->members[i].variable) !=
            ml_csp_domain_of(model, test->members[i].variable))
            return false;
    return true;
}

static ml_status add_uses(ml_csp_model *model, uint32_t index)
{
    const ml_csp_constraint *constraint = &model->constraints[index];
    for (uint32_t position = 0; position < constraint->count; position++) {
        ml_csp_variable *variable = &model->variables[constraint->members[position].variable];
        ml_csp_use *use = &model->uses[variable->first_use + variable->use_count];
        if (variable->use_count++ > 0 && use[-1].constraint == index)
            return ML_INVALID;
        *use = (ml_csp_use){index, position};
    }
    return ML_OK;
}

ml_status ml_csp_finish(ml_csp_model *model)
{
    model->uses = ml_malloc(model->alloc, model->member_count, sizeof *model->uses);
    model->places = ml_malloc(model->alloc, model->widest, sizeof *model->places);
    if (!model->uses || !model->places)
        return ML_NO_MEMORY;
    for (uint32_t v = 0, used = 0; v < model->variable_count; v++) {
        model->variables[v].first_use = used;
        used += model->variables[v].use_count;
        model->variables[v].use_count = 0;
    }
    for (uint32_t c = 0, used = 0; c < model->constraint_count; c++) {
        ml_csp_constraint *constraint = &model->constraints[c];
        constraint->members = model->members + used;
        used += constraint->count;
        ML_TRY(add_uses(model, c));
        if (constraint->kind == ML_CSP_DIFFERENT)
            ML_TRY(prepare_different(model, constraint));
        else if (constraint->kind == ML_CSP_TEST && !fits_relation(model, constraint))
            return ML_INVALID;
        model->most_slots = ML_MAX(model->most_slots, constraint->slots);
    }
    return ML_OK;
}

void ml_csp_model_free(ml_csp_model *model)
{
    ml_alloc *alloc = model->alloc;
    for (size_t i = 0; i < model->domain_count; i++) {
        ml_free(alloc, model->domains[i].keys);
        ml_free(alloc, model->domains[i].sorted);
    }
    for (size_t i = 0; i < model->constraint_count; i++)
        ml_free(alloc, model->constraints[i].slot_keys);
    for (size_t i = 0; i < model->relation_count; i++) {
        ml_free(alloc, model->relations[i].answers);
        ml_free(alloc, model->relations[i].rows[0]);
    }
    void *blocks[] = {model->domains,   model->variables, model->constraints, model->members,
                      model->relations, model->uses,      model->places};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(alloc, blocks[i]);
    *model = (ml_csp_model){.alloc = alloc};
}

uint32_t ml_csp_rank(const ml_csp_domain *domain, double key)
{
    if (key <= domain->least)
        return 0;
    if (!(key <= domain->most))
        return domain->bits;
    if (domain->is_range)
        return (uint32_t)(ceil(key) - domain->least);
    uint32_t low = 0, high = domain->bits;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (domain->keys[ml_csp_nth(domain, middle)] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t ml_csp_bit_of(const ml_csp_domain *domain, double key)
{
    uint32_t rank = ml_csp_rank(domain, key);
    if (rank >= domain->bits || domain->keys[ml_csp_nth(domain, rank)] != key)
        return ML_CSP_NONE;
    return ml_csp_nth(domain, rank);
}

uint32_t ml_csp_slot_of(const ml_csp_constraint *constraint, double key)
{
    if (!constraint->slot_keys)
        return (uint32_t)(key - constraint->first_key);
    const double *found =
        bsearch(&key, constraint->slot_keys, constraint->slots, sizeof key, compare_keys);
    return (uint32_t)(found - constraint->slot_keys);
}
