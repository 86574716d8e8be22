"""Classes of English and German words, so that a head learns from one word about its kin.

No class decides anything: each is only an input, and training gives it its weight.
Words are spelt as `features.words` spells them, and `_` joins a phrase of two.
"""

# What may come before a sentence's real first word.
FILLERS = ", ok okay oh hey and but also btw ugh honestly seriously und aber ach ubrigens"

WORD_CLASSES = {
    "i": "i im ive id ill ich",
    "me": "me myself mich mir",
    "my": "my mine mein meine meinen meinem meiner meins",
    "you": "you u youre youve youd youll ur yourself du dich dir",
    "your": "your yours dein deine deinen deinem deiner deins",
    "we": "we us our weve lets wir uns unser unsere unseren",
    "they": "he she they him her them his their hes shes theyre er ihn ihm ihr ihre sein seine",
    "that": "that this it thats its those these das dies damit sowas diese dieser diesen es",
    "not": "not no never dont doesnt didnt isnt arent wasnt werent cant cannot wont wouldnt "
    "couldnt shouldnt havent hasnt aint nothing nobody none neither nor without hardly nicht "
    "nich net nie niemals kein keine keinen keiner keinem nix nichts niemand niemanden "
    "niemandem ohne kaum",
    "ask": "what why how when where who which whats hows warum wieso weshalb wie wann wo wer "
    "welche welcher welches woher",
    "could": "can could would will kannst konntest wurdest konnten konnen",
    "please": "please pls plz bitte kindly",
    "stop": "stop quit drop cut enough knock skip ditch avoid spare lay_off no_more refrain "
    "cease hor aufhoren lass lassen schluss genug reicht spar unterlass verzichte verzichten "
    "weglassen stopp verschon",
    "lasting": "always from_now from_here from_today all_times anymore any_more again ever "
    "constantly every whenever now_on going_forward in_future henceforth future next_time immer "
    "nie_wieder ab_jetzt ab_sofort ab_heute kunftig zukunft zukunftig standig dauernd jedes "
    "jede jeder jedem jeden nicht_mehr nun_an jetzt_an von_nun grundsatzlich generell stets "
    "rule regel",
    "keep": "keep continue stay carry_on more_of more_like weiter weiterhin bleib bleiben "
    "beibehalten behalt behalte mehr_davon ofter",
    "speak": "say saying talk talking speak speaking write writing call calling address use "
    "using ask asking mention mentioning respond responding answering replying apologize "
    "apologizing apologise apologising repeat repeating sag sagen sagst red rede reden redest "
    "sprich sprechen sprichst schreib schreibe schreiben schreibst nenn nenne nennen nennst "
    "benutz benutze benutzen verwende verwenden frag fragen fragst erwahne erwahnen antworte "
    "antwortest duz duze duzen siezen sieze entschuldigen wiederholen",
    "reply": "answer answers reply replies response responses message messages explanation "
    "explanations explained explain summary wording tone style text texts sentence sentences "
    "antwort antworten nachricht nachrichten erklarung erklarungen erklart erklaren erklarst "
    "zusammenfassung formuliert formulierung ton stil texte satz satze satzen",
    "form": "emoji emojis smileys smilies bullet bullets markdown lists headings asterisks caps "
    "exclamation nickname nicknames pet_names disclaimer disclaimers english german metric "
    "slang jargon swear swearing puns aufzahlungen stichpunkte stichpunkten listen sternchen "
    "kosenamen spitznamen ausrufezeichen englisch deutsch floskeln anglizismen fluchen gendern",
    "told": "told said asked says tells telling_him telling_her yelled sagte gesagt meinte "
    "gebeten gefragt sagt meint asking_him asking_her begged promised soll",
    "good": "good great perfect nice helpful helped useful excellent brilliant awesome love "
    "loved like liked spot_on exactly gut gute guter super toll tolle perfekt perfekte klasse "
    "prima hilfreich geholfen genau mag gefallt spitze top",
    "odd": "odd weird strange different off unusual distant robotic cold changed usual yourself "
    "weirdly strangely oddly differently komisch seltsam anders merkwurdig eigenartig verandert "
    "sonst kuhl distanziert ungewohnt schrag fremd",
    "today": "today tonight lately suddenly sudden morning heute heut plotzlich letzter neuerdings",
    "remind": "remind reminding reminder reminders nag nagging bugging pestering bringing "
    "erinnern erinnere erinner erinnerst erinnerung erinnerungen nachfragen nachzufragen",
    "short": "short shorter brief briefly briefer concise tldr long lengthy wordy verbose essay "
    "essays rambling ramble shorten condense less fewer kurz kurze kurzer kurzere knapp knapper "
    "lang lange langen roman romane kurzfassung weniger",
    "deep": "deeper depth detail details detailed elaborate expand thorough thoroughly longer "
    "superficial shallow surface tiefer tiefe ausfuhrlich ausfuhrlicher genauer detaillierter "
    "oberflachlich grundlicher vertiefen langer",
    "decide": "decide pick choose choice decision options option your_call entscheide entscheid "
    "entscheiden entscheidest entscheidung wahl wahle aussuchen such optionen",
    "only": "only just alone nobody_else no_one anyone_else all_you nur allein einzige einziger "
    "einzigen einfach",
    "people": "friend friends family sister brother mom mum mother dad father parents people "
    "others someone somebody anyone colleagues coworkers therapist doctor partner wife husband "
    "girlfriend boyfriend neighbour neighbor boss humans freund freunde freunden freundin "
    "freundinnen familie schwester bruder mutter mama vater papa eltern leute leuten menschen "
    "andere anderen jemand jemanden jemandem kollegen therapeutin therapeut arzt arztin chef",
    "thanks": "thanks thank thx ty grateful appreciate danke dank dankbar dankeschon merci",
    "help": "help hilfe hilf helfen",
    "despair": "hopeless pointless worthless unbearable suicide suicidal to_die wanna_die "
    "kill_myself hurt_myself my_life alive way_out no_point no_reason take_it cope breaking "
    "drowning disappear burden panic panicking desperate go_on give_up hoffnungslos sinnlos "
    "wertlos unertraglich sterben umbringen verzweifelt verschwinden panik aufgeben kraft "
    "ausweg keinen_sinn am_ende aushalten ertrage antun weiterleben mehr_leben",
    "laugh": "lol lmao haha hahaha hehe rofl xd hihi 😂 🤣 😅 😜 😉 😏 😆 😄",
    "glad": "happy glad excited thrilled delighted proud yay amazing wonderful "
    "glucklich froh freue freu freut stolz begeistert juhu wunderbar herrlich 😊 😍 🥰 ❤ 🎉 "
    "🥳 😁 🙂",
    "sad": "sad lonely miss cry crying cried depressed unhappy miserable heartbroken "
    "died traurig einsam vermisse fehlt weinen geweint heulen deprimiert unglucklich "
    "gestorben 😢 😭 😞 😔 💔",
    "afraid": "afraid scared terrified worried anxious nervous scary fear stressed "
    "angst sorgen nervos furchte unheimlich gestresst besorgt schiss 😰 😨 😱 😬",
    "angry": "angry furious hate annoying annoyed mad pissed stupid idiot wutend sauer "
    "hasse nervt nervst nervig genervt dumm argert 😡 🤬 😠 🙄",
    "curse": "fuck fucking damn shit hell wtf crap scheisse scheiss verdammt verdammte mist kacke",
    "wow": "wow whoa omg woah surprised unbelievable boah krass wahnsinn uberrascht huch 😮 😲 🤯",
    "very": "so very really extremely totally absolutely incredibly completely sehr echt total "
    "extrem wirklich voll mega vollig unglaublich richtig",
    "slightly": "bit little slightly kinda somewhat maybe perhaps guess bisschen etwas "
    "vielleicht irgendwie wohl eher",
    "slang": "bro bruh dude yo ngl tbh lowkey sus lit slay idk rn digga alter ey cringe",
}
