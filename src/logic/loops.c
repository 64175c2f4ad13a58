/* Tells a search that goes round in a circle from one that is only deep.
 *
 * In each period of depth, the calls in one window are compared with the first of them. A goal that
 * comes back unchanged may still be a generator, as nat(N) :- nat(M), N is M + 1 is. So from there
 * on its answers are watched. When it comes back once more and has given no new answer meanwhile,
 * every later round can only repeat this one.
 *
 * A goal's `watch` is 0, or the hash of the window's first call, or '$watch'(Hash, Symbol, Answers)
 * with the number of new answers that there had been when the goal last came back. */
#include "logic/machine.h"

enum { MOST_ANSWERS_KEPT = 1 << 20 };

static _Noreturn void report_circle(ml_query *query)
{
    ml_query_raise(query,
                   "a goal has come back to itself unchanged, %u calls deep, with no new answer: "
                   "the search is going round in a circle.\nThe cause is left recursion (put the "
                   "recursive goal after one that narrows it down), or a cycle in the facts (keep "
                   "a list of what was visited).",
                   ML_PLACE_DEPTH(query->now.place));
}

/* The generation is part of the hash, because a loop that changes something may be getting on. */
static ml_term hash_of(ml_query *query, ml_term goal)
{
    return ML_SMALL(ml_term_variant_hash(query, goal, query->kb->generation));
}

ml_term ml_query_check_loop(ml_query *query, ml_term goal, bool first_in_window)
{
    if (!query->options.loop_check)
        return ML_NO_TERM;
    if (first_in_window) {
        query->now.watch = hash_of(query, goal);
        return ML_NO_TERM;
    }
    ml_term watch = query->now.watch, symbol = ML_SMALL(ml_id_of(ml_head(query, goal)));
    bool has_come_back = ml_tag_of(watch) == ML_TERM_COMPOUND;
    if (watch == ML_SMALL(0) || (has_come_back && ml_argument(query, watch, 2) != symbol))
        return ML_NO_TERM;
    ml_term hash = has_come_back ? ml_argument(query, watch, 1) : watch;
    if (hash_of(query, goal) != hash)
        return ML_NO_TERM;
    ml_term answers = ML_SMALL(query->loops.new_answers);
    if (has_come_back && ml_argument(query, watch, 3) == answers)
        report_circle(query);
    query->now.watch = ML_MAKE(query, WATCH, hash, symbol, answers);
    if (has_come_back)
        return ML_NO_TERM;
    return ML_MAKE(query, ANSWERED, goal, ML_SMALL(++query->loops.watches));
}

/* An answer that is too large to hash, or that has been forgotten, counts as new. */
void ml_query_note_answer(ml_query *query, ml_term answered)
{
    uint64_t hash = ml_term_variant_hash(query, answered, 0);
    bool is_new = true;
    if (query->loops.answers.count == MOST_ANSWERS_KEPT)
        ml_store_free(&query->loops.answers);
    if (hash) {
        uint32_t id;
        ml_state key = {(const uint8_t *)&hash, sizeof hash, 0};
        ml_query_check(query,
                       ml_store_add(&query->loops.answers, key, ml_state_hash(key), &id, &is_new));
    }
    query->loops.new_answers += is_new;
}
