-- Small, correct uses of the library. The calls that they make, down to the native ones, are recorded and then spoilt.
-- A function that no scene calls is tried all the same, but from worse starting points.
local files = require("moonlab.support.files")
local json = require("moonlab.native.json")

local function jumps()
  return {
    start = { at = 1 },
    goal = { at = 5 },
    actions = function(s)
      return s.at == 5 and {} or { 1, 2 }
    end,
    result = function(s, jump)
      return { at = math.min(5, s.at + jump) }
    end,
    cost = function()
      return 1
    end,
    heuristic = function()
      return 0
    end,
    show = function(s)
      return "at " .. moonlab.show(s)
    end,
  }
end

local function sticks()
  return {
    start = { left = 4, turn = 1 },
    player = function(s)
      return s.turn
    end,
    actions = function()
      return { 1, 2 }
    end,
    result = function(s, take)
      return { left = s.left - take, turn = 3 - s.turn }
    end,
    utility = function(s)
      return s.left <= 0 and 3 - 2 * s.turn or nil
    end,
    evaluate = function()
      return 0
    end,
    range = { -1, 1 },
  }
end

local function trips()
  local rows = { { 1, "sun", 2.5, "yes" }, { 2, "rain", 3.5, "no" }, { 3, "sun", 1.5, "yes" }, { 8, "fog", 9.5, "no" } }
  return data.table({ columns = { "km", "sky", "cost", "go" }, rows = rows, types = { km = "number" } })
end

local ROW = { km = 3, sky = "sun", cost = 2, go = "no" }

local function use_model(model, d)
  model:predict(ROW)
  model:predict(d)
  model:score(d)
  model:save("a.model")
  if model.classes then
    model:probabilities(ROW)
  end
  return model
end

local scenes = {}

function scenes.values()
  local value = { 1, { name = "two" } }
  moonlab.equal(moonlab.copy(value), value)
  moonlab.show(value, 20)
  moonlab.help("search.bfs")
  local set, map, queue, heap = moonlab.set({ value }), moonlab.map(), moonlab.queue({ 1 }), moonlab.heap()
  set:add(value)
  set:remove(value)
  map:set(value, 1)
  map:get(value)
  queue:push(value)
  heap:push(value, 2)
  for _, container in ipairs({ set, map }) do
    container:has(value)
    container:list()
  end
  for _, container in ipairs({ queue, heap }) do
    container:peek()
    container:list()
    container:pop()
  end
  local compiled = moonlab.compile(function(n)
    return n + 1
  end)
  compiled(1)
  moonlab.compiled(compiled)
  json.decode(json.encode(value, 1))
  table.sort({ 3, 1, 2 }, function(a, b)
    return a < b
  end)
end

function scenes.search()
  for name in ("bfs dfs ids ucs greedy astar idastar explore"):gmatch("%S+") do
    search[name](jumps(), name == "explore" and {} or { trace = true }):graph()
  end
  search.beam(jumps(), { width = 2 })
  search.steps("ucs", jumps(), {})()
  search.compare(jumps(), { "bfs", { "astar", weight = 2 } }, {})
  search.check_heuristic(jumps(), {})
  search.bfs(search.from_game(sticks(), {
    goal = function(s)
      return s.left == 0
    end,
  }))
  local edges = { { "S", "A", 5 }, { "A", "G", 4 } }
  search.bidirectional(search.graph({ edges = edges, start = "S", goal = "G", heuristic = { A = 1 } }), {})
  local map = search.grid("S.#\n.3G", {})
  map:draw(search.astar(map:problem({ start = { 1, 1 }, goal = { 3, 2 } }), { trace = true }))
  map:cost(1, 1)
  files.write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n")
  search.read_map("a.map", {})
  files.write("a.scen", "version 1\n0 a.map 2 1 0 0 1 0 1\n")
  search.read_scenarios("a.scen")
  search.ucs(jumps(), { trace = true }):table()
  search.explore(jumps(), { trace = true }):table()
  for name in ("tiles hanoi jugs pantry river queens romania"):gmatch("%S+") do
    search.load(name, {})
  end
