/* Stands in for accents.c in a build without GLib. */
#include "data/accents.h"

#include "platform/absent.h"

ml_status ml_compose_accents(ml_buffer *text, ml_error *error)
{
    return ml_has_separate_accents(text) ? ml_library_absent("glib", error) : ML_OK;
}

/* Only ASCII's capitals are known here. */
ml_status ml_fold_case(ml_buffer *text, ml_error *error)
{
    for (size_t i = 0; i < text->size; i++)
        if (text->bytes[i] >= 'A' && text->bytes[i] <= 'Z')
            text->bytes[i] += 'a' - 'A';
    return ML_OK;
}
