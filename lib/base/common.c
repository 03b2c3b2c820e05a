#include "base/common.h"

const char *dg_status_string(dg_status status)
{
    static const char *const texts[] = {
        [-DG_OK] = "no error",
        [-DG_EINVAL] = "invalid argument",
        [-DG_ENOMEM] = "out of memory",
        [-DG_ESTALE] = "stale handle",
        [-DG_ENOTFOUND] = "not found",
        [-DG_EEXIST] = "already exists",
        [-DG_ECYCLE] = "would form a loop",
        [-DG_ERANGE] = "out of range",
        [-DG_EBUSY] = "not allowed now",
        [-DG_ELIMIT] = "limit reached",
        [-DG_ESYSTEM] = "refused by the system",
        [-DG_EIO] = "input or output error",
        [-DG_ESYNTAX] = "syntax error",
        [-DG_EUNSUPPORTED] = "not supported",
    };
    return status <= 0 && status > -(dg_status)DG__LENGTH(texts) ? texts[-status] : "unknown status";
}

const char *dg_version(void)
{
    return PACKAGE_VERSION;
}

bool dg__cpu_has_avx2(void)
{
#ifdef DG_HAVE_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}
