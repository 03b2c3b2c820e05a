/**
 * @file
 * Status codes, the allocator hook and plain value types.
 *
 * Conventions of the whole library:
 * - A call that can fail returns a dg_status. When it fails it has changed nothing.
 * - A required pointer that is NULL gives DG_EINVAL, a handle that is not live gives DG_ESTALE, and any call that
 *   edits may give DG_ENOMEM. The comment of a call lists only its other errors.
 * - Arguments are copied, and stay the caller's, unless a comment says otherwise.
 * - A struct that starts with `size` can grow. Set `size` to its sizeof and leave unused fields zero. A `size` of
 *   zero stands for the struct as it was in release 1.0. A call named _get_ that takes one fills it up to its `size`.
 *   A field that is set, and that the running library lacks, gives DG_EUNSUPPORTED.
 * - Any other struct is final, as handles are, unless its comment says that later releases may add fields.
 * - A callback must return: no longjmp or throw. Its `destroy` is not called if the call that was given it fails.
 */
#ifndef DEPSGRAPH_BASE_H
#define DEPSGRAPH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Only functions are exported, so a program on Windows needs no dllimport, and no flag to choose DLL or archive. */
#if defined(_WIN32) && defined(DG_BUILDING_DLL)
#define DG_API __declspec(dllexport)
#elif defined(_WIN32)
#define DG_API
#else
#define DG_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** DG_OK, or one of the negative codes below. Later releases may add codes. */
typedef int32_t dg_status;

enum {
    DG_OK = 0,
    DG_EINVAL = -1,       /**< An argument is malformed: NULL, NaN, or of the wrong type. */
    DG_ENOMEM = -2,       /**< The allocator refused. */
    DG_ESTALE = -3,       /**< A handle names nothing that is alive. */
    DG_ENOTFOUND = -4,    /**< Nothing has that name, key or path. */
    DG_EEXIST = -5,       /**< The name, id or link is taken. */
    DG_ECYCLE = -6,       /**< The edit would make something contain or descend from itself. */
    DG_ERANGE = -7,       /**< A value or an index is outside its range. */
    DG_EBUSY = -8,        /**< Not allowed in the present state, such as an edit from inside a kernel. */
    DG_ELIMIT = -9,       /**< A stated limit on a size or a count was reached. */
    DG_ESYSTEM = -10,     /**< The system refused a thread or a lock. */
    DG_EIO = -11,         /**< A file could not be read or written. */
    DG_ESYNTAX = -12,     /**< A file, path or expression is not well formed. */
    DG_EUNSUPPORTED = -13 /**< Valid input that needs a feature this release lacks. */
};

/** A short description of `status`, in static storage. Never NULL. Any thread. */
DG_API const char *dg_status_string(dg_status status);

/** The version of the running library, as "major.minor.patch", in static storage. Any thread. */
DG_API const char *dg_version(void);

/**
 * Where a graph or a scene gets its memory. Calls come from any of the library's threads, but never two at once
 * for one graph or scene.
 */
typedef struct dg_allocator {
    uint32_t size;
    /**
     * Works like realloc: `block` is NULL to allocate, and `new_size` is 0 to free. Blocks are aligned as malloc's
     * are. Returns NULL, leaving `block` alone, to refuse.
     */
    void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
    /** Optional. Called after the last block is freed, by the thread that destroys the last owner. */
    void (*destroy)(void *user);
} dg_allocator;

/** A point, an offset or a scale. */
typedef struct dg_vec3 {
    float x, y, z;
} dg_vec3;

/** A rotation. It need not have unit length: it is normalised on use. */
typedef struct dg_quat {
    float x, y, z, w;
} dg_quat;

/** An affine transform: the top three rows of a 4x4 matrix, with the translation in the last column. */
typedef struct dg_matrix {
    float rows[3][4];
} dg_matrix;

/** A box along the axes. */
typedef struct dg_bounds {
    dg_vec3 min, max;
} dg_bounds;

/** Does the elements from `begin` up to, but not including, `end`. */
typedef void (*dg_range_function)(void *user, uint32_t begin, uint32_t end);

/**
 * Takes `length` bytes of UTF-8, which last for the call. It may be called several times for one text, always on the
 * calling thread, and must not use the scene. Any status but DG_OK ends the writing, and is passed on.
 */
typedef dg_status (*dg_text_function)(void *user, const char *text, size_t length);

#ifdef __cplusplus
}
#endif

#endif
