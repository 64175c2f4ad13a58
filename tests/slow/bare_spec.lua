-- Follows the README and docs/install.md in a bare Debian, where nothing that this machine has can hide a missing step.
local building = require("support.building")
local helper = require("support.helper")

if building.run({ "id", "-u" }) ~= "0\n" then
  helper.skip_file("only root can run in another system")
end

local function as_root_in(system, commands, ...)
  return building.inside(system, { user = "0", home = "/root" }, commands, ...)
end

describe("in a bare Debian,", function()
  local developer, lecturer = helper.folder(), helper.folder()
  setup(function()
    building.bash(
      [[unshare --mount debootstrap --variant=minbase --extractor=dpkg-deb bookworm "$1"
      cp -aT "$1" "$2"
      mkdir "$1/root/checkout"
      git ls-files -z | tar -c --null -T - | tar -x -C "$1/root/checkout"]],
      developer,
      lecturer
    )
  end)

  it("scripts/run installs what it needs, builds and draws", function()
    assert.matches("drawn\n$", as_root_in(developer, 'checkout/scripts/run -e "$1"', building.PICTURES))
  end)

  it("scripts/test passes", function()
    assert.matches("100%% tests passed", as_root_in(developer, "checkout/scripts/test"))
  end)

  it("the rock and the installed program work with the checkout gone", function()
    as_root_in(developer, [[
      apt-get install -y --no-install-recommends dpkg-dev file luarocks
      cd checkout
      cmake --install build --prefix /opt/moonlab
      (cd build && cpack && mv ./*.deb /root)
      luarocks --lua-version 5.4 make scripts/tools/moonlab-0.2.0-1.rockspec
      cd && rm -r checkout]])
    local stock = 'print(require("moonlab.search").astar(require("moonlab.search").load("romania")).cost)'
    assert.equal("418\n", as_root_in(developer, 'lua5.4 -e "$1"', stock))
    assert.equal("drawn\n", as_root_in(developer, 'moonlab -e "$1"', building.PICTURES))
    assert.equal("drawn\n", as_root_in(developer, '/opt/moonlab/bin/moonlab -e "$1"', building.PICTURES))
  end)

  it("the packages install on another machine, where they draw, compile rules and mark", function()
    building.bash('cp "$1"/root/*.deb "$2/root"', developer, lecturer)
    as_root_in(lecturer, "apt-get update && apt-get install -y ./*.deb")
    assert.equal("drawn\n", as_root_in(lecturer, 'moonlab -e "$1"', building.PICTURES))
    local compiling = 'print(search.bfs(search.load("jugs"), { compile = true }).compiled)'
    assert.equal("true\n", as_root_in(lecturer, 'moonlab -e "$1"', compiling))
    local marked = as_root_in(lecturer, "moonlab assignment copy search week && moonlab grade week week/solution.lua")
    assert.matches("20/20", marked, 1, true)
  end)
end)
