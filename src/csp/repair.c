#include "csp/repair.h"

#include "csp/constraints.h"

/* A larger domain is sampled before it is scanned. */
enum { SMALL_DOMAIN = 32, VALUES_PER_SAMPLE = 4, FUEL_PER_STEP = 64 };

static uint32_t bit_at(const ml_csp_domain *domain, uint32_t place)
{
    for (uint32_t bit = place; bit < domain->bits; bit++)
        if (domain->places[bit] == place)
            return bit;
    return ML_CSP_NONE;
}

ml_status ml_csp_repair_open(ml_csp_repair *repair, ml_csp_model *model,
                             const ml_csp_repair_options *options)
{
    ml_alloc *alloc = model->alloc;
    size_t count = model->variable_count, slots = 0;
    *repair = (ml_csp_repair){model, *options};
    repair->bits = ml_malloc(alloc, count, sizeof *repair->bits);
    repair->initial = ml_malloc(alloc, count, sizeof *repair->initial);
    repair->suspects = ml_malloc(alloc, count, sizeof *repair->suspects);
    repair->is_suspect = ml_calloc(alloc, count, sizeof *repair->is_suspect);
    repair->tuple = ml_malloc(alloc, model->widest, sizeof *repair->tuple);
    repair->first_holder = ml_malloc(alloc, model->constraint_count, sizeof *repair->first_holder);
    if (!repair->bits || !repair->initial || !repair->suspects || !repair->is_suspect ||
        !repair->tuple || !repair->first_holder)
        return ML_NO_MEMORY;
    for (uint32_t variable = 0; variable < count; variable++) {
        const ml_csp_domain *domain = ml_csp_domain_of(model, variable);
        if (domain->count == 0)
            return ML_INVALID;
        repair->bits[variable] = ML_CSP_NONE;
        repair->initial[variable] =
            options->initial ? bit_at(domain, options->initial[variable]) : ML_CSP_NONE;
    }
    for (size_t c = 0; c < model->constraint_count; c++) {
        repair->first_holder[c] = slots;
        slots += model->constraints[c].slots;
    }
    repair->holders = ml_calloc(alloc, slots, sizeof *repair->holders);
    return repair->holders ? ML_OK : ML_NO_MEMORY;
}

void ml_csp_repair_free(ml_csp_repair *repair)
{
    void *blocks[] = {repair->bits,  repair->initial,      repair->suspects, repair->is_suspect,
                      repair->tuple, repair->first_holder, repair->holders};
    for (size_t i = 0; repair->model && i < ML_COUNT(blocks); i++)
        ml_free(repair->model->alloc, blocks[i]);
}

static void suspect(ml_csp_repair *repair, uint32_t variable)
{
    if (!repair->is_suspect[variable])
        repair->suspects[repair->suspect_count++] = variable;
    repair->is_suspect[variable] = true;
}

static inline double key_in(const ml_csp_model *model, const ml_csp_constraint *different,
                            const ml_csp_member *member, uint32_t bit)
{
    if (different->has_ranges)
        return (double)(member->origin + bit);
    return ml_csp_domain_of(model, member->variable)->keys[bit] + member->amount;
}

static inline ml_csp_holders *holders_of(const ml_csp_repair *repair, ml_csp_use use, uint32_t bit)
{
    const ml_csp_constraint *different = &repair->model->constraints[use.constraint];
    double key = key_in(repair->model, different, &different->members[use.position], bit);
    return &repair->holders[repair->first_holder[use.constraint] + ml_csp_slot_of(different, key)];
}

static inline uint32_t count_equal(ml_csp_repair *repair, ml_csp_use use, uint32_t bit,
                                   bool suspects_them)
{
    const ml_csp_constraint *different = &repair->model->constraints[use.constraint];
    if (different->slots) {
        const ml_csp_holders *holders = holders_of(repair, use, bit);
        if (suspects_them && holders->count == 1) /* several are suspects already */
            suspect(repair, holders->variables);
        return holders->count;
    }
    double key = key_in(repair->model, different, &different->members[use.position], bit);
    uint32_t count = 0;
    repair->fuel -= different->count;
    for (uint32_t i = 0; i < different->count; i++) {
        const ml_csp_member *member = &different->members[i];
        uint32_t held = repair->bits[member->variable];
        if (held == ML_CSP_NONE || key_in(repair->model, different, member, held) != key)
            continue;
        count++;
        if (suspects_them)
            suspect(repair, member->variable);
    }
    return count;
}

/* A sum or a test is not broken while another member has no value. */
static ml_status is_broken(ml_csp_repair *repair, ml_csp_use use, uint32_t bit, bool *broken)
{
    const ml_csp_constraint *constraint = &repair->model->constraints[use.constraint];
    *broken = false;
    for (uint32_t i = constraint->count; i-- > 0;) {
        repair->tuple[i] = i == use.position ? bit : repair->bits[constraint->members[i].variable];
        if (repair->tuple[i] == ML_CSP_NONE)
            return ML_OK;
    }
    bool allowed;
    repair->fuel -= constraint->count + ML_CSP_FUEL_PER_CALL;
    ML_TRY(ml_csp_allows(repair->model, constraint, repair->tuple, &allowed));
    *broken = !allowed;
    return ML_OK;
}

/* The conflicts that a variable with no value would have with this one. It stops counting when they
 * are more than `enough`, and can make suspects of the variables that they are with. */
