-- What the test scripts share.
local depsgraph = require("depsgraph")
local support = {}

-- Runs `body` on a new scene. It must take every error that the scene reports out of `errors`.
function support.test(name, body)
    local scene, errors = depsgraph.scene{workers = 1}, {}
    scene:on_error(function(problem) errors[#errors + 1] = problem end)
    local is_ok, problem = xpcall(function() body(scene, errors) end, debug.traceback)
    if not is_ok or errors[1] then
        error(name .. ": " .. tostring(problem or errors[1]), 0)
    end
    scene:close()
end

-- same({1, 2}, f()) checks all of f's results.
function support.same(expected, ...)
    local found = {...}
    for i = 1, math.max(#expected, select("#", ...)) do
        if found[i] ~= expected[i] then
            error(("value %d is %s, not %s"):format(i, tostring(found[i]), tostring(expected[i])), 2)
        end
    end
end

function support.refused(words, call, ...)
    local is_ok, problem = pcall(call, ...)
    if is_ok or not tostring(problem):find(words, 1, true) then
        error(("expected an error with '%s', got %s"):format(words, is_ok and "none" or tostring(problem)), 2)
    end
end

-- The bytes that Lua allocates in 1,000 calls, after some to warm up. A compiler's traces would count, so it is off.
function support.garbage(body)
    local jit = package.loaded.jit
    if jit then jit.off() end
    collectgarbage()
    collectgarbage("stop")
    for _ = 1, 10 do body() end
    local before = collectgarbage("count")
    for _ = 1, 1000 do body() end
    local after = collectgarbage("count")
    collectgarbage("restart")
    if jit then jit.on() end
    return (after - before) * 1024
end

-- Gives a function that makes handlers, and one that takes the names of those that have run.
function support.log()
    local text = ""
    return function(name)
        return function() text = text .. name end
    end, function()
        local taken = text
        text = ""
        return taken
    end
end

return support
