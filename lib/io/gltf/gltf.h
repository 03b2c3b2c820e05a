/* The glTF 2.0 reader. It uses the scene's public calls alone, inside a group that a failure takes back. */
#ifndef DG_IO_GLTF_H
#define DG_IO_GLTF_H

#include "io/json/json.h"

#define DG__GLTF_NONE UINT32_MAX

typedef struct dg__gltf_bytes {
    const char *data;
    size_t size;
} dg__gltf_bytes;

/* The arrays at the top of a file. */
typedef enum dg__gltf_array {
    DG__GLTF_ACCESSORS,
    DG__GLTF_ANIMATIONS,
    DG__GLTF_BUFFERS,
    DG__GLTF_VIEWS,
    DG__GLTF_IMAGES,
    DG__GLTF_MATERIALS,
    DG__GLTF_MESHES,
    DG__GLTF_NODES,
    DG__GLTF_SCENES,
    DG__GLTF_SKINS,
    DG__GLTF_TEXTURES,
    DG__GLTF_CAMERAS,
    DG__GLTF_SAMPLERS,
    DG__GLTF_LIGHTS, /* in an extension, and so last */
    DG__GLTF_ARRAY_COUNT
} dg__gltf_array;

/* A value of the file, and its place. `json` is NULL if it is not there. It must outlive what is made from it. */
typedef struct dg__gltf_value {
    const dg__json *json;
    dg__io_at at;
} dg__gltf_value;

/* How many of each a node that uses a mesh must supply. */
typedef struct dg__gltf_mesh_needs {
    uint32_t morph_weights, joints;
} dg__gltf_mesh_needs;

enum { DG__GLTF_IMAGE_DATA, DG__GLTF_CAMERA_DATA, DG__GLTF_LIGHT_DATA, DG__GLTF_DATA_SORTS };

/* Where the file has each of those, for dg__io_member. */
extern const char *const dg__gltf_data_keys[DG__GLTF_DATA_SORTS];

/* A dg_model, with what a later load needs in order to share it. Its arrays follow it in one block. */
typedef struct dg__gltf_record {
    dg_model model;
    const dg_scene *scene; /* only ever compared */
    uint64_t file_hash;
    uint32_t file_scene; /* which of the file's scenes was loaded */
    dg__gltf_mesh_needs *mesh_needs;
    /* Items that dg_model does not list, by the indices of the file's arrays, which dg__gltf_data_keys names. */
    dg_item *data[DG__GLTF_DATA_SORTS];
    uint32_t data_counts[DG__GLTF_DATA_SORTS];
} dg__gltf_record;

static inline dg__gltf_record *dg__gltf_record_of(const dg_model *model)
{
    return (dg__gltf_record *)model;
}

typedef struct dg__gltf {
    dg__io *io;
    dg_scene *scene;
    const char *path; /* NULL for a model in memory */
    const dg__json *root;
    dg__gltf_bytes binary; /* a GLB's chunk */
    dg__gltf_value arrays[DG__GLTF_ARRAY_COUNT];
    void *seen;                     /* a tsearch tree of texts: see dg__gltf_first_time */
    struct dg__gltf_block *scratch; /* the newest */
    dg__gltf_bytes *buffers;        /* each is read when first needed */
    char **buffer_memory;
    struct dg__gltf_decoded *decoded; /* by buffer view: see gltf_compression.h */
    uint64_t decoded_size;            /* bytes that compressed views have decoded to */

    uint64_t given, spent;           /* bytes: of the model's files, and counted by dg__gltf_spend */
    dg__gltf_mesh_needs *mesh_needs; /* by mesh */
    uint32_t file_scene;             /* the index of the scene to load; 0 if the file has none */
    bool shares_clips;               /* `clips` are those of an earlier load, so animations give only their roles */
    dg_object holder;
    dg_object *objects;
    dg_mesh *meshes;
    dg_material *materials;
    dg_clip *clips;
    dg_item *images, *cameras, *lights; /* each is none until it is first used */
} dg__gltf;

/* glb.c. `binary` is left empty if there is no such chunk. */
dg_status dg__glb_split(dg__io *io, dg__gltf_bytes file, dg__gltf_bytes *text, dg__gltf_bytes *binary);

static inline uint32_t dg__gltf_little_endian(const void *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)((const unsigned char *)bytes)[i] << (8 * i);
    return value;
}

/* gltf.c */
dg_status dg__gltf_load(dg__io *io, const char *path, dg__gltf_bytes file, const dg__json *root, dg__gltf_bytes binary);

/* gltf_common.c */

#define DG__GLTF_FAIL(gltf, status, value, ...) DG__IO_FAIL((gltf)->io, status, &(value)->at, __VA_ARGS__)
/* Passes on the status of a call to the scene. */
#define DG__GLTF_CHECK(gltf, value, call) dg__io_check((gltf)->io, &(value)->at, call)

static inline dg__gltf_value dg__gltf_key(const dg__gltf_value *object, const char *key)
{
    return (dg__gltf_value){dg__json_get(object->json, key), {.outer = &object->at, .key = key}};
}