static inline ml_status count_conflicts(ml_csp_repair *repair, uint32_t variable, uint32_t bit,
                                        uint64_t enough, bool suspects_them, uint64_t *count)
{
    const ml_csp_model *model = repair->model;
    const ml_csp_use *uses = ml_csp_uses_of(model, variable);
    *count = 0;
    for (uint32_t u = 0; u < model->variables[variable].use_count && *count <= enough; u++) {
        const ml_csp_constraint *constraint = &model->constraints[uses[u].constraint];
        repair->fuel--;
        if (constraint->kind == ML_CSP_DIFFERENT) {
            *count += count_equal(repair, uses[u], bit, suspects_them);
            continue;
        }
        bool broken;
        ML_TRY(is_broken(repair, uses[u], bit, &broken));
        *count += broken;
        for (uint32_t i = 0; broken && suspects_them && i < constraint->count; i++)
            suspect(repair, constraint->members[i].variable);
    }
    return ML_OK;
}

static void set_held(ml_csp_repair *repair, uint32_t variable, uint32_t bit, bool is_held)
{
    const ml_csp_model *model = repair->model;
    const ml_csp_use *uses = ml_csp_uses_of(model, variable);
    for (uint32_t u = 0; u < model->variables[variable].use_count; u++) {
        if (model->constraints[uses[u].constraint].slots) {
            ml_csp_holders *holders = holders_of(repair, uses[u], bit);
            holders->count += is_held ? 1 : UINT32_MAX;
            holders->variables ^= variable;
        }
    }
    repair->bits[variable] = is_held ? bit : ML_CSP_NONE;
}

static ml_status put_down(ml_csp_repair *repair, uint32_t variable, uint32_t bit)
{
    uint64_t count;
    ML_TRY(count_conflicts(repair, variable, bit, UINT64_MAX, true, &count));
    if (count > 0)
        suspect(repair, variable);
    repair->conflicts += count;
    set_held(repair, variable, bit, true);
    return ML_OK;
}

static uint32_t random_value(ml_csp_repair *repair, const ml_csp_domain *domain)
{
    for (;;) {
        uint32_t bit = (uint32_t)ml_random_below(&repair->options.random, domain->bits);
        if (domain->count == domain->bits || domain->places[bit] != ML_CSP_NONE)
            return bit;
    }
}

/* A sample with no conflict is as fair a choice among the best as a scan would make. */
static ml_status best_value(ml_csp_repair *repair, uint32_t variable, uint32_t *best)
{
    const ml_csp_domain *domain = ml_csp_domain_of(repair->model, variable);
    uint64_t count, fewest = UINT64_MAX, ties = 0;
    uint32_t samples = domain->count > SMALL_DOMAIN ? domain->count / VALUES_PER_SAMPLE : 0;
    for (uint32_t i = 0; i < samples; i++) {
        *best = random_value(repair, domain);
        ML_TRY(count_conflicts(repair, variable, *best, 0, false, &count));
        if (count == 0)
            return ML_OK;
    }
    for (uint32_t bit = 0; bit < domain->bits; bit++) {
        if (domain->places[bit] == ML_CSP_NONE)
            continue;
        ML_TRY(count_conflicts(repair, variable, bit, fewest, false, &count));
        if (count > fewest)
            continue;
        ties = count < fewest ? 1 : ties + 1;
        fewest = count;
        if (ties == 1 || ml_random_below(&repair->options.random, ties) == 0)
            *best = bit;
    }
    return ML_OK;
}

static ml_status place_next(ml_csp_repair *repair)
{
    uint32_t variable = repair->placed, bit = repair->initial[variable];
    if (bit == ML_CSP_NONE)
        ML_TRY(best_value(repair, variable, &bit));
    ML_TRY(put_down(repair, variable, bit));
    repair->placed++;
    return ML_TRACE(repair->options.trace, "assign", ML_CSP_INDEX("variable", variable),
                    ML_CSP_VALUE("value", repair->model, variable, bit),
                    ML_INTEGER("conflicts", repair->conflicts));
}

/* Draws a suspect. It is moved when it is in conflict, and otherwise cleared. */
static ml_status move_one(ml_csp_repair *repair)
{
    ml_random *random = &repair->options.random;
    uint32_t nth = (uint32_t)ml_random_below(random, repair->suspect_count);
    uint32_t variable = repair->suspects[nth], before = repair->bits[variable], bit = before;
    uint64_t count;
    set_held(repair, variable, before, false);
    ML_TRY(count_conflicts(repair, variable, before, UINT64_MAX, false, &count));
    if (count == 0) {
        set_held(repair, variable, before, true);
        repair->is_suspect[variable] = false;
        repair->suspects[nth] = repair->suspects[--repair->suspect_count];
        return ML_OK;
    }
    repair->conflicts -= ML_MIN(count, repair->conflicts);
    if (ml_random_unit(random) < repair->options.noise)
        bit = random_value(repair, ml_csp_domain_of(repair->model, variable));
    else
        ML_TRY(best_value(repair, variable, &bit));
    ML_TRY(put_down(repair, variable, bit));
    repair->steps++;
    return ML_TRACE(repair->options.trace, "move", ML_CSP_INDEX("variable", variable),
                    ML_CSP_VALUE("from", repair->model, variable, before),
                    ML_CSP_VALUE("value", repair->model, variable, bit),
                    ML_INTEGER("conflicts", repair->conflicts));
}

ml_status ml_csp_repair_step(ml_csp_repair *repair, size_t budget)
{
    repair->fuel = (int64_t)ML_MIN(budget, INT32_MAX) * ML_CSP_FUEL_PER_UNIT;
    for (; repair->fuel > 0; repair->fuel -= FUEL_PER_STEP) {
        if (repair->placed < repair->model->variable_count)
            ML_TRY(place_next(repair));
        else if (repair->conflicts == 0 || repair->suspect_count == 0)
            return ML_OK;
        else if (repair->steps >= repair->options.most_steps)
            return ML_LIMIT;
        else
            ML_TRY(move_one(repair));
    }
    return ML_PAUSED;
}
