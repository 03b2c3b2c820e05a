/* Channels: how a curve, a driver or a clip writes floats, or a bool, into the settings of another item's copy. */
#ifndef DG_EVAL_CHANNEL_H
#define DG_EVAL_CHANNEL_H

#include "eval/call.h"
#include "eval/row_marks.h"

/* Where several channels write one float, the highest rank wins. Two of one rank must never share a float. */
enum { DG__NLA_RANK = 1, DG__CURVE_RANK, DG__CLIP_RANK, DG__ROOT_MOTION_RANK, DG__DRIVER_RANK };

/* Kept in the writer's state, where it starts zeroed and must not move while attached. */
struct dg__channel {
    dg__channel *next;
    dg__evaluated *target; /* NULL while detached, as it is once the target is gone */
    void *place;           /* in the target's settings */
    uint32_t node, offset;
    uint32_t object; /* the target, if it is an object */
    uint8_t width, rank;
    uint8_t outranked; /* a bit for each float that a channel of higher rank writes too */
    bool has_values;
    bool is_switch : 1;  /* it writes one bool */
    bool is_limited : 1; /* see dg__class.limit */
    float min, max, values[4];
};

/*
 * For `build_relations`: from now on `node` writes `width` floats, up to 4, at `offset` of the target's settings. They
 * lie in one property. Attaching as before does nothing.
 */
dg_status dg__channel_attach(dg__eval *eval, dg__channel *channel, dg__evaluated *target, uint32_t offset,
                             uint8_t width, uint8_t rank, uint32_t node);
/* For `build_relations` and `release`. The floats return to what the caller wrote. */
void dg__channel_detach(dg__eval *eval, dg__channel *channel);
/* For the kernel. The values are finite, and are clamped to the property's range. Says whether the target changed, and
 * if that is an object adds its row to `outdated`. */
bool dg__channel_write(dg__channel *channel, const float *values, dg__row_marks *outdated);

/*
 * Call this to read the transform in another copy's settings. Once all relations are built, those settings hold what
 * the caller, curves, clips and drivers have written. If that takes new channels, watchers have their relations
 * rebuilt.
 */
dg_status dg__evaluated_expose(dg__eval *eval, dg__evaluated *evaluated);
/* Adds reads of the channels that write any of `width` floats at `offset`. These may be cut to break a cycle. */
void dg__reads_floats(dg_reads *reads, const dg__evaluated *evaluated, uint32_t offset, uint32_t width);
/* Whether none of those reads was cut. */
bool dg__call_can_read_floats(const dg_call *call, const dg__evaluated *evaluated, uint32_t offset, uint32_t width);
/* As dg__reads_channels, for those that start in a stretch of the settings. */
void dg__reads_channels_in(dg_reads *reads, const dg__evaluated *evaluated, size_t offset, size_t bytes);

/* Rebuilds the settings that channels write to: from the entry, then an object's transform, then the channels. */
void dg__evaluated_refresh_settings(dg__evaluated *evaluated);

/* Prefetches what dg__channel_write touches. */
DG__INLINE void dg__channel_fetch(const dg__eval *eval, const dg__channel *channel)
{
    dg__fetch_line(channel->place);
    dg__fetch_line(&eval->results.current->rows[channel->object]);
}

static inline bool dg__evaluated_copies_settings(const dg__evaluated *evaluated)
{
    return evaluated->settings != evaluated->entry.settings;
}

#endif
