#include "base/float_mode.h"

void dg__float_mode_change(dg__float_mode from, dg__float_mode to)
{
#if defined(__SSE2__)
    /* The C library reads and prints numbers by the x87 unit's rounding, which has the same codes three bits lower. */
    const uint32_t rounding = 0x6000;
    if ((from ^ to) & rounding)
        (void)fesetround((int)((to & rounding) >> 3));
    __builtin_ia32_ldmxcsr((to ^ DG__DEFAULT_MXCSR) | (__builtin_ia32_stmxcsr() & DG__MXCSR_EXCEPTIONS));
#elif defined(__aarch64__)
    (void)from;
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)to));
#else
    (void)from;
    (void)fesetround((int)to ^ FE_TONEAREST);
#endif
}
