// The libraries from C++11: owners that clean up, and failures as exceptions. Never throw through a callback.
#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

#include <array>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

namespace
{

struct Destroy {
    void operator()(dg_scene *scene) const
    {
        dg_scene_destroy(scene);
    }
    void operator()(dg_reader *reader) const
    {
        dg_reader_destroy(reader);
    }
    void operator()(dg_io_error *error) const
    {
        dg_io_error_destroy(error);
    }
};

template <typename T> using Owner = std::unique_ptr<T, Destroy>;

class World
{
  public:
    World()
    {
        dg_scene *scene = nullptr;
        dg_reader *reader = nullptr;
        check(dg_scene_create(nullptr, &scene));
        scene_.reset(scene);
        check(dg_reader_create(scene, &reader));
        reader_.reset(reader);
    }

    void load(const std::string &text)
    {
        dg_io_error *error = nullptr;
        if (dg_scene_load_memory(scene_.get(), text.data(), text.size(), "text", nullptr, &error) != DG_OK)
            throw std::runtime_error(dg_io_error_text(Owner<dg_io_error>(error).get()));
    }

    dg_object find(const std::string &name)
    {
        dg_item item{};
        check(dg_item_find(scene_.get(), dg_item{}, "objects", name.c_str(), &item));
        return dg_item_object(item);
    }

    void move(dg_object object, dg_vec3 offset)
    {
        check(dg_object_move(scene_.get(), object, offset));
    }

    dg_vec3 position(dg_object object)
    {
        std::array<float, 16> matrix{};
        check(dg_scene_evaluate(scene_.get()));
        check(dg_snapshot_world_matrix(dg_reader_acquire(reader_.get()), object, matrix.data()));
        return {matrix[12], matrix[13], matrix[14]};
    }

  private:
    void check(dg_status status) const
    {
        if (status != DG_OK)
            throw std::runtime_error(std::string(dg_status_string(status)) + ": " + dg_scene_error(scene_.get()));
    }

    Owner<dg_scene> scene_;
    Owner<dg_reader> reader_;
};

bool names_what_is_missing(World &world)
{
    try {
        world.find("Bicycle");
    } catch (const std::runtime_error &error) {
        std::cout << error.what() << '\n';
        return std::string(error.what()).find("Bicycle") != std::string::npos;
    }
    return false;
}

} // namespace

int main()
{
    try {
        World world;
        world.load(R"({"depsgraph": 1,
                       "objects": [{"name": "Car"}, {"name": "Lamp", "parent": "Car", "location": [0, 0, 2]}]})");
        world.move(world.find("Car"), {5, 0, 0});
        dg_vec3 lamp = world.position(world.find("Lamp"));
        std::cout << "the lamp is at " << lamp.x << ' ' << lamp.y << ' ' << lamp.z << '\n';
        return lamp.x == 5 && lamp.y == 0 && lamp.z == 2 && names_what_is_missing(world) ? 0 : 1;
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
