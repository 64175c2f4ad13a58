/* Adding or replacing one column. A new list of all the columns for each would make a loop over a
 * wide table quadratic, so the changes are noted in a log, and applied together when the whole
 * dataset is first needed.
 *
 * The datasets of a chain share one log, and each knows how many of its changes are its own. The
 * log is a table: [1] is the dataset that they apply to; [2n] is a dataset whose only column is
 * change n, and [2n + 1] that column's slot; [name] is the last change to that column. Slots count
 * the first dataset's columns from 1, and then those that were added. */
#include "data/native/parts.h"

enum { LOG = 3 }; /* the user value */
enum { BASE = 1, ROOM = 8 };

/* A log holds on to the columns that were replaced, so it is kept this much shorter than the table
 * is wide. */
enum { COLUMNS_PER_CHANGE = 16 };

static const ml_dataset *dataset_in_log(lua_State *L, int log, size_t key)
{
    lua_rawgeti(L, log, (lua_Integer)key);
    const ml_dataset *data = &mlb_peek_dataset(L, -1)->data;
    lua_pop(L, 1);
    return data;
}

static size_t slot_of_change(lua_State *L, int log, size_t change)
{
    lua_rawgeti(L, log, 2 * (lua_Integer)change + 1);
    size_t slot = (size_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return slot;
}

/* Gives the target's index. It stays last if it was. */
static size_t list_sources(lua_State *L, int log, const mlb_dataset *self,
                           ml_column_source *sources)
{
    const ml_dataset *base = dataset_in_log(L, log, BASE);
    for (size_t c = 0; c < base->column_count; c++)
        sources[c] = (ml_column_source){base, c};
    for (size_t change = 1; change <= self->changes; change++)
        sources[slot_of_change(L, log, change) - 1] =
            (ml_column_source){dataset_in_log(L, log, 2 * change), 0};
    size_t target = base->target;
    if (target + 1 == base->column_count && base->columns[target].type != ML_COLUMN_PIXEL) {
        ml_column_source last = sources[target];
        for (; target + 1 < self->slots; target++)
            sources[target] = sources[target + 1];
        sources[target] = last;
    }
    return target;
}

/* Nothing here collects garbage, so no finalizer can meet the dataset half made. */
void mlb_apply_changes(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, ROOM, NULL);
    mlb_dataset *self = mlb_peek_dataset(L, index);
    ml_dataset whole = {.alloc = self->data.alloc};
    ml_column_source *sources = ml_malloc(whole.alloc, self->slots, sizeof *sources);
    if (!sources)
        mlb_error_as(L, "memory", "%s", ml_status_text(ML_NO_MEMORY));
    lua_getiuservalue(L, index, LOG);
    size_t target = list_sources(L, lua_gettop(L), self, sources);
    ml_status status = ml_dataset_gather(sources, self->slots, &whole);
    whole.target_named = dataset_in_log(L, lua_gettop(L), BASE)->target_named;
    ml_free(whole.alloc, sources);
    if (status != ML_OK)
        ml_dataset_free(&whole);
    mlb_check(L, status);
    whole.target = target;
    *self = (mlb_dataset){whole};
    lua_pushnil(L);
    lua_setiuservalue(L, index, LOG);
    lua_pop(L, 1);
}

void mlb_push_target_name(lua_State *L, int index)
{
    const mlb_dataset *self = mlb_peek_dataset(L, index);
    const ml_dataset *data = &self->data;
    if (self->changes > 0) {
        lua_getiuservalue(L, index, LOG);
        data = dataset_in_log(L, lua_gettop(L), BASE);
        lua_pop(L, 1);
    }
    lua_pushstring(L, data->columns[data->target].name);
}

/* Pushes the log of the first argument if that is the last of its chain. Otherwise it leaves the
 * dataset with no changes waiting, and pushes nothing. */
static bool push_current_log(lua_State *L)
{
    size_t changes = mlb_peek_dataset(L, 1)->changes;
    if (changes == 0)
        return false;
    lua_getiuservalue(L, 1, LOG);
    if (lua_rawlen(L, -1) == 2 * changes + 1)
        return true;
    lua_pop(L, 1);
    mlb_apply_changes(L, 1);
    return false;
}

/* Pushes the dataset that holds a column now, and gives its number there, or else 0. `*slot` is
 * set likewise. */
static size_t push_holder(lua_State *L, int log, const char *name, size_t *slot)
{
    lua_getfield(L, log, name);
    size_t change = (size_t)lua_tointeger(L, -1);
    lua_rawgeti(L, log, change > 0 ? 2 * (lua_Integer)change : BASE);
    *slot = change > 0 ? slot_of_change(L, log, change) : mlb_find_column(L, lua_gettop(L), name);
    return change > 0 ? 1 : *slot;
}

/* holder(d, name) gives a dataset that has that column of `d`, and its number there; or nothing.
 * It lets one column be read while the changes wait. */
static int holder(lua_State *L)
{
    const char *name = luaL_checkstring(L, 2);
    size_t number, slot;
    if (push_current_log(L)) {
        number = push_holder(L, lua_gettop(L), name, &slot);
    } else {
        number = mlb_find_column(L, 1, name);
        lua_pushvalue(L, 1);
    }
    lua_pushinteger(L, (lua_Integer)number);
    return number > 0 ? 2 : 0;
}

/* with_column(d, other) adds the first column of `other`, or replaces the one of its name. */
static int with_column(lua_State *L)
{
    enum { OTHER = 2, RESULT, NEW_LOG, NAME, CHOSEN_LOG };
    lua_settop(L, OTHER);
    const mlb_dataset *from = mlb_peek_dataset(L, 1);
    const ml_dataset *other = mlb_check_dataset(L, OTHER);
    luaL_argcheck(L, other->rows == from->data.rows, OTHER, "the rows differ in number");
    mlb_new_dataset(L)->rows = other->rows;
    lua_newtable(L);
    const char *name = lua_pushstring(L, other->columns[0].name);
    if (!push_current_log(L)) {
        lua_pushvalue(L, NEW_LOG);
        lua_pushvalue(L, 1);
        lua_rawseti(L, CHOSEN_LOG, BASE);
    }
    size_t change = from->changes + 1, slot;
    size_t slots = from->changes > 0 ? from->slots : from->data.column_count;
    push_holder(L, CHOSEN_LOG, name, &slot);
    if (slot == 0)
        slot = ++slots;
    /* This comes first: should memory run out below, no dataset is the last of this chain. */
    lua_pushvalue(L, OTHER);
    lua_rawseti(L, CHOSEN_LOG, 2 * (lua_Integer)change);
    lua_pushinteger(L, (lua_Integer)slot);
    lua_rawseti(L, CHOSEN_LOG, 2 * (lua_Integer)change + 1);
    lua_pushinteger(L, (lua_Integer)change);
    lua_setfield(L, CHOSEN_LOG, name);

    lua_pushvalue(L, CHOSEN_LOG);
    lua_setiuservalue(L, RESULT, LOG);
    mlb_dataset *result = mlb_peek_dataset(L, RESULT);
    result->changes = change;
    result->slots = slots;
    /* Whether images stay images is known only once the change is applied. */
    if (change * COLUMNS_PER_CHANGE > slots || slots > ML_MOST_COLUMNS || from->data.height > 0)
        mlb_apply_changes(L, RESULT);
    lua_settop(L, RESULT);
    return 1;
}

void mlb_open_derived(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"holder", holder},
        {"with_column", with_column},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
