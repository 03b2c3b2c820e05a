-- See ffi.sh. The arguments are a file of declarations, and the folder of the libraries.
local ffi = require("ffi")
local declarations = assert(io.open(arg[1])):read("*a")
ffi.cdef(declarations)
local dg, files = ffi.load(arg[2] .. "/libdepsgraph.so"), ffi.load(arg[2] .. "/libdepsgraph-io.so")

local calls = 0
for name in declarations:gmatch('%("default"%)%)%)[^(;]-([%w_]+)%(') do
    assert(files[name]) -- which finds the core's symbols too
    calls = calls + 1
end
assert(calls > 200 and calls == select(2, declarations:gsub("visibility", "")))

local made = ffi.new("dg_scene *[1]")
assert(dg.dg_scene_create(ffi.new("dg_scene_options", {workers = 1}), made) == dg.DG_OK)
local scene = made[0]

local function ok(status)
    assert(status == dg.DG_OK, ffi.string(dg.dg_scene_error(scene)))
end

-- Calls a function whose last argument is its result.
local function result(ctype, call, ...)
    local arguments, value, count = {...}, ffi.new(ctype .. "[1]"), select("#", ...) + 1
    arguments[count] = value
    ok(call(rawget(_G, "unpack")(arguments, 1, count)))
    return ffi.new(ctype, value[0]) -- a copy, since value[0] does not keep its array alive
end

local text = [=[{"depsgraph": 1, "meshes": [{"name": "Tile", "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
    "faces": [[0, 1, 2]]}], "objects": [{"name": "Floor", "data": "Tile"}]}]=]
ok(files.dg_scene_load_memory(scene, text, #text, nil, nil, nil))
local none = ffi.new("dg_item")
local floor = dg.dg_item_object(result("dg_item", dg.dg_item_find, scene, none, "objects", "Floor"))
local row = result("dg_item", dg.dg_item_add, scene, dg.dg_object_item(floor), "modifiers", "ARRAY", "Row")
ok(dg.dg_item_set_int(scene, row, "count", 3))

local car = result("dg_object", dg.dg_object_create, scene, "Car")
ok(dg.dg_object_set_parent(scene, floor, car))
ok(dg.dg_object_set_location(scene, car, {1, 2, 3}))
assert(dg.dg_object_set_parent(scene, car, floor) == dg.DG_ECYCLE)

local options = ffi.new("dg_reader_options", {mesh_data = dg.DG_MESH_TRIANGLES + dg.DG_MESH_NORMALS})
local reader = result("dg_reader *", dg.dg_reader_create_with, scene, options)
local evaluator = result("dg_evaluator *", dg.dg_evaluator_start, scene, nil)
ok(dg.dg_evaluator_submit(evaluator))
ok(dg.dg_evaluator_wait(evaluator))
dg.dg_evaluator_stop(evaluator)

local snapshot, matrix = dg.dg_reader_acquire(reader), ffi.new("float[16]")
ok(dg.dg_snapshot_world_matrix(snapshot, floor, matrix))
assert(matrix[12] == 1 and matrix[13] == 2 and matrix[14] == 3)
local view = result("dg_mesh_view", dg.dg_snapshot_get_mesh, snapshot, floor) -- with a size of 0
assert(view.vertex_count == 9 and view.triangle_count == 3 and view.normals[8].z == 1)

-- The FFI cannot make a callback that takes a struct by value, but a hook's and a writer's take none.
local heard = {}
local hook = ffi.new("dg_hook_options", {event = "honk", name = "listener"})
hook.handle = function(_, _, event, batch, count)
    heard = {ffi.string(event), tonumber(batch[0].value), count}
end
ok(dg.dg_hook_add(scene, hook))
ok(dg.dg_scene_emit(scene, "honk", ffi.new("dg_event", {value = 7}), 1))
assert(table.concat(heard, " ") == "honk 7 1")

local pieces = {}
ok(files.dg_scene_write(scene, function(_, piece, length)
    pieces[#pieces + 1] = ffi.string(piece, length)
    return dg.DG_OK
end, nil, nil, nil))
assert(table.concat(pieces):find('"location": [1, 2, 3]', 1, true))

dg.dg_scene_destroy(scene)
dg.dg_reader_destroy(reader)
