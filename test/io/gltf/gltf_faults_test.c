/* Bad glTF files, and the addresses of buffers. */
#include "io/gltf/gltf_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MESH(primitive) "`nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [{" primitive "}]}]"
#define TRIANGLE "`attributes`: {`POSITION`: 0}"
#define ANIMATION(sampler, node)                                                                                       \
    "`nodes`: [{}], `animations`: [{`samplers`: [{" sampler "}],"                                                      \
    "`channels`: [{`sampler`: 0, `target`: {`node`: " node ", `path`: `scale`}}]}]"

Test(gltf_faults, errors_name_the_place_and_change_nothing)
{
    static const struct {
        const char *members;
        dg_status status;
        const char *words;
    } faults[] = {
        {"`extensionsRequired`: [`KHR_interactivity`]", DG_EUNSUPPORTED, "needs KHR_interactivity"},
        {"`nodes`: {}", DG_EINVAL, "nodes: expected an array"},
        {"`nodes`: [{`children`: [1]}, {`children`: [0]}]", DG_ECYCLE, "nodes[0]: the node is among its own"},
        {"`nodes`: [{}, {`children`: [1]}]", DG_ECYCLE, "nodes[1]"},
        {"`nodes`: [{`children`: [2]}, {`children`: [2]}, {}]", DG_EINVAL, "nodes[1].children[0]: node 2 is a child"},
        {"`nodes`: [{`children`: [1]}]", DG_ERANGE, "nodes[0].children[0]: the index 1 is out of range"},
        {"`nodes`: [{`mesh`: -1}]", DG_ERANGE, "nodes[0].mesh"},
        {"`nodes`: [{`scale`: [1, 1]}]", DG_EINVAL, "nodes[0].scale: expected 3"},
        {"`nodes`: [{`matrix`: [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]", DG_EINVAL, "not affine"},
        {"`scene`: 0", DG_ERANGE, "scene: the index 0"},
        {MESH(TRIANGLE ", `indices`: 1"), DG_ERANGE, "meshes[0].primitives[0]: its indices use vertex 3"},
        {MESH(TRIANGLE ", `indices`: 2"), DG_EINVAL, "accessors[2]: indices must be unsigned"},
        {MESH(TRIANGLE ", `material`: 0"), DG_ERANGE, "primitives[0].material"},
        {MESH("`attributes`: {`POSITION`: 1}"), DG_EINVAL, "attributes.POSITION: needs an accessor of VEC3"},
        {MESH("`attributes`: {`POSITION`: 3}"), DG_EINVAL, "accessors[3]: element 0 is NaN"},
        {MESH("`attributes`: {`POSITION`: 6}"), DG_ERANGE, "accessors[6]: 4000000000 elements"},
        {MESH("`attributes`: {`POSITION`: 7}"), DG_ELIMIT, "accessors[7]: the model unfolds to more"},
        {MESH(TRIANGLE ", `targets`: [{`POSITION`: 3}]"), DG_EINVAL, "targets[0].POSITION: needs 3 elements"},
        {"`nodes`: [{`mesh`: 0, `skin`: 0}], `skins`: [{`joints`: [0]}],"
         "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0, `JOINTS_0`: 4, `WEIGHTS_0`: 4}}]}]",
         DG_ERANGE, "nodes[0]: its mesh uses joint 1, and its skin has 1"},
        {ANIMATION("`input`: 2, `output`: 0", "0"), DG_EINVAL, "animations[0].samplers[0]"},
        {ANIMATION("`input`: 5, `output`: 0", "0"), DG_EINVAL, "samplers[0].output: needs 2 elements"},
        {ANIMATION("`input`: 1, `output`: 0", "1"), DG_ERANGE, "channels[0].target.node"},
        {ANIMATION("`input`: 1, `output`: 0, `interpolation`: `EASE`", "0"), DG_ENOTFOUND, "'EASE'"},
    };
    sample m = {0};
    ADD_TRIANGLE(&m);
    ADD_BYTES(&m, "SCALAR", 0, 1, 3);
    ADD_FLOATS(&m, "SCALAR", 0, 2, 1);
    ADD_FLOATS(&m, "VEC3", 0, NAN, 0);
    ADD_BYTES(&m, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(&m, "SCALAR", 0, 1);
    add_accessor(&m, "`bufferView`: 0, `type`: `VEC3`, `componentType`: 5126, `count`: 4000000000");
    add_accessor(&m, "`type`: `VEC3`, `componentType`: 5126, `count`: 4000000000");
    for (size_t i = 0; i < LENGTH(faults); i++)
        refuse_sample(&m, faults[i].members, faults[i].status, faults[i].words);
    m.data_size = 8;
    refuse_sample(&m, MESH(TRIANGLE), DG_ERANGE, "bufferViews[0]: 36 bytes from 0 on do not fit");
    close_sample(&m);
}

Test(gltf_faults, a_file_cut_off_anywhere_is_refused)
{
    sample m = {0};
    ADD_TRIANGLE(&m);
    pack(&m, MESH(TRIANGLE));
    while (--m.file_size >= 4) {
        GIVES(DG_ESYNTAX, load_packed(&m));
        expect_words(m.error, "cut off", __FILE__, __LINE__);
        /* Again, with a header that agrees. */
        char length[2] = {m.file[8], m.file[9]};
        m.file[8] = (char)m.file_size;
        m.file[9] = (char)(m.file_size >> 8);
        cr_assert_neq(load_packed(&m), DG_OK);
        memcpy(m.file + 8, length, sizeof length);
    }
    step(&m.s);
    cr_assert_eq(m.s.stats.objects, 0);
    close_sample(&m);
}

static void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

static void expect_buffer(sample *m, const char *uri, dg_status status, const char *words)
{
    m->uri = uri;
    if (status != DG_OK) {
        refuse_sample(m, MESH(TRIANGLE), status, words);
        return;
    }
    load_sample(m, MESH(TRIANGLE));
    AT(mesh_of(&m->s, m->model->objects[0]).positions[2], 0, 1, 0);
}

Test(gltf_faults, buffers_are_found_in_the_models_folder_alone)
{
    static const char *const files[] = {"in/a b.bin", "in/10%.bin", "in/c%20d.bin", "inner.bin", "in/short.bin"};
    char top[] = "gltf-test-XXXXXX", start[4096], absolute[4200];
    sample m = {0};
    ADD_TRIANGLE(&m);
    cr_assert(getcwd(start, sizeof start) != NULL && mkdtemp(top) != NULL && chdir(top) == 0 && mkdir("in", 0700) == 0);
    for (size_t i = 0; i < LENGTH(files); i++)
        write_file(files[i], m.data, m.data_size - (i + 1 == LENGTH(files)));
    cr_assert_eq(symlink("../inner.bin", "in/link.bin"), 0);
    snprintf(absolute, sizeof absolute, "%s/%s/inner.bin", start, top);

    expect_buffer(&m, "a%20b.bin", DG_EIO, "needs the option `folder`");
    write_file("in/model.txt", m.file, m.file_size);
    OK(dg_scene_load(m.s.scene, "in/model.txt", NULL, NULL));
    m.options.folder = "in";
    expect_buffer(&m, "./a%20b.bin", DG_OK, NULL);
    expect_buffer(&m, "10%.bin", DG_OK, NULL);
    expect_buffer(&m, "c%20d.bin", DG_OK, NULL);
    expect_buffer(&m, "absent.bin", DG_EIO, "cannot find absent.bin");
    expect_buffer(&m, "short.bin", DG_ESYNTAX, "buffers[0]: the buffer is cut off");
    expect_buffer(&m, "a%20b.bin%00.txt", DG_EINVAL, "%00");
    expect_buffer(&m, ".", DG_EIO, "not a plain file");
    const char *const outside[] = {"../inner.bin", "%2e%2E%2finner.bin", "..\\\\inner.bin", "link.bin", absolute};
    for (size_t i = 0; i < LENGTH(outside); i++) {
        m.options.flags = 0;
        expect_buffer(&m, outside[i], DG_EIO, "outside the model's folder");
        m.options.flags = DG_LOAD_ANY_FOLDER;
        expect_buffer(&m, outside[i], DG_OK, NULL);
    }
    expect_buffer(&m, "scheme:inner.bin", DG_EUNSUPPORTED, "never fetched");

    for (size_t i = 0; i < LENGTH(files); i++)
        remove(files[i]);
    cr_assert(remove("in/link.bin") == 0 && remove("in/model.txt") == 0 && remove("in") == 0);
    cr_assert(chdir(start) == 0 && remove(top) == 0);
    close_sample(&m);
}

Test(gltf_faults, running_out_of_memory_leaves_the_scene_empty)
{
    dg_status status = DG_ENOMEM;
    for (size_t refuse = 1; status != DG_OK; refuse++) {
        counter count = {0};
        sample m = {.s =
                        open_stage(NULL, &(dg_scene_options){sizeof(dg_scene_options), .allocator = counting(&count)})};
        ADD_TRIANGLE(&m);
        ADD_FLOATS(&m, "SCALAR", 0, 1, 2);
        pack(&m,
             "`materials`: [{}], `animations`: [{`samplers`: [{`input`: 1, `output`: 1}], `channels`: [{`sampler`: 0,"
             "`target`: {`node`: 0, `path`: `weights`}}]}]," MESH(TRIANGLE ", `targets`: [{`POSITION`: 0}]"));
        count.refuse_at = count.calls + refuse;
        status = load_packed(&m);
        count.refuse_at = 0;
        cr_assert(status == DG_OK || status == DG_ENOMEM, "%s", m.error);
        step(&m.s);
        cr_assert_eq(m.s.stats.objects, status == DG_OK ? 2 : 0);
        close_sample(&m);
        cr_assert_eq(count.bytes, 0);
    }
}
