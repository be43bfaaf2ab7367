# What Sayso knows of a Mac's apps. A bundle has no generic name or freedesktop category, so they are given here.
# The categories decide what counts as a terminal, a browser or a messaging app, and so what Sayso asks about.
folders:
  - /Applications
  - /System/Applications
  - /System/Library/CoreServices/Applications
  - /System/Library/CoreServices/Finder.app
  - ~/Applications
screen_savers: [com.apple.ScreenSaver.Engine]
terminal_classes: [xterm-helper-textarea]
always_readable: [com.apple.Safari]

kinds:
  - names: [Terminal, Terminal Emulator]
    categories: [System, TerminalEmulator]
    ids:
      [com.apple.Terminal, com.googlecode.iterm2, com.mitchellh.ghostty, com.github.wez.wezterm,
       dev.warp.Warp-Stable, net.kovidgoyal.kitty, org.alacritty, co.zeit.hyper, org.tabby]
    declares: [["role:shell"], ["scheme:ssh", "scheme:telnet"]]
  - names: [Web Browser]
    categories: [Network, WebBrowser]
    ids: [com.apple.Safari, com.google.Chrome, org.mozilla.firefox]
    declares: [["scheme:https", "type:public.html"], ["scheme:https", "extension:html"]]
  - names: [Mail Client, Email]
    categories: [Network, Email]
    ids: [com.apple.mail, com.microsoft.Outlook, org.mozilla.thunderbird]
    declares: [["scheme:mailto"]]
  - { names: [Text Editor], categories: [Utility, TextEditor], ids: [com.apple.TextEdit] }
  - names: [Code Editor]
    categories: [Development, IDE]
    ids: [com.apple.dt.Xcode, com.microsoft.VSCode, dev.zed.Zed, com.sublimetext.4]
  - { names: [File Manager, Files], categories: [System, FileManager], ids: [com.apple.finder] }
  - { names: [Calculator], categories: [Utility, Calculator], ids: [com.apple.calculator] }
  - { names: [Settings], categories: [Settings], ids: [com.apple.systempreferences] }
  - { names: [Calendar], categories: [Office, Calendar], ids: [com.apple.iCal] }
  - { names: [Address Book], categories: [Office, ContactManagement], ids: [com.apple.AddressBook] }
  - { names: [Document Viewer, Image Viewer], categories: [Graphics, Viewer], ids: [com.apple.Preview] }
  - { names: [System Monitor, Task Manager], categories: [System, Monitor], ids: [com.apple.ActivityMonitor] }
  - { names: [Word Processor], categories: [Office, WordProcessor], ids: [com.apple.iWork.Pages, com.microsoft.Word] }
  - { names: [Spreadsheet], categories: [Office, Spreadsheet], ids: [com.apple.iWork.Numbers, com.microsoft.Excel] }
  - { names: [Music Player], categories: [AudioVideo, Audio, Player], ids: [com.apple.Music, com.spotify.client] }
  - names: [Video Player]
    categories: [AudioVideo, Video, Player]
    ids: [com.apple.QuickTimePlayerX, org.videolan.vlc]
  - names: [Chat]
    categories: [Network, InstantMessaging, Chat]
    ids: [com.apple.MobileSMS, com.tinyspeck.slackmacgap, com.hnc.Discord]
    declares: [["category:public.app-category.social-networking"]]
  - { categories: [Development], declares: [["category:public.app-category.developer-tools"]] }
  - { categories: [Office], declares: [["category:public.app-category.productivity"]] }
  - { categories: [Utility], declares: [["category:public.app-category.utilities"]] }
