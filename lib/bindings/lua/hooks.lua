-- The handlers of one scene's events. C enters once for an event or a batch, and the loop over handlers stays here.
local listen, is_live, add_traceback, tell_host = ...
local next, pcall, select, setmetatable, tostring, xpcall = next, pcall, select, setmetatable, tostring, xpcall
local stderr = io and io.stderr

-- LuaJIT would compile a loop over many different handlers to a chain of guards, which is slower than interpreting it.
local jit = jit -- luacheck: read globals jit
if jit then
    jit.off(true, true)
end

local DESTROYED = "object_destroyed"
local NOBODY = {}

local script = {}
-- By event: `all`, a list of hooks; `about`, such lists by the object that they hear of; and the `count` of hooks.
-- A list has `hooks` and their `handlers` in order, and `named[owner][name]`. A removed hook leaves a handler that does
-- nothing, until the list is compacted while no dispatch is walking it.
local topics = {}
local owned = {} -- sets of hooks, by owner
local initialised = setmetatable({}, {__mode = "k"})
local untidy -- a set of lists to compact, or nil
local cursor = 0 -- the place of the handler being called; 0 outside dispatch
local on_error

function script.report(problem)
    if on_error and pcall(on_error, problem) then
        return
    end
    local has_text, text = pcall(tostring, problem)
    text = has_text and text or "an error that has no text"
    if not tell_host(text) and stderr then
        stderr:write("depsgraph: ", text, "\n")
    end
end

function script.on_error(_, handler)
    on_error = handler
end

local function nothing() end

local function new_list()
    return {hooks = {}, handlers = {}, named = {}, live = 0}
end

local function compact(list)
    local hooks, handlers, kept = list.hooks, list.handlers, 0
    for i = 1, #hooks do
        local hook, handler = hooks[i], handlers[i]
        hooks[i], handlers[i] = nil, nil
        if hook then
            kept = kept + 1
            hooks[kept], handlers[kept], hook.place = hook, handler, kept
        end
    end
end

local function tidy()
    if cursor == 0 and untidy then
        for list in next, untidy do
            compact(list)
        end
        untidy = nil
    end
end

-- Passing on `...` is slow, so the usual numbers of arguments have loops of their own.
local loops = {
    [0] = function(handlers, first, last)
        for i = first, last do cursor = i; handlers[i]() end
    end,
    function(handlers, first, last, a)
        for i = first, last do cursor = i; handlers[i](a) end
    end,
    function(handlers, first, last, a, b)
        for i = first, last do cursor = i; handlers[i](a, b) end
    end,
}

local function loop_with_any(handlers, first, last, ...)
    for i = first, last do cursor = i; handlers[i](...) end
end

-- One protected call covers a whole list. After an error, another goes on from the next handler.
local function recover(problem, loop, handlers, last, ...)
    local is_ok
    repeat
        script.report(problem)
        cursor = cursor + 1
        is_ok, problem = xpcall(loop, add_traceback, handlers, cursor, last, ...)
    until is_ok or cursor > last
end

local function call_all(loop, handlers, last, ...)
    local outer = cursor
    cursor = 1
    local is_ok, problem = xpcall(loop, add_traceback, handlers, 1, last, ...)
    if not is_ok then
        recover(problem, loop, handlers, last, ...)
    end
    cursor = outer
end

local function dispatch(topic, loop, ...)
    local handlers, about = topic.all.handlers, topic.about[(...) or NOBODY]
    local count = about and #about.handlers
    call_all(loop, handlers, #handlers, ...)
    if about then
        call_all(loop, about.handlers, count, ...)
    end
    if untidy then
        tidy()
    end
end

-- What C calls for each occurrence: `dispatch`, with its usual case spelled out.
local function dispatcher_of(topic)
    local loop, handlers, about = loops[2], topic.all.handlers, topic.about
    return function(object, value)
        if untidy or about[object or NOBODY] then
            return dispatch(topic, loop, object, value)
        end
        local outer, last = cursor, #handlers
        cursor = 1
        local is_ok, problem = xpcall(loop, add_traceback, handlers, 1, last, object, value)
        if not is_ok then
            recover(problem, loop, handlers, last, object, value)
        end
        cursor = outer
    end
end

local function erase(tables, key, inner_key)
    tables[key][inner_key] = nil
    if next(tables[key]) == nil then
        tables[key] = nil
    end
end

local function store(tables, key, inner_key, value)
    tables[key] = tables[key] or {}
    tables[key][inner_key] = value
end

local function remove(hook)
    local list, topic = hook.list, topics[hook.event]
    list.hooks[hook.place], list.handlers[hook.place] = false, nothing
    erase(list.named, hook.owner or NOBODY, hook.name)
    if hook.owner then
        erase(owned, hook.owner, hook)
    end
    list.live, topic.count = list.live - 1, topic.count - 1
    if list.live * 2 < #list.hooks then
        untidy = untidy or {}
        untidy[list] = true
        tidy()
    end
    if list.live == 0 and list ~= topic.all then
        topic.about[hook.owner] = nil
    end
    if topic.count == 0 then
        topics[hook.event] = nil
        listen(hook.event, nil)
    end
end

-- `subject` is the owner if the hook hears only events about that, and otherwise nil.
function script.off(subject, event, name, owner)
    local topic = topics[event]
    local list = topic and (subject and topic.about[subject] or not subject and topic.all)
    local named = list and list.named[owner or NOBODY]
    local hook = named and named[name]
    if hook then
        remove(hook)
    end
    return hook and true or false
end

function script.on(subject, event, name, handler, owner)
    local topic = topics[event]
    if not topic then
        topic = {all = new_list(), about = {}, count = 0}
        listen(event, dispatcher_of(topic))
        topics[event] = topic
    end
    topic.count = topic.count + 1
    script.off(subject, event, name, owner)
    local list = topic.all
    if subject then
        list = topic.about[subject] or new_list()
        topic.about[subject] = list
    end
    local hook = {event = event, name = name, owner = owner, list = list, place = #list.hooks + 1}
    list.hooks[hook.place], list.handlers[hook.place] = hook, handler
    -- An object's end is delivered later, and until then its hooks must be silent; but for the one that waits for it.
    if owner and not (subject and event == DESTROYED) then
        list.handlers[hook.place] = function(...)
            if is_live(owner) then
                handler(...)
            end
        end
    end
    list.live = list.live + 1
    store(list.named, owner or NOBODY, name, hook)
    if owner then
        store(owned, owner, hook, true)
    end
end

function script.forget(owner)
    for hook in next, owned[owner] or NOBODY do
        remove(hook)
    end
end

function script.dispatch(event, ...)
    local topic = topics[event]
    if topic then
        return dispatch(topic, loops[select("#", ...)] or loop_with_any, ...)
    end
end

function script.hears(event)
    return topics[event] ~= nil
end

function script.init(object, initialise)
    local data = object:data()
    if initialised[data] then
        return false
    end
    initialised[data] = true
    initialise(object, data)
    return true
end

return script
