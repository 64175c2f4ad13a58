/* Revision by trying combinations of values, which is all that can be done with a user's test. */
#include <string.h>

#include "csp/constraints.h"

/* Bytes of remembered answers: for one relation of two variables, for another, and in all. */
static const double MOST_FOR_PAIRS = 1 << 24, MOST_FOR_TUPLES = 1 << 20, MOST_REMEMBERED = 1 << 27;

enum { UNKNOWN, FORBIDDEN, ALLOWED };

/* Without the room, the test is simply asked each time. */
static void prepare(ml_csp_model *model, ml_csp_relation *relation, const ml_csp_constraint *test)
{
    const ml_csp_member *members = test->members;
    double bytes = 1, first_side = 0;
    relation->is_prepared = true;
    if (test->count == 2) {
        first_side = 2.0 * members[0].bits * ml_csp_words_for(members[1].bits);
        bytes = (first_side + 2.0 * members[1].bits * ml_csp_words_for(members[0].bits)) * 8;
    } else {
        for (uint32_t i = 0; i < test->count; i++)
            bytes *= members[i].bits;
    }
    if (!(bytes <= (test->count == 2 ? MOST_FOR_PAIRS : MOST_FOR_TUPLES)) ||
        (double)model->remembered + bytes > MOST_REMEMBERED)
        return;
    void *room = ml_calloc(model->alloc, (size_t)bytes, 1);
    if (!room)
        return;
    model->remembered += (size_t)bytes;
    if (test->count == 2) {
        relation->rows[0] = room;
        relation->rows[1] = relation->rows[0] + (size_t)first_side;
    } else {
        relation->answers = room;
    }
}

static inline ml_csp_relation *relation_of(ml_csp_model *model, const ml_csp_constraint *test)
{
    ml_csp_relation *relation = &model->relations[test->relation];
    if (!relation->is_prepared)
        prepare(model, relation, test);
    return relation;
}

/* For a value of the member on one side, and one word of the other's values: [0] has those that are
 * known to go with it, and [1] all those whose answer is known. */
static inline uint64_t *partners(const ml_csp_relation *relation, const ml_csp_constraint *test,
                                 uint32_t side, uint32_t bit, uint32_t word)
{
    size_t words = ml_csp_words_for(test->members[1 - side].bits);
    return relation->rows[side] + 2 * (bit * words + word);
}

static ml_status ask(ml_csp_model *model, const ml_csp_constraint *test, const uint32_t *tuple,
                     bool *allowed)
{
    for (uint32_t i = 0; i < test->count; i++)
        model->places[i] = ml_csp_domain_of(model, test->members[i].variable)->places[tuple[i]];
    model->checks++;
    return model->tester.call(model->tester.self, test->relation, model->places, allowed);
}

static ml_status allows_pair(ml_csp_model *model, const ml_csp_constraint *test,
                             const uint32_t *pair, bool *allowed)
{
    const ml_csp_relation *relation = &model->relations[test->relation];
    const uint64_t *known = partners(relation, test, 0, pair[0], pair[1] / 64);
    *allowed = known[0] >> pair[1] % 64 & 1;
    if (known[1] >> pair[1] % 64 & 1)
        return ML_OK;
    ML_TRY(ask(model, test, pair, allowed));
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t other = pair[1 - side];
        uint64_t *row = partners(relation, test, side, pair[side], other / 64);
        row[0] |= (uint64_t)*allowed << other % 64;
        row[1] |= UINT64_C(1) << other % 64;
    }
    return ML_OK;
}

ml_status ml_csp_allows(ml_csp_model *model, const ml_csp_constraint *constraint,
                        const uint32_t *tuple, bool *allowed)
{
    const ml_csp_member *members = constraint->members;
    if (constraint->kind == ML_CSP_SUM) {
        double total = 0;
        for (uint32_t i = 0; i < constraint->count; i++)
            total +=
                members[i].amount * ml_csp_domain_of(model, members[i].variable)->keys[tuple[i]];
        *allowed = total >= constraint->least && total <= constraint->most;
        return ML_OK;
    }
    const ml_csp_relation *relation = relation_of(model, constraint);
    if (relation->rows[0])
        return allows_pair(model, constraint, tuple, allowed);
    if (!relation->answers)
        return ask(model, constraint, tuple, allowed);
    size_t index = 0;
    for (uint32_t i = 0; i < constraint->count; i++)
        index = index * members[i].bits + tuple[i];
    if (relation->answers[index] == UNKNOWN) {
        ML_TRY(ask(model, constraint, tuple, allowed));
        relation->answers[index] = *allowed ? ALLOWED : FORBIDDEN;
    }
    *allowed = relation->answers[index] == ALLOWED;
    return ML_OK;
}

/* Of the values `*unsupported` in one word, leaves those that none of the other member's goes with.
 * A pause loses nothing, as the answers so far are remembered. */
