-- The handlers of one scene's events. C enters once for an event or a batch, and the loop over handlers stays here.
local listen, is_live, add_traceback, tell_host = ...
local next, pcall, setmetatable, tostring, xpcall = next, pcall, setmetatable, tostring, xpcall
local stderr = io and io.stderr

local DESTROYED = "object_destroyed"
local NOBODY = {}

local script = {}
-- By event: `all`, a list of hooks; `about`, such lists by the object that they hear of; and the `count` of hooks.
-- A list has its hooks in order, and `named[owner][name]`. Dispatch may be walking it, so it only ever grows:
-- a removed hook loses its `handler`, and in time the list is replaced by a shorter one.
local topics = {}
local owned = {} -- sets of hooks, by owner
local initialised = setmetatable({}, {__mode = "k"})
local cursors = {} -- by depth of dispatch: the place of the hook being called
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

local function new_list()
    return {hooks = {}, named = {}, live = 0}
end

local function compact(list)
    local kept = {}
    for i = 1, #list.hooks do
        local hook = list.hooks[i]
        kept[#kept + 1] = hook.handler and hook or nil
    end
    list.hooks = kept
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
    hook.handler = false
    erase(list.named, hook.owner or NOBODY, hook.name)
    if hook.owner then
        erase(owned, hook.owner, hook)
    end
    list.live, topic.count = list.live - 1, topic.count - 1
    if list.live * 2 < #list.hooks then
        compact(list)
    end
    if list.live == 0 and list ~= topic.all then
        topic.about[hook.owner] = nil
    end
    if topic.count == 0 then
        topics[hook.event] = nil
        listen(hook.event, false)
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
        listen(event, true)
        topic = {all = new_list(), about = {}, count = 0}
        topics[event] = topic
    end
    topic.count = topic.count + 1
    script.off(subject, event, name, owner)
    local list = topic.all
    if subject then
        list = topic.about[subject] or new_list()
        topic.about[subject] = list
    end
    local hook = {handler = handler, event = event, name = name, owner = owner or false, list = list}
    -- An object's end is delivered later, and until then its hooks must be silent; but for the one that waits for it.
    hook.needs = not (subject and event == DESTROYED) and owner or false
    list.hooks[#list.hooks + 1] = hook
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

local function call_from(first, last, hooks, depth, ...)
    for i = first, last do
        local hook = hooks[i]
        local handler = hook.handler
        if handler then
            cursors[depth] = i
            if not hook.needs or is_live(hook.needs) then
                handler(...)
            end
        end
    end
end

-- One protected call covers the whole list. After an error, another goes on from the next hook.
local function call_all(hooks, last, depth, ...)
    local first = 1
    while first <= last do
        cursors[depth] = first
        local is_ok, problem = xpcall(call_from, add_traceback, first, last, hooks, depth, ...)
        if is_ok then
            return
        end
        first = cursors[depth] + 1
        script.report(problem)
    end
end

function script.dispatch(event, depth, ...)
    local topic = topics[event]
    if not topic then
        return
    end
    local hooks, about = topic.all.hooks, topic.about[(...) or NOBODY]
    if about then
        local own, count = about.hooks, #about.hooks
        call_all(hooks, #hooks, depth, ...)
        call_all(own, count, depth, ...)
    else
        call_all(hooks, #hooks, depth, ...)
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
