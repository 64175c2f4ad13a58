-- An exam timetable: counts in tables that fill as they go.
local EXAMS, SLOTS = 30, 8
local students = {}
for s = 1, 40 do students[s] = { s % EXAMS + 1, s * 7 % EXAMS + 1, s * 11 % EXAMS + 1, s * 17 % EXAMS + 1 } end

return {
  genome = ga.integers(EXAMS, 1, SLOTS),
  minimize = true,
  fitness = function(slot_of)
    local penalty = 0
    for _, exams in ipairs(students) do
      local count = {}
      for _, exam in ipairs(exams) do
        count[slot_of[exam]] = (count[slot_of[exam]] or 0) + 1
      end
      for slot, n in pairs(count) do
        penalty = penalty + 10 * (n - 1)
        if count[slot + 1] then penalty = penalty + 1 end
      end
    end
    return penalty
  end,
}
