local course = require("moonlab.lesson.course")
local files = require("moonlab.support.files")
local helper = require("support.helper")
local programs = require("moonlab.process.programs")
local pronouncing = require("moonlab.lesson.pronouncing")
local terminal = require("support.terminal")

-- What a lesson prints, with each run of blanks as one space.
local function printed(words, folder)
  local run = helper.moonlab({ "lesson", table.unpack(words) }, { folder = folder, seconds = 300 })
  assert.same({ 0, "" }, { run.code, run.errors })
  return (run.output:gsub("%s+", " "))
end

local function refusal(...)
  local run = helper.moonlab({ "lesson", ... }, { folder = helper.folder() })
  assert.equal(2, run.code, run.errors)
  return run.errors
end

local function numbers(output, pattern)
  local found = { output:match((pattern:gsub("#", "([%%d.,e-]*%%d)"))) }
  assert.is_true(#found > 0, pattern .. " is not in: " .. output)
  for i, word in ipairs(found) do
    found[i] = tonumber((word:gsub(",", "")))
  end
  return table.unpack(found)
end

-- For each lesson: text that it must print, and checks of the figures that training may move a little.
local FIGURES = {
  tour = {
    "in 31 moves",
    "a draw in 549,946 nodes",
    "take 2, which wins",
    "Patrons at the root",
    "0 0 0 0 0 1 1 1 1 0 1 1 1 1 0 0",
    "y = 0.0000 + 3.5000 x + 0.5000 x^2",
  },
  eliza = { "your sister?", "you are always tired", "So your van hates you.", "Step well back", "And the van?" },
  hanoi = { "20 discs take 1,048,575", "7 127 2,187", "Moves = [left-right, left-middle, right-middle, left-right," },
  spaces = { "181,440 states", "more than 31 moves", "5,478 positions", "16 breadth first, 7 depth first, 3 by A*" },
  constraints = { "SA has no value left", "none listed listed 199,635", "placed in 4 ways", "settles 81 cells" },
  heuristics = {
    "Sibiu 253 Arad 140, Fagaras 99, Oradea 151, Rimnicu Vilcea 80",
    "Answer: 393",
    "Answer: Rimnicu Vilcea",
    "Does A* stop? Answer: no",
    "greedy solved 3 450",
    "astar solved 4 418",
    "Admissible: no",
    "pays 5, where the cheapest plan costs 4",
  },
  propositional = {
    "true in 3 of 4 rows",
    "counterexample: Rain = false, Wet = true",
    "Ann is a knave, and Bob is a knight",
    "by backward chaining (4 inferences)",
    "Score: 988",
    function(output)
      local easy, hard, overfull = numbers(output, "guesses 2 20 # .- 4%.5 %d+ # .- 8 0 #")
      assert.is_true(hard > 5 * easy and hard > 5 * overfull)
    end,
  },
  logic = { "a is above c", "on(a,b) fact", "on(b,c) fact", "above(c, a) is false", "hanoi(2,[left-middle" },
  eleven = { "loses at 1, 5, 9, 13", "From 11, take 2", "it takes 1 3 2 2 3 1" },
  minimax = {
    "The game is worth 3",
    "under C? Answer: no",
    "still 3, from 7 of the 9 leaves",
    "5 leaves are enough",
    "It takes all 9",
    "plain 0 549,946",
  },
  kinds = {
    function(output)
      assert.is_true(numbers(output, "right for #%%") > 90)
      assert.is_true(numbers(output, "hidden classes for #%%") > 90)
      assert.is_true(numbers(output, "winners match the classes for #%%") > 90)
      local tried, planned = numbers(output, "start at #%. .- that is #")
      assert.near(0.705, planned, 0.001)
      assert.near(planned, tried, 0.03)
    end,
  },
  regression = {
    "2 8,000 12,500 4,500",
    "the estimate is 4,800",
    "3 rows do not fix 4 weights",
    function(output)
      local red, blue = numbers(output, "at # in red, and # in blue")
      assert.is_true(math.abs(red - blue) > 2000)
      assert.is_true(numbers(output, "# × colour") < 300)
    end,
  },
  ockham = {
    "degree 1 does best",
    function(output)
      assert.is_true(numbers(output, " 4 0%.000 #") > 10)
    end,
  },
  trees = {
    "Patrons gains 0.5409 bits. Type gains 0:",
    "5 attributes tie at 0.2516",
    "so Hungry is tested",
    "has 0 rows, so it takes its parent's majority, Yes",
    "sun → yes 2 yes, 1 no",
    "if Patrons = None then WillWait = No",
    "Patrons is missing: 50%",
    "ID3 asks for Date",
    "and asks for Patrons",
  },
  curve = {
    function(output)
      local few, many = numbers(output, "from #%% with 2 examples to #%%")
      assert.is_true(few < 70 and many > 99)
      local grown, pruned = numbers(output, "ends at #%%%. Pruning reaches #%%")
      assert.is_true(pruned > grown + 5)
    end,
  },
  agent = {
    "green dry drive recalled green wet drive induced",
    function(output)
      local driven, planned = numbers(output, "That is # steps.- needs #")
      assert.equal(planned, driven)
    end,
  },
  margins = {
    "Answer: 2.828",
    "score of high = -2 + 0.5 × x + 0.5 × y",
    "Answer: no It is no support vector",
    "Answer: narrower",
    "a flat boundary gets 100.0%",
    "Answer: 1 With 0.01",
  },
  components = {
    "Answer: 0.5 It is as far",
    "the first curve moves to 1.799",
    "0.6 2 ± 0.8165 2 0.4 6.5 ± 0.5",
    "finds them for 89.3%",
    "finds them for 96.7%",
    "Answer: 3 Their nearest",
    "Answer: 6 Those",
    "Answer: 2 Flowers",
    "Answer: sepal_width",
  },
  clusters = {
    "Answer: 3 The closest call",
    "Answer: 6.5, 5.5",
    "1 0 17.33 1 3 1.333 1.667",
    function(output)
      assert.is_true(numbers(output, "inertia of #:") > 2 * numbers(output, "The best has #"))
    end,
  },
  values = { "Answer: 0.76", "Answer: 0.56", "up 0.5925", "left 0.6114", "Answer: right", "start at 0.7053 too" },
  qlearning = {
    "Answer: 0.5 ",
    "Answer: 0.225",
    "Answer: SARSA",
    function(output)
      assert.near(numbers(output, "says #"), numbers(output, "values the start at #"), 0.02)
      local greedy, random = numbers(output, "for the 10 0 # .- 1 # ")
      assert.is_true(greedy < 10 and random > 90)
    end,
  },
  cartpole = {
    "Answer: under 100 steps",
    function(output)
      assert.is_true(numbers(output, "up for # steps in new") >= 475)
      assert.is_true(numbers(output, "them it lasts # steps") >= 475)
      assert.near(100, numbers(output, "values the start at #"), 5)
    end,
  },
  -- Russell and Norvig give 17, 12, 14% and 94%.
  climbing = {
    "Answer: 4 The queens",
    "Answer: 56",
    "the fitness is 17. The best of 56 neighbours has 12, and 8 tie",
    function(output)
      assert.near(14, numbers(output, "boards, #%%"), 4)
      assert.near(94, numbers(output, "good, and #%%"), 4)
    end,
  },
  units = {
    "OR 1, 1 0.5 0 1 1 1",
    "NOT -1 -0.5 1 0",
    "1, -1, 1 1.5 0 0 0 0 0 1 0 0",
    "{0.5, 1}",
    "{-0.5, 0.5}",
    "x1 + x2 + x3 = 1.5",
    "above 2 and up to 3",
  },
  perceptron = {
    "converged after 6 epochs and 11 updates",
    "the line 2 x1 + x2 = 3",
    "ends with the weights {2, 1, 3}",
    "not linearly separable",
    "gets 75.0% right, and the delta rule 100.0%",
  },
  layers = { "outputs are {0, 1, 1, 0}", "negation, {1, 0, 0, 1}", "{2, 1} 1 1 {4.5, 2} 0 0 {6, 2} 0 1" },
  gradients = {
    "f = q * z 1 q -4 -4 -4",
    "v1 = a * b 1 a 2 2 8",
    "weight 0.5 -0.5 bias -1 -0.25",
    "The gradient agrees",
    "1 1 -0.75",
    "1 0.25 1.25",
  },
  autoencoder = {
    "Answer: 194",
    function(output)
      local without, short, long = numbers(output, "squared error of #%..* 2 # 4 [%d.]+ 16 #")
      assert.is_true(short < 0.6 * without and long < 0.3 * short)
      local noisy, cleaned = numbers(output, "an error of #, and the cleaned ones of #")
      assert.is_true(cleaned < noisy / 3)
    end,
  },
  attention = {
    "the mix is 12.92",
    "agrees with tensor.attention",
    "into {9, 5, 1, 4, 1, 3}",
    "{0.3333, 0.3333, 0.3333, 0}",
    function(output)
      assert.is_true(numbers(output, "steps it gets #%%") > 98 and numbers(output, "then gets #%%") < 45)
    end,
  },
  backprop = {
    "y(1−y²) = 0.3634",
    "It finds 0.3634",
    "-0.5379 × 2 × 0.7864 = -0.846",
    "Answer: 0.423",
    "x2 → h1 0 -0.846 2 -1.692",
    "linear hidden layer ends with a loss of 0.693",
    function(output)
      assert.near(numbers(output, "10 %-7 # #"), select(2, numbers(output, "10 %-7 # #")), 0.01)
      local _, few, _, enough, memorised, many = numbers(output, "validation error 1 # # 4 # # 64 # #")
      assert.is_true(enough < few and enough < many and memorised < 0.03)
      local lowest, last = numbers(output, "lowest at epoch %d+, at #, and then rises to #")
      local before, after = numbers(output, "falls from # to #")
      assert.is_true(last > 1.5 * lowest and after < before / 2)
    end,
  },
  bayes = { "Answer: 0.27", "from 0.374 to 0.003", "Answer: 0.5985", "Answer: 70" },
  markov = { "Answer: 0.06", "Answer: 0.8182", "from 0.191 to 0.307" },
  ensembles = { "Answer: 0.784", "Answer: 0.1667", "Answer: 27" },
  hopfield = { "rests at pattern 2", "50 tries 4 50" },
  writer = {
    "Project Gutenberg",
    '"The pri" "n"',
    function(output)
      assert.is_true(numbers(output, "fallen to # bits") < 0.4)
      assert.matches("After 150 steps:.- The %l+ %l+ed the %l+ %l+%.", output)
    end,
  },
  convolution = {
    "peaks at 5, in column 1 and row 2",
    "peaks at 5, in column 5 and row 4",
    "no more than 3",
    "2 2 0.5 0.6931",
    "convolutional 50 1 1",
    function(output)
      assert.is_true(numbers(output, "dense 1,074 1 #") < 0.8)
    end,
  },
  digits = {
    function(output)
      assert.is_true(numbers(output, "#%% of the unseen") >= 97)
    end,
  },
  phonemes = { "_ k n i g h t ay", "sudo apt install festlex-cmu" },
  speech = { "Answer: near the top", "Free Spoken Digit Dataset" },
  spam = { "Answer: 0.2727", "the odds are 1.5 to 1 for spam", "Answer: 0.8667", "0.999 30 0" },
  judging = {
    "hides that it misses 15 of the 20 rows of ill",
    "Answer: 0.75",
    "Answer: about a half",
    function(output)
      assert.is_true(numbers(output, "The accuracy is #") > numbers(output, "It is #%%. The first") + 15)
    end,
  },
  genetic = {
    "1 mono 2 28.6%",
    "20 to the moon and back",
    function(output)
      for _, score in ipairs({ "squared", "clipped" }) do
        assert.is_true(numbers(output, score .. " y = .-x%^2 #") < 0.01)
      end
    end,
  },
  tuning = {
    "Answer: 0.5 ",
    "Answer: corner",
    function(output)
      assert.is_true(select(2, numbers(output, "200 new ones # #")) > 0.6)
    end,
  },
  alphazero = { "Answer: right", "Now not even perfect play can" },
  salesman = {
    "berlin52.tsp",
    function(output)
      assert.is_true(numbers(output, "best tour is # long") < numbers(output, "at random is # long") / 2)
    end,
  },
}

describe("the lesson", function()
  for _, name in ipairs(course.names()) do
    it(name .. " prints its figures, and can save its pictures", function()
      local folder = helper.folder()
      local output = printed({ name, "--save", "." }, folder)
      assert.is_true(#FIGURES[name] > 0)
      assert.is_truthy(output:find("Question: .- Answer: ") or output:find("Task: .- A solution: "), "it asks nothing")
      -- A notebook is cut into cells at these calls.
      for _, call in ipairs({ "step", "ask", "write" }) do
        assert.not_matches("\n +[^\n]*lesson%." .. call .. "[({]", course.source(name))
      end
      for _, figure in ipairs(FIGURES[name]) do
        if type(figure) == "string" then
          assert.matches(figure, output, 1, true)
        else
          figure(output)
        end
      end
      assert.equal(select(2, output:gsub("Wrote ", "")), #files.list(folder))
    end)
  end

  it("with a task takes no constant for its function, not even NaN", function()
    local probe = [[
      require("moonlab.lesson").write = function(task)
        for _, constant in ipairs({ 0 / 0, 0, 1, true, false }) do
          local ok, right = pcall(task.check, function() return constant end)
          assert(not (ok and right), tostring(constant) .. " passes")
        end
        os.exit(7)
      end
    ]]
    for _, name in ipairs(course.names()) do
      if course.source(name):find("lesson%.write%(") then
        local run = helper.moonlab({ helper.file(name .. ".lua", probe .. course.source(name)) })
        assert.equal(7, run.code, run.errors)
      end
    end
  end)

  it("salesman comes within 5% on berlin52", function()
    local output = printed({ "salesman", helper.reference("tsp/berlin52.tsp", pending) })
    assert.is_true(numbers(output, "best tour is # long") <= 1.05 * 7542)
  end)

  it("speech learns from a folder", function()
    local archive, folder = helper.reference("audio/spoken-digits.tar.gz", pending), helper.folder()
    assert.equal(0, programs.run({ "tar", "-xzf", archive, "-C", folder, "--wildcards", "*/[01]_*" }).code)
    local output = printed({ "speech", folder .. "/spoken-digits" })
    assert.matches("test: 60 recordings. The net learns from the other 120.", output, 1, true)
    assert.is_true(numbers(output, "hears #%%") >= 90)
  end)
end)

describe("spelling to phonemes", function()
  -- A language in which c is soft before e, x is two phonemes, and h is silent.
  local function dictionary()
    local lines = { "MNCL" }
    moonlab.seed(1)
    for i = 1, 1500 do
      local spelling = ("."):rep(math.random(3, 6)):gsub(".", function()
        return ({ "a", "c", "e", "h", "o", "t", "x" })[math.random(7)]
      end)
      local sounds = spelling:gsub("ce", "se"):gsub(".", { c = "k", h = "", x = "ks" }):gsub(".", "%0 ")
      lines[i + 1] = ('("%s" nil (((%s) 1)))'):format(spelling, sounds)
    end
    return helper.file("words.out", table.concat(lines, "\n"))
  end

  it("aligns silent letters and double sounds", function()
    local odds = pronouncing.learn(pronouncing.read(dictionary()))
    assert.same(
      { "-", "o", "a", "k+s" },
      pronouncing.align({ spelling = "hoax", phonemes = { "o", "a", "k", "s" } }, odds)
    )
    assert.is_nil(pronouncing.align({ spelling = "x", phonemes = { "e", "k", "s" } }, odds))
  end)

  it("gives every phoneme to one letter, in order", function()
    local words = pronouncing.read(dictionary())
    local odds = pronouncing.learn({ words[1] })
    for _, word in ipairs(words) do
      local sounds, phonemes = pronouncing.align(word, odds), {}
      for phoneme in table.concat(sounds, " "):gmatch("%l+") do
        phonemes[#phonemes + 1] = phoneme
      end
      assert.same({ #word.spelling, word.phonemes }, { #sounds, phonemes })
    end
  end)

  it("reads each spelling once, whatever the line ends", function()
    local entries = '\u{FEFF}("a" dt (((ax) 0)))\r\n("a" n (((ey) 1)))\r\n("ago" nil (((ax) 0) ((g ow) 1)))\r\n'
    assert.same(
      { { spelling = "a", phonemes = { "ax" } }, { spelling = "ago", phonemes = { "ax", "g", "ow" } } },
      pronouncing.read(helper.file("words.out", entries))
    )
    helper.raises(function()
      pronouncing.read(helper.file("words.txt", "AGO  AH0 G OW1"))
    end, "words.txt:1: expected an entry of cmudict-0.4.out")
  end)

  it("learns what only the window can tell", function()
    local output = printed({ "phonemes", dictionary() })
    assert.is_true(numbers(output, "reads #%%") > math.max(98, (numbers(output, "right sound for #%%"))))
  end)
end)

describe("moonlab lesson", function()
  it("lists every script, and the manual names each", function()
    local list, page = helper.moonlab({ "lesson" }).output, files.read("docs/lessons.md")
    for _, file in ipairs(files.list("scripts/lessons")) do
      local name = file:gsub("%.lua$", "")
      assert.matches("\n  " .. name .. " +%u", list)
      assert.matches("| `" .. name .. "` |", page, 1, true)
    end
  end)

  it("writes no file unless it is asked to", function()
    local folder = helper.folder()
    printed({ "logic" }, folder)
    assert.same({}, files.list(folder))
    printed({ "logic", "--save", "slides/week 1", "--format", "pdf" }, folder)
    assert.same({ "logic-1.pdf", "logic-2.pdf" }, files.list(folder .. "/slides/week 1"))
  end)

  it("copies a lesson that then runs alike, and never overwrites it", function()
    local folder = helper.folder()
    printed({ "eleven", "--copy" }, folder)
    assert.equal(helper.moonlab({ "lesson", "eleven" }).output, helper.moonlab({ folder .. "/eleven.lua" }).output)
    files.write(folder .. "/eleven.lua", "print('mine', ...)")
    assert.matches("already there", refusal("eleven", "--copy", folder))
    assert.equal("mine too ", printed({ "eleven.lua", "too" }, folder))
  end)

  it("refuses what it cannot do, and says why", function()
    assert.matches('no lesson "tres". Did you mean "trees"?', refusal("tres"), 1, true)
    assert.matches('no format "gif"', refusal("trees", "--save", ".", "--format", "gif"))
    assert.matches("Add --save DIR", refusal("trees", "--format", "png"), 1, true)
    assert.matches("name a lesson", refusal("--copy"))
    assert.matches("nothing at nowhere.*apt install", refusal("phonemes", "nowhere"))
  end)

  it("waits between steps on a terminal, checks the reader's answers, and offers a game", function()
    local screen <close> = terminal({ "lesson", "eleven" })
    assert.not_matches("Which piles", screen:await("Enter goes on"))
    screen:enter("")
    assert.not_matches("You must leave", screen:await("Which piles.*Can you force a win.*Your answer"))
    screen:enter("perhaps")
    screen:await("Type yes or no.*Your answer")
    screen:enter("No")
    screen:await("Right: .*You must leave.*Enter goes on")
    screen:enter("")
    screen:await("Your function")
    screen:enter("function take(sticks) return 1 end")
    screen:await("Not yet. take%(3%) gives 1, but only taking 2 wins.*Your function")
    screen:enter("function take(sticks)")
    screen:await(">>")
    screen:enter("return ({ 3, 0, 1, 2 })[sticks % 4 + 1] end")
    screen:await("Right%..*Play against the machine")
    screen:enter("y")
    screen:await("11 left")
    screen:enter("quit")
    screen:await("ended with 0")
  end)

  it("gives the answer after two wrong ones, and stops at q in a question", function()
    local screen <close> = terminal({ "lesson", "heuristics" })
    screen:await("What is f for Sibiu.*Your answer")
    screen:enter("140")
    screen:await("Not quite.*Your answer")
    screen:enter("253")
    screen:await("No, it is: .*393.*Your answer")
    screen:enter("q")
    assert.not_matches("Answer: ", screen:await("ended with 0"))
  end)

  it("stops at q, and does not wait with --no-pause", function()
    local screen <close> = terminal({ "lesson", "eleven" })
    screen:await("Enter goes on")
    screen:enter("q")
    assert.not_matches("Which piles", screen:await("ended with 0"))
    local other <close> = terminal({ "lesson", "eleven", "--no-pause" })
    other:await("The winning rule.*ended with 0")
  end)
end)