static inline dg__gltf_value dg__gltf_element(const dg__gltf_value *array, size_t index)
{
    return (dg__gltf_value){dg__json_at(array->json, index), {.outer = &array->at, .index = index}};
}

static inline uint32_t dg__gltf_length(const dg__gltf_value *array)
{
    return dg__json_length(array->json);
}

/* An element of one of the top arrays. All of them are objects. */
static inline dg__gltf_value dg__gltf_entry(const dg__gltf *gltf, dg__gltf_array which, uint32_t index)
{
    return dg__gltf_element(&gltf->arrays[which], index);
}

static inline uint32_t dg__gltf_count(const dg__gltf *gltf, dg__gltf_array which)
{
    return dg__gltf_length(&gltf->arrays[which]);
}

/* These three accept a missing value. */
dg_status dg__gltf_expect_object(dg__gltf *gltf, const dg__gltf_value *value);
dg_status dg__gltf_expect_array(dg__gltf *gltf, const dg__gltf_value *value);
dg_status dg__gltf_expect_objects(dg__gltf *gltf, const dg__gltf_value *array);

/* An index into an array of the file. */
dg_status dg__gltf_index(dg__gltf *gltf, const dg__gltf_value *value, const dg__gltf_value *array, uint32_t *index);
/* The same under a key, and into a top array. DG__GLTF_NONE if the key is not there. */
dg_status dg__gltf_optional_index(dg__gltf *gltf, const dg__gltf_value *object, const char *key, dg__gltf_array which,
                                  uint32_t *index);
/* The same for a key that must be there. Gives the entry. */
dg_status dg__gltf_follow(dg__gltf *gltf, const dg__gltf_value *object, const char *key, dg__gltf_array which,
                          dg__gltf_value *entry);
/* A whole number that is not negative. A key that is not there gives `fallback`, or an error if that is NONE. */
dg_status dg__gltf_number(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t fallback,
                          uint32_t *number);
/* An array of floats, or one float if `count` is 0. A key that is not there leaves them alone. */
dg_status dg__gltf_floats(dg__gltf *gltf, const dg__gltf_value *object, const char *key, float *values, size_t count);

/* Says whether this load meets `key` for the first time. */
dg_status dg__gltf_first_time(dg__gltf *gltf, const char *key, bool *is_first);
bool dg__gltf_has_seen(const dg__gltf *gltf, const char *key);
void dg__gltf_forget_seen(dg__gltf *gltf);
/* Says that `what` is left out, the first time only. */
dg_status dg__gltf_leave_out(dg__gltf *gltf, const dg__gltf_value *value, const char *what);

/*
 * An accessor needs no data, and anything can be used many times, so a few bytes can ask for any amount of memory and
 * time. What the reader makes counts against an allowance that follows the size of the files. `value` may be NULL.
 */
dg_status dg__gltf_spend(dg__gltf *gltf, const dg__gltf_value *value, uint64_t bytes);
/* Bytes that a model may unfold to, by the size of the files that have been read so far. */
uint64_t dg__gltf_allowance(const dg__gltf *gltf);
/* Fails with DG_ELIMIT, and states that allowance. */
dg_status dg__gltf_refuse_size(dg__gltf *gltf, const dg__gltf_value *value);
/* About what the scene takes for an item. */
enum { DG__GLTF_ITEM_BYTES = 1024 };

/*
 * Sets the pointer at `holder` to zeroed scratch memory, counted by dg__gltf_spend. The memory lasts until
 * dg__gltf_release is given an earlier value of `gltf->scratch`.
 */
dg_status dg__gltf_allocate(dg__gltf *gltf, void *holder, size_t count, size_t size);
void dg__gltf_release(dg__gltf *gltf, const struct dg__gltf_block *mark);

#define DG__GLTF_NEW(gltf, pointer, count) dg__gltf_allocate(gltf, &(pointer), count, sizeof(__typeof__(*(pointer))))

/* gltf_names.c */

/* Keeps the names that `entries` give from being generated for other items of that list. */
dg_status dg__gltf_reserve_names(dg__gltf *gltf, dg_item owner, const char *list, const dg__json *entries);
/* The same for the scene's own lists. */
dg_status dg__gltf_reserve_file_names(dg__gltf *gltf);
/* Adds an item with the name of `entry`, which may be bare text, or else `noun`. A numeric suffix avoids clashes. */
dg_status dg__gltf_add_item(dg__gltf *gltf, dg_item owner, const char *list, const dg__gltf_value *entry,
                            const char *noun, dg_item *item);

/* gltf_extras.c */

/* Gives each item that this load has made a custom property for each key of its "extras". */
dg_status dg__gltf_add_extras(dg__gltf *gltf, const dg__gltf_record *record);

/* gltf_sharing.c */
uint64_t dg__gltf_hash_file(dg__gltf_bytes file);
/* Fills the new record's arrays from the option `share`, if that is given. */
dg_status dg__gltf_share(dg__gltf *gltf, dg__gltf_record *record);
/* gltf_extensions.c. Refuses a required extension that is not supported, and warns of any other that is not. */
dg_status dg__gltf_check_extensions(dg__gltf *gltf);
bool dg__gltf_is_for_shading(const char *extension);

