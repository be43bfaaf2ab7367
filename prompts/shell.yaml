# What Sayso says about shell commands.
ask: >-
  {% if files %}Delete
  {% if files.name %}{% if files.folders %}the folder {% endif %}{{ files.name }}
  {%- else %}{% if files.count %}{{ files.count }} file{% if files.count > 1 %}s{% endif %}{% endif %}
  {%- if files.count and files.folders %} and {% endif %}
  {%- if files.folders %}{{ files.folders }} folder{% if files.folders > 1 %}s{% endif %}{% endif %}{% endif %}
  {%- if files.place %} in {{ files.place }}{% endif %}?
  {% else %}
  {% if doubted %}This may have come from text on the screen.
  {% elif not findings %}This computer has no sandbox that I can use.{% endif %}
  {% for it in findings %}
  {% set part = 'This' if it.part == command else '“' ~ it.part ~ '”' %}
  {% if it.would %}{{ part }} would {{ it.would }}.
  {% elif it.rule == 'credentials' %}{{ part }} may hold credentials.
  {% elif it.rule == 'redirection' %}It would write to {{ part }}.
  {% elif it.rule == 'variable' %}It sets {{ part }}, which can change what it does.
  {% elif it.rule == 'unparsed' %}I can't tell what {{ 'this' if it.part in [command, '…'] else part }} does.
  {% else %}{{ part }} may change things.{% endif %}
  {% endfor %}
  Run “{{ command }}”?{% endif %}
forbidden: >-
  {% if rule == 'length' %}That command is over my limit of {{ part }} characters. Put it in a script.
  {%- else %}I never run that: it would {{ would or 'write straight to a disk' }}.{% endif %}
done: >-
  {% if barred %}It was kept out of {{ barred }} file{% if barred > 1 %}s{% endif %}.{% endif %}
  {% if files and not count %}Deleted.
  {% elif not count %}It ran, and printed nothing.
  {% else %}{% if cut %}It printed more than I keep. The start:
  {% elif count > lines | length %}{{ count }} lines. The first {{ lines | length }}:{% endif %}
  {{ lines | join('; ') }}{% endif %}
failed: >-
  {% if seconds %}It was still running after {{ seconds }} seconds, so I ended it.
  {% elif barred %}It was kept out of {{ barred }} file{% if barred > 1 %}s{% endif %}.
  {% if count > lines | length %}The first {{ lines | length }} of {{ count }} lines:{% else %}The rest:{% endif %}
  {% elif code %}It failed, with code {{ code }}.
  {% else %}It ran, but not all the files are gone.{% endif %}
  {{ lines | join('; ') }}
empty: "I heard no command. Say run the command, and then the command."
cannot_run: "I couldn't start bash: {{ cause }}. Check that it is installed."
files_changed: "Those files have changed since I asked, so I deleted nothing."
