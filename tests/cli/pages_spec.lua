local files = require("moonlab.support.files")
local helper = require("support.helper")
local json = require("moonlab.native.json")
local programs = require("moonlab.process.programs")

if programs.run({ "chromium", "--version" }).code ~= 0 then
  helper.skip_file("Chromium is not installed")
end

-- Works each control as a person would, and leaves what the page then showed in its title.
local DRIVER = [[
<script>
{
  const seen = [], by = (id) => document.getElementById(id);
  const look = () => seen.push({ count: by("count").textContent, sentence: by("sentence").textContent,
    table: by("table").textContent,
    picture: [...by("picture").querySelectorAll("text")].map((text) => text.textContent).join("|") });
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
  for (const act of [() => by("back").click(), () => by("next").click(), () => press("End"), () => press("ArrowLeft"),
    () => { by("slider").value = 2; by("slider").dispatchEvent(new Event("input")); }]) { act(); look(); }
  document.body.textContent = encodeURIComponent(JSON.stringify(seen));
}
</script>]]

local function stepped(thing)
  local folder = helper.folder()
  plot.save(thing, folder .. "/page.html")
  files.write(folder .. "/page.html", files.read(folder .. "/page.html") .. DRIVER)
  local words = { "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync" }
  table.insert(words, "--disable-background-networking")
  table.insert(words, "--disable-component-update")
  table.insert(words, "--user-data-dir=" .. folder .. "/profile")
  words[#words + 1] = programs.run({ "id", "-u" }).output == "0\n" and "--no-sandbox" or nil
  table.move({ "--dump-dom", "file://" .. folder .. "/page.html" }, 1, 2, #words + 1, words)
  local run = programs.run(words, { seconds = 100 })
  local seen = json.decode((assert(run.output:match("<body>(%%5B.-)%s*<"), run.errors):gsub("%%(%x%x)", function(code)
    return string.char(tonumber(code, 16))
  end)))
  local total = tonumber(seen[1].count:match("of (%d+)"))
  for i, step in ipairs({ 1, 2, total, total - 1, 3 }) do
    assert.equal(("Step %d of %d"):format(step, total), seen[i].count)
  end
  return seen
end

describe("a page in Chromium steps through", function()
  it("a search, whose text stays text", function()
    local name = "</script><b>"
    local graph =
      search.graph({ edges = { { "S", name, 2 }, { name, "G", 1 }, { "S", "G", 9 } }, start = "S", goal = "G" })
    local seen = stepped(search.ucs(graph, { trace = true }))
    assert.equal("The search expands S. It adds " .. name .. " and G to the frontier.", seen[2].sentence)
    assert.matches(name .. "2G9", seen[2].table, 1, true)
    assert.same(
      { false, true },
      { seen[1].picture:find(name, 1, true) ~= nil, seen[2].picture:find(name, 1, true) ~= nil }
    )
    assert.matches("cheaper way to G", seen[4].sentence, 1, true)
    assert.matches("costs 3", seen[3].sentence, 1, true)
  end)

  it("alpha-beta", function()
    local seen = stepped(minimax.alphabeta(minimax.tree({ { 3, 12, 8 }, { 2, 4, 6 }, { 14, 5, 2 } }), { trace = true }))
    assert.matches("its value is 3", seen[3].sentence, 1, true)
    assert.matches("≤ 2", seen[3].picture, 1, true)
    assert.is_nil(seen[1].picture:find("12"))
  end)

  it("a tree's growth", function()
    local seen = stepped(tree.id3(data.load("restaurant"), { trace = true }))
    assert.matches("12 rows are split by Patrons, which gains 0.5409", seen[1].sentence, 1, true)
    assert.same({ false, true }, { seen[1].picture:find("Hungry") ~= nil, seen[3].picture:find("Hungry") ~= nil })
  end)

  it("a perceptron's training", function()
    local seen = stepped(neural.perceptron(data.load("and"), { trace = true }))
    assert.matches("converged", seen[3].sentence, 1, true)
  end)

  it("generations", function()
    local result = ga.evolve(ga.load("onemax"), { generations = 5, trace = true })
    assert.matches("^In generation 5 .* " .. result.fitness, stepped(result)[3].sentence)
  end)
end)
