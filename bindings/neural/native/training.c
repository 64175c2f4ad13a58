/* One run of training. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "neural/native/neural.h"
#include "neural/trainer.h"

enum { NET = 1, EXAMPLES, VALIDATION, OPTIONS, HISTORY, CALLBACK };
enum { LONGEST_RUN = INT32_MAX };

typedef struct {
    lua_State *L;
    ml_trainer *trainer;
    bool classifies, stream, validates;
    lua_Integer epochs_before, steps_before;
} run;

static void release_run(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    run *self = payload;
    if (self->trainer)
        ml_trainer_finish(self->trainer);
    ml_trainer_free(self->trainer);
}

static void set_tally(const run *self, ml_tally tally, const char *loss, const char *accuracy)
{
    double items = (double)ML_MAX(tally.items, 1);
    mlb_set_number(self->L, loss, tally.loss / items);
    if (self->classifies)
        mlb_set_number(self->L, accuracy, (double)tally.correct / items);
}

static bool epoch_ended(void *user, const ml_epoch *epoch)
{
    const run *self = user;
    lua_State *L = self->L;
    lua_createtable(L, 0, 2 + self->classifies + 2 * self->validates);
    if (self->stream)
        mlb_set_integer(L, "step", self->steps_before + (lua_Integer)epoch->step);
    else
        mlb_set_integer(L, "epoch", self->epochs_before + (lua_Integer)epoch->epoch);
    set_tally(self, epoch->training, "loss", "accuracy");
    if (self->validates)
        set_tally(self, epoch->validation, "validation_loss", "validation_accuracy");
    lua_Integer place = self->epochs_before + (lua_Integer)epoch->epoch;
    lua_rawseti(L, HISTORY, place);
    if (lua_isnil(L, CALLBACK))
        return true;
    lua_pushvalue(L, CALLBACK);
    lua_rawgeti(L, HISTORY, place);
    lua_call(L, 1, 1);
    bool goes_on = !lua_isboolean(L, -1) || lua_toboolean(L, -1);
    lua_pop(L, 1);
    return goes_on;
}

static ml_status step(void *self, size_t budget)
{
    return ml_trainer_step(((run *)self)->trainer, budget);
}

static double describe(void *user, char *text, size_t size)
{
    const run *self = user;
    const ml_progress *progress = ml_trainer_progress(self->trainer);
    snprintf(text, size, "%s %" PRIu64 ", loss %.4g", self->stream ? "step" : "epoch",
             self->stream ? progress->step : progress->epoch + 1, progress->loss);
    return (double)progress->step / (double)progress->steps;
}

static uint64_t count_option(lua_State *L, const char *name, lua_Integer least,
                             lua_Integer otherwise)
{
    return (uint64_t)mlb_integer_field(L, OPTIONS, name, least, LONGEST_RUN, otherwise);
}

static ml_training read_options(lua_State *L)
{
    static const char *const schedules[] = {"constant", "linear", "cosine", NULL};
    return (ml_training){
        .rule = {mlb_choice_field(L, OPTIONS, "optimizer", mlb_optimizers, ML_ADAM),
                 mlb_number_field(L, OPTIONS, "momentum", 0, 1, 0),
                 mlb_number_field(L, OPTIONS, "weight_decay", 0, INFINITY, 0),
                 mlb_number_field(L, OPTIONS, "clip", 0, INFINITY, 0)},
        .rate = mlb_number_field(L, OPTIONS, "rate", 0, INFINITY, 0),
        .schedule = mlb_choice_field(L, OPTIONS, "schedule", schedules, ML_CONSTANT_RATE),
        .batch = count_option(L, "batch", 1, 1),
        .shuffle = mlb_boolean_field(L, OPTIONS, "shuffle", true),
        .epochs = count_option(L, "epochs", 0, 1),
        .steps = count_option(L, "steps", 0, 1),
        .epoch_steps = count_option(L, "every", 1, 1),
        .sequence = count_option(L, "sequence", 1, 1),
        .patience = count_option(L, "patience", 1, 0),
        .seed = mlb_seed(L, OPTIONS),
        .epochs_before = lua_rawlen(L, HISTORY),
        .pool = mlb_pool(L, OPTIONS),
        .epoch_ended = epoch_ended};
}

/* The option `frozen` lists layers by number. */
static const bool *read_frozen(lua_State *L, const ml_net *net)
{
    if (lua_getfield(L, OPTIONS, "frozen") != LUA_TTABLE)
        return NULL;
    int list = lua_gettop(L);
    bool *frozen = mlb_scratch(L, net->layer_count, sizeof *frozen);
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++) {
        lua_Integer number = lua_tointeger(L, -1);
        luaL_argcheck(L, number >= 1 && number <= (lua_Integer)net->layer_count, OPTIONS,
                      "no such layer");
        frozen[number - 1] = true;
        lua_pop(L, 1);
    }
    return frozen;
}

/* train(net, examples, validation?, options, history, callback?) adds each epoch to the history.
 * It gives { ending, steps, best, loss }, where `best` is a place in the history. */
static int train(lua_State *L)
{
    static const mlb_type run_type = {"moonlab.Training", sizeof(run), 0, release_run, true};
    static const char *const endings[] = {"seconds", "finished", "patience", "callback",
                                          "diverged"};
    lua_settop(L, CALLBACK);
    luaL_checktype(L, HISTORY, LUA_TTABLE);
    ml_net *net = ((mlb_net *)mlb_claim(L, NET, &mlb_net_type))->net;
    ml_training training = read_options(L);
    training.frozen = read_frozen(L, net);
    training.examples = mlb_open_examples(L, EXAMPLES, net, true);
    if (!lua_isnil(L, VALIDATION))
        training.validation = mlb_open_examples(L, VALIDATION, net, true);
    run *self = training.user = mlb_new_scoped(L, &run_type);
    *self = (run){.L = L,
                  .classifies = net->classes > 0,
                  .stream = training.examples->stream,
                  .validates = training.validation != NULL,
                  .epochs_before = (lua_Integer)training.epochs_before,
                  .steps_before = (lua_Integer)count_option(L, "steps_before", 0, 0)};
    mlb_job job = {"training", self, step, describe,
                   mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0)};
    mlb_check(L, ml_trainer_new(net, &training, &self->trainer));
    if (mlb_boolean_field(L, OPTIONS, "afresh", false))
        ml_net_forget(net);
    mlb_run(L, &job);
    ml_trainer_finish(self->trainer);
    ml_progress progress = *ml_trainer_progress(self->trainer);
    ml_trainer_free(self->trainer);
    self->trainer = NULL;

    lua_newtable(L);
    mlb_set_string(L, "ending", endings[progress.ending]);
    mlb_set_integer(L, "steps", (lua_Integer)progress.step);
    mlb_set_number(L, "loss", progress.loss);
    if (progress.best_epoch)
        mlb_set_integer(L, "best", self->epochs_before + (lua_Integer)progress.best_epoch);
    return 1;
}

const luaL_Reg mlb_training_functions[] = {{"train", train}, {0}};
