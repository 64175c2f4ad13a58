-- Each row runs a lesson, and reads its accuracy on unseen examples from what it prints.
local bench = require("support.bench")
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")

local DICTIONARY = "/usr/share/festival/dicts/cmu/cmudict-0.4.out"

local function checked(words)
  local run = programs.run(words)
  assert(run.code == 0, run.errors)
  return run.output
end

local function row(name, lesson, least, prepare)
  return {
    name = name,
    goal = least .. "% of unseen examples",
    repeats = 1,
    prepare = prepare,
    run = function(input)
      local output = checked({ programs.moonlab(), "lesson", lesson, input and input.path })
      local percent = assert(tonumber(output:match("([%d.]+)%% of the [%a%s]-unseen")), output)
      return { met = percent >= least, note = percent .. "%" }
    end,
  }
end

return {
  row("Handwritten digits", "digits", 97),
  row("Spelling to phonemes, by the letter", "phonemes", 85, function()
    return { path = files.kind(DICTIONARY) and DICTIONARY or bench.skip("festlex-cmu is not installed") }
  end),
  row("Spoken digits", "speech", 90, function()
    local archive, folder = bench.reference("audio/spoken-digits.tar.gz"), files.temporary_folder()
    checked({ "tar", "-xzf", archive, "-C", folder.path })
    return { path = folder.path .. "/spoken-digits", folder = folder }
  end),
}
