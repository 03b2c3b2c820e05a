/* Growable structs. Each library has its own copy of this file, since the core exports none of it. */
#include "base/common.h"

static size_t stated_size(const void *growable, size_t first_size)
{
    uint32_t size;
    memcpy(&size, growable, sizeof size);
    return size == 0 ? first_size : size;
}

dg_status dg__read_sized(void *ours, size_t our_size, const void *theirs, size_t first_size)
{
    memset(ours, 0, our_size);
    if (theirs == NULL)
        return DG_OK;
    size_t size = stated_size(theirs, first_size);
    if (size < sizeof(uint32_t))
        return DG_EINVAL;
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i] != 0)
            return DG_EUNSUPPORTED;
    memcpy(ours, theirs, DG__MIN(size, our_size));
    return DG_OK;
}

dg_status dg__write_sized(void *theirs, const void *ours, size_t our_size, size_t first_size)
{
    if (theirs == NULL)
        return DG_EINVAL;
    size_t size = stated_size(theirs, first_size), skip = sizeof(uint32_t);
    if (size < skip)
        return DG_EINVAL;
    memset((char *)theirs + skip, 0, size - skip);
    memcpy((char *)theirs + skip, (const char *)ours + skip, DG__MIN(size, our_size) - skip);
    return DG_OK;
}
