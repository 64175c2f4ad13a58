/* A stable table.sort. It merges the items' places, and moves the items once at the end, so an
 * error in a comparison leaves the list as it was. compiler/infer/prelude.lua must make the same
 * comparisons in the same order. */
#include "support/core/native/functions.h"

enum { LIST = 1, ORDER, ITEMS, SHORT_RUN = 6, MERGED_PER_POLL = 1024 };

typedef struct {
    double number; /* when the list is all numbers and there is no function to call */
    int32_t place;
} entry;

typedef struct {
    lua_State *L;
    bool by_function, by_number;
} comparer;

static inline bool before(const comparer *by, entry a, entry b)
{
    if (by->by_number)
        return a.number < b.number;
    lua_State *L = by->L;
    if (by->by_function)
        lua_pushvalue(L, ORDER);
    lua_rawgeti(L, ITEMS, a.place);
    lua_rawgeti(L, ITEMS, b.place);
    if (by->by_function)
        lua_call(L, 2, 1);
    bool is_before = by->by_function ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_settop(L, ITEMS + 1);
    return is_before;
}

static void merge_sort(const comparer *by, entry *entries, entry *spare, size_t count)
{
    if (count <= SHORT_RUN) {
        for (size_t i = 1; i < count; i++) {
            entry next = entries[i];
            size_t at = i;
            for (; at > 0 && before(by, next, entries[at - 1]); at--)
                entries[at] = entries[at - 1];
            entries[at] = next;
        }
        return;
    }
    size_t half = count / 2;
    merge_sort(by, entries, spare, half);
    merge_sort(by, entries + half, spare, count - half);
    if (count >= MERGED_PER_POLL)
        mlb_poll(by->L);
    if (!before(by, entries[half], entries[half - 1]))
        return;
    for (size_t i = 0; i < half; i++)
        spare[i] = entries[i];
    for (size_t left = 0, right = half, out = 0; left < half;) {
        bool from_right = right < count && before(by, entries[right], spare[left]);
        entries[out++] = from_right ? entries[right++] : spare[left++];
    }
}

int mlb_sort(lua_State *L)
{
    if (lua_type(L, LIST) != LUA_TUSERDATA)
        luaL_checktype(L, LIST, LUA_TTABLE);
    lua_Integer count = luaL_len(L, LIST);
    if (count < 2)
        return 0;
    luaL_argcheck(L, count < INT32_MAX, LIST, "array too big");
    comparer by = {L, !lua_isnoneornil(L, ORDER), lua_isnoneornil(L, ORDER)};
    if (by.by_function)
        luaL_checktype(L, ORDER, LUA_TFUNCTION);
    lua_settop(L, ORDER);
    lua_createtable(L, (int)count, 0);
    entry *entries = lua_newuserdatauv(L, (size_t)(count + count / 2) * sizeof *entries, 0);
    for (int32_t place = 1; place <= count; place++) {
        bool is_number = lua_geti(L, LIST, place) == LUA_TNUMBER;
        double number = is_number ? lua_tonumber(L, -1) : 0;
        by.by_number = by.by_number && is_number && number > -0x1p53 && number < 0x1p53;
        entries[place - 1] = (entry){number, place};
        lua_rawseti(L, ITEMS, place);
    }
    merge_sort(&by, entries, entries + count, (size_t)count);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, ITEMS, entries[i].place);
        lua_seti(L, LIST, i + 1);
    }
    return 0;
}
