/**
 * @file
 * Attributes: named arrays with a value for each point, edge, face, corner, curve or instance of some geometry.
 *
 * They are the items of the list "attributes" of a mesh, a point cloud, a set of curves or an INSTANCE modifier. Each
 * has a type such as "FLOAT_COLOR", a "domain" and its "values". doc/types/geometry.md lists the names that have a
 * meaning.
 */
#ifndef DEPSGRAPH_ATTRIBUTE_H
#define DEPSGRAPH_ATTRIBUTE_H

#include <depsgraph/item.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What an attribute has one value for. A mesh's points are its vertices. */
enum { DG_DOMAIN_POINT, DG_DOMAIN_EDGE, DG_DOMAIN_FACE, DG_DOMAIN_CORNER, DG_DOMAIN_CURVE, DG_DOMAIN_INSTANCE };

/** What each value is. As the type of an item, the name lacks the prefix. */
enum {
    DG_ATTRIBUTE_BOOLEAN = 1,  /**< bool */
    DG_ATTRIBUTE_INT,          /**< int32_t */
    DG_ATTRIBUTE_FLOAT,        /**< One float. */
    DG_ATTRIBUTE_FLOAT2,       /**< Two. On corners, this is a UV map. */
    DG_ATTRIBUTE_FLOAT_VECTOR, /**< Three. */
    DG_ATTRIBUTE_FLOAT4,       /**< Four. */
    DG_ATTRIBUTE_FLOAT_COLOR,  /**< Four: linear red, green and blue, and alpha. */
    DG_ATTRIBUTE_QUATERNION,   /**< Four, with w first. */
    DG_ATTRIBUTE_FLOAT4X4      /**< Sixteen, column-major. */
};

enum {
    /** A vertex group: a FLOAT on points. Groups have names of their own, apart from other attributes'. */
    DG_ATTRIBUTE_VERTEX_GROUP = 1 << 0,
    /** A UV map whose v runs down from the top of the image, as glTF's does. It follows the mesh's "uv_origin". */
    DG_ATTRIBUTE_TOP_LEFT = 1 << 1
};

/** One attribute, to read or to set. */
typedef struct dg_attribute {
    uint32_t size;
    uint32_t domain, type, flags;
    const char *name; /**< Empty if it has none. */
    /** Attributes of one scene with the same version are the same, so only a new version needs an upload. */
    uint64_t version;
    const void *values;
    /** NULL, except in a sparse vertex group: the vertex of each value, in rising order. */
    const uint32_t *indices;
    /** Of the values. Only a vertex group can have fewer than its domain has elements; the others weigh 0. */
    uint32_t count;
} dg_attribute;

/** All the attributes of some evaluated geometry. It lasts as long as the view that gave it. NULL is the empty set. */
typedef struct dg_attributes dg_attributes;

/** Fills `attribute`, up to its `size`. Its pointers are the set's. DG_ERANGE: past the last. Any thread. */
DG_API dg_status dg_attributes_get(const dg_attributes *attributes, uint32_t index, dg_attribute *attribute);

/** The same by name. A vertex group is found only if no other attribute has the name. DG_ENOTFOUND: none has. */
DG_API dg_status dg_attributes_find(const dg_attributes *attributes, const char *name, dg_attribute *attribute);

/**
 * Adds an attribute or a vertex group to an item that has such a list, or replaces the one of that name.
 * The arrays are copied, and `version` is ignored. No values stand for zeros. To change a few values or to remove it,
 * use its item: `attributes['Color'].values[7]`. Editing thread.
 *
 * DG_EINVAL: the owner lacks the domain, the count is not the domain's, a float is not finite, or indices do not rise.
 * DG_ERANGE: a weight is outside 0 to 1. DG_EUNSUPPORTED: a type or a flag that cannot be set.
 */
DG_API dg_status dg_attribute_set(dg_scene *scene, dg_item owner, const dg_attribute *attribute);

#ifdef __cplusplus
}
#endif

#endif
