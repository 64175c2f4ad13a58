-- Scheduling by random keys. The shared list of jobs is written to, and sorted in place, for each genome.
local jobs = {}
for i = 1, 30 do jobs[i] = { id = i, hours = i * 7 % 11 + 1, due = i * 13 % 50 + 5, weight = i % 4 + 1 } end

return {
  genome = ga.reals(#jobs, 0, 1),
  minimize = true,
  fitness = function(keys)
    for _, job in ipairs(jobs) do job.priority = keys[job.id] end
    table.sort(jobs, function(a, b)
      if a.priority ~= b.priority then return a.priority < b.priority end
      return a.id < b.id
    end)
    local machines, lateness = { 0, 0, 0 }, 0
    for _, job in ipairs(jobs) do
      table.sort(machines)
      machines[1] = machines[1] + job.hours
      job.finish = machines[1]
      lateness = lateness + job.weight * math.max(0, job.finish - job.due)
    end
    return lateness
  end,
}
