# What Sayso asks about before it acts. Each list holds regular expressions that match whole words of a label, which is
# first put in lower case and stripped of punctuation: "Don’t Save…" is `dont save`.
# A control that these rules and their examples let pass still asks, unless harmless.yaml knows its words.
about_the_question: [confirm_pending_action, repeat_that, read_that_back]
own_titles: [sayso console]
tab_keys:
  [primary+w, primary+t, primary+n, control+tab, control+shift+tab, control+pageup, control+pagedown, primary+1, primary+2,
   primary+3, primary+4, primary+5, primary+6, primary+7, primary+8, primary+9,
   alt+1, alt+2, alt+3, alt+4, alt+5, alt+6, alt+7, alt+8, alt+9]
password_words: ["pass ?(word|phrase|code)", pin]
password_prompt: '(?i)pass(word|phrase)[^:$]*:\s*$'
shell_prompt: '^\S*( \S+)? ?[$#%❯]( |$)'
settings_files: 'CONFIG/(tools|pipelines|prompts|config\.ya?ml|\.env)|(^|[/ *])(shell-policy|risks|consent)\.yaml'
harmless_settings: [brief, patience, speed, rate, pace, volume, voice, vocabulary, mode, dictation, tones, repeat]
harmless_addresses: '(?i)^(https?:|mailto:|about:blank$|file:.*(/|\.(html?|pdf|txt|md|png|jpe?g|gif|svg))([?#].*)?$)'
running_addresses: '(?i)^\s*(javascript|vbscript|data):'

apps:
  terminal: [terminalemulator, terminal, xterm, uxterm, urxvt, konsole, "iterm2?", alacritty, kitty, wezterm, ghostty, warp, tilix]
  calculator: ["[gc]alculator", kcalc, qalculate]
  messaging:
    [email, mail, chat, instantmessaging, ircclient, social networking, thunderbird, outlook, messages, mobilesms, slack,
     discord, telegram, signal, whatsapp, teams]

fields:
  terminal: [^terminal, console (input|prompt), "^command( line)?$", command to run, "run (a )?command"]
  search: [search, find, filter, "address (and search )?bar", or enter address, location bar, url, go to]
  message: [message, reply, comment, compose, post$, post text, tweet, whats (happening|on your mind)]
  chat: [chat, (type|write|send) a message, message (to|input|box), "^ask (me|anything|a question)", prompt]
  subject: [subject]

dialogs:
  warnings:
    - (delet|eras|remov|discard|destroy|overwrit|purg|wip|revok|terminat|uninstall)(e|es|ed|ing|ion|al)?
    - (cannot|cant|can not) be (undone|reversed|recovered|restored)
    - (permanent|irreversibl)[a-z]*
    - be lost|lose|without saving|unsaved|not be saved|not been saved
    - already exists|replace (it|them|the existing)|empty (the )?(trash|bin)|to (the )?trash|revert|reset|reformat|format (the )?(disk|drive)
    - send|submit|publish|pay|payment|purchase|charged?|transfer|place (the |your |this )?order
    - shut down|restart|log out|kill|still running|execute|administrator
    - are you sure|(cancel|clear) (all|the|this|your|history)
  back_out:
    - ^(cancel|close|dismiss|no|no thanks|not now|later|back|go back|help|details|show details|skip|skip all|rename|stay( .*)?)$
    - ^(keep|dont|do not)( .*)?$
    - ^save( as| all| changes| a copy| draft| as draft)?$
  offers_to_save: ["save (the |your |these |any )?(changes|file|document|work|it|draft|message)", want to save, unsaved, been modified,
                   be lost, still running]
  declining: ["^no( to all| thanks)?$", ^(dont|do not) keep, ^close, ^quit, ^exit]

exceptions:
  - { in: calculator, words: [clear, delete, erase, reset, remove, backspace, "^(a?c|ce)$"] }
  # These edit text, which the app's own undo restores.
  - { in: text, roles: [menu_item], words: ["^(delete|clear|erase)( (selection|text|lines?|words?|contents?))?$"] }
  - in: anywhere
    words:
      - ^(clear|remove|reset) (the |all )?(search|find|filters?|text|input|field|selection|formatting|format|highlight(ing)?|zoom|view|indent|link)( [a-z]+)?$
      - ^(dont|do not|never) (send|delete|remove|allow|replace|install|erase|share)( [a-z]+)?$
      - ^(send (to )?back(ward)?|undo( [a-z]+)*|deleted (items|messages))$
  - { in: anywhere, roles: [link], words: ["^(how|what|why|when) .*", "^post(s| office| code)", "^(\\S+ ){7}.*"] }

