/* What the files of moonlab.native.data share. */
#ifndef MLB_DATA_PARTS_H
#define MLB_DATA_PARTS_H
#include "data/levels.h"
#include "data/native/dataset.h"

/* Each adds its functions to the table on top of the stack. */
void mlb_open_datasets(lua_State *L);
void mlb_open_subsets(lua_State *L);
void mlb_open_grouping(lua_State *L);
void mlb_open_combining(lua_State *L);
void mlb_open_derived(lua_State *L);
void mlb_open_tables(lua_State *L);
void mlb_open_schemas(lua_State *L);
void mlb_open_encoders(lua_State *L);
void mlb_open_reading(lua_State *L);
void mlb_open_parsing(lua_State *L);
void mlb_open_writing(lua_State *L);
void mlb_open_workbooks(lua_State *L);
void mlb_open_media(lua_State *L);

/* The name of each ml_column_type, and then NULL. */
extern const char *const mlb_column_types[];

/* While `changes` wait to be applied (see derived.c), `data` has its rows and no columns. */
typedef struct {
    ml_dataset data;
    size_t changes;
    size_t slots; /* how many columns it will have */
} mlb_dataset;

/* Unlike mlb_check_dataset, it leaves the changes waiting. */
mlb_dataset *mlb_peek_dataset(lua_State *L, int index);
void mlb_apply_changes(lua_State *L, int index);
void mlb_push_target_name(lua_State *L, int index);

/* The column's number, from 1, or else 0. `index` is absolute. */
size_t mlb_find_column(lua_State *L, int index, const char *name);

/* A column's number, from 1, as an index. */
size_t mlb_check_column(lua_State *L, int argument, const ml_dataset *data);

/* Pushes { name =, type =, levels = }. */
void mlb_push_heading(lua_State *L, const ml_column *column);

/* Pushes `count` empty sets of levels that last until the calling C function ends. */
ml_levels *mlb_new_levels(lua_State *L, size_t count);

/* Reads the name, and any type and levels, of the heading on top of the stack. The levels go into
 * `levels`. Returns whether it has a type. */
bool mlb_read_heading(lua_State *L, ml_column *column, ml_levels *levels);

/* The code of the string, number or boolean on top of the stack, which is added when it is new.
 * A column with levels of several kinds shows them all as text. */
int32_t mlb_level_code(lua_State *L, ml_column *column, ml_levels *levels);

/* Makes a type's __index look in what require(module).facts(object) gave on first use, which is
 * kept as the first user value. */
void mlb_index_by_facts(lua_State *L, const mlb_type *type, const char *module);

/* Pushes them as a list. */
void mlb_push_values(lua_State *L, const double *numbers, size_t count);

/* Returns nil and the text of `error`, for Lua to add the file name. Raises when there is none. */
int mlb_fault(lua_State *L, ml_status status, const ml_error *error);

/* Pushes a moonlab.Bytes that takes over what `from` holds. */
void mlb_push_bytes(lua_State *L, ml_buffer *from);

/* The bytes of a moonlab.Bytes, claimed as by mlb_claim. */
ml_buffer *mlb_claim_bytes(lua_State *L, int index);

#endif
