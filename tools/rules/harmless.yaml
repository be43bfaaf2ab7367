# The words by which a button, a menu item or a short link is known to be harmless. Any other label asks, and so does
# whatever risks.yaml names. Words are in lower case, and a plural counts as its singular.
# To stop a question about a label of your own, add it to `labels`.

# Whole labels, without their punctuation.
labels:
  [account, billing, sign in, sign up, log in, login, sign out, get started, got it, start over, try again, not now, maybe later,
   no thanks, remind me later, about us, contact us, check for updates, follow link, accept all, reject all, you,
   accept all cookies, reject all cookies, add to order, price, order by, go back, go forward, go up, go home, go,
   release notes, restore from trash]

# Items of these menus, at any depth, only change a view or a format, or name a place.
menus: >-
  view insert format styles window help go navigate bookmarks history recent language filetype encoding font zoom

# These only show, move about or leave things as they are, whatever follows them.
showing: >-
  show hide view see read find search scroll zoom sort filter expand collapse preview learn browse compare help about
  print copy paste undo redo insert export download play pause watch listen explore highlight bookmark rename edit new
  manage customize customise configure keep stay dont how what whats why when where who more next previous calculate
  translate rotate flip align indent outdent mute unmute pin unpin resize reload refresh sharpen
openings: [open with, open in, open context, go to, back to, jump to, skip to]

# These are harmless with any English object that is not among `stakes`.
editing: >-
  open add create save select choose pick set change switch toggle move duplicate clone cut crop mark tag label attach
  import load increase decrease adjust enlarge split merge group ungroup format wrap compress extract capitalize
  transpose convert trim bring arrange organize organise sync scan check look visit display reveal jump type write
  compose draw record repeat shuffle replay rewind forward reply archive snooze star unstar flag like track inspect
  minimize minimise maximize maximise restore detach dock undock center centre fit fill underline strike spell update

# These are harmless only if the whole label is made of words in this file: "Cancel download", but not "Cancel visit".
guarded: >-
  cancel stop close end quit exit start begin finish complete continue proceed resume apply accept reject decline dismiss
  skip get go back make take use try retry enter enable disable turn reset restart clear replace share connect lock
  unlock protect unprotect link unlink ignore done ok okay yes no run generate upload

# Who or what a label can bind the person to. Such a word asks, unless it is only shown or names a place.
stakes: >-
  account order payment payee payout money cash fund funds balance card credit debit deposit loan mortgage invoice bill fee
  price rate tax wallet coin point reward voucher share stock position trade bet wager bid offer quote deal contract
  agreement lease policy plan trial premium pro subscription membership licence license insurance cover claim dispute
  ticket booking reservation appointment flight trip ride seat delivery shipment application request invitation invite
  meeting vote ballot petition signature consent term transaction checkout purchase donation refund withdrawal
  cancellation submission registration enrolment enrollment deletion removal renewal provider bank user member access
  permission password key owner ownership admin public everyone live me us permanently forever final
  dollar euro pound usd eur gbp

# A label that ends in one of these, after nothing but nouns, leads to a page: "Order history".
places: >-
  settings options preferences properties details history summary overview status information info list manager help
  guide center centre menu

# Verbs that bind or destroy. They ask even in a link, and make a dialog's question ask.
committing: >-
  sign countersign agree consent confirm commit finalize finalise authorize authorise approve certify acknowledge
  cancel void annul revoke rescind retract terminate resign forfeit waive surrender withdraw refund redeem charge pay spend
  transfer wire remit settle invest stake sell swap lend borrow repay enrol enroll unenroll unsubscribe unpublish
  deregister disconnect unlink suspend ban block evict expel kick dismiss decline reject accept activate renew downgrade
  vote nominate notify broadcast delete destroy prune truncate flush scrap

# Harmless nouns that bind when they start a command: "Address book", but not "Book table".
also_verbs: book file email report place post