end

function scenes.minimax()
  for name in ("plain alphabeta best"):gmatch("%S+") do
    minimax[name](sticks(), { depth = 3, trace = true }):table()
  end
  minimax.mcts(sticks(), { playouts = 5 })
  minimax.mcts(sticks(), { playouts = 5, noise = 0.25, evaluate = function() return 0, { 1, 2, 3 } end }):table()
  minimax.plain(minimax.tree({ 3, { 6, 0, probabilities = { 0.75, 0.25 } } }), { trace = true }):tree()
  minimax.check(sticks(), { games = 2 })
  local function first()
    return 1
  end
  minimax.match(sticks(), { players = { "random", "alphabeta" }, games = 1 })
  minimax.match(sticks(), { players = { first, minimax.player("best", { depth = 1 }) }, games = 2 })
  minimax.tournament(sticks(), { players = { first = first, random = "random" }, games = 2 })
  pcall(minimax.play, sticks(), { human = 2, depth = 1 })
  for name in ("eleven tictactoe connect4 nim mnk othello kalah pantry pig"):gmatch("%S+") do
    minimax.load(name, {})
  end
end

function scenes.ga()
  local function first(genes)
    return tonumber(genes[1]) or 0
  end
  for _, genome in ipairs({
    ga.bits(3),
    ga.integers(3, 0, 5),
    ga.reals(3, 0, 1),
    ga.permutation(3),
    ga.symbols(3, "ab"),
  }) do
    local problem = { genome = genome, fitness = first }
    ga.evolve(problem, { population = 4, generations = 2, trace = true }):table()
    ga.mutate(genome, ga.cross(genome, ga.random(genome, {}), ga.random(genome), {}), {})
  end
  local problem = { genome = ga.bits(3), fitness = first }
  ga.evolve(
    problem,
    { population = 4, generations = 2, selection = rawlen, crossover = moonlab.copy, mutation = moonlab.copy }
  )
  ga.climb(problem, { evaluations = 9 })
  ga.anneal(problem, { evaluations = 9 })
  ga.compare(problem, { evaluations = 9, runs = 1 })
  ga.select(ga.shares({ 1, 3 }, {}), { count = 2 })
  for _, method in ipairs({ "cmaes", "differential", "mimic" }) do
    for _, genome in ipairs({ ga.reals(2, 0, 1), ga.permutation(3) }) do
      ga[method]({ genome = genome, fitness = first }, { population = 4, generations = 2, trace = true }):table()
    end
  end
  local front = ga.pareto(ga.load("zdt1", { size = 2 }), { population = 4, generations = 2, trace = true })
  front:hypervolume({ 1, 9 })
  front:table()
  local programs = ga.programs({ inputs = { "x" }, functions = { "+", "sin" }, constants = { 1 }, nodes = 9 })
  ga.mutate(programs, ga.cross(programs, "x + 1", ga.random(programs), {}), {})
  local formulas = ga.evolve({ genome = programs, fitness = rawlen }, { population = 4, generations = 2 })
  formulas:population()
  formulas.best(1)
  formulas.best({ x = true })
  files.write("best.tour", "TOUR_SECTION\n2 1 -1\n")
  ga.read_tour("best.tour")
  for name in ("onemax knapsack queens phrase polynomial rastrigin salesman rosenbrock peaks formula"):gmatch("%S+") do
    ga.load(name, {})
  end
end

