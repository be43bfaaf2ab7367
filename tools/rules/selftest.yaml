# The apps that `sayso selftest` drives, and their keys and labels. The labels are English.
macos:
  editor:
    apps: [com.apple.TextEdit]
    new_document: command+n
    quit: command+q
    menu_item: [New, command+n]
    discard: [Delete, Don't Save, Don’t Save]
  calculator:
    apps: [com.apple.calculator]
    keys: [[All Clear, Clear, AC, C], ["7", Seven], [Multiply, "×"], ["6", Six], [Equals, "="]]
    result: "42"

linux:
  editor:
    apps: [org.xfce.mousepad, mousepad, featherpad]
    menu_item: [New, control+n]
    discard: [Don't Save, Discard changes, Discard]
  calculator:
    apps: [galculator, org.gnome.Calculator, org.kde.kcalc, mate-calc]
    keys: [["7"], ["×", "*", Multiply], ["6"], ["=", Equals]]
    result: "42"
  browsers:
    # A profile that is thrown away, and no host but this machine. As root, Chromium starts only without its sandbox.
    - apps: [chromium, chromium-browser, google-chrome, brave-browser, microsoft-edge]
      arguments:
        - --user-data-dir=PROFILE
        - --no-first-run
        - --no-default-browser-check
        - --password-store=basic
        - --disable-background-networking
        - --disable-component-update
        - --host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1
      as_root: [--no-sandbox]
