# Everyday hotkeys by what they do. `primary` is Command on a Mac and Control on Linux.
# Where a menu item has one of the `named` names, its own hotkey is pressed.
tools:
  copy_selection:
    description: Copy the selection to the clipboard.
    phrases:
      - "copy [<this>] [text|selection|selected text] [to clipboard]"
      - "make copy [of (<this>|selection)]"
    does: { press_keys: { keys: primary+c, named: [copy] } }
    say: { done: "I pressed copy.", unknown: "I pressed copy." }

  cut_selection:
    description: Move the selection to the clipboard.
    phrases:
      - "cut [<this>] [text|selection|selected text] [out]"
    does: { press_keys: { keys: primary+x, named: [cut] } }
    say: { done: "I pressed cut.", unknown: "I pressed cut." }

  paste_clipboard:
    description: Paste the clipboard at the caret.
    phrases:
      - "paste [<this>|text|[from] clipboard] [in] [here]"
      - "paste what (i|you|we) [just] (copied|cut) [here]"
    does: { press_keys: { keys: primary+v, named: [paste] } }
    say: { done: "I pressed paste.", unknown: "I pressed paste." }

  select_all:
    description: Select everything in the focused field or window.
    phrases:
      - "(select|highlight|mark) (all [[of] text|of it]|everything|it all|(whole|entire) (thing|text|<document>))"
    does: { press_keys: { keys: primary+a, named: [select all] } }
    say: { done: "I pressed select all.", unknown: "I pressed select all." }

  undo_edit:
    description: Use the front app's own undo, which also takes back what the person did by hand.
    phrases:
      - "(press|hit) undo"
    does: { press_keys: { keys: primary+z, named: [undo] } }
    say: { done: "I pressed undo.", unknown: "I pressed undo." }

  redo_edit:
    description: Redo what the app last undid.
    phrases:
      - "redo [<this>]"
    does: { press_keys: { keys: primary+shift+z, named: [redo] } }
    say: { done: "I pressed redo.", unknown: "I pressed redo." }

  save_document:
    description: Save the document in the front window.
    phrases:
      - "save [<this>] [<current>] [<document>]"
      - "save what (i|we) (have|wrote|typed)"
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
      - "(open|<show>) (find|search) bar"
    does: { press_keys: { keys: primary+f, named: [find, search] } }
    say: { done: "I pressed find.", unknown: "I pressed find." }

  new_window:
    description: Open a new window or document in the front app.
    phrases:
      - "[<open>|create|make|<get>] (new|another) (window|document|file)"
    does: { press_keys: { keys: primary+n, named: [new, new window] } }
    say: { done: "I asked for a new one." }

  new_tab:
    description: Open a new tab.
    phrases:
      - "[<open>|create|make|add|<get>] (new|another|fresh) tab"
      - "(<open>|add|create|make) tab"
    does: { press_keys: { keys: primary+t, named: [new tab, new] } }
    say: { done: "Here is a new tab." }

  close_tab:
    description: Close the current tab.
    phrases:
      - "<close> [<this>] [<current>] tab"
    does: { press_keys: { keys: primary+w, named: [close tab, close] } }
    say: { done: "The tab is gone." }

  reopen_tab:
    description: Bring back the tab that was closed last.
    phrases:
      - "(reopen|restore|bring back) [that] [last] [closed] tab"
    does: { press_keys: { keys: primary+shift+t, named: [reopen closed tab, reopen tab, restore tab, reopen last] } }
    say: { done: "The tab is back." }

  next_tab:
    description: Go to the next tab.
    phrases:
      - "[<go>|<show>] next tab [over]"
      - "switch (tab|tabs)"
    does: { press_keys: { keys: { macos: control+tab, linux: control+pagedown }, named: [next tab] } }
    say: { done: "Next tab." }

  previous_tab:
    description: Go to the previous tab.
    phrases:
      - "[<go>|<show>] previous tab"
    does: { press_keys: { keys: { macos: control+shift+tab, linux: control+pageup }, named: [previous tab] } }
    say: { done: "Previous tab." }

  go_back:
    description: Go back to the previous page or folder.
    phrases:
      - "(go|navigate|take me) back [[one] <page>|to (previous|last) <page>]"
      - "back [one] <page>"
      - "[<go>] previous <page>"
    does: { press_keys: { keys: { macos: "command+[", linux: alt+left }, named: [back] } }
    say: { done: "I went back." }

  go_forward:
    description: Go forward to the next page or folder.
    phrases:
      - "(go|navigate) forward [[one] <page>]"
    does: { press_keys: { keys: { macos: "command+]", linux: alt+right }, named: [forward] } }
    say: { done: "I went forward." }

  reload_page:
    description: Load the page again.
    phrases:
      - "(reload|refresh) [<this>] [<current>] [<page>|tab]"
      - "load (<this>|[this] <page>) again"
    does: { press_keys: { keys: primary+r, named: [reload, refresh] } }
    say: { done: "I pressed reload.", unknown: "I pressed reload." }

  focus_address_bar:
    description: Put the caret in the browser's address bar.
    phrases:
      - "[go to|focus [on]|select] (address|url|location) bar"
    does: { press_keys: { keys: primary+l, named: [open location, location, address] } }
    say: { done: "You are in the address bar." }

  zoom_in:
    description: Make the page or text larger.
    phrases:
      - "zoom in [more]"
      - "make (<this>|text|<page>) (bigger|larger)"
      - "(enlarge|magnify) (<this>|text|<page>)"
    does: { press_keys: { keys: "primary+=", named: [zoom in, bigger, larger, increase size] } }
    say: { done: "I zoomed in." }

  zoom_out:
    description: Make the page or text smaller.
    phrases:
      - "zoom out [more]"
      - "make (<this>|text|<page>) smaller"
    does: { press_keys: { keys: primary+-, named: [zoom out, smaller, decrease size] } }
    say: { done: "I zoomed out." }

  reset_zoom:
    description: Show the page or text at its normal size.
    phrases:
      - "reset zoom"
      - "(actual|normal) size"
    does: { press_keys: { keys: primary+0, named: [actual size, normal size, reset zoom, default zoom, original size, default size] } }
    say: { done: "The zoom is reset." }
