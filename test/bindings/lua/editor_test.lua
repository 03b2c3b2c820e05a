local support = require("support")
local test, same, refused = support.test, support.same, support.refused

local function by_name(rows)
    local found = {}
    for _, row in ipairs(rows) do found[row.name] = row end
    return found
end

local function add_rig(scene)
    local armature, rig = scene:add("armatures", nil, "Arm"), scene:create("Rig")
    local bone = armature:add("bones", nil, "Hand")
    bone:set("tail", 0, 2, 0)
    rig:set("data", armature)
    return rig, bone
end

test("reparenting keeps the place, and a rename keeps the bone", function(scene)
    local rig, bone = add_rig(scene)
    local sword = scene:create("Sword")
    sword:set_location(1, 1, 1)
    sword:set_parent_keep_world(rig, "Hand")
    bone:set_name("Fist")
    rig:set("pose.bones['Fist'].location[0]", 4)
    same({"Fist", 5, 1, 1}, sword:get("parent_bone"), sword:world_location())
    sword:set_parent_keep_world(nil)
    same({nil, 5, 1, 1}, sword:parent(), sword:location())
    rig:set_scale(0, 1, 1)
    refused("scaled to nothing", sword.set_parent_keep_world, sword, rig)
    refused("object expected", sword.set_parent_keep_world, sword, bone)
end)

test("a duplicate refers to itself", function(scene)
    local car, wheel = scene:create("Car"), scene:create("Wheel")
    wheel:set_parent(car)
    wheel:add("constraints", "DAMPED_TRACK", "Aim"):set("target", car)
    local copy = car:duplicate()
    same({"Car.001", "Wheel.001", copy}, copy:name(), copy:next_child():name(),
         scene:get("objects['Wheel.001'].constraints['Aim'].target"))
end)

test("evaluated values and defaults", function(scene)
    local car = scene:create("Car")
    local aim = car:add("constraints", "DAMPED_TRACK")
    car:add("drivers", nil, "location[1]"):set("expression", "2 * frame")
    aim:add("drivers", nil, "mute"):set("expression", "1")
    car:set("location[0]", 3)
    scene:set_frame(4)
    same({3, 8, 0}, car:evaluated("location"))
    same({3, 0, 0}, car:get("location"))
    same({true, false, "XYZ"}, aim:evaluated("mute"), aim:get("mute"), car:evaluated("rotation_mode"))
    same({false, true}, car:is_default("location"), car:is_default("location[1]"))
    refused("unknown key", car.evaluated, car, "nope")
end)

test("a schema needs no item", function(scene)
    local properties = by_name((scene:schema("objects", "modifiers", "ARRAY")))
    same({"int", 2, true, false}, properties.count.type, properties.count.default,
         properties.use_relative_offset.default, properties.count.array)
    same({"FIXED_COUNT", "FIT_LENGTH"}, properties.fit_type.default, properties.fit_type.options[2])
    same({3, 1, "objects"}, properties.relative_offset_displace.width, properties.relative_offset_displace.default[1],
         properties.offset_object.options[1])
    local influence = by_name((scene:schema("objects", "pose.bones", "constraints", "IK"))).influence
    same({0, 1, 1}, influence.min, influence.max, influence.default)
    same({"BEZIER"}, by_name(by_name((scene:schema("animation"))).keys.fields).interpolation.default)
    refused("no type 'NOPE'", scene.schema, scene, "objects", "modifiers", "NOPE")
    refused('no list "wheels"', scene.schema, scene, "objects", "wheels")

    -- Every default is a value that `set` takes, and is the default.
    local car = scene:create("Car")
    local types = by_name(select(2, car:schema())).modifiers.types
    assert(#types >= 16)
    for _, type in ipairs(types) do
        local modifier = car:add("modifiers", type)
        for _, row in ipairs((modifier:schema())) do
            modifier:set(row.name, row.default)
            assert(modifier:is_default(row.name), row.name)
        end
    end
end)

test("a transaction is kept, or taken back by an error", function(scene)
    local car = scene:create("Car")
    same({1, 2}, scene:transaction(function(x) car:set_location(x, 0, 0) return 1, 2 end, 7))
    refused("changed my mind", scene.transaction, scene, function()
        car:destroy()
        scene:create("Bus")
        error("changed my mind")
    end)
    same({nil, 7, 0, 0}, scene:object("Bus"), car:location())
    local other = require("depsgraph").scene{workers = 1}
    refused("closed", other.transaction, other, function() other:close() end)
end)

test("undo and redo", function(scene)
    local rig, bone = add_rig(scene)
    refused("history", scene.undo, scene)
    scene:start_history{steps = 10}
    same({false, false}, scene:undo(), scene:redo())
    for x = 1, 3 do
        rig:set_location(x, 0, 0)
        scene:commit_step("Drag", 1)
    end
    bone:set_name("Fist")
    local copy = rig:duplicate()
    scene:commit_step("More")
    rig:set_location(9, 9, 9)
    assert(scene:history().has_open_step)
    scene:cancel_step()
    same({2, "Drag", "More"}, scene:history().undo_steps, scene:step_label(0), scene:step_label(1))
    same({true, "Hand", false, 3, 0, 0}, scene:undo(), bone:name(), copy:valid(), rig:location())
    same({true, false, 0, 0, 0}, scene:undo(), scene:undo(), rig:location())
    same({true, true, "Rig.001", "Fist"}, scene:redo(), scene:redo(), copy:name(), bone:name())
    scene:limit_history{steps = 1}
    same({1}, scene:history().undo_steps)
    scene:stop_history()
    refused("history", scene.history, scene)
end)

test("an object that is brought back is the same object", function(scene)
    local car = scene:create("Car")
    car:data().fuel = 5
    scene:start_history()
    car:destroy()
    scene:undo()
    scene:deliver()
    same({true, 5}, rawequal(car, scene:object("Car")), car:data().fuel)
    car:destroy()
    scene:deliver()
    scene:undo()
    same({car, scene:object("Car"):data(), nil}, scene:object("Car"), car:data(), car:data().fuel)
    assert(car ~= scene:create("Bus") and car ~= scene)
end)

test("a feed lists the net edits", function(scene)
    local car = scene:create("Car")
    local row = car:add("modifiers", "ARRAY")
    local feed = scene:feed()
    row:remove()
    local bus = scene:create("Bus")
    scene:set("fps", 30)
    local edits = feed:poll()
    same({3, "removed", row, car, "modifiers"}, #edits, edits[1].kind, edits[1].item, edits[1].owner, edits[1].list)
    same({"added", bus, scene}, edits[2].kind, edits[2].item, edits[2].owner)
    same({"set", scene, "fps"}, edits[3].kind, edits[3].item, edits[3].property)
    same({0}, #feed:poll())
    feed:close()
    refused("stale", feed.poll, feed)
end)
