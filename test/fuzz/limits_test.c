/* The limits of doc/limits.md: small files that ask for much are refused, within a cap on memory. */
#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MIB = 1 << 20, TEXT_ROOM = MIB };

static size_t held, cap;
static char text[TEXT_ROOM];
static size_t used;

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    if (new_size > cap - (held - old_size))
        return NULL;
    held = held - old_size + new_size;
    if (new_size != 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

/* Also empties `text`. */
static stage open_capped(size_t mib, uint32_t geometry_limit)
{
    dg_allocator allocator = {.size = sizeof allocator, .reallocate = reallocate};
    cap = mib * MIB;
    used = 0;
    return open_stage(NULL, &(dg_scene_options){sizeof(dg_scene_options), 1, &allocator, 0, geometry_limit});
}

/* Adds to `text`. ` stands for a double quote. */
__attribute__((format(printf, 1, 2))) static void add(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t end = used + (size_t)vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    cr_assert_lt(end, sizeof text);
    for (; used < end; used++)
        text[used] = (char)(text[used] == '`' ? '"' : text[used]);
}

static void repeat(const char *piece, const char *separator, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add("%s%s", i != 0 ? separator : "", piece);
}

/* Loads `text`, and empties it. */
static void expect_load(stage *s, const char *folder, dg_status expected, const char *words)
{
    dg_io_error *error;
    dg_status status = dg_scene_load_memory(s->scene, text, used, NULL, &(dg_load_options){.folder = folder}, &error);
    cr_assert_eq(status, expected, "%s: %s", dg_status_string(status), dg_io_error_text(error));
    expect_words(dg_io_error_text(error), words, __FILE__, __LINE__);
    dg_io_error_destroy(error);
    used = 0;
}

static void expect_diagnostic(stage *s, const char *words)
{
    expect_load(s, NULL, DG_OK, "");
    step(s);
    cr_assert_not_null(diagnostic_with(s, words), "%s", words);
}

Test(limits, a_huge_file_is_refused_unread)
{
    char path[] = "limits-test-XXXXXX";
    int file = mkstemp(path);
    stage s = open_capped(4, 0);
    dg_script *script;
    cr_assert(file >= 0 && ftruncate(file, (off_t)INT32_MAX + 1) == 0 && close(file) == 0);
    dg_status scene_status = dg_scene_load(s.scene, path, NULL, NULL),
              script_status = dg_script_load(path, &script, NULL);
    remove(path);
    GIVES(DG_ELIMIT, scene_status);
    GIVES(DG_ELIMIT, script_status);
    close_stage(&s);
}

Test(limits, nesting_and_names)
{
    stage s = open_capped(4, 0);
    repeat("[", "", 100000);
    expect_load(&s, NULL, DG_ELIMIT, "nested more than 2048");
    const char *const openings[] = {"(", "-(", "not ", "abs("};
    for (size_t i = 0; i < LENGTH(openings); i++) {
        add("{`depsgraph`: 1, `objects`: [{}], `drivers`: [{`path`: `objects[0].location[0]`, `expression`: `");
        repeat(openings[i], "", 5000);
        add("1`}]}");
        expect_load(&s, NULL, DG_ELIMIT, "nests more than 64");
    }
    const char *const lists[] = {"objects", "meshes"};
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (uint32_t length = 1024; length <= 1025; length++) {
            add("{`depsgraph`: 1, `%s`: [{`name`: `", lists[i]);
            repeat("n", "", length);
            add("`}]}");
            expect_load(&s, NULL, length == 1024 ? DG_OK : DG_ELIMIT, length == 1024 ? "" : "at most 1024 bytes");
        }
    close_stage(&s);
}

#define QUAD                                                                                                           \
    "{`depsgraph`: 1, `meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: "           \
    "[[0,1,2,3]]}],"

Test(limits, huge_counts_in_modifiers)
{
    static const struct {
        const char *stack, *words;
        uint32_t geometry_limit, vertices;
    } cases[] = {
        {"{`type`: `ARRAY`, `count`: 2147483647}", "past the limit", 0, 4},
        {"{`type`: `ARRAY`, `fit_type`: `FIT_LENGTH`, `fit_length`: 3e38}", "past the limit", 0, 4},
        {"{`type`: `SUBSURF`, `levels`: 32}", "past the limit", 0, 4},
        {"{`type`: `ARRAY`, `count`: 10000}, {`type`: `SMOOTH`, `iterations`: 32767}", "would visit", 0, 40000},
        {"{`type`: `ARRAY`, `count`: 1000}, {`type`: `ARRAY`, `use_merge_vertices`: true, `merge_threshold`: 1e9}",
         "would visit", 10000, 4000},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        stage s = open_capped(16, cases[i].geometry_limit);
        add(QUAD "`objects`: [{`name`: `A`, `data`: `M`, `modifiers`: [%s]}]}", cases[i].stack);
        expect_diagnostic(&s, cases[i].words);
        cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, cases[i].vertices);
        close_stage(&s);
    }
}

