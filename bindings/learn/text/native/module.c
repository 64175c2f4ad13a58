/* moonlab.native.text */
#include "learn/text/native/parts.h"

MLB_MODULE(text)
{
    lua_newtable(L);
    mlb_open_vocabularies(L);
    mlb_open_multinomial(L);
    mlb_open_ngrams(L);
    return 1;
}
