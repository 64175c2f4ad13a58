/* Stands in for xml.c in a build without expat. */
#include "data/xml.h"

#include "platform/absent.h"

ml_status ml_xml_step(ml_xml *xml, ml_error *error)
{
    return ml_library_absent("expat", error);
}

void ml_xml_free(ml_xml *xml)
{
}
