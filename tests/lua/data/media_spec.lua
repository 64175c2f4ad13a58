local data = require("moonlab.data")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local native = require("moonlab.native.data")

local JPEG = files.read("tests/lua/data/fixtures/red.jpg")
local GREY, RGBA = 0, 6

-- An uncompressed PNG, from the bytes of each of its rows. `shape` may give its height, depth and interlacing.
local function png(width, kind, rows, shape)
  shape = shape or { #rows, 8, 0 }
  local function chunk(body)
    return (">I4"):pack(#body - 4) .. body .. (">I4"):pack(native.checksum(body, #body))
  end
  local raw, low, high = "\0" .. table.concat(rows, "\0"), 1, 0
  for i = 1, #raw do
    low = (low + raw:byte(i)) % 65521
    high = (high + low) % 65521
  end
  local packed = "\x78\1\1" .. ("<I2I2"):pack(#raw, ~#raw & 0xFFFF) .. raw .. (">I2I2"):pack(high, low)
  local header = (">I4I4BBI3"):pack(width, shape[1], shape[2], kind, shape[3])
  return "\x89PNG\r\n\26\n" .. chunk("IHDR" .. header) .. chunk("IDAT" .. packed) .. chunk("IEND")
end

-- A tone between two stretches of silence.
local function wav(hertz, rate, channels, loudness, silence)
  local quiet, samples = ("\0\0"):rep(channels * silence), {}
  for i = 1, rate // 5 do
    samples[i] = ("<i2"):pack(math.floor(loudness * math.sin(2 * math.pi * hertz * i / rate))):rep(channels)
  end
  local format = ("<I2I2I4I4I2I2"):pack(1, channels, rate, 2 * rate * channels, 2 * channels, 16)
  return ("<c4s4"):pack("RIFF", ("<c8s4c4s4"):pack("WAVEfmt ", format, "data", quiet .. table.concat(samples) .. quiet))
end

local function bytes_of(d, number)
  local row, bytes = d:row(number), {}
  for i = 1, d.width * d.height * d.channels do
    bytes[i] = math.floor(row["pixel" .. i] * 255 + 0.5)
  end
  return bytes
end

describe("IDX files", function()
  local images = (">I4I4I4I4"):pack(0x803, 2, 1, 2) .. "\0\255\51\102"
  local labels = (">I4I4"):pack(0x801, 2) .. "\7\3"
  local function read(first, second)
    return data.images(helper.file("images", first), helper.file("labels", second))
  end

  it("give pixels from 0 to 1, and classes", function()
    local d = read(images, labels)
    assert.same({ pixel1 = 0.2, pixel2 = 0.4, label = 3 }, d:row(2))
    assert.same({ 1, 2, 1, { 3, 7 } }, { d.height, d.width, d.channels, d:levels("label") })
  end)

  it("are checked", function()
    helper.raises(function() read(labels, images) end, "The images come first")
    helper.raises(function() read(images:sub(1, -2), labels) end, "19 bytes", "calls for 20")
    helper.raises(function() read(images, (">I4I4"):pack(0x801, 1) .. "\1") end, "2 images and 1 labels")
    helper.raises(function() read("a,b", labels) end, "not in the IDX format")
  end)
end)

describe("a folder of pictures", function()
  local ramp = png(2, GREY, { "\0\100", "\200\40" })

  it("has a class for each sub-folder, and passes over other files", function()
    local folder = helper.folder({ ["b/1.PNG"] = ramp, ["a/1.png"] = ramp, ["a/._1.png"] = "", ["a/x.txt"] = "" })
    local d = data.images(folder)
    assert.same({ { "a/1.png", "b/1.PNG" }, { "a", "b" }, 1 }, { d:files(), d:levels("label"), d.channels })
    assert.same({ 0, 100, 200, 40 }, bytes_of(d, 1))
    assert.equal("b/1.PNG", d:subset({ 2 }):row(1).file)
  end)

  it("is brought to one size by the mean, on white", function()
    local folder = helper.folder({ ["a/1.png"] = ramp, ["b/1.jpg"] = JPEG, ["c/1.png"] = png(1, RGBA, { "\0\0\0\0" }) })
    helper.raises(function() data.images(folder) end, "a/1.png is 2 × 2, and b/1.jpg is 16 × 8", "size = 32")
    local d = data.images(folder, { size = 1 })
    assert.same({ { 85, 85, 85 }, { 255, 255, 255 } }, { bytes_of(d, 1), bytes_of(d, 3) })
    for i, byte in ipairs({ 200, 40, 40 }) do
      assert.near(byte, bytes_of(d, 2)[i], 3)
    end
    assert.same({ 100, 85, 70 }, bytes_of(data.images(folder, { size = { 3, 1 }, channels = 1 }), 1))
    helper.fail_each_allocation(function()
      return data.images(folder, { size = 1 })
    end)
  end)

  local function read_one(name, bytes)
    return data.images(helper.folder({ ["a/" .. name] = bytes }))
  end

  it("has the right pixels when a PNG is interlaced, of 16 bits, or half transparent", function()
    local lines, expected = {}, {}
    -- The seven passes of Adam7, as first column, first row, and the steps across and down.
    for x0, y0, across, down in ("0088 4088 0448 2044 0224 1022 0112"):gmatch("(%d)(%d)(%d)(%d)") do
      for y = tonumber(y0), 8, tonumber(down) do
        local line = ""
        for x = tonumber(x0), 8, tonumber(across) do
          expected[y * 9 + x + 1] = 3 * (y * 9 + x)
          line = line .. (">I2"):pack(257 * expected[y * 9 + x + 1])
        end
        table.insert(lines, line)
      end
    end
    assert.same(expected, bytes_of(read_one("1.png", png(9, GREY, lines, { 9, 16, 1 })), 1))
    assert.same({ 127, 127, 255 }, bytes_of(read_one("1.png", png(1, RGBA, { "\0\0\255\128" })), 1))
  end)

  it("is turned as the orientation tag says", function()
    local function exif(order, orientation)
      local fields = order == "II" and "<" or ">"
      return order .. (fields .. "I2I4I2I2I2I4I2I2I4"):pack(42, 8, 1, 274, 3, 1, orientation, 0, 0)
    end
    local stored = png(3, GREY, { "\1\2\3", "\4\5\6" })
    local SHOWN = { "123456", "321654", "654321", "456123", "142536", "415263", "635241", "362514" }
    for orientation, shown in ipairs(SHOWN) do
      local body = "eXIf" .. exif("MM", orientation)
      local chunk = (">I4"):pack(#body - 4) .. body .. (">I4"):pack(native.checksum(body, #body))
      local d = read_one("1.png", stored:sub(1, 33) .. chunk .. stored:sub(34))
      assert.same({ orientation < 5 and 3 or 2, shown }, { d.width, table.concat(bytes_of(d, 1)) })
    end
    local marker = "Exif\0\0" .. exif("II", 6)
    local photo = read_one("1.jpg", "\xFF\xD8\xFF\xE1" .. (">I2"):pack(#marker + 2) .. marker .. JPEG:sub(3))
    assert.same({ 8, 16 }, { photo.width, photo.height })
  end)

  it("names a file that is damaged, too large or without a class", function()
    for message, contents in pairs({
      ["a/1.png: it is a damaged PNG"] = { ["a/1.png"] = ramp:sub(1, -24) },
      ["a/1.jpg: it is a JPEG that cannot be read"] = { ["a/1.jpg"] = JPEG:sub(1, -6) },
      ["neither PNG nor JPEG"] = { ["a/1.jpg"] = "text" },
      ["a/2.bmp: it is neither"] = { ["a/1.png"] = ramp, ["a/2.bmp"] = "BM" },
      ['"test" is a part of the data'] = { ["train/a/1.png"] = ramp, ["test/a/1.png"] = ramp },
      ["the limit is"] = { ["a/1.png"] = png(900000, GREY, { ("x"):rep(200):byte(1, -1) }) },
      ["loose.png has no class"] = { ["a/1.png"] = ramp, ["loose.png"] = ramp },
      ["no file that ends in .png"] = {},
    }) do
      helper.raises(function() data.images(helper.folder(contents)) end, message)
    end
  end)
end)

describe("a folder of sounds", function()
  local function brightest_band(d, number)
    local bytes, best = bytes_of(d, number), 1
    for band = 1, d.height do
      best = bytes[band * d.width - d.width // 2] > bytes[best * d.width - d.width // 2] and band or best
    end
    return d.height + 1 - best
  end

  it("shows pitch, whatever the rate, channels, loudness and silence", function()
    local folder = helper.folder({
      ["high_1.wav"] = wav(2000, 8000, 1, 20000, 0),
      ["high_2.wav"] = wav(2000, 44100, 2, 500, 30000),
      ["low_1.wav"] = wav(300, 8000, 1, 20000, 0),
    })
    local d = data.audio(folder)
    assert.same({ 32, 32, { "high", "high", "low", n = 3 } }, { d.width, d.height, d:column("label") })
    -- 33 steps of the mel scale reach 4,000 Hz: 2,000 Hz is at 23.4, and 300 Hz at 6.2.
    assert.same({ 23, 23, 6 }, { brightest_band(d, 1), brightest_band(d, 2), brightest_band(d, 3) })
    assert.near(255, bytes_of(d, 2)[9 * 32 + 3], 5)
    local first, rest = d:split(function(row)
      return row.file:find("_1")
    end)
    assert.same({ 2, { "high_2.wav" } }, { #first, rest:files() })
    helper.fail_each_allocation(function()
      return data.audio(folder, { size = 2 })
    end)
  end)

  it("names a file that is no sound", function()
    helper.raises(function() data.audio(helper.folder({ ["a_1.wav"] = "text" })) end, "cannot read", "a_1.wav")
  end)
end)