# Words that are English too, but bind or destroy in another language.
false_friends: >-
  payer jeter firma paga dona compra manda pague borra sil slet wissen kopen

# Words that the dictionary takes for verbs or names. They count as plain nouns, so "Cancel room" still asks.
nouns: >-
  idle busy ready halfway neighbour neighbor north south east west near far inner outer warm cool cold soft round square
  circle triangle arrow dot cube ring wave spring summer autumn winter weather rain snow wind cloud sun moon water earth
  world people family friend team school class course lesson room house garden park street road train bus car bike boat
  food fish fruit milk bread dog cat bird plant flower parcel package gift toy sport fashion travel design research
  business finance nature machine engine battery phone radio film program feature model pattern target sketch deck
  board stack queue progress activity health hello welcome alias

# Other words that are harmless on a control.
words: >-
  a an the this that these those all any each every other another one two three four five six seven eight nine ten zero
  first second third last same my your it of to from in into on off out up down at by for with without as or per via over
  under above below before after between through across here there now later again only also not none is are do does
  we he be if so am uk eu ai please thanks than less least most much many
  left right top bottom middle front side inside outside horizontal vertical horizontally vertically clockwise upper
  lower large larger small smaller big bigger wide wider narrow full half high low fast faster slow slower normal default
  actual original current recent recently closed opened saved selected hidden shown starred pinned unread advanced basic
  simple plain rich direct directly quick manual auto automatic custom special external internal local remote online
  offline private incognito dark light bold italic strikethrough superscript subscript uppercase lowercase ordered
  unordered numbered bulleted leading trailing optimal minimal entire whole single double blank conditional floating
  nested master main general common personal favorite favourite popular latest newest oldest older newer related
  ascending descending modified created available compact fullscreen
  file folder directory document doc page sheet spreadsheet slide presentation template draft note notebook item entry
  tab window pane panel sidebar toolbar menubar statusbar bar menu dialog firefox chromium chrome libreoffice thunderbird safari finder banner popup overlay notice tip hint tour intro
  tutorial wizard screen desktop home app apps tool extension addon plugin browser terminal console editor viewer reader
  player navigator navigation gallery library workspace project source code comment text word character letter line
  paragraph sentence heading header footer title subtitle caption section chapter column row cell table list bullet number
  numbering outline level break space spacing margin border frame box field form style styling formatting font case color
  colour background foreground theme layout mode size width height length scale grid ruler icon thumbnail image picture
  photo camera video audio sound music song track album playlist volume speed playback chart graph diagram shape
  object symbol emoji smiley face formula function hyperlink url address anchor reference footnote endnote index content
  contents watermark signature spelling grammar dictionary thesaurus count selection clipboard input output result match
  query keyword suggestion version revision change difference detail description name subject body attachment
  mail email message inbox outbox sent junk thread conversation chat contact book calendar event task reminder agenda
  alarm timer stopwatch clock date time day week month year today tomorrow yesterday hour minute morning afternoon evening
  night monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
  september october november december map direction location place route profile notification alert warning error log
  report review rating feedback support faq docs documentation shortcut keyboard mouse pointer cursor device printer network
  site web website feed news article post story blog topic category cart basket bag wishlist quantity product
  cookie data database value step part piece layer canvas mask brush pen pencil eraser stroke path effect blur contrast
  brightness shadow area region zone edge corner parent child root tree branch definition breakpoint debug test demo
  sample example button control slider option setting preference property dictation recording reading writing editing
  drawing printing loading sharing tracking password answer question quiz game score info plus minus times equals percent
  red green blue yellow orange purple pink black white gray grey brown alpha beta gamma delta
  pdf html csv xml json epub rtf txt png jpeg svg zip qr id cc bcc rss api tv ui ctrl control alt shift cmd esc
  appmenu autocorrect autotext autofill autosum autoformat whitespace screenshot username download upload search
  find edit print copy export import scan sync update changes highlighting context existing containing managed resolved
  addressing issue performance strip distribute evenly unicode rotation noise macro cross redact but
