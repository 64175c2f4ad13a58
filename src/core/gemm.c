#include "core/gemm.h"

#include <blis.h>

#include "platform/library.h"
#include "platform/process.h"
#include "platform/threads.h"

#define BLIS(X) X(bli_init) X(bli_sgemm_ex)

static struct {
    BLIS(ML_LIBRARY_FIELD)
    bool loaded;
} blis;

/* BLIS knows AMD's processors by their family, and gives one that is newer than itself its generic
 * code. The Haswell kernels suit any processor with AVX2 and FMA. */
static void choose_kernels(void)
{
#ifdef __x86_64__
    static const char variable[] = "BLIS_ARCH_TYPE";
    bool known = __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h") ||
                 __builtin_cpu_is("amdfam19h") || __builtin_cpu_is("intel");
    if (!known && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        !getenv(variable)) {
        char number[16];
        snprintf(number, sizeof number, "%d", BLIS_ARCH_HASWELL);
        ml_process_set_variable(variable, number);
        blis.bli_init();
        ml_process_set_variable(variable, NULL);
    }
#endif
}

static void load(void)
{
    static const char *const names[] = {BLIS(ML_LIBRARY_NAME)};
    blis.loaded = ml_library_load("blis", names, ML_COUNT(names), &blis, NULL) == ML_OK;
    if (blis.loaded)
        choose_kernels();
}

bool ml_gemm_start(void)
{
    static atomic_bool tried;
    ml_once(&tried, load);
    return blis.loaded;
}

#define OPERAND(matrix) (void *)(matrix).at, (inc_t)(matrix).row_step, (inc_t)(matrix).column_step

void ml_gemm_floats(size_t rows, size_t columns, size_t depth, float scale, ml_matrix left,
                    ml_matrix right, float keep, float *out, size_t out_step)
{
    /* The caller shares out the work. A BLIS with threads would else follow OMP_NUM_THREADS. */
    rntm_t one_thread = BLIS_RNTM_INITIALIZER;
    blis.bli_sgemm_ex(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, (dim_t)rows, (dim_t)columns,
                      (dim_t)depth, &scale, OPERAND(left), OPERAND(right), &keep, out,
                      (inc_t)out_step, 1, NULL, &one_thread);
}
