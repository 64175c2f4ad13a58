#include "neural/classic/competition.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "learn/native/learn.h"
#include "neural/classic/native/classic.h"

enum { OPTIONS = MLB_CLASSIC_OPTIONS, LONGEST_SIDE = 1 << 20, ROWS_PER_POLL = 64 };

static ml_status step(void *competition, size_t budget)
{
    return ml_competition_step(competition, budget);
}

static double progress(void *self, char *text, size_t size)
{
    const ml_competition *c = self;
    snprintf(text, size, "epoch %zu", c->shown / c->points->rows + 1);
    return (double)c->shown / (double)(c->epochs * c->points->rows);
}

/* The options' packed `centres`, or else random rows. */
static void start(lua_State *L, ml_competition *c)
{
    size_t units = c->across * c->down, width = c->points->width, size = width * sizeof(double);
    if (lua_getfield(L, OPTIONS, "centres") != LUA_TNIL) {
        size_t count;
        const void *given = mlb_array_field(L, OPTIONS, "centres", size, &count);
        luaL_argcheck(L, count == units, OPTIONS, "there must be a centre for each unit");
        memcpy(c->centres, given, units * size);
        return;
    }
    for (size_t unit = 0; unit < units; unit++) {
        size_t row = ml_random_below(&c->random, c->points->rows);
        memcpy(c->centres + unit * width, ml_point(c->points, row, c->scratch), size);
    }
}

static void set_labels(lua_State *L, const ml_competition *c)
{
    double inertia = 0, squared;
    lua_createtable(L, (int)c->points->rows, 0);
    for (size_t row = 0; row < c->points->rows; row++) {
        size_t winner = ml_competition_winner(c, ml_point(c->points, row, c->scratch), &squared);
        inertia += squared;
        lua_pushinteger(L, (lua_Integer)winner + 1);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
        if (row % ROWS_PER_POLL == 0)
            mlb_poll(L);
    }
    lua_setfield(L, -2, "labels");
    mlb_set_number(L, "inertia", inertia);
}

int mlb_classic_compete(lua_State *L)
{
    const ml_match *match;
    mlb_tracer tracer;
    ml_points points = mlb_classic_points(L, &match, false);
    ml_competition c = {
        .points = &points,
        .across = (size_t)mlb_integer_field(L, OPTIONS, "width", 1, LONGEST_SIDE, 1),
        .down = (size_t)mlb_integer_field(L, OPTIONS, "height", 1, LONGEST_SIDE, 1),
        .epochs = (size_t)mlb_integer_field(L, OPTIONS, "epochs", 0, MLB_MOST_EPOCHS, 1),
        .rate = mlb_number_field(L, OPTIONS, "rate", 0, 1, 0),
        .radius = mlb_number_field(L, OPTIONS, "radius", 0, LONGEST_SIDE, 0),
        .decay = mlb_boolean_field(L, OPTIONS, "decay", true),
        .shuffle = mlb_boolean_field(L, OPTIONS, "shuffle", true),
        .random = ml_random_seeded(mlb_seed(L, OPTIONS), 1),
    };
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    c.trace = mlb_classic_trace(L, OPTIONS, &tracer);
    c.centres = mlb_scratch(L, c.across * c.down, points.width * sizeof(double));
    c.scratch = mlb_scratch(L, points.width + c.across + c.down, sizeof(double));
    c.errors = mlb_scratch(L, c.epochs, sizeof(double));
    c.order = mlb_classic_order(L, points.rows);
    start(L, &c);
    double seconds = mlb_number_field(L, OPTIONS, "seconds", 0, INFINITY, 0);
    ml_status status = mlb_run(L, &(mlb_job){"competing", &c, step, progress, seconds});

    lua_newtable(L);
    lua_pushlstring(L, (const char *)c.centres, c.across * c.down * points.width * sizeof(double));
    lua_setfield(L, -2, "centres");
    mlb_set_boolean(L, "late", status == ML_TIMEOUT);
    mlb_classic_set_list(L, "errors", c.errors, c.shown / points.rows);
    set_labels(L, &c);
    return 1;
}
