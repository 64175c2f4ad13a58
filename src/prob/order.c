#include "prob/order.h"

#include <string.h>

enum { MOST_ATTEMPTS = 48, MOST_HOPELESS_ATTEMPTS = 6, WORK_FOR_A_VERTEX = 300 };
static const double HOPELESS = 1e15, NOISE = 0.6;

/* Runs the statement for each member of a set, given by an expression for its word `w`. */
#define EACH_MEMBER(member, w, words, word, ...)                                                   \
    for (uint32_t w = 0; (w) < (words); (w)++) {                                                   \
        for (uint64_t bits_##w = (word); bits_##w; bits_##w &= bits_##w - 1) {                     \
            const uint32_t member = (w)*64 + (uint32_t)__builtin_ctzll(bits_##w);                  \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }

static uint64_t bit(uint32_t member)
{
    return (uint64_t)1 << member % 64;
}

static uint64_t *neighbours(const ml_bn_order *self, uint32_t vertex)
{
    return self->graph + (size_t)vertex * self->words;
}

/* Joins a vertex to the others in a set, and gives whether that made a new edge. */
static bool join(const ml_bn_order *self, uint32_t vertex, const uint64_t *set)
{
    uint64_t *own = neighbours(self, vertex), added = 0;
    own[vertex / 64] |= bit(vertex);
    for (uint32_t w = 0; w < self->words; w++) {
        added |= set[w] & ~own[w];
        own[w] |= set[w];
    }
    own[vertex / 64] &= ~bit(vertex);
    return added != 0;
}

static void marry_families(ml_bn_order *self, const ml_bn_query *query, const uint32_t *vertex_of)
{
    uint64_t *family = self->stale;
    for (uint32_t i = 0; i < query->relevant_count; i++) {
        const ml_bn_variable *variable = &query->net->variables[query->relevant[i]];
        memset(family, 0, self->words * sizeof *family);
        for (uint32_t p = 0; p <= variable->parent_count; p++) {
            uint32_t v =
                p < variable->parent_count ? variable->parents[p].variable : query->relevant[i];
            if (query->evidence[v] == ML_BN_UNKNOWN)
                family[vertex_of[v] / 64] |= bit(vertex_of[v]);
        }
        EACH_MEMBER(member, w, self->words, family[w], join(self, member, family))
    }
}

static void begin_attempt(ml_bn_order *self)
{
    memcpy(self->graph, self->moral, (size_t)self->count * self->words * sizeof *self->graph);
    memset(self->stale, 0xFF, self->words * sizeof *self->stale);
    for (uint32_t v = 0; v < self->count; v++)
        self->vertices[v].is_gone = false;
    self->placed = 0;
    self->cost = 0;
}

static uint32_t add_vertex(ml_bn_order *self, const ml_bn *net, uint32_t variable, uint32_t stage)
{
    /* A variable of one value counts as two, so that a small factor has few variables. */
    double values = ML_MAX(net->variables[variable].values, 2);
    self->vertices[self->count] = (ml_bn_vertex){variable, stage, values};
    return self->count++;
}

ml_status ml_bn_order_begin(ml_bn_order *self, const ml_bn_query *query, const uint32_t *stages,
                            ml_arena *arena)
{
    uint32_t most = query->relevant_count, *vertex_of;
    *self = (ml_bn_order){.best_cost = INFINITY, .words = most / 64 + 1};
    self->random = ml_random_seeded(1, 0);
    ML_TAKE(arena, vertex_of, query->net->count);
    ML_TAKE(arena, self->vertices, most);
    ML_TAKE(arena, self->best, most);
    ML_TAKE(arena, self->trial, most);
    ML_TAKE(arena, self->moral, most * self->words);
    ML_TAKE(arena, self->graph, most * self->words);
    ML_TAKE(arena, self->stale, self->words);
    ML_TRY(arena->status);
    for (uint32_t t = 0; t < query->target_count; t++)
        vertex_of[query->targets[t]] = UINT32_MAX;
    for (uint32_t i = 0; i < most; i++) {
        uint32_t v = query->relevant[i];
        if (query->evidence[v] == ML_BN_UNKNOWN && vertex_of[v] != UINT32_MAX)
            vertex_of[v] = add_vertex(self, query->net, v, stages[v]);
    }
    self->length = self->count;
    for (uint32_t t = 0; t < query->target_count; t++)
        vertex_of[query->targets[t]] = add_vertex(self, query->net, query->targets[t], 0);
    marry_families(self, query, vertex_of);
    memcpy(self->moral, self->graph, (size_t)self->count * self->words * sizeof *self->graph);
    begin_attempt(self);
    return ML_OK;
}

/* The size of the factor that eliminating the vertex would make, up to HOPELESS. */
static double factor_size(const ml_bn_order *self, uint32_t vertex)
{
    const uint64_t *around = neighbours(self, vertex);
    double size = 1;
    EACH_MEMBER(other, w, self->words, size < HOPELESS ? around[w] : 0,
                size *= self->vertices[other].values)
    return ML_MIN(size, HOPELESS);
}

/* Twice the edges that eliminating the vertex would add. */
static double fill(const ml_bn_order *self, uint32_t vertex, bool weighted)
{
    const uint64_t *around = neighbours(self, vertex);
    double total = 0;
    EACH_MEMBER(a, w, self->words, around[w], {
        const uint64_t *joined = neighbours(self, a);
        double own = weighted ? self->vertices[a].values : 1, apart = -own;
        EACH_MEMBER(b, x, self->words, around[x] & ~joined[x],
                    apart += weighted ? self->vertices[b].values : 1)
        total += own * apart;
    })
    return total;
}

static double score(ml_bn_order *self, uint32_t vertex)
{
    double size = factor_size(self, vertex);
    if (self->attempt == 0 || size >= HOPELESS)
        return size;
    double added = fill(self, vertex, self->attempt % 2 == 1);
    if (self->attempt > 2)
        added *= 1 + NOISE * ml_random_unit(&self->random);
    return added + size / (size + 1000); /* the smaller factor breaks a tie */
}

static uint32_t cheapest_vertex(ml_bn_order *self)
{
    ml_bn_vertex *vertices = self->vertices, best = {.stage = UINT32_MAX, .score = INFINITY};
    uint32_t chosen = 0;
    EACH_MEMBER(v, w, self->words, self->stale[w], {
        if (v < self->length && !vertices[v].is_gone)
            vertices[v].score = score(self, v);
    })
    for (uint32_t v = 0; v < self->length; v++) {
        if (vertices[v].is_gone || vertices[v].stage > best.stage)
            continue;
        if (vertices[v].stage < best.stage || vertices[v].score < best.score) {
            best = vertices[v];
            chosen = v;
        }
    }
    return chosen;
}

static void remove_vertex(ml_bn_order *self, uint32_t vertex)
{
    const uint64_t *around = neighbours(self, vertex);
    self->vertices[vertex].is_gone = true;
    memcpy(self->stale, around, self->words * sizeof *around);
    EACH_MEMBER(other, w, self->words, around[w], {
        uint64_t *beyond = neighbours(self, other);
        beyond[vertex / 64] &= ~bit(vertex);
        /* A new edge changes the fill of the vertices beside it, and not their sizes. */
        if (join(self, other, around) && self->attempt > 0) {
            for (uint32_t x = 0; x < self->words; x++)
                self->stale[x] |= beyond[x];
        }
    })
}

static bool is_worth_another_attempt(const ml_bn_order *self)
{
    double work = (double)self->length * (self->length + WORK_FOR_A_VERTEX);
    uint32_t most = isinf(self->best_cost) ? MOST_HOPELESS_ATTEMPTS : MOST_ATTEMPTS;
    return self->attempt < most && self->best_cost > work * self->attempt * self->attempt;
}

ml_status ml_bn_order_advance(ml_bn_order *self)
{
    if (self->placed < self->length) {
        uint32_t vertex = cheapest_vertex(self);
        self->cost += factor_size(self, vertex) * self->vertices[vertex].values;
        self->trial[self->placed++] = self->vertices[vertex].variable;
        if (self->cost < ML_MIN(self->best_cost, HOPELESS)) {
            remove_vertex(self, vertex);
            return ML_PAUSED;
        }
    } else {
        self->best_cost = self->cost;
        memcpy(self->best, self->trial, self->length * sizeof *self->best);
    }
    self->attempt++;
    if (!is_worth_another_attempt(self))
        return ML_OK;
    begin_attempt(self);
    return ML_PAUSED;
}
