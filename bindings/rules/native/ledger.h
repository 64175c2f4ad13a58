/* What the jobs of one family of rules have cost so far. It lets many short jobs add up to a reason
 * to compile, and tells whether taking up a build at the start of each has paid. */
#ifndef MLB_LEDGER_H
#define MLB_LEDGER_H
#include "support/native/support.h"

typedef struct {
    lua_Integer family; /* a hash of the places where the rules were written */
    double unreported;  /* seconds in the interpreter that the schedule has not heard of */
    double interpreted_seconds, interpreted_calls;
    double credit; /* the seconds that builds have saved, less those spent in looking for them */
    double debt;   /* the seconds spent in copying outer tables, less those that this has saved */
} mlb_ledger;

/* Rules that have run for less do not even load the code that looks for a build. */
#define MLB_SECONDS_TO_A_LOOK 0.002

/* Pushes the ledger of the functions that stand on the stack from `first` to `last`. */
mlb_ledger *mlb_push_ledger(lua_State *L, int first, int last);

/* The seconds that the interpreter would take for so many calls. */
double mlb_interpreted_cost(const mlb_ledger *ledger, uint64_t calls);
/* Each records a stretch of a job. `copies` says that the compiled code works on copies of the
 * script's data. */
void mlb_record_interpreted(mlb_ledger *ledger, double seconds, uint64_t calls);
void mlb_record_compiled(mlb_ledger *ledger, double seconds, uint64_t calls, bool copies);
/* How long the interpreter must go on before those tables are copied again. */
double mlb_seconds_to_repay(const mlb_ledger *ledger);
/* Records that the schedule was asked for a build, which took `seconds`. */
void mlb_record_look(mlb_ledger *ledger, double seconds, bool gave_build);

#endif
