/*
 * Stands between the libraries and all that the system may refuse them: memory, threads and locks. The linker sends
 * their calls here. A heap's buffers count too, since an idle one would otherwise hide the request.
 */
#ifndef DG_TEST_FAULTS_REFUSAL_H
#define DG_TEST_FAULTS_REFUSAL_H

#include <stdbool.h>
#include <stddef.h>

enum { REFUSED_MEMORY = 1 << 0, REFUSED_SYSTEM = 1 << 1, MOST_SYSTEM_REQUESTS = 64 };

/* Starts the count anew, to refuse the `nth` request, or none for 0; and if `is_lasting`, all until the next pause. */
void plan_refusal(size_t nth, bool is_lasting);
/* Only requests between these two are counted, on any thread. The second gives the REFUSED_ flags of that stretch. */
void resume_refusing(void);
unsigned pause_refusing(void);
/* Ends a lasting refusal that has begun. */
void relent(void);

size_t requests_counted(void);
/* Gives the numbers of those that were for threads and locks, and how many there are. */
size_t list_system_requests(size_t numbers[MOST_SYSTEM_REQUESTS]);
/* Threads and locks that have not been given back. */
long resources_held(void);

#endif
