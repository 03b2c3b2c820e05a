#include "pool_support.h"

static const char garage[] =
    "`meshes`: [{`name`: `Panel`, `positions`: [[1,0,0]]}], `collections`: [{`name`: `Traffic`}],"
    "`objects`: [{`name`: `Road`, `location`: [0,0,50], `rotation_euler`: [0,0,1.5707963], `scale`: [3,3,3]},"
    "{`name`: `Camera`, `constraints`: [{`type`: `COPY_LOCATION`, `name`: `Follow`}]},"
    "{`name`: `Car`, `hide_viewport`: true},"
    "{`name`: `Body`, `parent`: `Car`, `data`: `Panel`, `modifiers`: [{`type`: `ARRAY`, `name`: `Row`, `count`: 3}]},"
    "{`name`: `Axle`, `parent`: `Car`, `location`: [0,2,0]},"
    "{`name`: `Lamp`, `parent`: `Car`, `constraints`: [{`type`: `COPY_LOCATION`, `name`: `Hold`, `target`: `Axle`}]},"
    "{`name`: `W1`, `parent`: `Axle`, `location`: [0,0,1]}, {`name`: `W2`, `parent`: `Axle`},"
    "{`name`: `W3`, `parent`: `Axle`}, {`name`: `W4`, `parent`: `Axle`},"
    "{`name`: `Seat`, `parent`: `Body`}, {`name`: `Gauge`, `parent`: `Seat`}]";

static void drive_gauge(const stage *s)
{
    dg_item driver, variable;
    OK(dg_item_add(s->scene, item_at(s, "objects['Gauge']"), "drivers", NULL, "location[2]", &driver));
    OK(dg_item_add(s->scene, driver, "variables", NULL, "v", &variable));
    OK(dg_item_set_text(s->scene, variable, "path", "objects['Lamp'].constraints['Hold'].influence"));
    OK(dg_item_set_text(s->scene, driver, "expression", "v * 7"));
}

stage open_garage(const dg_scene_options *options)
{
    stage s = open_stage(garage, options);
    drive_gauge(&s);
    step(&s);
    return s;
}

dg_pool pool_of_cars(const stage *s, dg_pool_options options)
{
    dg_pool pool;
    options.size = sizeof options;
    OK(dg_pool_create(s->scene, object_named(s, "Car"), &options, &pool));
    return pool;
}

dg_object spawn_at(const stage *s, dg_pool pool, float x)
{
    dg_object root;
    OK(dg_pool_spawn(s->scene, pool, &(dg_spawn_options){.location = &(dg_vec3){x, 0, 0}}, &root, NULL));
    return root;
}

dg_object copy_of(const stage *s, dg_object root, const char *name)
{
    dg_object copy;
    OK(dg_pool_find_copy(s->scene, root, name, &copy));
    return copy;
}

void expect_counts(const stage *s, dg_pool pool, uint32_t made, uint32_t live, uint32_t idle)
{
    dg_pool_info info = {.size = sizeof info};
    OK(dg_pool_get_info(s->scene, pool, &info));
    cr_assert_eq(info.made, made);
    cr_assert_eq(info.live, live);
    cr_assert_eq(info.idle, idle);
}

void expect_car(const stage *s, dg_object root, float x)
{
    AT(place_of(s, root), x, 0, 0);
    AT(place_of(s, copy_of(s, root, "Lamp")), x, 2, 0);
    AT(place_of(s, copy_of(s, root, "W1")), x, 2, 1);
    AT(place_of(s, copy_of(s, root, "W2")), x, 2, 0);
    AT(place_of(s, copy_of(s, root, "Gauge")), x, 0, 7);
    cr_assert_eq(mesh_of(s, copy_of(s, root, "Body")).vertex_count, 3);
}

void wreck(const stage *s, dg_object root)
{
    dg_scene *scene = s->scene;
    dg_item traffic = item_at(s, "collections['Traffic']"), added;
    dg_item body = dg_object_item(copy_of(s, root, "Body")), lamp = dg_object_item(copy_of(s, root, "Lamp"));
    OK(dg_object_set_parent(scene, root, object_named(s, "Road")));
    OK(dg_object_set_parent(scene, object_named(s, "Camera"), copy_of(s, root, "Seat")));
    OK(dg_object_set_parent(scene, copy_of(s, root, "W1"), root));
    OK(dg_object_set_scale(scene, copy_of(s, root, "Axle"), (dg_vec3){2, 2, 2}));
    OK(dg_object_destroy(scene, copy_of(s, root, "W2")));
    OK(dg_object_set_user(scene, root, scene));
    OK(dg_object_set_id(scene, root, 77));
    OK(dg_item_rename(scene, dg_object_item(root), "Wreck"));
    OK(dg_item_set_int(scene, body, "modifiers['Row'].count", 5));
    OK(dg_item_set_float(scene, body, "delta_location[0]", 9));
    OK(dg_item_find(scene, lamp, "constraints", "Hold", &added));
    OK(dg_item_remove(scene, added));
    OK(dg_item_add(scene, lamp, "constraints", "FLOOR", "Hold", NULL));
    OK(dg_item_add(scene, dg_object_item(root), "constraints", "COPY_LOCATION", NULL, &added));
    OK(dg_item_set_reference(scene, added, "target", item_at(s, "objects['Road']")));
    OK(dg_item_set_reference(scene, SCENE, "objects['Camera'].constraints['Follow'].target", body));
    OK(dg_collection_link(scene, dg_item_collection(traffic), body));
}

uint32_t count_items(const stage *s, dg_item owner, const char *list)
{
    dg_item item = SCENE;
    for (uint32_t count = 0;; count++) {
        OK(dg_item_next(s->scene, owner, list, item, &item));
        if (item.index == 0)
            return count;
    }
}
