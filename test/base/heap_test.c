/* Pooled buffers. */
#include "base/heap.h"
#include "support.h"

enum { BUFFERS = 20000 };

Test(heap, recycles_buffers_and_trims_only_what_is_wholly_idle)
{
    static uint32_t *buffers[BUFFERS];
    counter count = {0};
    dg__heap *heap;
    OK(dg__heap_create(counting(&count), &heap));
    size_t empty = count.bytes, first_calls = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < BUFFERS; i++)
            buffers[i] = dg__buffer_copy(heap, (uint32_t[25]){i}, 100);
        if (round == 0)
            first_calls = count.calls;
        for (uint32_t i = round; i < BUFFERS; i++)
            dg__buffer_release(buffers[i]);
    }
    cr_assert_lt(first_calls, BUFFERS / 20);
    cr_assert_eq(count.calls, first_calls);

    size_t full = count.bytes;
    dg__heap_trim(heap);
    cr_assert(count.bytes > empty && count.bytes < full);
    cr_assert_eq(dg__heap_bytes(heap), count.bytes);
    cr_assert(buffers[0] != NULL && buffers[0][0] == 0);
    dg__buffer_release(buffers[0]);
    dg__heap_trim(heap);
    cr_assert_eq(count.bytes, empty);
    dg__heap_release(heap);
}