/* gltf_buffers.c */
dg_status dg__gltf_open_buffers(dg__gltf *gltf);
/* Frees what was read and decoded. Call it before the last dg__gltf_release, even if opening failed. */
void dg__gltf_close_buffers(dg__gltf *gltf);
bool dg__gltf_is_data_uri(const char *uri);
/* The caller frees `*bytes`, even after a failure. */
dg_status dg__gltf_read_data_uri(dg__gltf *gltf, const dg__gltf_value *uri, char **bytes, size_t *size);
/* The real path of the file that any other URI names. `*found` starts NULL; the caller frees it, even after a failure.
 */
dg_status dg__gltf_find_file(dg__gltf *gltf, const dg__gltf_value *uri, char **found);
/* The bytes of a buffer view, decoded if meshopt compressed them. They last until the load ends. */
dg_status dg__gltf_view(dg__gltf *gltf, const dg__gltf_value *view, dg__gltf_bytes *bytes);

/*
 * gltf_accessors.c. These follow the accessor that `object` has under `key`, and give scratch memory. If `object` is a
 * primitive that Draco compressed, or its "attributes", the numbers and their count are the decoded ones.
 */

typedef struct dg__gltf_numbers {
    uint32_t count; /* of elements: at least 1 */
    union {
        float *floats; /* finite */
        uint32_t *indices;
    };
} dg__gltf_numbers;

/* Elements have `width` numbers. There must be `count` of them, unless that is 0. */
dg_status dg__gltf_read_floats(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                               uint64_t count, dg__gltf_numbers *numbers);
dg_status dg__gltf_read_indices(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                                uint64_t count, dg__gltf_numbers *numbers);
/* As dg__gltf_read_floats, for what only shades: an element with NaN or infinity, which exporters write, becomes zeros.
 */
dg_status dg__gltf_read_mended(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                               uint64_t count, dg__gltf_numbers *numbers);
/* How many numbers an element has: 1, 2, 3, 4 or 16. Reads no data. */
dg_status dg__gltf_accessor_width(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t *width);

/* gltf_materials.c */
dg_status dg__gltf_add_materials(dg__gltf *gltf);

/* gltf_cameras.c */
/* Fills `gltf->arrays[DG__GLTF_LIGHTS]`. */
dg_status dg__gltf_find_lights(dg__gltf *gltf);
/* Gives the object of a node its camera and its light, if it has them. */
dg_status dg__gltf_add_camera_and_light(dg__gltf *gltf, const dg__gltf_value *node);

/* gltf_meshes.c */

/* A primitive that has vertices, and where they lie in the joined mesh. */
typedef struct dg__gltf_primitive {
    dg__gltf_value value, attributes;
    dg__gltf_numbers positions, indices; /* `indices` may have no elements */
    uint32_t first_vertex, mode, material;
    bool has_faces;
} dg__gltf_primitive;

typedef struct dg__gltf_geometry {
    const dg__gltf_value *value;
    dg_item mesh;
    dg__gltf_primitive *primitives;
    uint32_t primitive_count, vertex_count, corner_count;
    float *positions;
    const uint32_t *corners;
} dg__gltf_geometry;

/* Makes `gltf->meshes[index]`. */
dg_status dg__gltf_add_mesh(dg__gltf *gltf, uint32_t index);

/* gltf_attributes.c */

dg_status dg__gltf_add_attributes(dg__gltf *gltf, const dg__gltf_geometry *geometry);
/* The DG_ATTRIBUTE_ type and the width for an application's own attribute. The type is 0, with a warning, if none fits.
 */
dg_status dg__gltf_custom_attribute_type(dg__gltf *gltf, const dg__gltf_value *attributes, const char *key,
                                         uint32_t *type, uint32_t *width);

/* gltf_deformers.c */

/* The name of the modifier that holds a node's morph weights. */
#define DG__GLTF_MORPH "Morph"

dg_status dg__gltf_add_shape_keys(dg__gltf *gltf, const dg__gltf_geometry *geometry);
dg_status dg__gltf_add_joint_weights(dg__gltf *gltf, const dg__gltf_geometry *geometry);

/* gltf_modifiers.c */

/* Gives the object of a node its morph weights, its skin and its instances. Its mesh and its joints are there. */
dg_status dg__gltf_add_modifiers(dg__gltf *gltf, const dg__gltf_value *node, uint32_t mesh);

/* gltf_nodes.c */
/* Sets `gltf->file_scene`, as the options and the file say. */
dg_status dg__gltf_choose_scene(dg__gltf *gltf);
dg_status dg__gltf_add_nodes(dg__gltf *gltf);
dg_status dg__gltf_set_matrix(dg_scene *scene, dg_item item, const char *path, const float column_major[16]);

/* gltf_animations.c */
dg_status dg__gltf_add_animations(dg__gltf *gltf);

#endif
