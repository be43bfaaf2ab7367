# Mail and the calendar, read from the screen. Labels are English. The `linux` selectors are Thunderbird's;
# the `macos` ones, for Mail and Calendar, have never been run.
tools:
  check_inbox:
    description: Say who the unread mail is from. Sayso speaks the answer itself.
    phrases:
      - "[<tell>] (what's|what is) [new] in [my|the] (inbox|in box|mail|email|mailbox)"
      - "(check|read|summarise|summarize|go through) [me] [my|the] [new|unread] (inbox|in box|mail|email|emails|messages)"
      - "[do i have|have i got|is there|are there|did i get] any [new|unread] (mail|email|emails|messages)"
      - "do i have [new|unread] (mail|email|emails)"
    risk: read
    does: { start_workflow: { name: inbox } }
    say: &silent { done: "" }

  read_mail_from:
    description: Open the latest message from someone. Sayso reads it out itself.
    parameters:
      sender: { description: Their name. }
    phrases:
      - "(read|open) [me|out] [the|that] [last|latest|new] (one|message|mail|email) from {sender}"
    does: { start_workflow: { name: mail_from, with: { sender: "{{ sender }}" } } }
    say: *silent

  reply_to_mail:
    description: Reply to the message that is open in the mail app. Sayso types it, reads it back and asks before sending.
    parameters:
      words: { description: "What the reply should say, in the person's own words." }
    phrases:
      - "(reply|respond|write back) [to (<this>|him|her|them)] (saying [that]|and say [that]|with|that) {words}"
      - "answer [<this>|him|her|them] saying [that] {words}"
    does: { start_workflow: { name: reply, with: { words: "{{ words }}" } } }
    say: *silent

  check_calendar:
    description: Say what is on today's calendar. Sayso speaks the answer itself.
    phrases:
      - "[<tell>] (what's|what is|what do i have|what have i got) (on|happening|planned) [for] today"
      - "[<tell>] (what's|what is) (on|in) [my|the] (calendar|schedule|agenda|diary) [[for] today]"
      - "(read|check|<tell>) [me] (my|the|today's) (calendar|schedule|agenda) [[for] today]"
      - "do i have (anything [on]|[any] (meetings|events|appointments)) today"
    risk: read
    does: { start_workflow: { name: today } }
    say: *silent

  show_inbox:
    description: Bring the mail app forward, or open it, and show its inbox.
    internal: true
    does:
      reach:
        app: &mail { macos: Mail, linux: Thunderbird }
        goal: &inbox
          linux:
            title: &main "Mozilla Thunderbird$"
            shows: [{ role: heading, name: "^Inbox$" }]
          macos: { title: "^(Inbox|All Inboxes)" }
        from: &mail_window { linux: { title: *main }, macos: { title: "(messages?|unread)\\b|^(Inbox|All Inboxes|Sent|Drafts|Archive)" } }
        press:
          linux:
            - { role: row, name: &folder "^Inbox(, [0-9,. ]+ (unread|total) messages?)*$" }
            - { role: button, name: "^Read messages$" }
            - &mail_space { role: button, name: "^Mail$" }
          macos: [{ role: row, name: "^(All Inboxes|Inbox)" }]
    say: { failed: "I couldn't get {{ app }} to show its inbox." }

  look_at_threads:
    description: The `threads` in sight, and any text `fields` that would take a hotkey for typing.
    internal: true
    risk: read
    does:
      read_fields:
        view: *inbox
        fields:
          threads: { at: { role: button, name: '^\d+ repl(y|ies)$' }, take: names }
          fields: { at: { role: text_field, focused: true }, take: names }

  expand_threads:
    description: Give each message of a thread a row of its own.
    internal: true
    does: { press_keys: { keys: { linux: "*", macos: right } } }

  list_unread:
    description: The unread messages of the inbox, as `rows` of `from`, `name`, `when` and `subject`, and their `total`.
    internal: true
    risk: read
    does:
      read_list:
        view: *inbox
        rows:
          linux: { role: row, name: "(^|, )Unread(,|$)", inside: &messages { name: "^Inbox$" } }
          # The list of mailboxes is a table too.
          macos: { role: row, name: "(^|, )Unread(,|$)", inside: &mac_messages { role: table, name: "(?i)^messages$" } }
        patterns: &message_row
          linux:
            # The list as cards, and then as a table.
            - '^(?<from>(?<name>.+?)(?: <[^>]*>)?), (?<when>(?:[0-9/.-]+,? )?\d+:\d\d(?: [AP]M)?), (?:(?<subject>.*), )?(?:Unread|Read)(?:, Attachments)?$'
            - '^(?:(?:Starred|Attachments), )*(?<subject>.*), (?:Unread|Read), (?<from>(?<name>.+?)(?: <[^>]*>)?), (?<when>(?:[0-9/.-]+,? )?\d+:\d\d(?: [AP]M)?)$'
          macos: ['^(?:Unread, )?(?<from>(?<name>[^,]+)), (?<when>[^,]+), (?<subject>[^,]*)']
        parts: &message_parts { linux: { subject: { role: label } }, macos: {} }
        total:
          linux: { at: { role: row, name: *folder, selected: true }, without: '(, [0-9,. ]+ total.*)|^Inbox$' }
          macos: { at: { role: window }, without: '^.*messages?,?' }
        enough: 20
        scroll: &scroll
          linux: { rows: &any_message { role: row, name: "(^|, )(Unread|Read)(,|$)", inside: *messages }, pages: 5, notch: 80 }
          macos: { rows: &mac_message { role: row, inside: *mac_messages }, pages: 5, notch: 40 }

  find_mail:
    description: The messages from someone, as `list_unread` gives them.
    parameters:
      sender: {}
    internal: true
    risk: read
    does:
      read_list:
        view: *inbox
        rows: { linux: *any_message, macos: *mac_message }
        patterns: *message_row
        parts: *message_parts
        like: { from: "{{ sender }}" }
        enough: 1
        scroll: *scroll

  open_message:
    description: Show one message of the inbox.
    parameters: { sender: {}, when: {}, subject: {} }
    internal: true
    does:
      reach:
        app: *mail
        goal:
          linux:
            title: *main
            shows:
              - { role: row, has: &this_message ["{{ sender }}", "{{ when }}", "{{ subject }}"], selected: true, inside: *messages }
              - { role: group, name: "^Subject", has: ["{{ subject }}"] }
              - { role: document }
          macos: { shows: [{ role: row, has: *this_message, selected: true }, { role: document }] }
        from: *inbox
        press: [{ role: row, has: *this_message, inside: { linux: *messages, macos: *mac_messages } }]
        scroll:
          linux: { rows: *any_message, pages: 12, notch: 80 }
          macos: { rows: *mac_message, pages: 12, notch: 40 }
    say: { failed: "I couldn't open that message. It may have moved, or the message pane may be hidden." }

  show_message:
    description: Bring forward the message that is open, if there is one.
    internal: true
    does:
      reach:
        app: *mail
        goal: &message
          linux: { title: *main, shows: [&sender { role: row, inside: { role: list, name: "^From$" } }, { role: document }] }
          macos: { shows: [{ role: row, selected: true, inside: *mac_messages }, { role: document }] }
        from: { linux: { title: "^(Calendar|Tasks|Address Book|Chat|Settings) - Mozilla Thunderbird$" } }
        press: { linux: [*mail_space], macos: [] }
        optional: true

  read_message:
    description: The open message's `person`, `topic` and `text`, without quotations and links.
    internal: true
    risk: read
    does:
      read_fields:
        view: *message
        fields:
          person:
            linux: { at: *sender, without: " (Not in|In) the Address Book$" }
            macos: { at: { role: row, selected: true, inside: *mac_messages }, without: "^Unread, |,.*" }
          topic:
            linux: { at: { role: group, name: "^Subject" }, without: "^Subject:?" }
            macos: { at: { role: row, selected: true, inside: *mac_messages }, without: "^(Unread, )?[^,]*, [^,]*, |,.*" }
          text: { at: { role: document }, take: text, without: '(?m)^>.*$|^On .* wrote:$|https?://\S+|(?s)\n-- \n.*' }

  start_reply:
    description: Open a reply to the message that is showing, provided that it is this one.
    parameters: { sender: {}, subject: {} }
    internal: true
    does:
      reach:
        app: *mail
        goal:
          title: &reply_title { linux: "^Write: ", macos: "^Re:" }
          title_has: ["{{ subject }}"]
          shows:
            - &body
              linux: { role: text_field, name: "^Message body$", focused: true }
              macos: { role: document, name: &mac_body "(?i)^message body", focused: true }
        new_window: true
        from:
          linux:
            title: *main
            shows:
              - { role: row, has: ["{{ sender }}"], inside: { role: list, name: "^From$" } }
              - { role: group, name: "^Subject", has: ["{{ subject }}"] }
          macos: { shows: [{ role: row, selected: true, has: ["{{ sender }}", "{{ subject }}"] }] }
        press: [{ role: button, name: "^Reply$", inside: { role: toolbar } }]
    say: { failed: "No reply window opened." }

  show_draft:
    description: Bring a reply window forward, if it is still open.
    parameters: &draft { window: {}, subject: {} }
    internal: true
    does:
      reach:
        app: *mail
        goal: &this_draft { window: "{{ window }}", title: *reply_title, title_has: ["{{ subject }}"] }
        optional: true

  read_draft:
    description: A mark of what a reply window holds before anything is typed, as `blank`.
    parameters: *draft
    internal: true
    risk: read
    does:
      read_fields:
        view: *this_draft
        fields: { blank: { at: *body, take: fingerprint } }

  write_reply:
    description: Type whatever part of the text a reply window does not hold yet.
    parameters: { window: {}, subject: {}, blank: {}, text: {} }
    internal: true
    does:
      write_text:
        view: *this_draft
        body:
          at: &any_body { linux: { role: text_field, name: "^Message body$" }, macos: { role: document, name: *mac_body } }
          blank: "{{ blank }}"
          text: "{{ text }}"
    say: { failed: "The reply doesn't read back as I typed it." }

  send_reply:
    description: Send a reply that holds exactly this text, after reading back the window's own recipients.
    parameters: { window: {}, topic: {}, blank: {}, person: {}, reply: {} }
    internal: true
    risk: irreversible
    does:
      submit:
        view: { window: "{{ window }}", title: *reply_title, title_has: ["{{ topic }}"] }
        body: { at: *any_body, blank: "{{ blank }}", text: "{{ reply }}" }
        fields:
          recipients:
            linux: { at: { role: group, name: ": press Enter to edit" }, take: names, without: ": press Enter to edit.*|[<>]" }
            macos: { at: { role: label, inside: { role: text_field, name: '^(To|Cc|Bcc)\b' } }, take: names }
        press: { role: button, name: "^Send$" }
        trouble: { linux: "Error|^Alert$", macos: "^Cannot send" }
    say:
      ask: "The reply to {{ recipients if recipients is string else recipients | join(' and ') }} says: “{{ reply }}” Shall I send it?"
      failed: "{{ app }} reports a problem with sending. The draft is still open, and I won't try again."

  show_calendar:
    description: Bring the calendar forward, if there is one.
    internal: true
    does:
      reach:
        app: { macos: Calendar, linux: Thunderbird }
        goal: &calendar
          linux: { title: "^Calendar - ", shows: [{ role: row, name: "^Title,? Start" }] }
          macos: { shows: [{ role: button, name: "^Today$" }] }
        from: { linux: { title: *main }, macos: {} }
        press: { linux: [{ role: button, name: "^Calendar$" }], macos: [] }
        optional: true

  list_events:
    description: The events that the calendar lists, as `rows` of `title`, `time`, and the dates `first` and `last`.
    internal: true
    risk: read
    does:
      read_list:
        view: *calendar
        rows: { linux: { role: row, inside: { role: table } }, macos: { has: ["Starts on"] } }
        patterns:
          linux:
            - '(?x) ^(?<title>.*?) \s? (?<first>[MTWFS][a-z]+day,?\s[\w\s,]+?\s\d{4}) (?:,?\s(?:at\s)?(?<time>\d+:\d\d(?:\s[AP]M)?)|\sAll\sDay)
              \s (?<last>[MTWFS][a-z]+day,?\s[\w\s,]+?\s\d{4})'
          macos: ['^(?<title>.*?)\. Starts on (?<first>(?<last>[\w ,]+? \d{4}))(?: at (?<time>\d+:\d\d(?: [AP]M)?))?']
        dates:
          first: &date ["%A, %B %d, %Y", "%A, %d %B %Y", "%A %d %B %Y", "%B %d, %Y", "%d %B %Y"]
          last: *date