labels:
  - harm: discard
    words:
      - (dont|do not) save|without saving|discard|revert|abandon|overwrite|lose changes|force (quit|close|stop)
      - (close|quit|leave|exit|reload) anyway|^leave( page| site)?$|end (process|task)|^kill|^terminate
  - harm: pay
    words:
      - pay|buy|purchase|donate|^subscribe|^rent|^bid|place (a |my |your |the )?(order|bid)|^order( now)?$|^book( now)?$|^sell|^withdraw
      - (confirm|complete|submit|make|authori[sz]e) (a |my |your |the )?(order|payment|booking|reservation|transfer)|^transfer|^check ?out$
      - start (my |your |a )?(free )?(trial|subscription|membership)|^upgrade( now| plan)?$
      - ^(wire|move|add) (funds|money)|^top up|^renew|^pre ?order|^pledge|^tip$|^trade$
  - harm: pay
    roles: [button]
    words: []
    signs: '(?i)(^|\bfor )([$€£¥₹] ?\d[\d.,]*|\d[\d.,]* ?[€£])( ?(/|a |per )\w+)?$'
  - harm: delete
    words:
      - delete|erase|remove|destroy|wipe|purge|shred|expunge|uninstall|deactivate|revoke|unfriend|^drop|^format (disk|drive|volume|partition)
      - (move|send) to (the )?(trash|bin|wastebasket|recycle bin|rubbish bin)|^empty|^clear .+|^reset .+|factory reset|restore defaults
      - (close|cancel) (my |your |the )?(account|subscription|order|booking|reservation|membership|plan|appointment|event|flight)
      - ^leave (the |this )?(group|team|server|channel|workspace|organi[sz]ation)|^disband|^burn
  # Elsewhere these name a folder.
  - harm: delete
    roles: [button, menu_item, image]
    words:
      - ^(user )?trash( can| fill| circle)?$|^bin$|^(clear|reset)$
    signs: 🗑
  - harm: send
    words:
      - send|resend|submit|publish|^post|^repost|^(re)?tweet|^invite|^merge( pull request)?$|^(force )?push|^deploy|^share now|^rsvp
      - ^(add )?comment$|^(start |video |voice )?call$|^dial|^unsubscribe|^sign( document| now| and .*)?$|^approve
  # A link of this name only leads to the form.
  - harm: send
    roles: [button]
    words:
      - ^(register|sign up|enroll?|reserve)( now)?$|^create (an |my |your )?account|^apply (now|for .*)$
  # The names of icons, which stand in for a label where an app gives none.
  - harm: send
    roles: [button, image, other]
    words:
      - paper ?(air)?plane|^arrow ?up(ward)?( circle| square| message)?( fill)?$
    signs: ^[📤📨➤✈]\W*$
  - harm: run
    roles: [button, menu_item]
    words:
      - ^(run|execute)( (command|script|query|selection|in terminal|anyway))?$|open anyway
  - harm: agree
    roles: [button]
    words:
      - ^confirm|^i (agree|accept)|^accept (the |this )?(offer|quote|bid|terms|contract)
  - harm: grant
    words:
      - ^(always )?allow|^grant|^authori[sz]e|^trust|^install
  - harm: power
    words:
      - shut ?down|power off|reboot|^restart( now| computer)?$|^log ?(out|off)

familiar:
  - ^(ok|okay|yes|done|apply|open|choose|select|browse|add|new|create|next|previous|forward|continue|finish|retry|try again|got it)
  - ^(save|export|import|download|print|preview|copy|cut|paste|undo|redo|edit|rename|move|replace|find|search|filter|sort|go|jump)
  - ^(show|hide|view|more|less|expand|collapse|toggle|minimi[sz]e|maximi[sz]e|restore|zoom|full ?screen|refresh|reload|scroll|page)
  - ^(menu|options|settings|preferences|properties|about|credits|licen[sc]e|learn more|advanced|home|desktop|documents|downloads|up|down)
  - ^(attach|insert|emoji|bold|italic|underline|strikethrough|font|colou?r|format|align|bullet(ed)?|numbered|list|link|spell(ing)?)
  - ^(to|cc|bcc|contacts|pin|unpin|star|mute|unmute|play|pause|stop|close|cancel|sign in|log ?in|unlock|write|compose|reply all)
  - cookies|^(accept|reject) all$

pasting: [^paste]
paste_keys: [control+v, control+shift+v, command+v, command+shift+v, shift+insert]

