/* One run of a workload: whole frames, timed one by one as the peers' drivers do, and then checked. */
#ifndef DG_BENCH_TRIAL_H
#define DG_BENCH_TRIAL_H

#include "workloads/workload.h"

typedef struct trial_result {
    uint32_t size, frames;
    uint64_t median_ns, p99_ns, min_ns; /* of the time on the caller's thread */
    uint64_t cpu_ns, wall_ns;           /* means */
    uint64_t bytes, evaluated, joints;
    double checksum;       /* after the third frame, as the peers take it */
    double final_checksum; /* after the last */
} trial_result;

/*
 * Times the workload that `setting` names, with its size and file. Complains and gives false if a call fails, or if the
 * final checksum is not that of a fresh scene with the same content.
 */
bool trial_run(const bench *setting, double seconds, trial_result *result);
/* Prints the workload's own fields of the JSON. Complains and gives false if that fails. */
bool trial_print_fields(const bench *setting);

void sort_times(uint64_t *times, uint32_t count);

#endif
