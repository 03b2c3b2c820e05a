local depsgraph = require("depsgraph")
local support = require("support")
local test, same, refused = support.test, support.same, support.refused

test("a trial, a refusal and a saved profile", function(scene)
    local budget = scene:budget{frame_rate = 100, warm_up = 1, manual_clock = true}
    local function frame(seconds)
        scene:evaluate()
        budget:report("logic", seconds)
        budget:advance(0.01)
        budget:end_frame()
    end
    same({false, "warming up"}, budget:ask("car"))
    for _ = 1, 100 do frame(0.005) end
    assert(math.abs(budget:headroom() - 2) < 1e-6 and budget == scene:budget())
    same({}, budget:cost("car"))
    same({true, "on trial"}, budget:ask("car"))
    frame(0.008)
    assert(math.abs(budget:cost("car", "logic") - 0.003) < 1e-6)
    same({true, "fits"}, budget:ask("car"))
    same({false, "no room"}, budget:ask("car"))

    local other = depsgraph.scene():budget{warm_up = 0}
    other:load(budget:save())
    other:end_frame()
    same({true, "fits"}, other:ask("car"))
    other:set_cool_down("car", 1000)
    same({false, "cooling down"}, other:ask("car"))
    refused("line 1", other.load, other, "nonsense")
    refused("manual_clock", other.advance, other, 1)
    refused("aggressiveness", scene.budget, scene, {aggressiveness = 2})
end)
