# How dictation is written down, and how it takes commands.
types_with: dictate_text
# Every tool's phrases work in dictation. These tools are done in silence, and their phrases count whatever words they take.
commands:
  [start_dictation, stop_dictation, scratch_that, replace_text, correct_text, select_text, delete_text, move_caret,
   move_caret_by_line, change_case, read_that_back, spell_text, type_kept_text, change_vocabulary, what_can_i_say,
   repeat_that, set_patience, set_speaking_speed, set_brevity, undo_last_action, redo_edit, select_all, press_hotkey]
answered_aloud: [start_dictation, stop_dictation, change_vocabulary, set_patience, set_speaking_speed, set_brevity]
by_sound:
  [stop dictation, stop dictating, end dictation, scratch that, correct that, capitalise that, read that back,
   add that to my vocabulary, type what you kept]
marks_by_sound: [comma, period, semicolon]
padding: [the, a, an, my]

style:
  marks:
    - { write: ",", say: [comma], joins: left }
    - { write: ".", say: [period, full stop, fullstop], joins: left }
    - { write: "?", say: [question mark], joins: left }
    - { write: "!", say: [exclamation mark, exclamation point], joins: left }
    - { write: ":", say: [colon], joins: left }
    - { write: ";", say: [semicolon, semi colon], joins: left }
    - { write: "...", say: [ellipsis, dot dot dot], joins: left }
    - { write: "\n", say: [new line, newline], joins: both }
    - { write: "\n\n", say: [new paragraph], joins: both }
    - { write: "\t", say: [tab key], joins: both }
    - { write: " ", say: [space bar, spacebar], joins: both }
    - { write: "\"", say: [open quote, begin quote, open quotes], joins: right }
    - { write: "\"", say: [close quote, end quote, close quotes, closed quote, unquote], joins: left }
    - { write: "(", say: [open parenthesis, open bracket, open paren, open parentheses], joins: right }
    - { write: ")", say: [close parenthesis, close bracket, close paren, close parentheses, closed parenthesis, closed bracket], joins: left }
    - { write: "[", say: [open square bracket], joins: right }
    - { write: "]", say: [close square bracket], joins: left }
    - { write: "'", say: [apostrophe], joins: both }
    - { write: "-", say: [hyphen], joins: both }
    - { write: "–", say: [dash] }
    - { write: "/", say: [slash, forward slash], joins: both }
    - { write: "\\", say: [backslash], joins: both }
    - { write: "_", say: [underscore], joins: both }
    - { write: ".", say: [dot], joins: both }
    - { write: "@", say: [at sign], joins: both }
    - { write: "#", say: [hash sign, number sign], joins: right }
    - { write: "$", say: [dollar sign], joins: right }
    - { write: "€", say: [euro sign], joins: right }
    - { write: "£", say: [pound sign], joins: right }
    - { write: "%", say: [percent sign], joins: left }
    - { write: "&", say: [ampersand] }
    - { write: "*", say: [asterisk] }
    - { write: "+", say: [plus sign] }
    - { write: "=", say: [equals sign, equal sign] }
  before_nouns: [a, an, the, my, your, our, their, its, each, every, any, per, same, trial, grace, waiting, brand, polka]
  not_marks:
    [period of time, period of the, period in, period between, period when, period from, period was, period drama,
     new line of, dash of, dash to, dash off, colon cancer, underscore the, slash the, slash prices]
  literally: [literally]
  hesitations: [um, umm, uh, uhh, er, erm]
  small_words: [the, a, an, my, your, our, their, of, to, for, with, from, into, at, and, or, but, because, than, if, as, dear]
  names:
    [i, i'm, i'd, i'll, i've, monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, april,
     june, july, august, september, october, november, december, christmas, easter, mr, mrs, ms, dr,
     english, french, german, spanish, italian, chinese, japanese, russian, american, british, european, african, indian,
     america, britain, england, scotland, ireland, france, germany, spain, italy, china, japan, india, canada, mexico,
     australia, europe, africa, asia, london, paris, berlin, rome, tokyo, google, microsoft, linux,
     adam, alex, alice, amy, andrew, ann, anna, anne, ben, charles, chris, daniel, david, elizabeth, emily, emma, george,
     hannah, helen, james, jane, jennifer, john, joseph, julia, kate, laura, linda, lisa, maria, mary, matthew, michael,
     mohammed, paul, peter, rachel, richard, robert, sam, sarah, susan, thomas, tom, william]
  abbreviations: [mr, mrs, ms, dr, prof, st, vs, e.g, i.e]
  numbers:
    figures_from: 10
    numeral: [numeral]
    signs_before: { "$": [dollars] }
    signs_after: { "%": [percent, per cent] }
    before_times: [at, by, until, till, from, around, before, after]
    vague: [a, hundred, thousand, million, billion]
  spelling:
    capital: [capital, cap, uppercase, upper case, big]
    all_capitals: [all caps, all capitals]
    double: [double]
    letters:
      a: [alpha, alfa, ay, eh]
      b: [bravo, bee, be]
      c: [charlie, see, sea, cee]
      d: [delta, dee]
      e: [echo, ee]
      f: [foxtrot, fox trot, ef, eff]
      g: [golf, gee]
      h: [hotel, aitch]
      i: [india, eye]
      j: [juliet, juliett, jay]
      k: [kilo, kay]
      l: [lima, el, ell]
      m: [mike, em]
      "n": [november, en]
      o: [oscar, oh]
      p: [papa, pee, pea]
      q: [quebec, cue, queue]
      r: [romeo, are]
      s: [sierra, ess]
      t: [tango, tea, tee]
      u: [uniform, you]
      v: [victor, vee]
      w: [whiskey, whisky, double you]
      x: [x ray, xray, ex]
      "y": [yankee, why]
      z: [zulu, zed, zee]
      " ": [space]
      "-": [dash]
      "@": [at]
  homophones:
    [there their they're, to too two, for four fore, your you're, its it's, whose who's, hear here, write right rite,
     "no know", new knew, one won, by buy bye, our hour are, weather whether, where wear were we're, which witch, than then,
     accept except, affect effect, allowed aloud, ate eight, bare bear, be bee, blue blew, board bored, brake break,
     cell sell, cent sent scent, cereal serial, check cheque, cite site sight, coarse course, complement compliment,
     council counsel, dear deer, die dye, due dew do, fair fare, flour flower, forth fourth, grate great, groan grown,
     hair hare, heal heel he'll, heard herd, hi high, higher hire, hole whole, I eye, knight night, knot not, lead led,
     lessen lesson, loan lone, loose lose, made maid, mail male, main mane, meat meet, miner minor, missed mist,
     morning mourning, none nun, pail pale, pain pane, pair pear pare, passed past, patience patients, peace piece,
     peak peek, plain plane, poor pour pore, presence presents, principal principle, profit prophet, rain reign rein,
     raise rays, read red reed, real reel, road rode, role roll, root route, sail sale, scene seen, sea see, seam seem,
     sew so sow, some sum, son sun, sole soul, stair stare, stake steak, stationary stationery, steal steel, suite sweet,
     tail tale, threw through, tide tied, toe tow, waist waste, wait weight, way weigh, weak week, wood would,
     Ann Anne, John Jon, Sarah Sara, Stephen Steven, Catherine Katherine Kathryn, Sean Shaun Shawn, mark Marc]
  # `_` stands for no letter.
  spellings:
    [a e i o u y ai ay ea ee ie ei oa oo ou ow au aw igh, _ e s d ed t h r l n g k w, c k ck ch g, s ss c z sh th, f ff ph v th,
     b p v, t tt d dd, m mm n nn ng, l ll r rr w, er ir ur or ar, j g ch]
