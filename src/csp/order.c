#include "csp/order.h"

#include <string.h>

/* Up to here, looking at every variable is quicker than keeping a tournament. */
enum { MOST_SCANNED = 256 };
#define NEVER UINT64_MAX

/* The least rank is chosen. */
static inline uint64_t rank_of(const ml_csp_chooser *chooser, ml_csp_order order, uint32_t variable)
{
    uint64_t size = chooser->state->sizes[variable], rank = 0;
    if (order == ML_CSP_WEIGHTED) {
        float ratio = (float)(int32_t)size / chooser->weights[variable];
        uint32_t bits; /* of a positive float, which rise with it */
        memcpy(&bits, &ratio, sizeof bits);
        rank = bits;
    }
    if (order == ML_CSP_MRV || order == ML_CSP_MRV_DEGREE)
        rank = size << 32;
    if (order == ML_CSP_DEGREE || order == ML_CSP_MRV_DEGREE)
        rank |= UINT32_MAX - chooser->degrees[variable];
    bool is_done = chooser->assigned[variable] | (chooser->skips_fixed & (size == 1));
    return rank | -(uint64_t)is_done;
}

static void play_match(ml_csp_chooser *chooser, uint32_t node)
{
    uint32_t left = chooser->winners[2 * (size_t)node],
             right = chooser->winners[2 * (size_t)node + 1];
    chooser->winners[node] = chooser->ranks[right] < chooser->ranks[left] ? right : left;
}

static void update(ml_csp_chooser *chooser, uint32_t variable)
{
    if (!chooser->winners)
        return;
    uint64_t rank = rank_of(chooser, chooser->order, variable);
    if (rank == chooser->ranks[variable])
        return;
    chooser->ranks[variable] = rank;
    for (uint32_t node = (chooser->leaves + variable) / 2; node > 0; node /= 2) {
        uint32_t before = chooser->winners[node];
        play_match(chooser, node);
        if (chooser->winners[node] == before && before != variable)
            break;
    }
}

/* Adds to the degree of each variable that shares a constraint with this one. */
static void tell_neighbours(ml_csp_chooser *chooser, uint32_t variable, int change)
{
    const ml_csp_model *model = chooser->state->model;
    const ml_csp_use *uses = ml_csp_uses_of(model, variable);
    chooser->visits[variable] = ++chooser->visit;
    for (uint32_t u = 0; u < model->variables[variable].use_count; u++) {
        const ml_csp_constraint *constraint = &model->constraints[uses[u].constraint];
        for (uint32_t i = 0; i < constraint->count; i++) {
            uint32_t neighbour = constraint->members[i].variable;
            if (chooser->visits[neighbour] != chooser->visit) {
                chooser->visits[neighbour] = chooser->visit;
                chooser->degrees[neighbour] += (uint32_t)change;
                update(chooser, neighbour);
            }
        }
    }
}

static ml_status open_tournament(ml_csp_chooser *chooser)
{
    const ml_csp_model *model = chooser->state->model;
    for (chooser->leaves = 1; chooser->leaves < model->variable_count;)
        chooser->leaves *= 2;
    chooser->ranks = ml_malloc(model->alloc, chooser->leaves, sizeof *chooser->ranks);
    chooser->winners = ml_malloc(model->alloc, chooser->leaves, 2 * sizeof *chooser->winners);
    if (!chooser->ranks || !chooser->winners)
        return ML_NO_MEMORY;
    for (uint32_t v = 0; v < chooser->leaves; v++) {
        chooser->ranks[v] = v < model->variable_count ? rank_of(chooser, chooser->order, v) : NEVER;
        chooser->winners[chooser->leaves + v] = v;
    }
    for (uint32_t node = chooser->leaves - 1; node > 0; node--)
        play_match(chooser, node);
    return ML_OK;
}

ml_status ml_csp_chooser_open(ml_csp_chooser *chooser, const ml_csp_state *state,
                              ml_csp_order order, bool skips_fixed)
{
    const ml_csp_model *model = state->model;
    size_t count = model->variable_count;
    *chooser = (ml_csp_chooser){state, order, skips_fixed};
    if (!(chooser->assigned = ml_calloc(model->alloc, count, sizeof *chooser->assigned)))
        return ML_NO_MEMORY;
    if (order == ML_CSP_WEIGHTED) {
        if (!(chooser->weights = ml_malloc(model->alloc, count, sizeof *chooser->weights)))
            return ML_NO_MEMORY;
        for (uint32_t variable = 0; variable < count; variable++)
            chooser->weights[variable] = (float)model->variables[variable].use_count + 1;
    } else if (order == ML_CSP_DEGREE || order == ML_CSP_MRV_DEGREE) {
        chooser->degrees = ml_calloc(model->alloc, count, sizeof *chooser->degrees);
        chooser->visits = ml_calloc(model->alloc, count, sizeof *chooser->visits);
        if (!chooser->degrees || !chooser->visits)
            return ML_NO_MEMORY;
        for (uint32_t variable = 0; variable < count; variable++)
            tell_neighbours(chooser, variable, 1);
    }
    return count > MOST_SCANNED ? open_tournament(chooser) : ML_OK;
}

void ml_csp_chooser_free(ml_csp_chooser *chooser)
{
    void *blocks[] = {chooser->assigned, chooser->degrees, chooser->visits,
                      chooser->weights,  chooser->winners, chooser->ranks};
    for (size_t i = 0; chooser->state && i < ML_COUNT(blocks); i++)
        ml_free(chooser->state->model->alloc, blocks[i]);
}

static inline uint32_t scan(const ml_csp_chooser *chooser, ml_csp_order order)
{
    uint64_t least = NEVER;
    uint32_t best = ML_CSP_NONE;
    for (uint32_t variable = 0; variable < chooser->state->model->variable_count; variable++) {
        uint64_t rank = rank_of(chooser, order, variable);
        best = rank < least ? variable : best;
        least = ML_MIN(rank, least);
    }
    return best;
}

uint32_t ml_csp_choose(ml_csp_chooser *chooser)
{
    const ml_csp_state *state = chooser->state;
    if (!chooser->winners) /* the default order gets a loop of its own */
        return chooser->order == ML_CSP_WEIGHTED ? scan(chooser, ML_CSP_WEIGHTED)
                                                 : scan(chooser, chooser->order);
    for (; chooser->seen < state->trail_size; chooser->seen++)
        update(chooser, state->trail[chooser->seen].variable);
    return chooser->ranks[chooser->winners[1]] == NEVER ? ML_CSP_NONE : chooser->winners[1];
}

void ml_csp_set_assigned(ml_csp_chooser *chooser, uint32_t variable, bool assigned)
{
    chooser->assigned[variable] = assigned;
    update(chooser, variable);
    if (chooser->degrees)
        tell_neighbours(chooser, variable, assigned ? -1 : 1);
}

void ml_csp_blame(ml_csp_chooser *chooser, uint32_t variable)
{
    if (chooser->weights && variable != ML_CSP_NONE) {
        chooser->weights[variable]++;
        update(chooser, variable);
    }
}

void ml_csp_chooser_undo(ml_csp_chooser *chooser, size_t size_before)
{
    const ml_csp_state *state = chooser->state;
    for (size_t i = state->trail_size; chooser->winners && i < size_before; i++)
        update(chooser, state->trail[i].variable);
    chooser->seen = ML_MIN(chooser->seen, state->trail_size);
}
