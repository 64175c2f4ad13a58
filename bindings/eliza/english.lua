-- ELIZA's script in English. In a pattern, * is any run of words and @name is a word of that group.
-- In a reply, {1} is what the first of those matched, and "=word" hands over to another keyword.
---@type moonlab.eliza.Script
return {
  greeting = "Hello, I am ELIZA. What is on your mind today?",
  farewell = "Goodbye. Take care of yourself.",
  quit = { "bye", "goodbye", "quit", "exit", "see you" },
  replace = {
    ["i'm"] = "i am", im = "i am", ["i've"] = "i have", ["i'll"] = "i will", ["i'd"] = "i would",
    ["you're"] = "you are", ["you've"] = "you have", ["can't"] = "cannot", cant = "cannot", ["don't"] = "do not",
    dont = "do not", ["won't"] = "will not", mum = "mother", mom = "mother", dad = "father",
  },
  swap = {
    i = "you", me = "you", my = "your", mine = "yours", myself = "yourself", am = "are", ["i was"] = "you were",
    you = "me", your = "my", yours = "mine", yourself = "myself", ["you are"] = "I am", ["you were"] = "I was",
    ["you have"] = "I have", ["you can"] = "I can", ["you do"] = "I do", ["you will"] = "I will", we = "you",
    us = "you", our = "your",
  },
  groups = {
    family = {
      "mother", "father", "sister", "brother", "parents", "wife", "husband", "partner", "son", "daughter",
      "family",
    },
    low = { "sad", "tired", "unhappy", "lonely", "worried", "anxious", "angry", "afraid", "stressed" },
    glad = { "happy", "glad", "calm", "better", "relieved", "excited" },
    want = { "want", "need", "wish" },
    think = { "think", "feel", "believe", "suppose" },
  },
  fallback = {
    "Go on, I am listening.", "What else comes to mind?", "How is that for you?",
    "Could you put that another way?",
  },
  keywords = {
    {
      words = { "computer", "computers", "machine", "machines", "robot", "program" },
      rank = 9,
      rules = {
        {
          pattern = "*",
          replies = {
            "What do you expect from a machine?", "Is it easier to tell this to a program than to a person?",
          },
        },
      },
    },
    {
      words = { "remember" },
      rank = 6,
      rules = {
        { pattern = "* do you remember *", replies = { "What would it mean to you if I remembered {2}?" } },
        {
          pattern = "* i remember *",
          replies = { "What brings {2} back just now?", "How does it feel to remember {2}?" },
        },
      },
    },
    {
      words = { "dream", "dreams", "dreamed", "dreamt" },
      rank = 5,
      rules = {
        {
          pattern = "*",
          replies = { "What stays with you from that dream?", "Does the dream resemble anything in your days?" },
        },
      },
    },
    {
      words = { "my" },
      rank = 4,
      rules = {
        {
          pattern = "* my @family *",
          replies = {
            "How do you get on with your {2}?", "What would you like your {2} to understand?",
            "Has your {2} always mattered so much to you?",
          },
          memory = { "A while ago you brought up your {2}. Shall we go back to that?" },
        },
        {
          pattern = "* my *",
          replies = { "Your {2}: how long has that been on your mind?", "You say: your {2}. Tell me more." },
          memory = { "I keep thinking of what you said: your {2}." },
        },
      },
    },
    {
      words = { "if" },
      rank = 3,
      rules = {
        { pattern = "* if *", replies = { "What would change for you if {2}?", "And suppose that {2}: what then?" } },
      },
    },
    {
      words = { "always", "never" },
      rank = 1,
      rules = {
        { pattern = "*", replies = { "When was the last time?", "Was there ever an exception?" } },
      },
    },
    {
      words = { "everyone", "everybody", "nobody" },
      rank = 2,
      rules = {
        { pattern = "*", replies = { "Who is the first person that you think of?", "=always" } },
      },
    },
    {
      words = { "i" },
      rank = 2,
      rules = {
        {
          pattern = "* i am * @low *",
          replies = { "Since when have you been {3}?", "What do you do when you are {3}?" },
          memory = { "You told me that you were {3}. Is that still so?" },
        },
        { pattern = "* i am * @glad *", replies = { "What has helped you to feel {3}?" } },
        { pattern = "* i @want to *", replies = { "What stops you, when you {2} to {3}?" } },
        {
          pattern = "* i @want *",
          replies = { "What would be different once you had {3}?", "Since when did you {2} {3}?" },
        },
        {
          pattern = "* i cannot *",
          replies = { "What happens when you try to {2}?", "Who taught you that you cannot {2}?" },
        },
        { pattern = "* i do not *", replies = { "Would you like to {2}?", "What would it take for you to {2}?" } },
        { pattern = "* i @think *", replies = { "What leads you to {2} {3}?" } },
        {
          pattern = "* i am *",
          replies = { "What is it like, being {2}?", "Would your friends agree that you are {2}?" },
        },
        { pattern = "* i *", replies = { "You {2}. What lies behind that?", "And when you {2}, what follows?" } },
      },
    },
    {
      words = { "you" },
      rank = 1,
      rules = {
        { pattern = "* are you *", replies = { "Would it change anything if I were {2}?" } },
        { pattern = "* you are *", replies = { "What gives you the idea that I am {2}?" } },
        { pattern = "* can you *", replies = { "What would you gain if I could {2}?" } },
        {
          pattern = "*",
          replies = { "Let us stay with you rather than with me.", "What do you hope to hear from me?" },
        },
      },
    },
    {
      words = { "because" },
      rank = 1,
      rules = {
        { pattern = "*", replies = { "Does that reason satisfy you?", "What else might be behind it?" } },
      },
    },
    {
      words = { "sorry" },
      rank = 1,
      rules = {
        { pattern = "*", replies = { "There is nothing to forgive here.", "What do you feel sorry about?" } },
      },
    },
    {
      words = { "why", "what", "how", "who", "when", "where" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "What is your own guess?", "Which answer are you hoping for?" } },
      },
    },
    {
      words = { "maybe", "perhaps" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "What makes you hesitate?" } },
      },
    },
    {
      words = { "yes" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "You sound sure. What convinced you?", "All right. And then?" } },
      },
    },
    {
      words = { "no" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "What makes it a no?", "And if it were a yes?" } },
      },
    },
    {
      words = { "hello", "hi" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Hello. Where would you like to begin?" } },
      },
    },
  },
}
