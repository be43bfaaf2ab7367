# How people put things. Your own copy needs only the keys that you change.

lists:
  open: ["open [up]", launch, "start [up]", "(bring|pull|fire|load|boot|call) up", load]
  click: ["(click|tap|press|hit|push) [on]", "left click [on]", activate]
  type: ["type [in|out]", "write [down|out]", dictate, key in, input]
  close: ["(close|shut) [down]", dismiss, get rid of]
  show: ["show [me]", display, let me see]
  tell: ["(tell|give|show) me", let me know]
  go: ["(go|head|hop|jump|move|switch|change|flip|get|come|navigate|take me|bring me) [on] [back|over|straight] (to|into)"]
  get: ["(get|give|fetch|grab) me", "(can|could|may) i (have|get|see)", let me have, "i (want|need)", i'd like, i would like]
  this: [this, that, it]
  set: [set, change, switch, adjust, update, put, move, turn]
  current: [current, active, open]
  page: ["[web] page", site, website]
  document: [file, document, work, changes, note, letter]
  place: [window, "[web] page", document, file, folder, field, tab, view, list]
  selection:
    ["(this|that|it) [text|bit|part]", text, selection, "(selected|highlighted) [text|bit|part|words]",
     "(what's|what is) (selected|highlighted)"]
  apps: [apps, windows, programs, applications]
  screen: [screen, window, "[web] page", display, document, dialog]

rewordings:
  "add {first} (and|to|plus) {second} [together]": calculate {first} plus {second}
  "[what's|what is] sum of {first} and {second}": calculate {first} plus {second}
  "(subtract|take) {second} [away] from {first}": calculate {first} minus {second}
  "(multiply|times) <this> by {second}": press times {second}
  "divide <this> by {second}": press divide {second}
  "(multiply|times) {first} (by|and|with|times) {second}": calculate {first} times {second}
  "divide {first} by {second}": calculate {first} divided by {second}
  "(clear|reset) (calculator|display)": press all clear
  "(search for|look for|find) [word|words|text] {text} (in|on) [this] <place>": open the find bar then type {text}
  "(search for|look for|find) (word|words|text) {text}": open the find bar then type {text}
  "search [this] <place> for {text}": open the find bar then type {text}
  "(search [on] (web|internet)|search online|do web search) for {text}": open the browser then new tab then type {text} then press enter
  "(search for|look up) {text} (online|on (web|internet))": open the browser then new tab then type {text} then press enter
  "(delete|erase|remove) (everything|all [of] text)": delete the document
  # A `{name}` may not hold any of `speech.not_in_names`, unless it is quoted.
  "save [<this>] [<document>] (as|under [name]|with name) {name}": save as then set name in the dialog to {name} then click save
  "dragged {what}": drag {what}
  "(<open>|<go>) {address} in new tab": new tab then visit {address}
  "(<open>|<go>|<click>) {link} in new tab": middle click {link}
  "(add|insert|put [in]) (full stop|period)": press period
  "(add|insert|put [in]) comma": press comma
  "(drop down|pull (up|down)|<open>|<show>) {name} menu": click the {name} menu
  "(<open>|<show>) {name} (dialog|dialogue|box)": click {name}
  "(<close>|cancel|leave) [this] (menu|drop down|pop up)": press escape
  "(<set>|make) {field} {value} instead": set {field} to {value}
  "for {field} (<type>|enter|put) {value}": set {field} to {value}
  "(delete|remove) (what's|what is|everything|text) (in|from) {field}": clear {field}
  "(indent|tab in) [<this>] [line|lines]": click increase indent
  "(outdent|unindent) [<this>] [line|lines]": click decrease indent

speech:
  openings:
    [please, kindly, now, okay, ok, alright, all right, so, well, oh, hey, hi, hello, yeah, and, then, next, also,
     first, finally, after that, just, quickly, actually, maybe, sorry, excuse me, great, good, oops, thanks now, thank you now,
     can you, and you, could you, would you, will you, can we, could we, why don't you, you can, you could,
     do me a favour and, do me a favor and, go ahead and, go on and, go and, be so kind as to, be able to, possibly,
     perhaps, try to, try and, help me, help me to, let's, let us, let me, time to, it's time to, i want to, i wanna,
     i want you to, i need to, i need you to, i'd like to, i would like to, i'd like you to, i would like you to,
     i'd love to, i wanted to, i have to, we need to, i wonder if you could, i was wondering if you could, do you think you could,
     is it possible to, if you could, i said]
  openings_before_ing: [would you mind, do you mind, mind, how about, what about, try]
  closings:
    [please, for me, for us, now, right now, right away, thanks, thank you, thanks a lot, thank you very much, cheers,
     okay, ok, will you, would you, can you, could you, if you can, if you could, if you would, if you don't mind,
     quickly, real quick, again, too, as well, next, first, instead, then, once, one time, a bit, a little, a little bit,
     here, in here, at the moment, currently]
  closings_after_text: [please, for me, for me please]
  introductions: [this, the text, the sentence, the phrase, this text, this sentence]
  fillers: [um, umm, uh, uhh, er, erm, ah, hmm, mm, please, just, like, you know, kindly]
  hesitations: [um, umm, uh, uhh, er, erm, ah, hmm, mm]
  and: [and, and also, and now]
  then: [then, and then, after that, and after that, and next, and finally, followed by, afterwards]
  corrections: ["no", no wait, wait, i mean, i meant, sorry, actually, rather, or rather, make that, make it]
  negations:
    [don't, dont, not, never, "no", nope, shouldn't, mustn't, won't, can't, cannot, didn't, without, avoid, except,
     unless, forget it, never mind, nevermind, cancel that]
  easily_missed: [don't]
  questions:
    [how, what, what's, why, when, where, where's, which, who, who's, did, does, do i, do you, is, are, was, were,
     should, shall, have you, has, if]
  not_dictation:
    [write a, write an, write me, write my, write to, write back, write up, write some, write something, write about,
     write email, write mail, write new, write message, write tweet, write reply, write comment, write complaint,
     enter a, enter an, enter my, enter new, enter event, enter into, input a, input an, dictate a, dictate an]
  # Ordinary talk starts with these as often as a command does.
  not_verbs:
    [i'd, i'm, can, could, may, let, are, am, be, have, has, how, when, where, is, one, add, all, answer, auto, back,
     begin, boot, bottom, brief, bring, call, cap, capture, caret, center, centre, change, check, clear, come, continue,
     correct, create, current, cursor, did, do, double, draft, drop, empty, end, enter, fetch, fill, finish, fire, fix,
     flip, follow, get, give, grab, grid, grow, head, hold, hop, into, it's, jump, keep, key, kick, label, leave, left,
     list, look, lower, make, mark, middle, mouse, note, number, numbers, page, pardon, pause, pick, place, point, print,
     pull, punch, push, put, raise, record, remember, reply, respond, resume, right, say, screen, secondary, shut, skip,
     speak, strike, surf, tab, take, talk, tell, time, tones, top, triple, update, upper, use, visit, wait, which, why,
     work, write]
  vague_verbs: [enter, input, put, insert, move, turn, switch, adjust]
  not_in_names:
    [in, into, inside, under, onto, as, to my, on my, to the desktop, on the desktop, to desktop, to documents, to downloads,
     folder, directory]
  again: [again, once more, repeat the last command, repeat last command, repeat the last action]
  again_padding: [do it, do that, do, repeat, repeat it, try, try it, try that, same, the same, same thing]
  times: [times, more times, time, more time]
  counts: { "2": [twice, twice more], "3": [thrice] }
  booleans:
    "true": ["on", "yes", "true", enabled, enable, checked]
    "false": ["off", "no", "false", disabled, disable, unchecked]
  letter_words: { be: [b], see: [c], are: [r], tea: [t], you: [u], why: [y] }
  answer_padding: [the, one, number, option, choice, pick, choose, take, use, i want, i mean, i meant, it's, click, press, open, in]
  # Answers to "Did you mean ...?", which only says what was heard. They approve nothing.
  agreements: ["yes", yeah, yep, yes please, correct, that's right, that's it, i did, confirm]
  neither: ["no", nope, no thanks, neither, neither one, none, wrong, i didn't]
  secrets: [password, passcode, passphrase, pass code, pass word, pin, secret]

names:
  articles: [the, a, an, my, your]
  small: [of, to, for, in, "on", at, by, with, from, and, or, as, it, is, this, that, me, you, i, we, up, out, about, the, a, an, my]
  weighty: [don't, not, never, "no", without, all, everything, permanently, forever, "off"]
  opposites: [un, dis, de, re, in]
  synonyms:
    - ["+", plus, add, added to, addition]
    - ["-", "−", "–", minus, subtract, take away, subtraction, dash]
    - ["*", "×", x, times, multiply, multiplied by, multiply by, multiplication, star, asterisk]
    - ["/", "÷", divide, divided by, divide by, division, over, slash]
    - ["=", equals, equal, is equal to, equal to, calculate result]
    - [".", point, dot, decimal, decimal point, numeric point, period]
    - ["%", percent, per cent, percentage]
    - ["√", sqrt, square root, root]
    - ["x²", "x^2", squared, square]
    - ["+/-", "±", "⁺⁄₋", negate, change sign, plus minus, plus or minus]
    - ["(", open bracket, left bracket, open parenthesis, left parenthesis, open paren, left paren, start group]
    - [")", close bracket, right bracket, close parenthesis, right parenthesis, close paren, right paren, end group]
    - ["π", pi]
    - ["&", and]
    - ["#", hash, pound]
    - ["@", at]
    - ["?", question mark]
    - ["…", "...", "⋯", "⋮", more, more options, three dots]
    - ["0", oh, nought]
    - ["<-", "←", "⌫", backspace]
    - [clear, C, clear display, reset]
    - [all clear, AC, clear all, clear everything, clear]
    - [settings, preferences, options, prefs]
    - [ok, okay]
    - [delete, remove]
    - [quit, exit]
    - [close, dismiss, "✕", "✖"]
    - [find, search]
    - [reload, refresh]
    - [back, go back, previous, prev]
    - [next, continue]
    - [sign in, log in, login, log on, sign me in, log me in]
    - [sign out, log out, logout, log off, sign me out, log me out]
    - [sign up, register, create account]
    - [email, e-mail, email address, e-mail address]
    - [phone, telephone, phone number, telephone number]
    - [last name, surname, family name]
    - [first name, given name]
    - [zip, zip code, postcode, postal code]
    - [bookmarks, favourites, favorites]
    - [folder, directory]
    - [trash, bin, recycle bin, wastebasket]
    - [picture, image, photo]
    - [cart, basket]
    - [info, information]
    - [colour, color]
    - [centre, center]
    - [don't, do not]
    - [address bar, address and search bar, url bar, location bar]
    - [chrome, chromium]
    - [wrap, wrapping]
    - [indent, indentation, indenting]

controls:
  roles:
    - { say: [button, icon, key, sign, symbol, arrow, control, thing], are: [button], loosely: true }
    - { say: [link, hyperlink], are: [link], loosely: true }
    - { say: [menu, submenu], are: [menu, menu_item, combo_box, menu_bar] }
    - { say: [menu item, menu option, menu entry, option, item, entry, command], are: [menu_item, row, radio_button], loosely: true }
    - { say: [tab], are: [tab] }
    - { say: [check box, checkbox, tick box, toggle, switch], are: [check_box], loosely: true }
    - { say: [radio button, radio], are: [radio_button], loosely: true }
    - { say: [field, text field, text box, textbox, input, input field, text area, editor, document], are: [text_field, combo_box] }
    - { say: [box, bar], are: [text_field, combo_box, check_box, slider] }
    - { say: [drop down, dropdown, drop down menu, dropdown menu, combo box, list], are: [combo_box, list] }
    - { say: [slider], are: [slider] }
    - { say: [row], are: [row] }
    - { say: [folder, directory, file], are: [row, cell] }
    - { say: [toolbar, tool bar], are: [toolbar] }
    - { say: [dialog, dialogue, pop up, popup], are: [dialog] }
    - { say: [form, the form], are: [form], loosely: true }
    - { say: [page, section], are: [link, tab], loosely: true }
    - { say: [terminal], are: [terminal] }
  vague: [arrow, page, section, control, list, bar, key, sign, thing, command, item, option, options, switch, folder, directory, file]
  called: [called, named, labelled, labeled, marked, that says, which says, saying, number, digit, letter]
  within: [in, from, under, "on", inside]
  window: [screen, page, window, this page, this window, this screen, keypad, here]
  whole: [document, doc, file, editor, app, tab, view, this, that, it, whole, entire, current, active, open, web, main]
  fields: [field, text box, textbox, text area]
  last: [last, final]
  run_ends: [equals, equal, "=", equals sign]

apps:
  padding: [app, application, program, window, called, named, new]
  kinds:
    - { say: [browser, web browser, internet, web, internet browser], are: [WebBrowser, Safari, Firefox, Google Chrome] }
    - { say: [text editor, editor, notepad, text edit], are: [TextEditor, TextEdit] }
    - { say: [calculator, calc], are: [Calculator, Galculator] }
    - { say: [terminal, console, shell, command line, command prompt], are: [TerminalEmulator, Terminal, iTerm] }
    - { say: [files, file manager, file browser, file explorer, explorer, finder], are: [FileManager, Finder] }
    - { say: [mail, email, email client, mail client], are: [Email, Mail] }
    - { say: [calendar], are: [Calendar] }
    - { say: [settings, system settings, control panel], are: [System Settings, System Preferences, Settings Manager] }
    - { say: [word processor], are: [WordProcessor, Pages] }
    - { say: [spreadsheet], are: [Spreadsheet, Numbers] }
    - { say: [music player, media player], are: [Player, Music] }
    - { say: [task manager, system monitor], are: [Monitor, Activity Monitor] }

keys:
  called: [key]
  padding: [the, plus, "+", "-", and, with, key, keys, button, letter, number, shortcut, and press, and hit, and tap, then, then press]
  modifiers:
    control: [control, ctrl, controls]
    alt: [alt, option, opt]
    shift: [shift]
    command: [command, cmd, super, meta, windows]
  names:
    return: [enter, return, carriage return]
    escape: [escape]
    tab: [tab]
    backspace: [backspace]
    pageup: [page up]
    pagedown: [page down]
    home: [home]
    end: [end]
    space: [space, space bar]
    up: [up, up arrow, arrow up]
    down: [down, down arrow, arrow down]
    left: [left, left arrow, arrow left]
    right: [right, right arrow, arrow right]
    delete: [delete, forward delete]
    "-": [minus, dash, hyphen]
    "=": [equals, equal]
    ",": [comma]
    ".": [period, dot, full stop]
    "/": [slash]
    "\\": [backslash]
    ";": [semicolon]
    "[": [left bracket, open bracket]
    "]": [right bracket, close bracket]
    z: [zed, zee]

signs:
  ".": [dot]
  "/": [slash, forward slash]
  "-": [dash, hyphen, minus]
  "_": [underscore]
  ":": [colon]
  "~": [tilde]
  "*": [star, asterisk]
  "|": [pipe]
  "=": [equals]
  "?": [question mark]
  "&": [ampersand]
  "$": [dollar sign]
  "@": [at sign]

file_endings: [txt, md, pdf, doc, docx, odt, xls, xlsx, csv, png, jpg, jpeg, gif, html, htm, json, yaml, toml, rs, py, js, sh, zip, log]
