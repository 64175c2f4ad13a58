-- The user's words for sbatch. Most pass as they are; those that bear on the array or on its job id do not.
local refuse = require("moonlab.support.arguments").refuse

-- From sbatch(1). Its other short options take a value.
local SHORT_FLAGS = "hHOQsvVW"
-- Its long options that never take the next word.
local LONG_FLAGS = {}
for name in
  ([[contiguous exclusive get-user-env hold ignore-pbs nice no-kill no-requeue overcommit oversubscribe parsable
  propagate quiet reboot requeue spread-job use-min-nodes verbose wait]]):gmatch("%S+")
do
  LONG_FLAGS[name] = true
end
local SHORT_NAMES = { a = "array", M = "clusters", Q = "quiet", W = "wait", h = "help", V = "version" }
-- sbatch takes any beginning of a long option that is the beginning of no other. These are the shortest.
local SHORTEST = {
  array = "ar",
  clusters = "clusters",
  help = "he",
  quiet = "qu",
  ["test-only"] = "te",
  usage = "usa",
  version = "vers",
  wait = "wait",
  wrap = "wr",
}
local REFUSED = {
  help = "it submits nothing. See: man sbatch",
  usage = "it submits nothing. See: man sbatch",
  version = "it submits nothing.",
  ["test-only"] = "it submits nothing. To see the runs, use --dry-run.",
  wrap = "the sweep writes the job's script itself.",
}

---@class moonlab.sweep.SbatchOptions
---@field words string[] To pass on.
---@field most_tasks? integer
---@field at_once? integer The most tasks that run at a time.
---@field clusters? string
---@field quiet? boolean
---@field wait? boolean

---@param chosen moonlab.sweep.SbatchOptions
---@param value string
local function read_array(chosen, value)
  local range, limit = value:match("^(.-)%%(%d+)$")
  local first, last = (range or value):match("^([01])%-(%d+)$")
  local count = first and tonumber(last) - tonumber(first) + 1
  if (range or value) == "0" or (range or value) == "1" then
    count = 1
  elseif range ~= "" and not (count and count > 0) then
    refuse(
      "--array=%s cannot be used, since the sweep numbers its own tasks.\n"
        .. "--array=0-9 packs the runs into 10 tasks, and --array=0-9%%2 or --array=%%2 runs 2 at a time.",
      value
    )
  end
  chosen.most_tasks, chosen.at_once = math.tointeger(count), math.tointeger(tonumber(limit))
end

---@param typed string
---@return string name
local function full_name(typed)
  for name, shortest in next, SHORTEST do
    if #typed >= #shortest and name:sub(1, #typed) == typed then
      return name
    end
  end
  return typed == "cluster" and "clusters" or typed
end

---Splits a word such as -Qa0-3 into -Q and -a0-3.
---@param words string[]
---@param index integer
local function split_short_flags(words, index)
  local flag, rest = words[index]:match("^%-([" .. SHORT_FLAGS .. "])(.+)$")
  if flag then
    words[index] = "-" .. flag
    table.insert(words, index + 1, "-" .. rest)
  end
end

---@param word string
---@return string? name Nil for a word that is no option.
---@return string? value When it stands in the same word.
local function read_word(word)
  local long, equals, value = word:match("^%-%-([^=]+)(=?)(.*)$")
  if long then
    return full_name(long), equals ~= "" and value or nil
  end
  local letter, rest = word:match("^%-(%a)(.*)$")
  return SHORT_NAMES[letter] or letter, rest ~= "" and rest or nil
end

---The variables of sbatch(1) that stand for the options read here. Words on the command line override them.
---@return moonlab.sweep.SbatchOptions
local function from_environment()
  local function variable(name)
    return os.getenv(name) ~= "" and os.getenv(name) or nil
  end
  local chosen = { words = {}, clusters = variable("SBATCH_CLUSTERS") or variable("SLURM_CLUSTERS") }
  local array = variable("SBATCH_ARRAY_INX")
  if array then
    read_array(chosen, array)
  end
  chosen.wait = variable("SBATCH_WAIT") ~= nil
  return chosen
end

---@param given string[]
---@return moonlab.sweep.SbatchOptions
return function(given)
  local words, chosen = table.move(given, 1, #given, 1, {}), from_environment()
  local index, may_be_value = 1, false
  while words[index] do
    split_short_flags(words, index)
    local word = words[index]
    local name, value = read_word(word)
    if (name == "array" or name == "clusters") and not value then
      index = index + 1
      value = words[index] or refuse("%s needs a value.", word)
    end
    if REFUSED[name] then
      refuse("%s cannot be given to sbatch here: %s", word, REFUSED[name])
    elseif word == ":" or not (name or may_be_value) then
      refuse('"%s" is no option of sbatch. The sweep submits one job array, with a script of its own.', word)
    elseif name == "array" then
      read_array(chosen, value)
    elseif name == "clusters" then
      chosen.clusters = value
    elseif name == "quiet" then
      chosen.quiet = true
    elseif name == "wait" then
      chosen.wait = true
    else
      table.insert(chosen.words, word)
    end
    local is_flag = LONG_FLAGS[name] or word:find("^%-[k" .. SHORT_FLAGS .. "]$")
    index, may_be_value = index + 1, name ~= nil and not (value or is_flag)
  end
  return chosen
end