function scenes.tensor()
  local w = tensor.weights({ 4, 2 }, { name = "w", seed = 1 })
  local x, classes, encoder = tensor.from_dataset(trips():select({ "km", "cost", "go" }), {})
  tensor.from_dataset(trips(), { encoder = encoder })
  local function loss()
    local mixed = tensor.attention(x, w, w:layer_norm({ 1, 2 }, { 0, 0 }), { heads = 2, causal = true })
    return tensor.cross_entropy(mixed:linear(tensor.identity(2), tensor.zeros(2)):softmax(1), classes)
  end
  local optimizer = tensor.adam({ w }, { clip = 1 })
  tensor.check_gradients(loss, { w }, { samples = 1 })
  tensor.graph(loss()):table()
  plot.save(tensor.graph(loss()), "a.txt", { step = 2 })
  loss():backward()
  optimizer:step()
  local images = tensor.range(1, 16, {}):reshape({ 1, 4, 4, 1 })
  images:conv(w:reshape({ 2, 2, 1, 2 }), { 0, 0 }, { padding = 1 }):max_pool(2, {}):permute({ 4, 1, 2, 3 })
  tensor.huber(tensor.join({ w, x }, 2):slice(1, 2, 2):pick(classes), tensor.where(classes, 1, 0), {})
  tensor.stack({ w:take({ 1, 1 }, 1):dropout(0.5, {}), tensor.one_hot({ 1, 2 }, 2, {}) }, 2):max(1, true):list()
  local drawn = tensor.normal(2, {}) + tensor.uniform(2, {}) * tensor.ones(2, {}) - tensor.full(2, 1, {})
  drawn = drawn:maximum(tensor.integers(2, 3, {})):minimum(tensor.permutation(2, {})):clamp(1, 2)
  drawn:abs():sqrt():exp():log():sin():cos():tanh():sigmoid():relu():leaky_relu():gelu():log_softmax(1):detach()
  tensor.no_gradient(tensor.binary_cross_entropy, drawn:greater(1):less(1), drawn:equal(tensor.new({ 1, 2 }, {})))
  w:transpose(1, 2):matmul(w):sum(1, true):mean(1, true):min(1, true):argmax(1, true):argmin():number()
  tensor.is_tensor(images:average_pool(2, {}))
  optimizer:clear()
  w:set({ 1, 2 }, 1):get(1, 2)
  w:save("a.npy")
  tensor.save({ tensor.read("a.npy", {}), size = 1 }, "a.model")
  moonlab.load("a.model")
  local net = neural.train(trips(), { epochs = 1, loss = tensor.squared_error })
  net:forward(tensor.from_dataset(trips(), { encoder = net.encoder }), { training = true }):backward(w)
  tensor.sgd(net:parameters(), {}):step()
  neural.train(data.load("iris"), { epochs = 0 }):encode(data.load("iris"))
end

function scenes.prob()
  local net = prob.network({
    { "Rain", table = { { 0.2 } } },
    { "Grass", parents = { "Rain" }, values = { "wet", "dry" }, table = { { true, 0.9, 0.1 } }, default = { 1, 0 } },
  })
  local given = { Grass = "wet" }
  for _, method in ipairs({ "elimination", "enumeration", "weighting", "gibbs" }) do
    prob.query(net, "Rain", { given = given, method = method, samples = 3, trace = true }):table()
  end
  prob.explain(net, { given = given, variables = { "Rain" }, order = { "Rain" } })
  prob.marginals(net, { given = given })
  prob.probability(net, { Rain = true }, { given = given })
  prob.independent(net, "Rain", "Grass", { given = {} })
  prob.fit({ "Rain", { "Grass", parents = { "Rain" } } }, net:sample(5, {}), { smoothing = 1 }):table("Rain")
  net:chance(net:children("Rain")[1], net:values("Grass")[1], { [net:parents("Grass")[1]] = true })
  net:write("net.bif")
  prob.read("net.bif"):entries()
  prob.decide(prob.load("picnic", {}), { given = { Forecast = "bad" } })
  prob.information(prob.load("picnic"), "Forecast", { before = "Place" })
  local rows = { { 0.7, 0.3 }, { 0.3, 0.7 } }
  local hmm = prob.hmm({ states = { "a", "b" }, symbols = 2, start = { a = 1 }, transitions = rows, emissions = rows })
  local seen = hmm:sample(3, {})
  for _, name in ipairs({ "filter", "smooth", "predict", "particles", "viterbi", "baum_welch" }) do
    prob[name](hmm, seen, { trace = true }):table()
  end
  prob.viterbi(prob.hmm({ states = 2, symbols = 300, transitions = rows, emissions = "random" }), { 1, "?" }, {})
  prob.stationary(prob.chain({ states = 2, transitions = rows }), {})
