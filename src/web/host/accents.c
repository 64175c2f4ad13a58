/* Takes the place of data/accents.c, with JavaScript's Unicode for GLib's. */
#include "data/accents.h"

#include <stdlib.h>

#include "web/host/bridge.h"

static ml_status rewrite(const char *service, ml_buffer *text, ml_error *error)
{
    web_string given = {(const char *)text->bytes, text->size}, answer;
    ml_status status = ML_NO_MEMORY;
    if (!web_serve(service, &given, 1, &answer)) {
        status = ml_fail(error, ML_LIMIT, "the text is too long for the browser.");
    } else if (answer.bytes) {
        text->size = 0;
        status = ml_buffer_add(text, answer.bytes, answer.size);
    }
    free((void *)answer.bytes);
    return status;
}

ml_status ml_compose_accents(ml_buffer *text, ml_error *error)
{
    return ml_has_separate_accents(text) ? rewrite("compose", text, error) : ML_OK;
}

ml_status ml_fold_case(ml_buffer *text, ml_error *error)
{
    return rewrite("fold", text, error);
}
