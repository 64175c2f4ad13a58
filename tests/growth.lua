-- Times each call of tests/bench/growth/ at its usual size and at ten times that, and prints a Markdown table.
--
-- A file there gives a list of groups. A group has `along`, which says what grows, its usual `size`, `prepare(size)`,
-- which is not measured, and `calls`: functions of what `prepare` gave, by name. Where the job itself grows faster
-- than its size, `needs[name]` is the factor by which it does.
local arguments = require("moonlab.support.arguments")
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")
local text = require("moonlab.support.text")

local FOLDER, FACTOR, LONGEST = "tests/bench/growth/", 10, 120
-- Sorting and the caches make linear work up to this much dearer at the larger size.
local TIME_SLACK, MEMORY_SLACK = 3, 2
-- Below these, a measurement is noise.
local LEAST_SECONDS, LEAST_MEGABYTES = 0.002, 4

local given, patterns = arguments.parse({
  usage = "scripts/bench --growth [PATTERN...]",
  summary = "Shows how time and memory grow with ten times the input. A pattern picks rows by AREA/CALL.",
  options = { { name = "measure", help = "measure one row: AREA GROUP CALL SIZE" } },
}, arg)

local function megabytes(field)
  local status <close> = assert(io.open("/proc/self/status"))
  return status:read("a"):match(field .. ":%s*(%d+)") / 1024
end

-- Prints the processor time of one call, and the most memory that it and its input took.
local function measure(area, group_number, name, size)
  local group = dofile(FOLDER .. area .. ".lua")[tonumber(group_number)]
  local scratch <close> = files.temporary_folder()
  moonlab.threads(1)
  require("moonlab.rules").disable()
  -- A small call loads the code and libraries that the measured one needs.
  group.calls[name](group.prepare(group.size // FACTOR, scratch.path), scratch.path)
  collectgarbage()
  local before = megabytes("VmRSS")
  local input = group.prepare(tonumber(size), scratch.path)
  collectgarbage()
  assert(io.open("/proc/self/clear_refs", "w")):write("5"):close() -- forgets the peak so far
  local started = os.clock()
  group.calls[name](input, scratch.path)
  print(os.clock() - started, megabytes("VmHWM") - before)
end

if given.measure then
  return measure(table.unpack(patterns))
end

local function measure_apart(area, group_number, name, size)
  local words = { programs.moonlab(), arg[0], "--measure", area, tostring(group_number), name, tostring(size) }
  local run = programs.run(words, { seconds = LONGEST })
  local seconds, memory = run.output:match("(%S+)\t(%S+)\n$")
  return tonumber(seconds), tonumber(memory) or run.errors:match("[^\n]*")
end

-- The cells of a row, and whether it grows as it should.
local function row_of(area, group_number, group, name)
  local cells = { name, ("%s %s"):format(text.number(group.size), group.along) }
  local seconds, memory = measure_apart(area, group_number, name, group.size)
  local more_seconds, more_memory = nil, memory
  if seconds then
    more_seconds, more_memory = measure_apart(area, group_number, name, group.size * FACTOR)
  end
  if not more_seconds then
    return { cells[1], cells[2], "", "", "", "", "**failed** " .. more_memory }, false
  end
  local needed = group.needs and group.needs[name] or FACTOR
  local time_factor = more_seconds / math.max(seconds, LEAST_SECONDS)
  local memory_factor = more_memory / math.max(memory, LEAST_MEGABYTES)
  local fits = time_factor <= needed * TIME_SLACK and memory_factor <= needed * MEMORY_SLACK
  table.insert(cells, ("%.3g s"):format(more_seconds))
  table.insert(cells, ("%.1f×"):format(time_factor))
  table.insert(cells, ("%.0f MB"):format(more_memory))
  table.insert(cells, ("%.1f×"):format(memory_factor))
  table.insert(cells, fits and "" or "**too fast**")
  return cells, fits
end

local function is_chosen(label)
  for _, pattern in ipairs(patterns) do
    if label:find(pattern) then
      return true
    end
  end
  return #patterns == 0
end

io.stdout:setvbuf("line")
print("| Call | Usual size | Time at ten times that | Growth | Memory | Growth | |\n|---|---|---|---|---|---|---|")
local rows, misses = 0, 0
for _, file in ipairs(files.list(FOLDER)) do
  local area = file:gsub("%.lua$", "")
  for group_number, group in ipairs(dofile(FOLDER .. file)) do
    for name in pairs(group.calls) do
      if is_chosen(area .. "/" .. name) then
        local cells, fits = row_of(area, group_number, group, name)
        print("| " .. table.concat(cells, " | ") .. " |")
        rows, misses = rows + 1, misses + (fits and 0 or 1)
      end
    end
  end
end
print(("\n%d of %d grow no faster than their jobs."):format(rows - misses, rows))
os.exit(misses == 0)
