-- Builds other than the usual one. GCC 11 builds the Gradescope zip, in a test of its own.
local building = require("support.building")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")

local FOLDER = helper.root .. "/build-posix"
-- The tests of all that src/platform does for the rest, and of the vectorised engines.
local RELEVANT = "^unit/|^lua/(core|platform|grade|archive|compiler/cache|ga/evolve|robustness/threads)"
  .. "|^cli/(grade|sweep|program|repl|install)"

local function build_with_clang(target, left_out)
  building.bash(
    'CC=clang build "$1" "$2" -DMOONLAB_PLATFORM=posix -DMOONLAB_WERROR=ON -DMOONLAB_WITHOUT="$3"',
    FOLDER,
    target,
    left_out
  )
end

describe("the plain POSIX platform", function()
  it("builds with clang, without a warning", function()
    build_with_clang("all", "")
    building.bash('build "$1" unused', FOLDER)
    building.assert_vectorised(FOLDER .. "/moonlab", "clang version")
    local platform = "print(require('moonlab.native.system').platform)"
    assert.equal("posix\n", building.run({ FOLDER .. "/moonlab", "-e", platform }))
  end)

  it("passes the tests", function()
    building.bash('ctest --test-dir "$1" -j "$(nproc)" --output-on-failure --no-tests=error -R "$2"', FOLDER, RELEVANT)
  end)

  it("marks nothing unconfined unless it is told to", function()
    local master = "scripts/assignments/search"
    local refused = programs.run({ FOLDER .. "/moonlab", "grade", master, master .. "/solution.lua" })
    assert.same({ 2, "" }, { refused.code, refused.output })
    assert.matches("cannot be confined.*%-%-unconfined", refused.errors)
    building.run({ FOLDER .. "/moonlab", "grade", master, master .. "/solution.lua", "--unconfined" })
  end)

  it("compiles for macOS", function()
    assert.matches("^%d%d%d+ files compiled", building.run({ "scripts/tools/compile_for_macos.sh" }))
  end)
end)

describe("a build without the optional libraries", function()
  local folder = helper.folder({
    ["accents.csv"] = "name,y\ne\u{301},1\n",
    ["pictures/cat/1.png"] = "\137PNG\r\n\26\n",
    ["sounds/yes/1.wav"] = "RIFF",
    ["book.xlsx"] = "PK\3\4",
  })
  local function run(code)
    return programs.run({ FOLDER .. "/moonlab", "-e", code }, { folder = folder })
  end
  setup(function()
    build_with_clang("moonlab", "all")
  end)

  it("still learns", function()
    local done = run([[local examples = data.load("restaurant") io.write(tree.id3(examples):score(examples))]])
    assert.same({ 1, "" }, { tonumber(done.output), done.errors })
  end)

  for library, code in pairs({
    cairo = [[plot.save(tree.id3(data.load("restaurant")), "tree.png")]],
    glib = [[data.read("accents.csv")]],
    ["png and jpeg"] = [[data.images("pictures")]],
    sndfile = [[data.audio("sounds")]],
    zip = [[data.read("book.xlsx")]],
  }) do
    it("says that it lacks " .. library, function()
      local refused = run(code)
      assert.equal(1, refused.code)
      assert.matches("built without " .. library, refused.errors, 1, true)
    end)
  end
end)
