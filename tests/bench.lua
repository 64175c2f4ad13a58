-- Runs the rows in tests/bench/rows, each in a process of its own, and prints a Markdown table.
--
-- A row has a `name`, `run(input)` and perhaps `prepare()`, which is not timed. The best of
-- `repeats` (3) counts. `run` may return { seconds, work, met, note }.
-- With `peer = { script, case, threads }` and `target`, the ratio is the peer's time over ours or,
-- with `rate`, our work a second over the peer's figure of that name. Otherwise the row has a `goal`.
-- `peer.seconds` names another of the peer's figures to take as its time. The scripts are in tests/bench/peers.
local arguments = require("moonlab.support.arguments")
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")
local process = require("moonlab.native.process")
local time_peer = require("support.peers")
local text = require("moonlab.support.text")

local given, patterns = arguments.parse({
  usage = "scripts/bench [PATTERN...]",
  summary = "Times moonlab beside its peers. A pattern picks rows by AREA/NAME.",
  options = {
    { name = "no-peers", help = "time moonlab alone" },
    { name = "long", help = "also run the rows that take minutes" },
  },
}, arg)

local function measure(row)
  local input, best = row.prepare and row.prepare(), nil
  for _ = 1, row.repeats or (row.long and 1 or 3) do
    collectgarbage()
    local started = moonlab.clock()
    local outcome = row.run(input) or {}
    local seconds = outcome.seconds or moonlab.clock() - started
    if not best or seconds < best.seconds then
      best = { seconds = seconds, work = outcome.work, met = outcome.met, note = outcome.note }
    end
  end
  return best
end

local function measure_apart(row)
  local child <close> = process.fork(function(parent)
    local ok, outcome = pcall(measure, row)
    parent:send(json.encode((ok or type(outcome) == "table") and outcome or { failed = tostring(outcome) }))
    collectgarbage()
  end, {})
  local message = child:receive()
  child:wait()
  return message and json.decode(message) or { failed = "the process died" }
end

local function figure(seconds, rate)
  if rate then
    return rate >= 1e6 and ("%.3g M/s"):format(rate / 1e6) or text.number(rate, 3) .. "/s"
  end
  return seconds < 1 and ("%.3g ms"):format(seconds * 1000) or ("%.3g s"):format(seconds)
end

local function cells_of(row, ours)
  local target = row.target and row.target .. "×" or row.goal or ""
  if not ours.seconds then
    return { row.name, "", "", "", target, ours.skipped and "skipped" or "**failed**", ours.skipped or ours.failed }
  end
  local rate, met = row.rate and ours.work / ours.seconds, ours.met
  local theirs, ratio = "", ""
  if row.peer and not given.no_peers then
    local peer = time_peer(row.peer)
    local peer_rate = row.rate and peer.quality[row.rate]
    local peer_seconds = row.peer.seconds and peer.quality[row.peer.seconds] or peer.seconds
    local times = rate and rate / peer_rate or peer_seconds / ours.seconds
    theirs, ratio = figure(peer_seconds, peer_rate) .. ", " .. peer.peer, text.number(times, 3) .. "×"
    if row.target then
      met = met ~= false and times >= row.target
    end
  elseif row.peer and met then
    met = nil
  end
  local verdict = met and "met" or (met == false and "**missed**" or "")
  return { row.name, figure(ours.seconds, rate), theirs, ratio, target, verdict, ours.note or "" }
end

local function is_chosen(label, row)
  for _, pattern in ipairs(patterns) do
    if label:find(pattern) then
      return given.long or not row.long
    end
  end
  return #patterns == 0 and (given.long or not row.long)
end

io.stdout:setvbuf("line")
print("| Workload | moonlab | Peer | Ratio | Target | | Notes |\n|---|---|---|---|---|---|---|")
local failed = false
for _, name in ipairs(files.list("tests/bench/rows")) do
  for _, row in ipairs(dofile("tests/bench/rows/" .. name)) do
    if is_chosen(name:gsub("%.lua$", "/") .. row.name, row) then
      local ours = measure_apart(row)
      failed = failed or ours.failed
      print("| " .. table.concat(cells_of(row, ours), " | ") .. " |")
    end
  end
end
os.exit(not failed)
