# What the gate says. A question never ends in a word that would answer it.
# Over a telephone-quality headset "yes" often sounds like "yeah", and "confirm" does not.
ask: "{% if how == 'clearly' %}To be sure, say confirm, or no. {% elif how == 'again' %}Once more. {% endif %}{{ question }}"
waiting: "I'll wait."
late: "That question is old. To answer it, say {{ wake }} first."
declined: "All right, I won't."
expired: "I got no answer, so I didn't do it."
busy: "I am still waiting for an answer, so I didn't do that."

# The questions, by the harm in tools/rules/risks.yaml.
send: >-
  Send {% if text %}“{{ text[:160] }}{% if text | length > 160 %}, and so on{% endif %}”{% else %}this{% endif %} in {{ window }},
  by pressing {{ keys or label or 'that button' }}?
send_mail: >-
  Send {% if text %}“{{ text[:160] }}{% if text | length > 160 %}, and so on{% endif %}”{% else %}this{% endif %}
  to {{ recipients | join(' and ') }}{% if attachments %}, with {{ attachments | join(' and ') }} attached{% endif %}?
delete: >-
  {% if warning %}{{ window }} says: {{ warning }} Press {{ label or keys }}?
  {% elif not selected and not summary %}{{ label or 'Delete' }} in {{ window }}?
  {% else %}{{ label or 'Delete' }}: {% if selected | length > 1 and not summary %}{{ selected | length }} selected, {% endif %}
  {% for name in selected[:8] %}{{ name }}, {% endfor %}{% if selected | length > 8 %}and more, {% endif %}
  {% if summary %}{{ summary }}, {% endif %}in {{ window }}?{% endif %}
pay: "Press {{ label or keys }} in {{ window }}, which may spend money?"
discard: "Press {{ label or keys }}, and lose the unsaved work{% if not warning %} in {{ window }}{% endif %}?"
overwrite: >-
  {% set words = text | split %}That would remove {{ words | length }} word{{ 's' if words | length != 1 }} in {{ window }},
  starting “{{ words[:8] | join(' ') }}”. Remove {{ 'them' if words | length != 1 else 'it' }}?
replace: "Save over {{ name }}, and lose what it holds now?"
run: >-
  {% if keys == 'return' and text %}Run “{{ text }}” in {{ window }}?
  {% elif keys or label %}Press {{ keys or label }} in {{ window }}, which may run a command?
  {% else %}Click in {{ window }}, which may paste and run a command?{% endif %}
grant: "{% if warning %}{{ window }} says: {{ warning }} {% endif %}Press {{ label or keys }}, which may give access or change this computer?"
close: "I heard only a number. Press {{ label or 'Close' }} in {{ window }}?"
power: "{{ label or keys }}, and close everything that is open?"
agree: "{% if warning %}The dialog says: {{ warning }} {% endif %}Press {{ label or keys or 'that button' }}?"
link: "Open {{ (name or text or 'that address')[:160] }}, which may start a program?"
settings: >-
  {% if name %}Change my setting {{ name }}?{% else %}{{ window }} holds my own safety settings. Change it?{% endif %}
unknown: >-
  I can't tell what {{ label or keys or 'that' }} does in {{ window }}. Press it anyway?
password: "I didn't hear you say that text yourself. Put it into the password field in {{ window }}?"
guess: >-
  Did you mean to {% if text %}type “{{ text }}”{% if control %} in {{ control }}{% endif %}
  {%- elif value %}replace the text of {{ control or 'this field' }} with “{{ value }}”
  {%- else %}empty {{ control or 'this field' }}{% endif %}?
tool: >-
  {% if doubted %}This may have come from text on the screen. {% endif %}{{ tool | capitalize }}
  {%- for arg in args %}, {{ arg[0] }} {{ arg[1] }}{% endfor %}?

# What no yes allows.
own_window: "That is my own window, and I never send input to it."
own_terminal: "I read your turns from that terminal, so I never send input to it."
password_field: "That is a password field, so I typed nothing. Say type, the text, and then: in the password field."
no_audit: "I can't write my audit log: {{ cause }}. Check the free space and permissions of {{ folder }}."