/* Each of `depth` groups uses the one before `uses` times, in a row. The first holds `innermost`. */
static void add_nested_groups(uint32_t depth, uint32_t uses, const char *innermost)
{
    add(QUAD "`node_groups`: [");
    for (uint32_t i = 0; i <= depth; i++) {
        uint32_t count = i == 0 ? 1 : uses;
        add("%s{`name`: `%u`, `type`: `GeometryNodeTree`, `outputs`: [{`name`: `Mesh`, `type`: `NodeSocketGeometry`}],"
            "`nodes`: [{`name`: `O`, `type`: `NodeGroupOutput`}, {`name`: `J`, `type`: `GeometryNodeJoinGeometry`}",
            i != 0 ? "," : "", i);
        for (uint32_t k = 0; k < count; k++)
            if (i == 0)
                add(",{`name`: `0`, %s}", innermost);
            else
                add(",{`name`: `%u`, `type`: `GeometryNodeGroup`, `node_tree`: `%u`}", k, i - 1);
        add("], `links`: [{`from_node`: `J`, `from_socket`: `Geometry`, `to_node`: `O`, `to_socket`: `Mesh`}");
        for (uint32_t k = 0; k < count; k++)
            add(",{`from_node`: `%u`, `from_socket`: `Mesh`, `to_node`: `J`, `to_socket`: `Geometry`}", k);
        add("]}");
    }
    add("], `objects`: [{`name`: `A`, `data`: `M`, `modifiers`: [{`type`: `NODES`, `node_group`: `%u`}]}]}", depth);
}

Test(limits, node_groups)
{
    stage s = open_capped(16, 0);
    add_nested_groups(0, 1, "`type`: `GeometryNodeMeshGrid`, `inputs`: {`Vertices X`: 2e9, `Vertices Y`: 2e9}");
    expect_diagnostic(&s, "limit");
    close_stage(&s);

    s = open_capped(64, 0);
    add_nested_groups(1000, 1, "`type`: `GeometryNodeMeshCube`");
    expect_load(&s, NULL, DG_OK, "");
    step(&s);
    cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, 8);
    close_stage(&s);

    s = open_capped(1024, 0);
    add_nested_groups(64, 2, "`type`: `GeometryNodeMeshCube`");
    expect_diagnostic(&s, "modifiers[0]");
    cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, 4);
    close_stage(&s);
}

/* Each collection instances the one before twice. */
static void add_doubling_collections(void)
{
    enum { DEPTH = 100 };
    add(QUAD "`collections`: [{`name`: `0`, `objects`: [`Leaf`]}");
    for (uint32_t i = 1; i <= DEPTH; i++)
        add(",{`name`: `%u`, `objects`: [`a%u`, `b%u`]}", i, i, i);
    add("], `objects`: [{`name`: `Leaf`, `data`: `M`}");
    for (uint32_t i = 2; i < 2 * DEPTH + 2; i++)
        add(",{`name`: `%c%u`, `instance_type`: `COLLECTION`, `instance_collection`: `%u`}", "ab"[i % 2], i / 2,
            i / 2 - 1);
    add("]}");
}

Test(limits, exponential_instancing)
{
    stage s = open_capped(16, 1000);
    add_doubling_collections();
    expect_diagnostic(&s, "limit");
    close_stage(&s);

    /* By default, the lists that are within the limit of a stage add up to more than the cap. */
    s = open_capped(16, 0);
    add_doubling_collections();
    expect_load(&s, NULL, DG_OK, "");
    GIVES(DG_ENOMEM, dg_scene_evaluate(s.scene));
    close_stage(&s);
}

/* Each collection holds the two before it, so the paths to the first grow as Fibonacci's numbers do. */
Test(limits, collections_reached_many_ways_count_once)
{
    enum { DEPTH = 500 };
    stage s = open_capped(16, 0);
    dg_instance instance = {.size = sizeof instance};
    add(QUAD "`collections`: [{`name`: `0`, `objects`: [`Leaf`]}, {`name`: `1`}");
    for (uint32_t i = 2; i <= DEPTH; i++)
        add(",{`name`: `%u`, `children`: [`%u`, `%u`]}", i, i - 1, i - 2);
    add("], `objects`: [{`name`: `Leaf`, `data`: `M`},"
        "{`name`: `A`, `instance_type`: `COLLECTION`, `instance_collection`: `%u`}]}",
        DEPTH);
    expect_load(&s, NULL, DG_OK, "");
    step(&s);
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 0, &instance, NULL));
    GIVES(DG_ERANGE, dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 1, &instance, NULL));
    close_stage(&s);
}

#define ASSET "{`asset`: {`version`: `2.0`},"
#define NO_DATA(type, count) "{`type`: `" type "`, `componentType`: 5126, `count`: " #count "}"
#define DIGITS_100                                                                                                     \
    "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"
#define POINTS "`mode`: 0, `attributes`: {`POSITION`: 0"

