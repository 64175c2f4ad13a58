#include "logic/propositional/cdcl.h"

#include "platform/absent.h"

bool ml_cdcl_is_built(void)
{
    return false;
}

ml_status ml_cdcl_solve(ml_cdcl *self, const ml_clauses *clauses, ml_error *error)
{
    return ml_library_absent("cadical", error);
}

void ml_cdcl_free(ml_cdcl *self)
{
}
