-- Press Run. Then change "Arad" to "Oradea", and run it again.
local map = search.load("romania", { start = "Arad" })
local route = search.astar(map, { trace = true })

print(route)
plot.show(route)