Test(limits, a_model_unfolds_no_further_than_its_size_allows)
{
    static const struct {
        const char *start, *piece, *middle, *second_piece, *end;
    } cases[] = {
        {"`accessors`: [" NO_DATA("VEC3", 16000000) "], `meshes`: [{`primitives`: [{" POINTS "}}]}], `nodes`: [",
         "{`mesh`: 0}", "]}", NULL, ""},
        {"`accessors`: [" NO_DATA("VEC3", 1000000) "], `nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [",
         "{" POINTS "}}", "]}]}", NULL, ""},
        {"`accessors`: [" NO_DATA("VEC3", 100000) "], `nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [{" POINTS
                                                  "}, `targets`: [",
         "{}", "]}]}]}", NULL, ""},
        {"`accessors`: [" NO_DATA("VEC3", 1) "], `meshes`: [{`primitives`: [{" POINTS "}, `targets`: [", "{}",
         "]}]}], `nodes`: [", "{`mesh`: 0}", "]}"},
        {"`images`: [{`uri`: `", DIGITS_100, "`}], `textures`: [{`source`: 0}], `materials`: [",
         "{`emissiveTexture`: {`index`: 0}}", "]}"},
        {"`materials`: [", "{},{},{},{},{},{},{},{},{},{}", "]}", NULL, ""},
        {"`skins`: [{`joints`: [", "0", "]}], `nodes`: [", "{`skin`: 0}", "]}"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        stage s = open_capped(192, 0);
        add(ASSET "%s", cases[i].start);
        repeat(cases[i].piece, ",", 1000);
        add("%s", cases[i].middle);
        if (cases[i].second_piece != NULL)
            repeat(cases[i].second_piece, ",", 1000);
        add("%s", cases[i].end);
        expect_load(&s, NULL, DG_ELIMIT, "the model unfolds to more than the limit");
        close_stage(&s);
    }
}

/* Its `count` buffers are all `uri`, and each holds a point. */
static void add_model(const char *uri, uint32_t length, uint32_t count)
{
    add(ASSET "`nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [");
    for (uint32_t i = 0; i < count; i++)
        add("%s{`mode`: 0, `attributes`: {`POSITION`: %u}}", i != 0 ? "," : "", i);
    add("]}], `accessors`: [");
    for (uint32_t i = 0; i < count; i++)
        add("%s{`type`: `VEC3`, `componentType`: 5126, `count`: 1, `bufferView`: %u}", i != 0 ? "," : "", i);
    add("], `bufferViews`: [");
    for (uint32_t i = 0; i < count; i++)
        add("%s{`buffer`: %u, `byteLength`: 12}", i != 0 ? "," : "", i);
    add("], `buffers`: [");
    for (uint32_t i = 0; i < count; i++)
        add("%s{`uri`: `%s`, `byteLength`: %u}", i != 0 ? "," : "", uri, length);
    add("]}");
}

static void make_zeros(const char *path, off_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file != NULL && ftruncate(fileno(file), size) == 0 && fclose(file) == 0);
}

Test(limits, buffers_are_plain_files_in_the_folder_and_read_no_further_than_needed)
{
    static const char *const made[] = {"in/huge", "in/small", "in/pipe", "in/up", "in/near", "in2/other", "in2", "in"};
    static const struct {
        const char *uri;
        uint32_t length, count;
        dg_status status;
        const char *words;
    } cases[] = {
        {"huge", 12, 1, DG_OK, ""},
        {"near", 12, 1, DG_OK, ""},
        {"small", 4000000000, 1, DG_ESYNTAX, "cut off"},
        {"small", 200000, 1000, DG_ELIMIT, "the model unfolds"},
        {"pipe", 12, 1, DG_EIO, "not a plain file"},
        {"up/in2/other", 12, 1, DG_EIO, "outside the model's folder"},
        {"up/in/../in2/other", 12, 1, DG_EIO, "outside the model's folder"},
        {"..%5cin2%5Cother", 12, 1, DG_EIO, "outside the model's folder"},
        {".//..//in2/other", 12, 1, DG_EIO, "outside the model's folder"},
        {"%252e%252e/in2/other", 12, 1, DG_EIO, "cannot find"},
        {"file:small", 12, 1, DG_EUNSUPPORTED, "file:small is neither data nor a file's name"},
        {"FILE:small", 12, 1, DG_EUNSUPPORTED, "never fetched"},
    };
    char top[] = "limits-test-XXXXXX";
    cr_assert(mkdtemp(top) != NULL && chdir(top) == 0 && mkdir("in", 0700) == 0 && mkdir("in2", 0700) == 0);
    cr_assert(mkfifo("in/pipe", 0600) == 0 && symlink("..", "in/up") == 0 && symlink("small", "in/near") == 0);
    make_zeros("in/huge", (off_t)INT32_MAX + 1);
    make_zeros("in/small", 200000);
    make_zeros("in2/other", 12);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        stage s = open_capped(4, 0);
        add_model(cases[i].uri, cases[i].length, cases[i].count);
        expect_load(&s, "in", cases[i].status, cases[i].words);
        close_stage(&s);
    }
    for (size_t i = 0; i < LENGTH(made); i++)
        cr_assert_eq(remove(made[i]), 0);
    cr_assert(chdir("..") == 0 && remove(top) == 0);
}
