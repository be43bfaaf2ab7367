tools:
  read_screen:
    description: Read out what the front window shows.
    phrases:
      - "(read|describe) [out|me|to me] [this|<current>|whole] <screen> [out] [loud|aloud] [to me]"
      - "read [me] (<this>|out|text|everything|it all|all of it) [out] [loud|aloud] [to me]"
      - "[<tell>|read [out|me]] (what's|what is) [currently] [showing|shown|written|displayed] (on|in) [this] <screen>"
      - "[<tell>|describe] what (can you see|do you see|you [can] see|am i looking at|i'm looking at) [on <screen>]"
      - "what does ([this] <screen>|it) (say|show)"
    risk: read
    does: { read_screen: {} }
    say:
      done: >-
        {{ title or app }}.
        {% if text %}{{ text }}{% if is_cut %} There is more.{% endif %}
        {% elif buttons %}You can press {{ buttons | join(', ') }}{% if more_buttons %}, and {{ more_buttons }} more{% endif %}.
        {% else %}It shows no text.{% endif %}
      failed: "{{ why }}"

  get_status:
    description: Say which apps are open and what Sayso did last.
    phrases:
      - "[<tell>|get|<show>|what's|what is] [current] status [report|update]"
      - "what are you (doing|up to)"
      - "what (did you [just] do|have you [just] done) [last]"
      - "are you (there|listening|awake)"
      - "[<tell>] (what|which) <apps> are [currently] (open|running)"
      - "[<tell>] ((what's|what is) [currently] (open|running)|(what|which) [<apps>] (do i have|have i got|i have) (open|running))"
      - "(list|<show>|<tell>) [all] [open|running] <apps>"
      - "[<tell>] (what [just] happened|what was [that] last (action|thing you did))"
      - "(what|which) (app|window|program) (is [this|open|in front]|am i in)"
    risk: read
    does: { get_status: {} }
    say:
      done: >-
        I'm listening.
        {% if trouble %}{{ trouble }}{% elif apps %}{{ apps[0] }} is in front{% if apps[1:] %}, then {{ apps[1:5] | join(', ') }}{% endif %}.{% else %}No app is open.{% endif %}
        {%- if recent %} Last: {{ recent[0] }}{% endif %}

  tell_time:
    description: Say what time it is.
    phrases:
      - "[<tell>|do you know] what time (is it|it is)"
      - "(<tell>|what's|what is|do you (have|know)|have you got) [current] time"
      - "(current time|time [check])"
    risk: read
    does: { get_status: { without_history: true } }
    say: { done: "It's {{ time }}." }

  tell_date:
    description: Say today's date.
    phrases:
      - "[<tell>|do you know] what (day|date) (is it|it is) [today]"
      - "(<tell>|what's|what is) ([today's] date|day) [today]"
    risk: read
    does: { get_status: { without_history: true } }
    say: { done: "It's {{ date }}." }

  undo_last_action:
    description: Take back Sayso's last action. Asking again takes back the one before.
    phrases:
      - "undo [<this>|[that] last (action|thing|step|change|one|command)|what you [just] did]"
      - "(take <this> back|take back <this>|(revert|reverse) <this>)"
    does: { undo: {} }
    say:
      done: "That is undone."
      failed: "I couldn't undo that."
      unknown: "I tried to undo that, but I can't tell whether it worked."
