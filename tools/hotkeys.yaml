# Everyday hotkeys by what they do. `primary` is Command on a Mac and Control on Linux.
# Where a menu item has one of the `named` names, its own hotkey is pressed.
tools:
  copy_selection:
    description: Copy the selection to the clipboard.
    phrases:
      - "copy [<selection>|result|[this] file] [to clipboard]"
      - "make copy [of <selection>]"
    does: { press_keys: { keys: primary+c, named: [copy], in_terminal: primary+shift+c } }
    say: { done: "I pressed copy.", unknown: "I pressed copy." }

  cut_selection:
    description: Move the selection to the clipboard.
    phrases:
      - "cut [out] [<selection>] [out|to clipboard]"
    does: { press_keys: { keys: primary+x, named: [cut] } }
    say: { done: "I pressed cut.", unknown: "I pressed cut." }

  paste_clipboard:
    description: Paste the clipboard at the caret.
    phrases:
      - "[do] paste [<this>|text|[from] clipboard [contents]] [back] [in] [here]"
      - "paste what (i|you|we) [just] (copied|cut) [here]"
    does: { press_keys: { keys: primary+v, named: [paste], in_terminal: primary+shift+v } }
    say: { done: "I pressed paste.", unknown: "I pressed paste." }

  select_all:
    description: Select everything in the focused field or window.
    phrases:
      - "(select|highlight|mark) (all [[of] (text|files|items)|of (it|this|them)]|everything|it all|them all) [(in|on) [this] <place>]"
      - "(select|highlight|mark) (whole|entire) (thing|text|<document>|<page>)"
    does: { press_keys: { keys: primary+a, named: [select all], in_terminal: primary+shift+a } }
    say: { done: "I pressed select all.", unknown: "I pressed select all." }

  undo_edit:
    description: Use the front app's own undo, which also takes back what the person did by hand.
    phrases:
      - "(press|hit) undo"
      - "(undo|take back) [last] (typing|edit)"
    does: { press_keys: { keys: primary+z, named: [undo] } }
    say: { done: "I pressed undo.", unknown: "I pressed undo." }

  redo_edit:
    description: Redo what the app last undid.
    phrases:
      - "redo [<this>|[that] last (action|change|edit|step|thing)|what (i|you) [just] undid]"
    does: { press_keys: { keys: primary+shift+z, named: [redo] } }
    say: { done: "I pressed redo.", unknown: "I pressed redo." }

  save_document:
    description: Save the document in the front window.
    phrases:
      - "save [<this>] [<current>] [<document>]"
      - "save what (i|we|i've) (have|got|wrote|written|typed) [so far]"
    does: { press_keys: { keys: primary+s, named: [save] } }
    say: { done: "I pressed save.", unknown: "I pressed save." }

  save_document_as:
    description: Save the document under a new name.
    phrases:
      - "save [<this>] [<document>] (as|(under|with) (new|different|another) name)"
    does: { press_keys: { keys: primary+shift+s, named: [save as] } }
    say: { done: "I pressed save as.", unknown: "I pressed save as." }

  find_text:
    description: Open the front window's search bar.
    phrases:
      - "(find|search) [[in|on] [this] (<page>|<document>)]"
      - "(<open>|<show>) (find|search) bar"
    does: { press_keys: { keys: primary+f, named: [find, search], in_terminal: primary+shift+f } }
    say: { done: "I pressed find.", unknown: "I pressed find." }

  find_next:
    description: Go to the next match of the last search.
    phrases:
      - "(find next [one|match|result]|[<go>] next (match|result))"
    does: { press_keys: { keys: primary+g, named: [find next] } }
    say: { done: "I pressed find next.", unknown: "I pressed find next." }

  find_previous:
    description: Go to the previous match of the last search.
    phrases:
      - "(find previous [one|match|result]|[<go>] previous (match|result))"
    does: { press_keys: { keys: primary+shift+g, named: [find previous] } }
    say: { done: "I pressed find previous.", unknown: "I pressed find previous." }

  open_document:
    description: Bring up the app's dialog for opening a file.
    phrases:
      - "(open|load) [another|existing] (file|document)"
    does: { press_keys: { keys: primary+o, named: [open, open file] } }
    say: { done: "I pressed open.", unknown: "I pressed open." }

  print_document:
    description: Bring up the app's dialog for printing.
    phrases:
      - "print (<this>|[this] (<document>|<page>)) [out]"
    does: { press_keys: { keys: primary+p, named: [print] } }
    say: { done: "I pressed print.", unknown: "I pressed print." }

  new_window:
    description: Open a new window or document in the front app.
    phrases:
      - "[<open>|create|make|begin|<get>] (new|another|fresh|blank|empty) (window|document|file)"
    does: { press_keys: { keys: primary+n, named: [new, new window], in_terminal: primary+shift+n } }
    say: { done: "I asked for a new one." }

  new_tab:
    description: Open a new tab.
    phrases:
      - "[<open>|create|make|add|<get>] (new|another|fresh|one more) tab"
      - "(<open>|add|create|make) tab"
    does: { press_keys: { keys: primary+t, named: [new tab, new], in_terminal: primary+shift+t } }
    say: { done: "I pressed new tab." }

  close_tab:
    description: Close the current tab.
    phrases:
      - "<close> [<this>] [<current>] tab"
    does: { press_keys: { keys: primary+w, named: [close tab, close], in_terminal: primary+shift+w } }
    say: { done: "I pressed close tab." }

  reopen_tab:
    description: Bring back the tab that was closed last.
    phrases:
      - "(reopen|restore|bring back) [that] [last] [closed] tab [i [just] closed]"
    does: { press_keys: { keys: primary+shift+t, named: [reopen closed tab, reopen tab, restore tab, reopen last] } }
    say: { done: "I pressed reopen tab." }

  next_tab:
    description: Go to the next tab.
    phrases:
      - "[<go>|<show>] next tab [over]"
      - "switch (tab|tabs)"
      - "<go> (other tab|tab (on|to) right)"
    does: { press_keys: { keys: { macos: control+tab, linux: control+pagedown }, named: [next tab] } }
    say: { done: "Next tab." }

  previous_tab:
    description: Go to the previous tab.
    phrases:
      - "[<go>|<show>] previous tab"
      - "(<go> tab (on|to) left|[go] back [one] tab)"
    does: { press_keys: { keys: { macos: control+shift+tab, linux: control+pageup }, named: [previous tab] } }
    say: { done: "Previous tab." }

  go_back:
    description: Go back to the previous page or folder.
    phrases:
      - "(go|navigate|take me) back [[one] (<page>|folder)|to (previous|last) (<page>|folder)]"
      - "back [one|to (previous|last)] <page>"
      - "[<go>] previous (<page>|folder)"
    does: { press_keys: { keys: { macos: "command+[", linux: alt+left }, named: [back] } }
    say: { done: "I went back." }

  go_forward:
    description: Go forward to the next page or folder.
    phrases:
      - "(go|navigate) forward [[one] <page>]"
    does: { press_keys: { keys: { macos: "command+]", linux: alt+right }, named: [forward] } }
    say: { done: "I went forward." }

  go_to_parent:
    description: In a file manager, go to the folder that holds this one.
    phrases:
      - "[go|move|navigate] up [a] [one] (level|folder|directory)"
      - "[<go>|<open>] (parent|enclosing) (folder|directory)"
    does: { press_keys: { keys: { macos: command+up, linux: alt+up }, named: [open parent, enclosing folder, parent, up one level] } }
    say: { done: "I went up a level." }

  go_home:
    description: In a file manager, go to the home folder.
    phrases:
      - "[<go>|<open>|<show>] home (folder|directory)"
    does: { press_keys: { keys: { macos: command+shift+h, linux: alt+home }, named: [home] } }
    say: { done: "I went home." }

  reload_page:
    description: Load the page again.
    phrases:
      - "(reload|refresh) [<this>] [<current>] [<page>|<place>]"
      - "load (<this>|[this] <page>) again"
    does: { press_keys: { keys: primary+r, named: [reload, refresh] } }
    say: { done: "I pressed reload.", unknown: "I pressed reload." }

  focus_address_bar:
    description: Put the caret in the browser's address bar.
    phrases:
      - "[go to|focus [on]|select] (address|url|location) bar"
    does: { press_keys: { keys: primary+l, named: [open location, location, address] } }
    say: { done: "I pressed the keys for the address bar." }

  zoom_in:
    description: Make the page or text larger.
    phrases:
      - "zoom in [[some|bit|little] more|further]"
      - "make (<this>|text|<page>) (bigger|larger)"
      - "(enlarge|magnify) (<this>|text|<page>)"
    does: { press_keys: { keys: "primary+=", named: [zoom in, bigger, larger, increase size] } }
    say: { done: "I zoomed in." }

  zoom_out:
    description: Make the page or text smaller.
    phrases:
      - "zoom out [[some|bit|little] more|further]"
      - "make (<this>|text|<page>) smaller"
      - "shrink (text|<page>)"
    does: { press_keys: { keys: primary+-, named: [zoom out, smaller, decrease size] } }
    say: { done: "I zoomed out." }

  reset_zoom:
    description: Show the page or text at its normal size.
    phrases:
      - "reset zoom [level]"
      - "[[go] back to] (actual|normal) size"
    does: { press_keys: { keys: primary+0, named: [actual size, normal size, reset zoom, default zoom, original size, default size] } }
    say: { done: "The zoom is reset." }

  toggle_full_screen:
    description: Put the window in full screen, or take it out.
    phrases:
      - "(go|enter|exit|leave|toggle|(go|switch) (to|into)|(come|get) out of|make <this>) (full screen|fullscreen) [mode]"
    does: { press_keys: { keys: { macos: control+command+f, linux: f11 }, named: [fullscreen, full screen] } }
    say: { done: "I switched full screen.", unknown: "I pressed the keys for full screen." }

  show_desktop:
    description: Move all the windows aside, or bring them back.
    phrases:
      - "(show desktop|(minimize|minimise|hide) (everything|all [windows]))"
    does: { press_keys: { keys: { macos: f11, linux: command+d } } }
    say: { done: "Here is the desktop.", unknown: "I pressed the keys for the desktop." }
