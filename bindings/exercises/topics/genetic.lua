-- One generation of a genetic algorithm, with the random draws given.
local draws = require("moonlab.exercises.draws")
local ga = require("moonlab.ga")

local MEMBERS, LENGTH = 4, 5
local GENOME, NAMES = ga.bits(LENGTH), { "A", "B", "C", "D" }
local WHEEL = { "member", "genes", "fitness", "share", "slots" }
local BREEDING = { "spin", "parent", "cut after", "crossed", "flip bit", "child", "fitness" }

---@param random moonlab.exercises.Random
---@return { genes: string, fitness: integer, last_slot: integer }[]
local function draw_members(random)
  local members, total, fitnesses = {}, 0, draws.numbers(random, 27)
  for i = 1, MEMBERS do
    local genes = ""
    for bit = LENGTH - 1, 0, -1 do
      genes = genes .. (fitnesses[i] >> bit & 1)
    end
    total = total + fitnesses[i]
    members[i] = { genes = genes, fitness = fitnesses[i], last_slot = total }
  end
  return members
end

---The rows of the breeding table for two children.
---@param random moonlab.exercises.Random
---@param members table[]
---@return any[][]? rows Nil when crossing changes nothing.
local function breed_pair(random, members)
  local rows, parents, cut = {}, {}, random(LENGTH - 1)
  for i = 1, 2 do
    local spin, chosen = random(members[MEMBERS].last_slot), 1
    while spin > members[chosen].last_slot do
      chosen = chosen + 1
    end
    rows[i], parents[i] = { spin, NAMES[chosen], cut }, members[chosen].genes
  end
  local mutant = random(2)
  local crossed = { ga.cross(GENOME, parents[1], parents[2], { crossover = "one_point", cuts = { cut } }) }
  for i, row in ipairs(rows) do
    local flip = i == mutant and random(LENGTH)
    local child = table.concat(flip and (ga.mutate(GENOME, crossed[i], { place = flip })) or crossed[i])
    table.move({ table.concat(crossed[i]), flip or "none", child, tonumber(child, 2) }, 1, 4, 4, row)
  end
  local first_crossed = table.concat(crossed[1])
  if first_crossed == parents[1] or first_crossed == parents[2] then
    return nil
  end
  return rows
end

---@param random moonlab.exercises.Random
---@return moonlab.exercises.Exercise?
return function(random)
  local members = draw_members(random)
  local worked, second_pair = breed_pair(random, members), breed_pair(random, members)
  if not (worked and second_pair) then
    return nil
  end
  table.move(second_pair, 1, 2, 3, worked)
  local total, new_total, given, wheel, blank = members[MEMBERS].last_slot, 0, {}, {}, {}
  for i, member in ipairs(members) do
    local slots = ("%d to %d"):format(member.last_slot - member.fitness + 1, member.last_slot)
    given[i] = { NAMES[i], member.genes }
    -- Rounded shares need not add up to 100%, so the fraction is given too. Halves round up, as they do by hand.
    local percent = (2000 * member.fitness + total) // (2 * total) / 10
    local share = ("%d/%d ≈ %.1f%%"):format(member.fitness, total, percent)
    wheel[i] = { NAMES[i], member.genes, member.fitness, share, slots }
    blank[i], new_total = { worked[i][1], nil, worked[i][3], nil, worked[i][5] }, new_total + worked[i][7]
  end
  if new_total <= total then
    return nil
  end
  local ask = "The mean fitness, before and after:"
  return {
    title = "One generation",
    sheet = {
      "A member's fitness is its genes, read as a binary number. A roulette wheel has a slot for each point of "
        .. "fitness, numbered from 1: first A's, then B's, and so on. Each spin below picks a parent. Cross the first "
        .. "two parents, and then the last two: each keeps its bits up to the cut, and takes the other's after it. "
        .. "Then flip the bit shown. Bits are counted from 1, on the left.",
      { header = WHEEL, rows = given },
      { header = BREEDING, rows = blank },
      { ask = ask },
    },
    key = {
      { header = WHEEL, rows = wheel },
      { header = BREEDING, rows = worked },
      { ask = ask, answer = ("%g, and then %g"):format(total / MEMBERS, new_total / MEMBERS) },
    },
  }
end
