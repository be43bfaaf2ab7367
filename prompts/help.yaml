# The page that `sayso phrases` prints.
page: |
  # What to say

  `sayso phrases` prints this page from the files in `tools/`, with any tools of your own. Start with the wake phrase:
  "Harness, open the calculator". Each row gives the plainest wordings, and most take others too. A word in *italics* stands
  for your own words. During [dictation](dictation.md) a command needs no wake phrase, but one that takes any words may be
  taken for text, unless its row is marked •.

  ## Listening

  | Say | To |
  |---|---|
  | {{ orders.stop[:4] | join("; ") }} | Drop all work, questions and speech. It needs no wake phrase while Sayso is busy. |
  | {{ (orders.mute[:1] + orders.sleep[:1]) | join("; ") }} | Have Sayso ignore you until you wake it. |
  | {{ orders.wake[:2] | join("; ") }} | Wake it, or have it take everything that you say. |
  {% for topic in topics %}
  ## {{ topic.name | capitalize }}

  | Say | To | |
  |---|---|---|
  {% for tool in topic.tools -%}
  | {{ tool.phrases | join("; ") }} | {{ tool.description | replace("|", "\\|") }}
  {%- for values in tool.choices %}{% if values[0] in tool.phrases | join(" ") and values[1:] and values[1] not in tool.phrases | join(" ") %} For "{{ values[0] }}", also: {{ values[1:] | join(", ") }}.{% endif %}{% endfor %} | {{ "•" if tool.in_dictation else "" }} |
  {% endfor %}{% endfor %}
  ## Punctuation

  | Say | For |
  |---|---|
  {% for mark in marks -%}
  | {{ mark.say[0] }} | `{{ mark.write | replace("\n", "\\n") | replace("\t", "\\t") | replace("|", "\\|") }}` |
  {% endfor %}
