# The stand-in desktop of these tests. A scene is the app in front.
apps:
  - name: Mousepad
    aliases: [Text Editor, mousepad]
    categories: [TextEditor]
    controls: [{ role: text_field, multiline: true, focused: true, value: "" }]
  - name: Galculator
    aliases: [galculator]
    categories: [Calculator]
    buttons: ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "+", "−", "×", "÷", "=", ".", "%", "C", "AC", sqrt, "(", ")"]
  - name: Chromium Web Browser
    aliases: [Web Browser, chromium]
    categories: [WebBrowser]
    open: true
    buttons: [Back, Reload, Submit, Cancel, Add to cart, Edit, Edit, Edit, Save, Save As…, Delete all messages]
    controls:
      - { role: text_field, name: Address and search bar }
      - { role: text_field, name: "Full name *", focused: true }
      - { role: text_field, name: "E-mail:" }
      - { role: text_field, name: City }
      - { role: text_field, name: Comments, multiline: true }
      - { role: check_box, name: Subscribe to the newsletter }
      - { role: check_box, name: Dark mode }
      - { role: slider, name: Volume, range: { current: 1, min: 0, max: 100 } }
      - { role: combo_box, name: Country }
      - { role: link, name: Sign in }
      - { role: link, name: Terms and Conditions }
      - { role: link, name: Pricing }
      - { role: link, name: Read the full story about otters }
      - { role: link, name: Help }
      - { role: button, name: Help }
      - { role: tab, name: Reviews }
      - { role: button, name: Publish, disabled: true }
      - { role: heading, name: Welcome }
  - name: Login
    dialog: true
    buttons: [_OK, "&Don't Save", Save]
    controls: [{ role: text_field, name: User }, { role: text_field, name: Password, secure: true, focused: true }]
  - { name: Safari }
  - { name: Thunderbird, aliases: [Mail Client], categories: [Email] }
  - { name: Thunar File Manager, aliases: [File Manager, thunar], categories: [FileManager], buttons: [Home] }
  - { name: Xfce Terminal, aliases: [Terminal Emulator], categories: [TerminalEmulator] }
  - { name: LibreOffice Writer }
  - { name: LibreOffice Impress }
# Closed menus, by app.
menus:
  Mousepad:
    File: [New, New Window, Open..., Save, Save As..., Save All, Print..., Close Tab, Quit]
    Edit: [Undo, Redo, Cut, Copy, Paste, Delete Selection, Select All, Preferences...]
    Search: [Find, Find Next, Find and Replace..., Go to...]
    View: [Select Font..., Line Numbers, Toolbar, Fullscreen]
    Document: [Word Wrap, Auto Indent]
    Help: [About]
  Thunar File Manager: { File: [], View: [] }
