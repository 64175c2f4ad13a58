local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")

describe("an installation", function()
  local prefix = helper.folder()
  local function install(...)
    local run = programs.run({ "cmake", "--install", files.folder_of(helper.program), "--prefix", prefix, ... })
    assert.equal(0, run.code, run.errors)
  end
  setup(install)

  it("runs the tour from elsewhere", function()
    local run = programs.run({ prefix .. "/bin/moonlab", "lesson", "tour" }, { folder = helper.folder() })
    assert.equal(0, run.code, run.errors)
    assert.matches("549,946", run.output, 1, true)
  end)

  it("has a man page and stubs that load", function()
    assert.matches(".SS sweep\n", files.read(prefix .. "/share/man/man1/moonlab.1"), 1, true)
    local stubs = {}
    assert(loadfile(prefix .. "/share/moonlab/editor/moonlab.lua", "t", stubs))()
    assert.is_function(stubs.search.astar)
  end)

  it("completes commands, options and topics in bash", function()
    local script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _moonlab; echo "${COMPREPLY[*]}"'
    for expected, words in pairs({
      sweep = { "swe" },
      ["--slurm"] = { "sweep", "--sl" },
      ["ga.evolve"] = { "help", "ga.evo" },
    }) do
      local completion = prefix .. "/share/bash-completion/completions/moonlab"
      assert.equal(
        expected .. "\n",
        programs.run({ "bash", "-c", script, completion, "moonlab", table.unpack(words) }).output
      )
    end
  end)

  it("has the solutions only when they are asked for", function()
    assert.is_nil(files.kind(prefix .. "/share/moonlab/teaching"))
    install("--component", "teaching")
    assert.equal("folder", files.kind(prefix .. "/share/moonlab/teaching/scripts/assignments"))
  end)
end)
