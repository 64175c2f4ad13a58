-- The ways in which moonlab reaches a machine. They need root, to make other users and systems.
local building = require("support.building")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")

local NOBODY = "65534"

if building.run({ "id", "-u" }) ~= "0\n" then
  helper.skip_file("only root can run as another user, or in another system")
end

it("the Debian package depends on this system's libraries", function()
  local folder = helper.folder()
  local build = files.folder_of(helper.program)
  building.run({ "cpack", "-B", folder, "-D", "CPACK_COMPONENTS_ALL=program" }, { folder = build })
  local depends = building.bash('dpkg-deb --field "$1"/moonlab_*.deb Depends', folder)
  local names = {}
  for name in (", " .. depends):gmatch(", ([^ ,\n]+)") do
    table.insert(names, name)
  end
  assert.equal("", building.bash('missing_packages "$@"', table.unpack(names)))
  for _, start in ipairs({ "libc6", "libreadline", "libjpeg", "libzip", "libblis", "libseccomp", "graphviz" }) do
    assert.matches(start, depends, 1, true)
  end
end)

describe("scripts/run, for a user without root on a system without the packages,", function()
  local home = building.run({ "mktemp", "-d" }):match("[^\n]+")
  -- The user has only their programs: none that would build moonlab or install something.
  local BASE_PACKAGES = "bash dash coreutils findutils grep sed"
  local function as_nobody(...)
    return programs.run({
      "setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups",
      "env", "-u", "XDG_CACHE_HOME", "HOME=" .. home, "PATH=" .. home .. "/bin", ...
    }, { folder = home })
  end
  setup(function()
    building.bash(
      [[mkdir "$1"/{bin,checkout}
      cp -r CMakeLists.txt README.md bindings docs scripts tests "$1/checkout"
      tar -c --exclude node_modules src | tar -x -C "$1/checkout"
      dpkg-query --listfiles $2 | grep -E "^(/usr)?/bin/." | xargs ln -sf -t "$1/bin"
      chown -R -h "$3" "$1"]],
      home,
      BASE_PACKAGES,
      NOBODY
    )
  end)
  teardown(function()
    building.run({ "rm", "-rf", home })
  end)

  it("names what to install", function()
    local refused = as_nobody("checkout/scripts/run")
    assert.equal(1, refused.code)
    assert.matches("CMake.*Lua 5.4.*micromamba", refused.errors)
  end)

  it("builds with micromamba, and can be installed at once", function()
    building.bash('cp "$(command -v micromamba)" "$1/bin"', home)
    local run = as_nobody("checkout/scripts/run", "-e", building.PICTURES)
    assert.equal("drawn\n", run.output, run.errors)
    local cmake = home .. "/.cache/moonlab/environment/bin/cmake"
    local installed = as_nobody(cmake, "--install", "checkout/build", "--prefix", home .. "/.local")
    assert.equal(0, installed.code, installed.errors)
    assert.equal("2\n", as_nobody(".local/bin/moonlab", "-e", "print(1 + 1)").output)
  end)
end)

describe("the students' archive", function()
  local archive
  setup(function()
    archive = building.run({ "scripts/archive", helper.folder() }):match("[^\n]+")
  end)

  -- Unpacks it into a system, and runs it there as a user without root. Gives that user's folder.
  local function draw_in(system)
    local home = system .. "/home/a student"
    building.bash('mkdir -p "$1" && tar -x -f "$2" -C "$1" && chown -R "$3" "$1"', home, archive, NOBODY)
    local commands = 'moonlab/moonlab lesson tour && moonlab/moonlab -e "$1" 2>&1'
    local output = building.inside(system, { user = NOBODY, home = "/home/a student" }, commands, building.PICTURES)
    assert.matches("549,946.*\ndrawn\n$", output)
    assert.matches("Patrons", files.read(home .. "/tree.svg"))
    assert.matches("^\137PNG", files.read(home .. "/tree.png"))
    assert.matches("DejaVuSans", building.run({ "pdffonts", home .. "/map.pdf" }))
  end

  it("draws in a bare Debian", function()
    local system = helper.folder()
    building.bash('unshare --mount debootstrap --variant=minbase --extractor=dpkg-deb --foreign bookworm "$1"', system)
    draw_in(system)
  end)

  it("draws with nothing but glibc 2.28 and a shell", function()
    local system = helper.folder()
    building.bash(
      [[glibc=$(echo "$(conda_environment environment "${conda_packages[@]}")"/*-conda-linux-gnu/sysroot/lib64)
      test -f "$glibc/libc-2.28.so"
      mkdir "$1"/{bin,lib64}
      ln -s lib64 "$1/lib"
      cp -a "$glibc"/{ld-*,lib{c,m,dl,rt,pthread,util,resolv}{-2*,.so.*}} "$1/lib64"
      for program in sh readlink; do cp /bin/busybox "$1/bin/$program"; done]],
      system
    )
    draw_in(system)
  end)

  local function unpacked()
    local folder = helper.folder()
    building.run({ "tar", "-x", "-f", archive, "-C", folder })
    return folder
  end

  it("looks for nothing in the folders of whoever made it", function()
    local folder = unpacked()
    local found = programs.run({ "grep", "-rlF", building.bash('printf %s "$moonlab_cache"'), folder })
    assert.same({ 1, "" }, { found.code, found.output })
    local path = building.bash('env -u LUA_PATH "$1/moonlab/moonlab" -e "print(package.path)"', folder)
    assert.matches("^/usr/local/share/lua/5%.4/%?%.lua;.*;%./%?%.lua;", path)
  end)

  it("holds no assignment", function()
    local folder = unpacked()
    assert.equal("", building.run({ "find", folder, "-name", "solution*", "-o", "-name", "assignment.lua" }))
    local longest = ""
    for line in io.lines("scripts/assignments/search/solution.lua") do
      longest = #line > #longest and line or longest
    end
    assert.equal(1, programs.run({ "grep", "-rqF", "-e", longest, folder }).code)
  end)
end)