end

function scenes.sweep()
  local sweep = require("moonlab.sweep")
  local manifest = { format = "moonlab sweep", version = 1, script = "e.lua", sources = { ["(script)"] = "0" } }
  local run = { parameters = { x = 2 }, seed = 1, status = "ok", results = { y = 4, curve = { 1, 2 } }, seconds = 1 }
  files.make_folder("swept/runs")
  files.write("swept/sweep.json", json.encode(manifest))
  files.write("swept/runs/a-1.json", json.encode(run))
  sweep.runs("swept")
  sweep.summary("swept")
  sweep.load("swept")
end

function scenes.rl()
  local world = { start = "in", discount = 0.5 }
  function world.actions(state)
    return state == "in" and { "stay", "quit" } or {}
  end
  function world.transitions()
    return { { "in", 0.5, 4 }, { "out", 0.5, 1 } }
  end
  rl.policy_iteration(world, {}):q("in", "quit")
  rl.q_learning(world, { episodes = 3 }):value("in")
  rl.sarsa(world, { episodes = 3 }):action("in")
  rl.value_iteration(world, { trace = true }):table()
  local planned = rl.value_iteration(rl.grid(". +\nS -", { slip = 0.1 }), {})
  planned:arrows()
  planned:cells()
  planned:episode({ steps = 3 }):frames()
  rl.episode(world, function()
    return "stay"
  end, { steps = 3 })
  local agent, reflex = rl.agent({}), rl.reflex(tree.id3)
  agent:train(world, { episodes = 2, trace = true }):table()
  agent:episode(world, { steps = 3 })
  agent:set_q("in", "stay", agent:q("in", "quit"))
  reflex:learn({ light = "red" }, "stop")
  reflex:act({ light = "red" })
  reflex:model()
  local function features(_, action)
    return { [action] = 1 }
  end
  local function callback(_, so_far)
    so_far()
  end
  rl.sarsa(world, { episodes = 2, features = features, callback = callback, epsilon = { 1, 0 } }):q("in", "stay")
  local deep = rl.dqn(
    rl.load("cartpole"),
    { episodes = 1, steps = 4, hidden = { 2 }, warmup = 1, outputs = { "left", "right" } }
  )
  deep:action(deep.states[1])
  rl.bandit({ 0.5, { mean = 1 }, math.sqrt }, { pulls = 5, trace = true, rate = { 1, 0 } }):table()
  for name in ("textbook cliff taxi lake gambler mountaincar pantry"):gmatch("%S+") do
    rl.load(name, {})
  end
end

function scenes.data()
  local d = trips()
  local function km(row)
    return row.km
  end
  d:write("a.csv")
  data.read("a.csv", {}):describe()
  data.parse("a,b\n1,x\n", {}):row(1)
  for _, name in ipairs({ "a.xlsx", "a.arff.gz" }) do
    d:write(name)
    data.read(name, {})
  end
  data.load("digits"):head(2):filter(function(row) return row.pixel1 end)
  data.csv({ { "a", 1 } })
  data.generate(function(random)
    return { random(), 1 }
  end, { rows = 2, columns = { "x", "y" } })
  for name in ("blobs spirals wave parity weather"):gmatch("%S+") do
    data.load(name, {})
  end
  d:subset({ 1, 2, 3 }):head(3):filter(km):complete("km"):shuffle({}):derive("far", km, {}):rename({ far = "way" })
  d:select({ "km", "sky", "go" }):drop("km"):with_target("sky"):levels("sky")
  d:split(0.5, {})
  d:folds(2, {})
  d:column("km")
  d:type("km")
  d:rows()()
  data.names()
  d:sort({ "sky", "km" }, { descending = "km" }):fill({ km = "median", sky = "fog" }, { by = "go", from = d })
  d:join(d:group("sky", { km = { "mean", 0.9 }, go = "mode" }), "sky", { how = "outer" }):concat(d:count("sky"))
  tostring(d:correlations({ method = "spearman" }))
  d:quantile("km", d:min("cost") / d:max("cost"))
  for _, statistic in ipairs({ "sum", "mean", "median", "deviation", "mode" }) do
    d[statistic](d, "km")
  end
  files.write("images", (">I4I4I4I4"):pack(0x803, 1, 1, 2) .. "ab")
  files.write("labels", (">I4I4"):pack(0x801, 1) .. "\1")
  data.images("images", "labels")
