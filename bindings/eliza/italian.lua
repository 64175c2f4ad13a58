-- ELIZA's script in Italian. A verb shows its person, so the common ones are swapped too.
---@type moonlab.eliza.Script
return {
  greeting = "Ciao, sono ELIZA. Di che cosa vuoi parlare oggi?",
  farewell = "Arrivederci. Abbi cura di te.",
  quit = { "addio", "arrivederci", "a presto", "basta", "esci" },
  replace = {
    perche = "perché", ["perchè"] = "perché", ["perche'"] = "perché", ["e'"] = "è", ["si'"] = "sì",
    mamma = "madre", ["papà"] = "padre", babbo = "padre",
  },
  swap = {
    io = "tu", tu = "io", me = "te", te = "me", mi = "ti", ti = "mi", mio = "tuo", mia = "tua", miei = "tuoi",
    mie = "tue", tuo = "mio", tua = "mia", tuoi = "miei", tue = "mie", sono = "sei", sei = "sono", ho = "hai",
    hai = "ho", ero = "eri", sto = "stai", stai = "sto", posso = "puoi", puoi = "posso", voglio = "vuoi",
    vuoi = "voglio", devo = "devi", faccio = "fai", vado = "vai", so = "sai", penso = "pensi", credo = "credi",
    sento = "senti", riesco = "riesci",
  },
  groups = {
    mio = { "mio", "mia" },
    miei = { "miei", "mie" },
    famiglia = { "madre", "padre", "sorella", "fratello", "moglie", "marito", "figlio", "figlia", "nonna", "nonno" },
    male = {
      "triste", "stanco", "stanca", "solo", "sola", "preoccupato", "preoccupata", "arrabbiato", "arrabbiata",
      "infelice",
    },
    bene = { "felice", "contento", "contenta", "sereno", "serena" },
  },
  fallback = {
    "Continua, ti ascolto.", "Che altro ti viene in mente?", "E tu come la vivi?", "Puoi dirlo in un altro modo?",
  },
  keywords = {
    {
      words = { "computer", "macchina", "macchine", "robot", "programma" },
      rank = 9,
      rules = {
        {
          pattern = "*",
          replies = {
            "Che cosa ti aspetti da una macchina?", "È più facile dirlo a un programma che a una persona?",
          },
        },
      },
    },
    {
      words = { "ricordo" },
      rank = 6,
      rules = {
        {
          pattern = "* ricordo *",
          replies = { "Che effetto ti fa ricordare {2}?", "Perché questo ricordo torna proprio ora?" },
        },
      },
    },
    {
      words = { "sogno", "sogni", "sognato" },
      rank = 5,
      rules = {
        { pattern = "*", replies = { "Che cosa ti resta di quel sogno?", "Il sogno somiglia alle tue giornate?" } },
      },
    },
    {
      words = { "mio", "mia", "miei", "mie" },
      rank = 4,
      rules = {
        {
          pattern = "* @mio @famiglia *",
          replies = { "Come vanno le cose con {2} {3}?", "Che cosa vorresti far capire a {2} {3}?" },
          memory = { "Poco fa parlavi di {2} {3}. Vuoi tornarci?" },
        },
        {
          pattern = "* @mio *",
          replies = { "Dici «{1} {2} {3}». Da quanto ci pensi?" },
          memory = { "Ripenso a quando hai detto «{1} {2} {3}»." },
        },
        { pattern = "* @miei *", replies = { "Dici «{1} {2} {3}». Che cosa significa per te?" } },
      },
    },
    {
      words = { "se" },
      rank = 3,
      rules = {
        { pattern = "* se *", replies = { "Che cosa cambierebbe per te se {2}?" } },
      },
    },
    {
      words = { "sono", "sento" },
      rank = 2,
      rules = {
        {
          pattern = "* @male *",
          replies = { "Da quando ti senti {2}?", "Che cosa fai quando sei {2}?" },
          memory = { "Mi dicevi di sentirti {2}. È ancora così?" },
        },
        { pattern = "* @bene *", replies = { "Che cosa ti aiuta a sentirti {2}?" } },
        { pattern = "* non sono *", replies = { "Ti piacerebbe essere {2}?" } },
        {
          pattern = "* sono *",
          replies = { "Com'è per te essere {2}?", "Anche i tuoi amici direbbero che sei {2}?" },
        },
        { pattern = "* sento *", replies = { "Quando ti capita di sentirti così?" } },
      },
    },
    {
      words = { "voglio", "vorrei" },
      rank = 2,
      rules = {
        { pattern = "* non voglio *", replies = { "Che cosa ti fa dire che non vuoi {2}?" } },
        { pattern = "* voglio *", replies = { "Da quando vuoi {2}?" } },
        { pattern = "* vorrei *", replies = { "Come mai vorresti {2}?" } },
      },
    },
    {
      words = { "posso", "riesco" },
      rank = 2,
      rules = {
        { pattern = "* non posso *", replies = { "Che cosa ti impedisce di {2}?" } },
        { pattern = "* non riesco a *", replies = { "Che cosa succede quando provi a {2}?" } },
      },
    },
    {
      words = { "ho" },
      rank = 1,
      rules = {
        { pattern = "* non ho *", replies = { "Come mai non hai {2}?" } },
        { pattern = "* ho *", replies = { "Hai {2}. Raccontami com'è andata." } },
      },
    },
    {
      words = { "sempre", "mai" },
      rank = 1,
      rules = {
        { pattern = "*", replies = { "Quando è stata l'ultima volta?", "C'è mai stata un'eccezione?" } },
      },
    },
    {
      words = { "tutti", "nessuno" },
      rank = 2,
      rules = {
        { pattern = "*", replies = { "Chi è la prima persona a cui pensi?", "=sempre" } },
      },
    },
    {
      words = { "tu", "sei" },
      rank = 1,
      rules = {
        { pattern = "* sei *", replies = { "Cambierebbe qualcosa se io fossi {2}?" } },
        { pattern = "*", replies = { "Restiamo su di te, più che su di me." } },
      },
    },
    {
      words = { "scusa" },
      rank = 1,
      rules = {
        { pattern = "*", replies = { "Qui non c'è niente da perdonare." } },
      },
    },
    {
      words = { "perché", "come", "cosa", "chi", "quando", "dove" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Tu che spiegazione ti dai?", "In quale risposta speri?" } },
      },
    },
    {
      words = { "forse" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Che cosa ti fa esitare?" } },
      },
    },
    {
      words = { "sì" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Che cosa ti dà questa certezza?", "Va bene. E poi?" } },
      },
    },
    {
      words = { "no" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Come mai no?", "E se fosse un sì?" } },
      },
    },
    {
      words = { "ciao", "buongiorno", "salve" },
      rank = 0,
      rules = {
        { pattern = "*", replies = { "Ciao. Da dove vuoi cominciare?" } },
      },
    },
  },
}
