local archive = require("moonlab.archive")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")

local raises = helper.raises

local function names(list)
  local found = {}
  for i, entry in ipairs(list) do
    found[i] = entry.name
  end
  return found
end

local function replace(bytes, old, new)
  assert.equal(#old, #new)
  local changed, count = bytes:gsub(old:gsub("%W", "%%%0"), function()
    return new
  end)
  assert.is_true(count > 0)
  return changed
end

-- A zip of one file, under a name that `pack` would refuse.
local function named(name)
  local stand_in = ("q"):rep(#name)
  return replace(archive.pack({ { name = stand_in, bytes = "text" } }), stand_in, name)
end

-- Overwrites a field of the first entry in the central directory, at its offset in the format's specification.
local function patched(bytes, offset, field)
  local at = bytes:find("PK\1\2", 1, true) + offset
  return bytes:sub(1, at - 1) .. field .. bytes:sub(at + #field)
end

describe("a zip", function()
  local ENTRIES = {
    { name = "run", bytes = "#!/bin/sh\necho ran\n", executable = true },
    { name = "notes/é.txt", bytes = ("ab\0"):rep(1000000) },
    { name = "empty", bytes = "" },
  }

  it("comes back as it was written", function()
    local path = helper.folder() .. "/a.zip"
    archive.write(path, ENTRIES)
    local zip <close> = archive.open(path)
    assert.same(names(ENTRIES), names(zip.entries))
    for i, entry in ipairs(ENTRIES) do
      assert.is_true(entry.bytes == zip:read(entry.name))
      assert.same({ #entry.bytes, entry.executable or false }, { zip.entries[i].size, zip.entries[i].executable })
    end
    assert.is_true(archive.is_zip(files.read(path)))
    assert.is_true(files.read(path) == archive.pack(ENTRIES))
  end)

  it("keeps the executable bit, for unzip", function()
    local folder = helper.folder()
    archive.write(folder .. "/a.zip", ENTRIES)
    assert.equal(0, programs.run({ "unzip", "-q", "a.zip", "-d", "theirs" }, { folder = folder }).code)
    assert.equal("ran\n", programs.run({ folder .. "/theirs/run" }).output)
  end)

  it("has names in CP437, or with backslashes", function()
    assert.same({ "Müller.lua" }, names(archive.parse(named("M\x81ller.lua"), "a.zip").entries))
    assert.same({ "Müller.lua" }, names(archive.parse(named("Müller.lua"), "a.zip").entries))
    assert.same({ "a/b.lua" }, names(archive.parse(named(".\\a\\b.lua"), "a.zip").entries))
    assert.same({}, archive.parse(named("folder/"), "a.zip").entries)
  end)

  it("leaves out and names links, repeated names and paths that lead outside", function()
    for _, name in ipairs({ "../up", "a/../../up", "/root", "..\\up", "C:\\up" }) do
      local zip = archive.parse(named(name), "a.zip")
      assert.same({ {}, { name } }, { zip.entries, names(zip.left_out) })
    end
    local link = patched(named("link"), 38, ("<I4"):pack(tonumber("120777", 8) << 16))
    assert.same({ { name = "link", reason = "it is a link" } }, archive.parse(link, "a.zip").left_out)
    local twice = archive.pack({ { name = "first", bytes = "1" }, { name = "again", bytes = "2" } })
    local zip = archive.parse(replace(twice, "again", "first"), "a.zip")
    assert.same({ "1", { "first" } }, { zip:read("first"), names(zip.left_out) })
  end)

  it("is held to its limits, together with the zips inside it", function()
    local inner = archive.pack(ENTRIES)
    local outer = archive.pack({ { name = "1.zip", bytes = inner }, { name = "2.zip", bytes = inner } })
    local zip = archive.parse(outer, "a.zip", { megabytes = 4 })
    assert.equal(3000000, #zip:open("1.zip"):read("notes/é.txt"))
    raises(function()
      zip:open("2.zip"):read("notes/é.txt")
    end, "notes/é.txt in a.zip/2.zip", "limit of 4 MB")
    assert.equal(3000000, #zip:open("2.zip", { megabytes = 4 }):read("notes/é.txt"))
    raises(function()
      archive.parse(outer, "a.zip", { entries = 4 }):open("1.zip")
    end, "limit of 4 entries")
  end)

  it("cannot pass a limit by understating a size", function()
    local liar = patched(archive.pack({ ENTRIES[2] }), 24, ("<I4"):pack(10))
    raises(function()
      archive.parse(liar, "a.zip", { megabytes = 1 }):read("notes/é.txt")
    end, "damaged")
  end)

  it("says what is wrong with it", function()
    local bytes = named("file")
    for fault, spoilt in pairs({ damaged = patched(bytes, 16, "\0\0\0\0"), password = patched(bytes, 8, "\1\0") }) do
      raises(function()
        archive.parse(spoilt, "a.zip"):read("file")
      end, "file in a.zip", fault)
    end
    for _, other in ipairs({ "", "plain text", bytes:sub(1, -30) }) do
      raises(function()
        archive.open(helper.file("a.zip", other))
      end, "a.zip", "not a zip file")
    end
    local zip = archive.parse(bytes, "a.zip")
    zip:close()
    raises(function()
      zip:read("file")
    end, "closed")
  end)

  it("is written whole or not at all", function()
    local path = helper.file("a.zip", "old")
    raises(function()
      archive.write(path, { ENTRIES[1], { name = "../up", bytes = "" } })
    end, "../up")
    assert.equal("old", files.read(path))
  end)

  it("gives its memory back", function()
    helper.fail_each_allocation(function()
      return archive.parse(named("file"), "a.zip"):read("file")
    end)
  end)
end)