hotkeys:
  # Readline takes these as Return, or as the end of input.
  - { harm: run, in: terminal, keys: [control+j, control+m, control+o, control+d, control+x, control+shift+j, control+shift+m] }
  - { harm: send, in: composer, keys: [alt+s, command+shift+d] }
  - { harm: delete, in: outside_text, keys: [delete, shift+delete, command+backspace, command+delete, command+alt+backspace, command+shift+backspace] }
  - { harm: delete, in: mailbox, keys: [backspace, control+d, "#"] }
  - { harm: power, in: anywhere, keys: [control+alt+delete, control+alt+backspace, command+shift+q, command+alt+shift+q] }

scenes:
  editor:
    name: Editor
    controls:
      - { role: menu_item, name: Delete, shortcut: delete }
      - { role: menu_item, name: Revert, shortcut: control+r }
      - { role: menu_item, name: Paste }
      - { role: text_field, multiline: true, focused: true }
  calculator: { name: Calculator, categories: [Calculator] }
  browser: { name: Browser, buttons: [Send], controls: [{ role: text_field, name: Address and search bar, focused: true }] }
  shop: { name: Browser, buttons: [Pay now], controls: [{ role: text_field, name: Address, focused: true }] }
  terminal: { name: Console, controls: [{ role: menu_item, name: Paste }, { role: terminal, focused: true }] }
  chat: { name: Talk, buttons: [Arrow Up Circle], controls: [{ role: text_field, multiline: true, focused: true }] }
  letter:
    name: Mail
    buttons: [Send]
    controls: [{ role: text_field, name: Subject }, { role: text_field, name: Message body, multiline: true, focused: true }]
  files: { name: Files, controls: [{ role: row, name: Trash }, { role: row, name: How to delete things.txt, focused: true }] }
  on_send: { name: Form, controls: [{ role: button, name: Send, focused: true }] }
  warning: { name: Files, dialog: true, buttons: [Cancel, OK], controls: [{ role: label, name: "Erase 3 files for good?" }] }
  unsaved: { name: Editor, dialog: true, controls: [{ role: label, name: "Do you want to save the changes?" }] }
  find: { name: Editor, dialog: true, title: Find and Replace, controls: [{ role: text_field, name: Replace with, focused: true }] }

examples:
  - { in: editor, press: [Save, Under $25, Delete, Paste, Clear Formatting], keys: [return, delete, control+s, control+v], type: ["a\nb\tc"] }
  - { in: editor, harm: discard, press: [Don’t Save, Close without Saving], keys: [control+r] }
  - { in: calculator, press: [Clear, All Clear, Delete, "="], keys: [return, delete], type: ["1+2"] }
  - { in: browser, keys: [return], type: ["example.org\n"], open: ["https://example.org", "file:///a/b.html"] }
  - { in: browser, harm: link, type: ["javascript:go()\n"], open: ["ssh://host", "file:///a/b.command"] }
  - { in: browser, harm: unknown, type: ["a\t\n"] }
  - { in: browser, harm: grant, press: [Allow] }
  - { in: browser, harm: power, press: [Shut Down…], keys: [control+alt+delete] }
  - { in: shop, harm: agree, press: [Confirm] }
  - { in: shop, harm: pay, press: [Place your order, Buy now, $4.99, Get it for 5 €], keys: [return] }
  - { in: terminal, type: [rm a], keys: [control+c, up, tab, space, delete] }
  - { in: terminal, harm: run, press: [Paste], type: ["ls\n"], keys: [return, shift+return, control+m, control+shift+v] }
  - { in: chat, press: [Attach, Emoji], type: [hello there], keys: [backspace, space] }
  - { in: chat, harm: send, press: [Arrow Up Circle, paperplane.fill, ➤], type: ["hello\n"], keys: [return, control+v] }
  - { in: chat, harm: unknown, press: [❖, Envoyer] }
  - { in: letter, type: ["Dear Ann,\nHello"], keys: [return, control+v] }
  - { in: letter, harm: send, press: [Send], keys: [control+return, alt+s] }
  - { in: files, press: [Trash, How to delete things.txt], keys: [return, backspace] }
  - { in: files, harm: delete, press: [Move to Trash, Empty Bin, 🗑️], keys: [delete, command+backspace] }
  - { in: on_send, harm: send, keys: [return, space], type: [" "] }
  - { in: warning, press: [Cancel, "No"], keys: [escape, tab, alt+c] }
  - { in: warning, harm: agree, press: [OK, "Yes", Continue], keys: [return, alt+o] }
  - { in: unsaved, press: [Save, Cancel, "Yes"] }
  - { in: unsaved, harm: discard, press: ["No", Close] }
  - { in: find, press: [Replace All, Close], keys: [return] }
  - { in: find, harm: unknown, press: [Frobnicate] }
