-- What the tests of builds and packages share.
local assert = require("luassert")
local programs = require("moonlab.process.programs")

local M = {}

-- Runs a program that must succeed, and gives what it printed.
function M.run(words, options)
  local run = programs.run(words, options)
  assert.equal(0, run.code, ("%s\n%s%s"):format(table.concat(words, " "), run.output, run.errors))
  return run.output
end

-- Runs commands in bash, which sees the other arguments as $1 and so on, and has the build's functions.
function M.bash(commands, ...)
  return M.run({ "bash", "-euo", "pipefail", "-c", "source scripts/tools/packages.sh\n" .. commands, "bash", ... })
end

-- Runs commands in the shell of the system in that folder, as `account.user` in `account.home`. They see the other
-- arguments as $1 and so on. The mounts belong to a namespace that ends with the commands.
function M.inside(system, account, commands, ...)
  local enter = [[
    system=$1 user=$2 home=$3 commands=$4
    shift 4
    [ ! -L "$system/proc" ] || rm "$system/proc" # In a container, debootstrap makes it a link.
    mkdir -p "$system/proc" "$system/dev" "$system/tmp"
    chmod 1777 "$system/tmp"
    chmod 755 "$system"
    mount -t proc proc "$system/proc"
    mount --rbind /dev "$system/dev"
    exec env -i HOME="$home" DEBIAN_FRONTEND=noninteractive PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
      "$(command -v chroot)" --userspec "$user:$user" "$system" /bin/sh -ec "cd; $commands" sh "$@"]]
  return M.run({ "unshare", "--mount", "sh", "-ec", enter, "sh", system, account.user, account.home, commands, ... })
end

-- Asserts that `compiler` built the program, and that its hot loops have an AVX2 version on x86.
function M.assert_vectorised(program, compiler)
  assert.matches(compiler, M.run({ "readelf", "--string-dump=.comment", program }))
  if M.run({ "uname", "-m" }) == "x86_64\n" then
    assert.is_true(tonumber(M.bash('objdump --disassemble "$1" | grep -c "ps .*%ymm"', program)) > 100)
  end
end

-- A script that draws with Graphviz and with cairo, and prints "drawn".
M.PICTURES = [[
  local model = tree.id3(data.load("restaurant"))
  plot.save(model, "tree.svg")
  plot.save(model, "tree.png")
  plot.save(search.astar(search.load("romania"), { trace = true }), "map.pdf")
  print("drawn")]]

return M
