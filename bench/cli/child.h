/* Runs another program, with no shell, in a temporary folder that never outlasts this one. */
#ifndef DG_BENCH_CHILD_H
#define DG_BENCH_CHILD_H

#include <stdbool.h>
#include <stdio.h>
#include <uv.h>

enum { CHILD_PATH_SIZE = 4096 };

typedef struct child {
    char folder[CHILD_PATH_SIZE]; /* its TMPDIR, which also gets the files "stdout" and "stderr" */
    int64_t exit_status;
    int ended_by;    /* a signal, or 0 */
    int interrupted; /* the signal that told this program to stop, or 0 */
    uv_loop_t loop;
    uv_process_t process;
    uv_signal_t signals[3];
    bool has_loop, is_running;
} child;

/* Those that give an int give 0 or one of libuv's errors. */

/* Makes the folder. Close it either way. */
int child_open(child *self);
/* Waits for the program, which is looked for on the PATH. At most once. */
int child_run(child *self, const char *const *words);
/* Opens a file of the folder for reading. NULL if it is not there. */
FILE *child_read(const child *self, const char *name);
/* Removes the folder. If a signal came in the meantime, it then ends this program. */
void child_close(child *self);

/* False if it does not fit. */
bool join_path(char path[CHILD_PATH_SIZE], const char *folder, const char *name);

#endif