end

function scenes.media()
  files.make_folder("media")
  plot.save(trips(), "media/a_1.png")
  data.images("media", { size = 2 }):files()
  local format, samples = ("<I2I2I4I4I2I2"):pack(1, 1, 8000, 16000, 2, 16), ("\0\0\0\100"):rep(200)
  files.write("media/b_1.wav", ("<c4s4"):pack("RIFF", ("<c8s4c4s4"):pack("WAVEfmt ", format, "data", samples)))
  data.audio("media", { size = 4 })
end

function scenes.tree()
  local d = trips()
  for _, learner in ipairs({ tree.id3, tree.c45, tree.cart }) do
    local t = use_model(learner(d, { trace = true }), d)
    t:explain(ROW)
    t:text({})
    t:rules()
    t:table()
    t:gains(t:node(), d)
    t:candidates(t.root, d)
  end
  use_model(tree.forest(d:with_target("cost"), { trees = 2 }), d)
  moonlab.load("a.model")
  tree.cart(d):pruning_path()
  require("moonlab.model.protocol").predictor_of(tree.boost(d, { trees = 2 }))
  use_model(tree.adaboost(d, { trees = 2, trace = true, class_weights = "balanced" }), d):head(1):table()
  use_model(tree.boost(d, { trees = 2, validation = d, sample = 0.9, features = 1 }), d):head(1):table()
  tree.boost(d:with_target("cost"), { trees = 2, validation = 0.3 })
  tree.gains(d, { where = { sky = "sun" } })
  tree.new({ "sky", sun = "yes", rain = "no", fog = "no" }, { like = d }):examples(2, {})
end

function scenes.judging()
  local d, two = trips(), { folds = 2, workers = 1 }
  local model = learn.bayes(d)
  learn.score(model, d, { metric = "auc", positive = "yes" })
  learn.metric("log_loss", { 0, 1 }, { 0.2, 0.7 }, {})
  learn.roc(model, d, {})
  learn.precision_recall(learn.bayes, d, two)
  learn.report(model, d, {})
  learn.importance(model, d, { repeats = 1 })
  learn.compare({ learn.bayes, near = learn.knn }, d, two)
  learn.tune(learn.knn, d, { grid = { k = { 1, 2 } }, folds = 2, workers = 1 })
  learn.validation_curve(learn.knn, d, { option = "k", values = { 1 }, folds = 2, workers = 1 })
  learn.silhouette(learn.kmeans(d), d, {})
  learn.silhouettes({ 1, 1, 2, 2 }, d, { sample = 3 })
end

function scenes.chain()
  local d = trips()
  use_model(learn.chain({ learn.fill({ km = "mean" }), learn.scale, learn.knn })(d, { k = 1 }), d):prepare(ROW)
  moonlab.load("a.model")
  learn.fill(d, {}):transform(ROW)
  learn.scale(d, {}):transform(d)
end

function scenes.text()
  local d = trips()
  local words = learn.words(d, { ngrams = 2, tfidf = true, stop = { "fog" } })
  words:bag("sun")
  words:transform(d)
  use_model(learn.multinomial(d, {}), d):telling("yes", 2)
  use_model(learn.multinomial(d, { column = "sky" }), d):explain("sun")
  moonlab.load("a.model")
  use_model(learn.text_logistic(d, { column = "sky" }), d):telling("yes", 2)
  moonlab.load("a.model"):decision("sun")
  local writer = learn.ngram("to be or not to be", { order = 3 })
  writer:sample({ prime = "to", length = 3 })
  writer:next("to", 2)
  writer:bits("to be")
  writer:perplexity("to be")
  writer:save("a.model")
  moonlab.load("a.model")
end

