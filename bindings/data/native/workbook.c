/* The XML inside an .xlsx file. moonlab.data.xlsx finds the parts and judges the styles. */
#include <string.h>

#include "data/native/parts.h"
#include "data/sheet.h"

enum { MOST_ELEMENTS = 1000000 };

typedef struct {
    ml_xml xml;
    ml_sheet sheet;
    /* For each element: its name, its attributes and an empty name. Each ends with a zero byte. */
    ml_buffer listed;
    const char *parent;
    bool in_parent;
    size_t count;
    ml_error error;
} workbook;

static void release(void *payload, ml_alloc *alloc)
{
    (void)alloc;
    workbook *self = payload;
    ml_xml_free(&self->xml);
    ml_sheet_free(&self->sheet);
    ml_buffer_free(&self->listed);
}

static workbook *new_workbook(lua_State *L)
{
    static const mlb_type type = {"moonlab.Workbook", sizeof(workbook), 0, release, true};
    workbook *self = mlb_new_scoped(L, &type);
    self->listed.alloc = self->sheet.alloc = mlb_alloc(L);
    return self;
}

static ml_status parse_argument(lua_State *L, workbook *self, int argument,
                                ml_xml_handlers handlers)
{
    ml_xml_free(&self->xml);
    self->xml = (ml_xml){mlb_alloc(L), handlers};
    self->xml.bytes = luaL_checklstring(L, argument, &self->xml.size);
    ml_status status;
    while ((status = ml_xml_step(&self->xml, &self->error)) == ML_PAUSED)
        mlb_poll(L);
    return status;
}

static ml_status list_text(workbook *self, const char *text)
{
    return ml_buffer_add(&self->listed, text, strlen(text) + 1);
}

/* No Lua error may pass through expat, so the elements are listed in C first. */
static ml_status on_open(void *user, const char *name, const char **attributes)
{
    workbook *self = user;
    bool is_parent = strcmp(name, self->parent) == 0;
    self->in_parent |= is_parent;
    if (!self->in_parent)
        return ML_OK;
    if (++self->count > MOST_ELEMENTS)
        return ml_fail(&self->error, ML_LIMIT, "it has over %d styles or parts.", MOST_ELEMENTS);
    ML_TRY(list_text(self, name));
    for (; *attributes; attributes += 2) {
        const char *attribute = ml_xml_local_name(attributes[0]);
        ML_TRY(list_text(self, *attribute ? attribute : ":"));
        ML_TRY(list_text(self, attributes[1]));
    }
    return list_text(self, "");
}

static ml_status on_close(void *user, const char *name)
{
    workbook *self = user;
    self->in_parent &= strcmp(name, self->parent) != 0;
    return ML_OK;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* xml_elements(text, parent) gives { name, attribute = value } for the elements named `parent` and
 * those inside them, or nil and a reason. */
static int list_elements(lua_State *L)
{
    const char *parent = luaL_checkstring(L, 2);
    workbook *self = new_workbook(L);
    self->parent = parent;
    ml_status status = parse_argument(L, self, 1, (ml_xml_handlers){self, on_open, on_close});
    if (status != ML_OK)
        return mlb_fault(L, status, &self->error);
    lua_createtable(L, (int)self->count, 0);
    const char *at = (const char *)self->listed.bytes;
    for (size_t i = 1; i <= self->count; i++, at++) {
        lua_newtable(L);
        lua_pushstring(L, at);
        lua_rawseti(L, -2, 1);
        for (at = after(at); *at; at = after(after(at)))
            mlb_set_string(L, at, after(at));
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    return 1;
}

/* sheet_text(strings, sheet, styles, from_1904) gives the bytes, their width in cells and the
 * frozen rows, or nil and a reason. */
static int sheet_text(lua_State *L)
{
    enum { STRINGS = 1, SHEET, STYLES, FROM_1904 };
    luaL_checktype(L, STYLES, LUA_TTABLE);
    size_t count = lua_rawlen(L, STYLES);
    int *styles = mlb_scratch(L, count, sizeof *styles);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, STYLES, (lua_Integer)i + 1);
        styles[i] = (int)lua_tointeger(L, -1);
    }
    workbook *self = new_workbook(L);
    self->sheet =
        (ml_sheet){mlb_alloc(L), &self->error, styles, count, lua_toboolean(L, FROM_1904)};
    ml_xml_handlers handlers = ml_sheet_begin(&self->sheet);
    ml_status status = lua_isnil(L, STRINGS) ? ML_OK : parse_argument(L, self, STRINGS, handlers);
    if (status == ML_OK)
        status = parse_argument(L, self, SHEET, handlers);
    if (status != ML_OK)
        return mlb_fault(L, status, &self->error);
    mlb_push_bytes(L, &self->sheet.out.text);
    lua_pushinteger(L, (lua_Integer)self->sheet.width);
    lua_pushinteger(L, (lua_Integer)self->sheet.frozen_rows);
    return 3;
}

void mlb_open_workbooks(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"xml_elements", list_elements}, {"sheet_text", sheet_text}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
