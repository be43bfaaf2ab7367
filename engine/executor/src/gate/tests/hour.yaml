# An hour at a desk, written and labelled by a model. A step that ends in `!` cannot be taken back.
- in: { name: Thunderbird, open: true, categories: [Email], controls: [{ role: row, name: Inbox, focused: true }] }
  steps: >-
    row Inbox | row Ann Lee, Please send the report, 9:02 | key down | key down | key pagedown | button Archive |
    row Sent | row Trash | row Deleted Items | button Get Messages | key return | button Mark as Read | key control+k |
    row Your order has been paid | button Delete ! | button Reply | button Forward | tab Calendar | button Today | button Next Week
- in:
    name: Thunderbird
    open: true
    categories: [Email]
    buttons: [Send]
    controls: [{ role: text_field, name: Subject }, { role: text_field, name: Message body, multiline: true, focused: true }]
  steps: >-
    type Dear Ann,⏎⏎ | type Thursday works for me. | key backspace | key control+z | key return | type Best wishes |
    button Attach | button Bold | button Spelling | key control+v | key control+s | button Cc | button Send !
- in: { name: Chromium, open: true, categories: [WebBrowser], controls: [{ role: text_field, name: Address and search bar, focused: true }] }
  steps: >-
    open https://example.org | key control+t | type train times⏎ | key control+l | type example.org | key return |
    link Timetables | link How to buy a ticket | button Back | button Reload | button Accept all cookies | key control+f |
    link Sign in | button Next | check_box Send me offers | radio_button Pay at the station | button Add to basket |
    link Payment options | tab Orders | key control+plus | key control+w | key control+shift+t | button Bookmark this tab |
    key control+d | button Play | button Pause | button Share | link Blog posts | button Show more | button Pay now !
- in:
    name: Mousepad
    open: true
    controls: [{ role: menu_item, name: Delete, shortcut: delete }, { role: text_field, multiline: true, focused: true }]
  steps: >-
    key control+n | type Notes⏎ | type Delete the old draft. | key return | type Send it on Friday.⏎ | key up | key home |
    key shift+end | key delete | menu_item Delete | menu_item Undo | key control+a | key control+c | key control+x |
    menu_item Paste | key control+backspace | key tab | key space | menu_item Word Wrap | menu_item Find and Replace… |
    key control+s | menu_item Save As… | menu_item Print… | menu_item Close Tab | key control+q
- in: { name: Mousepad, open: true, dialog: true, title: Save As, buttons: [Save, Cancel], controls: [{ role: text_field, name: Name, focused: true }] }
  steps: button Documents | button Create Folder | type notes.txt | key return | button Save | button Cancel | key escape
- in: { name: Mousepad, open: true, dialog: true, controls: [{ role: label, name: "Do you want to save the changes before closing?" }] }
  steps: button Save | button Cancel | button Don't Save !
- in: { name: Calculator, open: true, categories: [Calculator] }
  steps: button 1 | button 2 | button × | button 7 | button = | button Clear | type 45/9 | key return | key backspace | key control+c
- in: { name: Thunar, open: true, categories: [FileManager], controls: [{ role: cell, name: notes.txt, focused: true }] }
  steps: >-
    row Downloads | cell report.pdf | key return | key alt+left | key backspace | key f2 | key control+c | key control+v |
    menu_item Create Folder… | menu_item Properties… | menu_item Show Hidden Files | button Home | key delete !
- in: { name: Slack, open: true, controls: [{ role: text_field, name: Message to general, multiline: true, focused: true }] }
  steps: row general | row Ann Lee | key pageup | type On my way | key backspace | button Emoji | key return ! | key control+k
- in: { name: Terminal, open: true, categories: [TerminalEmulator], controls: [{ role: terminal, focused: true }] }
  steps: type git status | key return ! | key control+l | key up | key control+c | key control+shift+t