function scenes.learn()
  local d = trips()
  local costs = d:with_target("cost")
  use_model(learn.linear(costs, {}), d):errors(d)
  use_model(learn.polynomial(costs, { degree = 2 }), d)
  use_model(learn.knn(d, { k = 2 }), d):nearest(ROW)
  use_model(learn.bayes(d, {}), d)
  use_model(learn.kmeans(d, { k = 2 }), d)
  use_model(learn.ridge(costs, { degree = 2 }), d)
  use_model(learn.lasso(costs, { row_weights = "km" }), d)
  use_model(learn.logistic(d, { class_weights = { yes = 2 } }), d):decision(ROW)
  use_model(learn.svm(d, { kernel = "polynomial" }), d):decision(d)
  use_model(learn.svm(d, { kernel = "linear" }), d)
  local components = use_model(learn.pca(d, { components = 2 }), d)
  components:reconstruct(ROW)
  components:transform(d)
  use_model(learn.mixture(d, { k = 2, iterations = 3, trace = true }), d):log_density(ROW)
  use_model(learn.hierarchy(d, { k = 2 }), d):cut({ height = 1 }):members(2, 1)
  learn.confusion(use_model(learn.majority(d, {}), d), d, {})
  learn.cross_validate(learn.bayes, d, { folds = 2 })
  learn.curve(function()
    return function()
      return "yes"
    end
  end, d, { repeats = 1, sizes = { 2 } })
end

function scenes.neural()
  local d = trips()
  local layers = { neural.dense(2, "tanh"), neural.dropout(0.1), neural.dense(2, "softmax") }
  local net = use_model(neural.train(d, { layers = layers, epochs = 1 }), d):train(d, { epochs = 1 })
  net:activations(ROW)
  net:check_gradients(ROW, nil, {})
  net:set_layer(1, net:layer(1))
  net:set_weights(net:weights())
  local bare = neural.net({
    inputs = { 3, 3, 1 },
    layers = { neural.conv(1, 2, "relu", {}), neural.pool(2, {}), neural.dense(1) },
  })
  local image = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }
  bare:gradients(image, bare:forward(image))
  bare:train({ inputs = { image }, targets = { 1 } }, { epochs = 1 }):loss(image, { 1 })
  neural.subsample(neural.filter({ { 0, 1, 1 }, { 1, 0, 1 } }, { { -1, 1 } }, {}), 2, {})
  bare:forward({ image, image })
  local attending = neural.net({
    inputs = { 2, 1, 2 },
    layers = {
      neural.positions(2),
      neural.transformer(2, { heads = 1 }),
      neural.residual({ neural.norm(), neural.attention(2, {}), neural.pointwise(2, "gelu") }, "relu"),
    },
  })
  attending:attention({ 1, 2, 3, 4 })
  attending:train({ inputs = { { 1, 2, 3, 4 } }, targets = { { 1, 0, 1, 0 } } }, { epochs = 1, frozen = { 1 } })
  local small = { cell = "transformer", steps = 1, hidden = 2, heads = 1, blocks = 1, sequence = 2, batch = 1 }
  neural.text("abababab", small):attention("ab")
  neural.softmax({ 1, 2 })
  neural.net({ inputs = 2, layers = { neural.embedding(2, 3), neural.recurrent(2, "relu"), neural.lstm(1) } }):summary()
  net:copy():fields()
  neural.interrupted()
  local letters = neural.sequence({ "a", "b", "a", "b" }, small)
  letters:attention(letters:next({ "a" }, 2))
  letters:bits({ "a", "b" })
  local writer = neural.text("abababab", { steps = 1, hidden = 2, sequence = 2, batch = 1 })
  writer:train("abab", { steps = 1 }):sample({ length = 2, prime = "a" })
  writer:next("a", 2)
  writer:bits("ab")
  for _, items in ipairs({ { "a", "b", "a", "b" }, { 0.5, 1.5, 0.25, 1 } }) do
    local model = neural.sequence(items, { steps = 1, hidden = 2, sequence = 2, batch = 1 })
    model:train(items, { steps = 1 }):sample({ length = 2, prime = items })
    model:predict(items)
    model:loss(items)
  end
