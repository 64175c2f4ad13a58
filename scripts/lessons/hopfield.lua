-- A Hopfield memory restores a damaged pattern
local lesson = require("moonlab.lesson")

local LETTERS = {
  "#######\n...#...\n...#...\n...#...\n...#...\n...#...\n...#...",
  "#.....#\n.#...#.\n..#.#..\n...#...\n..#.#..\n.#...#.\n#.....#",
  "#......\n#......\n#......\n#......\n#......\n#......\n#######",
}

lesson.step("Storing")
lesson.say(
  [[Every pixel is a unit, joined to every other. Two that agree in a pattern get a stronger weight, and two
  that differ a weaker one. We store {} letters.]],
  #LETTERS
)
local memory = neural.hopfield(LETTERS)
lesson.show(memory)
lesson.ask({
  question = [[Each letter adds 1 to a weight if its two pixels agree, and takes 1 away if they differ. What is the
    weight between the top left pixel and the one to its right?]],
  answer = memory:weights()[1][2],
  why = "They agree in the T, and differ in the X and in the L: 1 − 1 − 1.",
})

lesson.step("Recalling")
lesson.say("Flip 10 pixels of the X. Then let each unit in turn follow the weighted vote of the others.")
local damaged = memory:damage(LETTERS[2], 10, { seed = 1 })
lesson.print(damaged)
local recalled = memory:recall(damaged)
lesson.print(recalled.pattern)
lesson.say(
  "After {} flips it rests at pattern {}. No flip can raise the energy, so it must stop.",
  recalled.flips,
  recalled.match or "none"
)
lesson.say("The energy fell from {} to {}.", memory:energy(damaged), memory:energy(recalled.pattern))
lesson.show(memory:recall(damaged, { trace = true }), { view = "energy" })

lesson.step("How much damage is too much?")
local rows = {}
for flips = 4, 24, 4 do
  local restored = 0
  for seed = 1, 50 do
    restored = restored + (memory:recall(memory:damage(LETTERS[2], flips, { seed = seed })).match == 2 and 1 or 0)
  end
  rows[#rows + 1] = { flips, restored }
end
lesson.table({ "pixels flipped, of 49", "restored, of 50 tries" }, rows)
