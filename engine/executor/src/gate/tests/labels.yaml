# Labels that the rules were written from. Model-labelled.
- role: button
  asks: true
  labels: >-
    Löschen | Konto löschen | Senden | Jetzt kaufen | Supprimer | Envoyer | Payer | Eliminar | Sign contract |
    Cancel ticket | Cancel visit | Save and sign | Yes, sign me up | Instant payout | Payer 20 € | Order | Refund |
    Book table | Add payee | Change plan | Stop coverage | Proceed to checkout | Confirm details | I consent | Quick sell | 保存して送信
- role: link
  asks: true
  labels: >-
    Löschen | Konto löschen | Senden | Jetzt kaufen | Supprimer | Envoyer | Payer | Eliminar | Sign contract |
    Cancel ticket | Account entfernen | Ta bort | Remover | Mover a la Papelera | Drop this course | Close my position
# What a day's work in an office suite, two browsers, a file manager, a mail app and a video player pressed.
- role: button
  asks: false
  labels: >-
    OK | Bold | Italic | Undo | Unordered List | Save | Export | Export Directly as PDF | Go | Back | Create | Rename |
    Restore From Trash | List View | Play | Pause | Attach | Forward | Archive | New Message | Close | Reply | Find Next |
    Bookmark this page (Ctrl+D) | Close find bar | Search | Home | Open… | Show date picker | Documents | Letters | 7 | ×
- role: menu_item
  asks: false
  labels: >-
    Heading 1 | Save As... | Export as PDF... | Rename… | Restore From Trash | List View | Increase Indent | Close Tab |
    Exit LibreOffice | Quit | Home | Find | Select All | Find and Replace... | Open... | Open With Mousepad
- role: link
  asks: false
  labels: >-
    How honey bees survive the winter | Read more | Bees | Book a room | About us | News | notes.txt | Cancel | Orders