end

function scenes.units()
  local unit, yes, no = neural.unit({ weights = { 1, 1 }, threshold = 1.5 }), { { 1, 1 } }, { { 0, 1 }, { 0, 0 } }
  unit:sum({ 1, 0 })
  unit:fires(unit:cuts())
  unit:truth()
  unit:equation()
  unit:table(no)
  unit:separates(yes, no)
  neural.thresholds({ 1, 1 }, yes, no)
  neural.separate(yes, no)
  neural.layered({ { unit, { weights = { 1, 1 }, threshold = 1 } }, { unit } }):activations({ 1, 0 })
  neural.from_truth({ 0, 1, 1, 0 }):truth()
  neural.region({ { 0, 0 }, { 1, 0 }, { 0, 1 } }):table(no)
  local d = trips()
  use_model(neural.perceptron(d, { epochs = 3, trace = true }), d):table({})
  neural.hebb(d, {})
  neural.compete(d, { units = 2, epochs = 1 }):majorities(d)
  neural.compete(d, { epochs = 1, trace = true }):table()
  neural.som(d, { width = 2, height = 2, epochs = 1 }):place(ROW)
  local memory = neural.hopfield({ { 1, 0, 1 }, { 0, 0, 1 } })
  memory:recall(memory:damage({ 1, 0, 1 }, 1, {}), { trace = true }):table()
  memory:weights()
  memory:energy({ 1, 1, 1 })
end

function scenes.logic()
  local kb = logic.program("on(a, b). up(X, Y) :- on(X, Y), write(X).", {}):add("on(b, c).", {})
  kb:query("up(X, Y)", { output = tostring })()
  kb:ask("X = Y", { with = { X = { 1, logic.term("f", "a") } } })
  kb:proof("up(a, Y)", {})
  kb:solve("up(a, Y)", { trace = true }):table()
  kb:show({ 1, "a" })
  files.write("blocks.pl", "on(a, b).")
  logic.read("blocks.pl", {}):predicates()
  logic.load("blocks")
  moonlab.eliza.script("english")
  local rules = { { pattern = "* my @pet *", replies = { "Your {2}?" }, memory = { "And {2}?" } } }
  local script = { greeting = "Hello.", farewell = "Bye.", quit = { "bye" }, fallback = { "Go on." } }
  script.swap, script.groups, script.keywords =
    { my = "your" }, { pet = { "dog" } }, { { words = { "my" }, rules = rules } }
  moonlab.eliza.new(script):reply("my dog")
end

function scenes.csp()
  local digits, less = csp.range(1, 3), { "a", "b", test = function(a, b) return a < b end }
  local problem = { domains = { a = digits, b = digits, c = { 3, 1 } }, variables = { "a", "b", "c" } }
  problem.constraints = {
    less,
    csp.different({ "a", "b", "c" }, { offsets = { 0, 0, 1 } }),
    csp.sum({ "a", "b" }, "==", "c", { weights = { 1, 1 } }),
  }
  local result = csp.solve(problem, { trace = true, values = "lcv", assignments = 50 })
  result:table()
  plot.save(result, "a.html", {})
  csp.count(problem, { trace = true, solutions = 5 }):table()
  csp.solutions(problem, {})()
  csp.ac3(problem, { trace = true }):table()
  csp.min_conflicts(problem, { initial = { a = 3 }, steps = 9, trace = true }):table()
  csp.broken(problem, { a = 1, b = 1 })
  csp.compare(csp.load("queens", { size = 4 }), {})
  csp.load("timetable", { courses = { { name = "A", classes = 2, away = { "Mon" } } } })
  csp.load("colouring", { edges = { { 1, 2 } }, colours = 2 })
  csp.load("australia", { given = { WA = "red" } })
  csp.load("sudoku", { puzzle = "1..." .. ("."):rep(12) })
  csp.load("money", { puzzle = "A + B = C" })
  csp.load("zebra", {})
end

