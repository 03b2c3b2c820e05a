/* depsgraph bench: chooses the workloads, and prints their figures. */
#include "trial.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

enum { MAX_SIZE = 100000000 };

static void print_row(const workload *chosen, const trial_result *result)
{
    printf("%-12s %9u %12.3f %12.3f %10" PRIu64 " %10.1f %17.3f", chosen->name, result->size,
           (double)result->median_ns / 1e3, (double)result->p99_ns / 1e3, result->evaluated,
           (double)result->bytes / (1 << 20), result->checksum);
    if (result->joints != 0)
        printf(" %11.1f", (double)result->median_ns / (double)result->joints);
    putchar('\n');
}

static bool print_json(const bench *setting, const trial_result *result)
{
    uint32_t workers = setting->given->workers;
    printf("{\"peer\": \"depsgraph\", \"workload\": \"%s\", \"objects\": %u, \"median_ns\": %" PRIu64
           ", \"p99_ns\": %" PRIu64 ", \"min_ns\": %" PRIu64 ", \"cpu_ns\": %" PRIu64
           ", \"frames\": %u, \"threads\": %u, \"checksum\": %.3f, \"final_checksum\": %.3f"
           ", \"whole_frame_ns\": %" PRIu64 ", \"evaluated\": %" PRIu64 ", \"bytes\": %" PRIu64,
           setting->chosen->name, result->size, result->median_ns, result->p99_ns, result->min_ns, result->cpu_ns,
           result->frames, workers != 0 ? workers : DG__MIN(uv_available_parallelism(), 64U), result->checksum,
           result->final_checksum, result->wall_ns, result->evaluated, result->bytes);
    if (result->joints != 0)
        printf(", \"joints\": %" PRIu64 ", \"joint_ns\": %.2f", result->joints,
               (double)result->median_ns / (double)result->joints);
    bool ok = trial_print_fields(setting);
    puts("}");
    return ok;
}

static bool run_and_print(bench setting, double seconds)
{
    trial_result result = {0};
    setting.size = setting.chosen->has_one_size ? 1 : setting.size;
    bool ok = trial_run(&setting, seconds, &result);
    if (ok && (setting.given->json || setting.chosen->is_json_only))
        ok = print_json(&setting, &result);
    else if (ok)
        print_row(setting.chosen, &result);
    fflush(stdout);
    return ok;
}

static const workload *find_workload(const char *name)
{
    for (const workload *const *each = workloads; *each != NULL; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    complain("there is no workload '%s'; these are:", name);
    for (const workload *const *each = workloads; *each != NULL; each++)
        fprintf(stderr, "  %s\n", (*each)->name);
    return NULL;
}

/* The same setting as the peers' drivers read. */
static bool read_seconds(double *seconds)
{
    const char *text = getenv("PEER_SECONDS");
    char *end;
    if (text == NULL)
        return true;
    *seconds = strtod(text, &end);
    if (end != text && *end == '\0' && *seconds >= 0 && *seconds <= 3600)
        return true;
    complain("PEER_SECONDS must be a number from 0 to 3600, not '%s'", text);
    return false;
}

/* WORKLOAD [N], or WORKLOAD FILE [N], or WORKLOAD N FILE. */
static bool read_arguments(const options *given, bench *setting)
{
    const char *size = given->arguments[1], *file = given->arguments[2];
    const workload *chosen = setting->chosen = find_workload(given->arguments[0]);
    if (chosen == NULL)
        return false;
    if (chosen->needs_file && size != NULL && size[strspn(size, "0123456789")] != '\0') {
        file = size;
        size = given->arguments[2];
    }
    if (chosen->needs_file != (file != NULL)) {
        complain(chosen->needs_file ? "%s needs a glTF model or a scene file" : "%s takes no file", chosen->name);
        return false;
    }
    setting->file = file;
    setting->size = chosen->default_size;
    return size == NULL || parse_count("N", size, DG__MAX(chosen->smallest_size, 1U), MAX_SIZE, &setting->size);
}

int bench_command(const options *given)
{
    bench setting = {.given = given};
    double seconds = given->argument_count > 0 ? 2 : 0.5;
    if ((given->argument_count > 0 && !read_arguments(given, &setting)) || !read_seconds(&seconds))
        return EXIT_USAGE;
    if (!given->json && (setting.chosen == NULL || !setting.chosen->is_json_only))
        printf("%-12s %9s %12s %12s %10s %10s %17s %11s\n", "workload", "N", "median us", "p99 us", "nodes run", "MiB",
               "checksum", "ns a joint");
    if (setting.chosen != NULL)
        return run_and_print(setting, seconds) ? EXIT_SUCCESS : EXIT_FAILURE;
    for (const workload *const *each = workloads; *each != NULL; each++) {
        setting.chosen = *each;
        setting.size = (*each)->table_size != 0 ? (*each)->table_size : (*each)->default_size;
        if (!(*each)->needs_file && !(*each)->is_json_only && !run_and_print(setting, seconds))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