static inline ml_status find_unsupported(ml_csp_state *state, const ml_csp_constraint *test,
                                         uint32_t side, uint32_t word, uint64_t *unsupported)
{
    const ml_csp_relation *relation = &state->model->relations[test->relation];
    const ml_csp_member *other = &test->members[1 - side];
    uint64_t unsure = 0;
    for (int pass = 0; pass < 2 && (pass == 0 || (unsure & *unsupported)); pass++) {
        for (uint32_t w = 0; w < ml_csp_words_for(other->bits); w++) {
            for (uint64_t left = state->words[other->word + w]; left; left &= left - 1) {
                uint32_t pair[2];
                pair[1 - side] = w * 64 + (uint32_t)__builtin_ctzll(left);
                const uint64_t *row = partners(relation, test, 1 - side, pair[1 - side], word);
                /* The first pass uses only what is known, and the second asks for the rest. */
                for (uint64_t asked = pass ? *unsupported & ~row[1] : 0; asked;
                     asked &= asked - 1) {
                    bool allowed;
                    pair[side] = word * 64 + (uint32_t)__builtin_ctzll(asked);
                    ML_TRY(allows_pair(state->model, test, pair, &allowed));
                    if ((state->fuel -= ML_CSP_FUEL_PER_CALL) <= 0)
                        return ML_PAUSED;
                }
                unsure |= ~row[1];
                if (!(*unsupported &= ~row[0]))
                    return ML_OK;
            }
        }
    }
    return ML_OK;
}

static ml_status revise_by_rows(ml_csp_state *state, uint32_t index, uint32_t side)
{
    const ml_csp_constraint *test = &state->model->constraints[index];
    const ml_csp_member *member = &test->members[side];
    ml_csp_cursor *cursor = &state->cursor;
    for (; cursor->word < ml_csp_words_for(member->bits); cursor->word++) {
        uint64_t unsupported = state->words[member->word + cursor->word];
        if (!unsupported)
            continue;
        ML_TRY(find_unsupported(state, test, side, cursor->word, &unsupported));
        state->fuel -= state->sizes[test->members[1 - side].variable];
        ML_TRY(ml_csp_remove(state, index, member->variable, cursor->word, unsupported));
    }
    cursor->word = 0;
    return ML_OK;
}

/* Moves to the next combination of the other members' values. After the last it gives false, and is
 * back at the first. */
static bool advance(ml_csp_state *state, const ml_csp_constraint *constraint, uint32_t position)
{
    ml_csp_cursor *cursor = &state->cursor;
    for (uint32_t i = constraint->count; i-- > 0;) {
        uint32_t variable = constraint->members[i].variable;
        if (i == position || state->sizes[variable] == 1)
            continue;
        cursor->tuple[i] = ml_csp_next(state, variable, cursor->tuple[i] + 1);
        if (cursor->tuple[i] != ML_CSP_NONE)
            return true;
        cursor->tuple[i] = cursor->firsts[i];
    }
    return false;
}

static ml_status try_word(ml_csp_state *state, const ml_csp_constraint *constraint,
                          uint32_t position)
{
    ml_csp_cursor *cursor = &state->cursor;
    while (cursor->untried) {
        bool allowed;
        uint64_t value = cursor->untried & -cursor->untried, checks = state->model->checks;
        cursor->tuple[position] = cursor->word * 64 + (uint32_t)__builtin_ctzll(value);
        ML_TRY(ml_csp_allows(state->model, constraint, cursor->tuple, &allowed));
        if (allowed) {
            memcpy(cursor->tuple, cursor->firsts, constraint->count * sizeof *cursor->tuple);
            cursor->untried ^= value;
        } else if (!advance(state, constraint, position)) {
            cursor->unsupported |= value;
            cursor->untried ^= value;
        }
        state->fuel -= constraint->count + (state->model->checks > checks) * ML_CSP_FUEL_PER_CALL;
        if (state->fuel <= 0)
            return ML_PAUSED;
    }
    return ML_OK;
}

ML_VECTORISED ml_status ml_csp_revise_by_trial(ml_csp_state *state, uint32_t index,
                                               uint32_t position)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    const ml_csp_member *member = &constraint->members[position];
    ml_csp_cursor *cursor = &state->cursor;
    if (constraint->kind == ML_CSP_TEST && relation_of(state->model, constraint)->rows[0])
        return revise_by_rows(state, index, position);
    if (!cursor->is_open) {
        for (uint32_t i = 0; i < constraint->count; i++)
            cursor->tuple[i] = cursor->firsts[i] =
                ml_csp_first(state, constraint->members[i].variable);
        cursor->is_open = true;
        cursor->untried = state->words[member->word];
    }
    for (;;) {
        ML_TRY(try_word(state, constraint, position));
        ML_TRY(ml_csp_remove(state, index, member->variable, cursor->word, cursor->unsupported));
        cursor->unsupported = 0;
        if (++cursor->word == ml_csp_words_for(member->bits))
            break;
        cursor->untried = state->words[member->word + cursor->word];
    }
    cursor->is_open = false;
    cursor->word = 0;
    return ML_OK;
}

double ml_csp_combinations(const ml_csp_state *state, const ml_csp_constraint *constraint,
                           uint32_t *open)
{
    double product = 1;
    *open = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        uint32_t size = state->sizes[constraint->members[i].variable];
        product *= size;
        *open += size > 1;
    }
    return product;
}
