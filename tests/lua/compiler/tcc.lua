-- Builds with tcc, which takes a hundredth of the time of `cc`. It fills in what tcc lacks.
local files = require("moonlab.support.files")
local programs = require("moonlab.process.programs")
local system = require("moonlab.native.system")

local M = {}

local PRELUDE = [[
double ceil(double), floor(double), fabs(double), sqrt(double);
void *memcpy(void *, const void *, unsigned long), *memmove(void *, const void *, unsigned long);
void *memset(void *, int, unsigned long);
int memcmp(const void *, const void *, unsigned long);
#define __builtin_offsetof(type, field) ((unsigned long)&((type *)0)->field)
static int ctzl(unsigned long bits) { int n = 0; while (!(bits >> n & 1)) n++; return n; }
#define inf() (1e308 * 10)
#define nans(text) 0x1.23456789ABCDEp-999
#define nan(text) (inf() - inf())
#define ctz ctzl
#define ctzll ctzl
static unsigned long high_product(unsigned long a, unsigned long b)
{
    unsigned long a0 = (unsigned)a, a1 = a >> 32, b0 = (unsigned)b, b1 = b >> 32;
    unsigned long middle = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + (unsigned)middle;
    return a1 * b1 + (middle >> 32) + (other >> 32);
}
]]

local KNOWN = { offsetof = true, expect = true, constant_p = true, frame_address = true }

local function adapted(source)
  return PRELUDE .. source
    :gsub("__builtin_([%w_]+)", function(name) return not KNOWN[name] and name or nil end)
    :gsub("typedef enum __attribute__%(%(packed%)%) (%b{}) ([%w_]+);", "enum %1; typedef unsigned char %2;")
    -- For it, the C library's headers define __attribute__ away.
    :gsub("__attribute__%(%(aligned", "__attribute((aligned")
    -- It has no integers of 128 bits, which ml_random_below uses.
    :gsub("__uint128_t product", "uint64_t drawn, product")
    :gsub("%(__uint128_t%)(ml_random_bits%b())", "(drawn = %1)")
    :gsub("%(product >> 64%)", "high_product(drawn, bound)")
    -- It miscounts a list of structures that are given as values.
    :gsub("%[%]%)(%b{})", function(items)
      local _, commas = items:sub(2, -2):gsub('\\.', ""):gsub('%b""', ""):gsub("%b()", ""):gsub("%b{}", "")
        :gsub(",", "")
      return ("[%d])%s"):format(commas + 1, items)
    end)
end

-- It cannot write the signalling NaN that stands for nil, so that replaces a rare number in the finished library.
local RARE_NUMBER = string.pack("d", 0x1.23456789ABCDEp-999):gsub("%W", "%%%0")
local NIL_FLOAT = string.pack("j", 0x7FF0000000000BAD)

local builds = 0

-- Stands in for `build` of moonlab.compiler.build.
function M.build(source)
  builds = builds + 1
  local folder = assert(system.temporary_folder((os.getenv("TMPDIR") or "/tmp") .. "/moonlab-tcc-"))
  local library = ("%s/%d.so"):format(folder, builds)
  local run = programs.run({ "tcc", "-w", "-shared", "-o", library, "-" }, { input = adapted(source) })
  io.stderr:write(run.errors)
  files.write(library, (files.read(library):gsub(RARE_NUMBER, NIL_FLOAT)))
  return library, folder
end

return M
