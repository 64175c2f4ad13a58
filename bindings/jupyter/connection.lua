-- Jupyter's wire protocol: five sockets, and signed messages of JSON.
local arguments = require("moonlab.support.arguments")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local native = require("moonlab.native.jupyter")
local system = require("moonlab.native.system")

local M = {}

M.PROTOCOL = "5.3"

local DELIMITER, SCHEME = "<IDS|MSG>", "hmac-sha256"

-- A router that sends each message back is the echo that the heartbeat asks for.
local SOCKET_TYPES = { shell = "router", control = "router", stdin = "router", hb = "router", iopub = "publisher" }

---@alias moonlab.jupyter.Channel "shell"|"control"|"stdin"|"hb"|"iopub"

---@class moonlab.jupyter.Message
---@field channel moonlab.jupyter.Channel
---@field identities string[] The way back to its sender.
---@field type string
---@field header string As it came, since a reply repeats it.
---@field content table

---@class moonlab.jupyter.Connection
---@field package sockets any
---@field package numbers table<moonlab.jupyter.Channel, integer>
---@field package key string
---@field package session string
---@field package sent integer
---@field package signatures table<string, true> Of the messages so far, so that none can be replayed.
local Connection = {}
Connection.__index = Connection

---Marks a table as a JSON object, which an empty one would not be.
---@param fields? table
---@return table
function M.object(fields)
  return setmetatable(fields or {}, json.object)
end

---@param path string
---@return table
local function read_settings(path)
  local settings = json.decode(files.read(path))
  if type(settings) ~= "table" or type(settings.ip) ~= "string" or type(settings.key) ~= "string" then
    arguments.refuse("%s is not a connection file. Jupyter writes one, and starts the kernel with it.", path)
  elseif settings.key == "" then
    arguments.refuse("%s has no key, so any program could run code in this kernel. Let Jupyter sign messages.", path)
  elseif (settings.signature_scheme or SCHEME) ~= SCHEME then
    arguments.refuse("%s asks for %s, and the kernel signs with %s.", path, tostring(settings.signature_scheme), SCHEME)
  end
  return settings
end

---Listens where a connection file says.
---@param path string
---@return moonlab.jupyter.Connection
function M.open(path)
  local settings = read_settings(path)
  local form = settings.transport == "ipc" and "ipc://%s-%d" or "tcp://%s:%d"
  local sockets, numbers = native.sockets(), {}
  for channel, socket_type in next, SOCKET_TYPES do
    local port = math.tointeger(settings[channel .. "_port"]) or arguments.refuse("%s has no %s_port.", path, channel)
    local address = form:format(settings.ip, port)
    local number, why = sockets:bind(socket_type, address)
    numbers[channel] = number or arguments.refuse("the kernel cannot listen at %s: %s", address, why)
  end
  local session = ("%016x%016x"):format(system.entropy(), system.entropy())
  local fields =
    { sockets = sockets, numbers = numbers, key = settings.key, session = session, sent = 0, signatures = {} }
  return setmetatable(fields, Connection)
end

---Raises unless the libraries that a connection needs can be loaded.
function M.check_libraries()
  local sockets <close> = native.sockets()
  local number, why = sockets:bind("router", "inproc://check")
  if not number then
    arguments.refuse("%s", why)
  end
  native.sign("key", "text")
end

---@package
---@param channel moonlab.jupyter.Channel
---@param frames string[]
---@return moonlab.jupyter.Message? message Nil unless it is whole, signed with the key, and new.
function Connection:parse(channel, frames)
  local at = 1
  while frames[at] and frames[at] ~= DELIMITER do
    at = at + 1
  end
  local signature = frames[at + 1]
  if not (frames[at + 5] and native.verify(self.key, table.concat(frames, "", at + 2, at + 5), signature)) then
    return nil
  elseif self.signatures[signature] then
    return nil
  end
  self.signatures[signature] = true
  local header, content = json.decode(frames[at + 2]), json.decode(frames[at + 5])
  if type(header) ~= "table" or type(header.msg_type) ~= "string" or type(content) ~= "table" then
    return nil
  end
  return {
    channel = channel,
    identities = table.move(frames, 1, at - 1, 1, {}),
    type = header.msg_type,
    header = frames[at + 2],
    content = content,
  }
end

---The next message that has come. It does not wait.
---@param channel moonlab.jupyter.Channel
---@return moonlab.jupyter.Message?
function Connection:receive(channel)
  while true do
    local frames = self.sockets:receive(self.numbers[channel])
    if not frames then
      return nil
    end
    local message = self:parse(channel, frames)
    if message then
      return message
    end
    io.stderr:write("moonlab kernel: dropped a message that is damaged, repeated or not signed with the key.\n")
  end
end

---@param channel moonlab.jupyter.Channel
---@param parent moonlab.jupyter.Message? The request that caused it.
---@param message_type string
---@param content table
function Connection:send(channel, parent, message_type, content)
  self.sent = self.sent + 1
  local header = json.encode({
    msg_id = ("%s_%d"):format(self.session, self.sent),
    msg_type = message_type,
    session = self.session,
    username = "kernel",
    date = os.date("!%Y-%m-%dT%H:%M:%SZ"),
    version = M.PROTOCOL,
  })
  local parts = { header, parent and parent.header or "{}", "{}", json.encode(M.object(content)) }
  local frames = { message_type }
  if parent and channel ~= "iopub" then
    frames = table.move(parent.identities, 1, #parent.identities, 1, {})
  end
  table.insert(frames, DELIMITER)
  table.insert(frames, native.sign(self.key, table.concat(parts)))
  table.move(parts, 1, #parts, #frames + 1, frames)
  self.sockets:send(self.numbers[channel], table.unpack(frames))
end

---@param request moonlab.jupyter.Message
---@param content table
function Connection:reply(request, content)
  content.status = content.status or "ok"
  self:send(request.channel, request, (request.type:gsub("_request$", "_reply")), content)
end

---Answers the heartbeat, and waits until a message comes or a descriptor can be read.
---@param channels moonlab.jupyter.Channel[]
---@param descriptors integer[]
---@param seconds number At most 1.
function Connection:wait(channels, descriptors, seconds)
  local watched = { self.numbers.hb }
  for _, channel in ipairs(channels) do
    table.insert(watched, self.numbers[channel])
  end
  self.sockets:wait(watched, descriptors, seconds)
  local ping = self.sockets:receive(self.numbers.hb)
  if ping then
    -- A ping is not signed, so only as much goes back as a real one has: an identity, an empty frame and a word.
    self.sockets:send(self.numbers.hb, table.unpack(ping, 1, math.min(#ping, 3)))
  end
end

return M