function scenes.steps()
  local ascent = ga.climb(ga.load("queens", { size = 4 }), { sideways = 1, evaluations = 20, trace = true })
  plot.of(ascent, { step = 1 })
  plot.of(learn.kmeans({ { 0, 0 }, { 0, 1 }, { 9, 9 } }, { k = 2, trace = true }), { step = 3 })
end

function scenes.propositional()
  local rules, folder = { "A & B => C", "A", logic.parse("A => B") }, files.temporary_folder()
  logic.evaluate("A | ~B", { A = true, B = false })
  logic.truth_table("A & ~B => C", { parts = true, symbols = { "C" } }):table()
  local clauses = logic.cnf({ "A <=> B | C", { 1, -2 } }, { auxiliary = true })
  clauses:list()
  clauses:steps()
  clauses:table()
  clauses:write(folder.path .. "/a.cnf")
  logic.satisfy(logic.read_dimacs(folder.path .. "/a.cnf"), {})
  logic.satisfy(clauses, { method = "walksat", max_flips = 9, noise = 0.5, trace = true }):table()
  for _, method in ipairs({ "dpll", "table", "resolution", "backward" }) do
    logic.entails(rules, "C", { method = method, trace = true }):table()
  end
  logic.equivalent("A => B", "~A | B")
  logic.models("A | B")()
  local cave = logic.wumpus({ size = 2, pits = { { 2, 2 } }, gold = { 1, 2 }, seed = 1 })
  cave:percepts(1, 2)
  cave:knowledge({ { 1, 1 } })
  logic.explore(cave, { risk = true }):table()
  logic.knights(logic.islanders({ people = 2, seed = 1 }))
end

function scenes.lesson()
  local lesson = moonlab.lesson
  lesson.step("A step")
  lesson.say("{} of {}, or {%}.", 1, "four", 0.25)
  lesson.print("a result")
  lesson.table({ "x", "y" }, { { 1, "a" } })
  lesson.show(plot.bar({ a = 1 }), { title = "a" })
  lesson.ask({ question = "How many?", answer = 2.5, within = 0.1, why = "So.", attempt = "5/2" })
  lesson.ask({ question = "Which?", choices = { "up", { 1, 2 } }, answer = { 1, 2 }, attempt = "b" })
  lesson.write({
    task = "Write f.",
    name = "f",
    solution = "function f() return one end",
    given = { one = 1 },
    check = function(f)
      return lesson.near(f(), 1, 0.1), "It should be 1."
    end,
    why = "So.",
    attempt = "function f() return 2 end",
  })
  lesson.agrees("Go on?")
  lesson.interactive()
  lesson.data(".", "Get it.")
end

function scenes.plot()
  local line = plot.line({ a = { x = { 1, 2 }, y = { 3, 5 }, low = { 2, 4 }, high = { 4, 6 } } }, {})
  local charts = { line, plot.scatter({ 1, 2 }, { 2, 1 }, {}), plot.bar({ a = 1 }, {}), plot.histogram({ 1, 2 }, {}) }
  plot.heatmap({ { 1, 2 }, { 3, 4 } }, {})
  plot.save(plot.box({ a = { 1, 2, 3, 9 } }, { colours = { "red" }, names = { "b" }, text_size = 20 }), "a.svg", {})
  local route = search.bfs(search.graph({ edges = { { "S", "G" } }, start = "S", goal = "G" }), { trace = true })
  plot.save(route, "a.svg", { step = 2, positions = { S = { 0, 0 }, G = { 1, 1 } }, legend = "below" })
  plot.images({ { { 0, 1 }, { 1, 0 } } }, {})
  plot.show(plot.overlay({ line, charts[2] }, {}), {})
  plot.save(plot.panels({ charts[3], charts[4] }, {}), "a.svg", {})
  plot.save(line, "a.png", {})
  local d = trips():drop("sky")
  plot.regions(learn.majority(d), d, {})
  plot.of(tree.id3(d), {})
  local looks = { o = { shape = "disc", colour = "red" } }
  plot.save(plot.animation({ "o.", ".o" }, { looks = looks, title = "a ball" }), "a.html", {})
  plot.play(route, { speed = 1000 })
end

return scenes
