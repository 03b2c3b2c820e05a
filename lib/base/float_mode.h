/*
 * Hosts change the processor's floating-point mode: audio and physics code flushes tiny numbers to zero, and other code
 * rounds another way or traps. Results must not depend on that, so code that computes runs in the default mode.
 */
#ifndef DG_BASE_FLOAT_MODE_H
#define DG_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <stdint.h>

/* The bits in which a mode differs from the default one. */
typedef uint32_t dg__float_mode;

#if defined(__SSE2__)
/* MXCSR. Its low bits are the exceptions that have occurred, which are no part of the mode. */
enum { DG__DEFAULT_MXCSR = 0x1F80, DG__MXCSR_EXCEPTIONS = 0x3F };

static inline dg__float_mode dg__float_mode_read(void)
{
    return (__builtin_ia32_stmxcsr() ^ DG__DEFAULT_MXCSR) & ~(uint32_t)DG__MXCSR_EXCEPTIONS;
}
#elif defined(__aarch64__)
static inline dg__float_mode dg__float_mode_read(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return (dg__float_mode)control;
}
#else
static inline dg__float_mode dg__float_mode_read(void)
{
    return (dg__float_mode)(fegetround() ^ FE_TONEAREST);
}
#endif

void dg__float_mode_change(dg__float_mode from, dg__float_mode to);

static inline dg__float_mode dg__float_mode_enter(void)
{
    dg__float_mode hosts = dg__float_mode_read();
    if (__builtin_expect(hosts != 0, 0))
        dg__float_mode_change(hosts, 0);
    return hosts;
}

static inline void dg__float_mode_leave(const dg__float_mode *hosts)
{
    if (__builtin_expect(*hosts != 0, 0))
        dg__float_mode_change(0, *hosts);
}

/* Until the end of the enclosing block, however that is left. */
#define DG__USE_DEFAULT_FLOAT_MODE                                                                                     \
    __attribute__((cleanup(dg__float_mode_leave), unused)) const dg__float_mode hosts_float_mode =                     \
        dg__float_mode_enter()

#endif
