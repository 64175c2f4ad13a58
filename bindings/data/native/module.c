/* moonlab.native.data */
#include "data/native/parts.h"

MLB_MODULE(data)
{
    lua_newtable(L);
    mlb_open_datasets(L);
    mlb_open_subsets(L);
    mlb_open_grouping(L);
    mlb_open_combining(L);
    mlb_open_derived(L);
    mlb_open_tables(L);
    mlb_open_schemas(L);
    mlb_open_encoders(L);
    mlb_open_reading(L);
    mlb_open_parsing(L);
    mlb_open_writing(L);
    mlb_open_workbooks(L);
    mlb_open_media(L);
    return 1;
}
