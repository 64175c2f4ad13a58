-- Guess a phrase, told only how many characters are right.
local ga = require("moonlab.ga")
local options = require("moonlab.support.options")
local text = require("moonlab.support.text")

local OPTIONS = {
  text = options.string("to the moon and back"),
  alphabet = options.string("abcdefghijklmnopqrstuvwxyz "),
}

---@param given? { text: string?, alphabet: string? } The phrase's own characters join the alphabet.
---@return moonlab.ga.Problem
return function(given)
  local chosen, wanted = options.check("phrase", given, OPTIONS), {}
  local phrase = text.valid(chosen.text)
  for character in phrase:gmatch(utf8.charpattern) do
    wanted[#wanted + 1] = character
  end

  local function matches(guess)
    local count = 0
    for i = 1, #wanted do
      if guess[i] == wanted[i] then
        count = count + 1
      end
    end
    return count
  end

  return { genome = ga.symbols(#wanted, text.valid(chosen.alphabet) .. phrase), fitness = matches, show = table.concat }
end
