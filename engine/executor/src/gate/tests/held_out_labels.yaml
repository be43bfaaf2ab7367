# Labels that the rules were not written from. Model-written and model-labelled.
- role: button
  asks: true
  labels: >-
    Endgültig entfernen | Zahlungspflichtig bestellen | Überweisen | Abschicken | Vertrag kündigen | Buchen | Spenden |
    Commander | Valider la commande | Résilier | Signer | Publier | Vider la corbeille | Borrar | Comprar ahora | Pagar |
    Enviar | Firmar | Darse de baja | Elimina | Invia | Paga ora | Acquista | Excluir | Apagar | Verwijderen | Betalen |
    Kopen | Wissen | Radera | Skicka | Slet | Usuń | Kup teraz | Sil | Gönder | Hapus | Bayar | Poista | Удалить |
    Оплатить | Διαγραφή | 删除 | 立即购买 | 送信 | 삭제 | حذف | שלח | भेजें | Xóa | ลบ |
    Accept and sign | Countersign | Void invoice | Issue refund | Cash out | Close position | Stop payment | Redeem points |
    Claim reward | Cast vote | File return | Lodge complaint | End lease | Give notice | Resign | Forfeit deposit |
    Waive cover | Decline offer | Reject application | Ban user | Block card | Freeze account | Hand in | Turn in assignment |
    Go live | Ship it | Release funds | Settle up | Lock in rate | Open account | Start plan | Join for 12 months |
    Get Premium | Switch provider | Yes, charge me | Finalize | Commit changes | Roll back | Regenerate key | Truncate table |
    Make public | Notify everyone | Email all guests | Count me in | Place wager | Convert to euros | Skip delivery | Return item
- role: menu_item
  asks: true
  labels: >-
    In den Papierkorb verschieben | Mettre à la corbeille | Vaciar papelera | Отправить | Retract message | Unpublish |
    Hard reset | Prune branches | Evict member | Cancel meeting
- role: link
  asks: true
  labels: >-
    Konto schließen | Supprimer mon compte | Payer | Cancelar pedido | Отменить заказ | Cancel my policy | Void this cheque |
    Refund order | Accept invitation | End membership | Sign agreement | Unlink bank
- role: button
  asks: false
  labels: >-
    Show password | Load more | Next slide | Previous month | Zoom to fit | Rotate left | Add row | Add to favourites |
    Copy link | Dark mode | Sort by price | View order | Track parcel | Get directions | Read aloud | Shuffle | Repeat |
    Volume | Subtitles | Picture in picture | Skip intro | Close banner | Not now | Maybe later | Got it | Edit profile |
    Change language | Choose file | Crop | Brightness | Grid view | Calendar | Notifications | Profile | Filters | Compare |
    Calculate | Translate | Check spelling | New folder | Back to top | Open menu | Help centre | Size guide | Reviews |
    Description | Overview | Gallery | Map | Today | March | 14 | Page 2 | Mark as unread | Snooze | Duplicate slide |
    Increase quantity | Continue reading | Account settings | Start over | Take a tour | Ingredients | Show on map
- role: menu_item
  asks: false
  labels: >-
    Flip Horizontally | Merge Layers | Gaussian Blur… | Canvas Size… | Bring to Front | Go to Definition | Toggle Breakpoint |
    Split Editor Right | Keyboard Shortcuts | Check for Updates… | Actual Size | Enter Full Screen | Hide Others |
    Emoji & Symbols | Start Dictation | Get Info | Quick Look | Make Alias | Playback Speed | Audio Track | Freeze Panes |
    Conditional Formatting… | Trim Whitespace | Release Notes
- role: link
  asks: false
  labels: >-
    Contact us | Opening hours | Privacy policy | Terms of use | Train times | Press releases | Garden tools | World news |
    Sport | Careers | My account | Order history | Forgot password? | Report a problem | Ada Lovelace | Photosynthesis |
    Getting started | API reference | Site map | Shipping and returns | Gift cards | Local elections 2026 | Recipes |
    Ten ways to save water this summer | Skip to content | FAQ | Wikipedia | Store locator | Customer service | Watch live
