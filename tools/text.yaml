tools:
  type_text:
    description: Type text at the caret in the front window, or at the end of a named field.
    parameters:
      text: { description: Exactly what to type., marks: true }
      field: { type: field, optional: true, description: The field to type in; by default the one with the focus. }
    phrases:
      - "(<type>|enter) [the (words|following [text])] {text}"
      - "(<type>|enter|put|insert) {text} (in|into|inside) {field}"
      - { say: "(<type>|enter|put) {text} (in|into) password (field|box)", with: { field: password } }
      - "insert (text|words|word) {text}"
      - "(<type>|enter|put) {text} (for|as) {field}"
      - "(in|into) {field} (<type>|enter|put) {text}"
    does: { type_text: { text: "{{ text }}", field: "{{ field }}" } }
    say:
      done: "I typed it."
      failed: "The text didn't arrive."
      unknown: >-
        {% if secret %}I typed it. A password can't be read back.
        {%- elif blind is defined and blind %}I sent the keys, but I can't read this window.
        {%- else %}I typed it, but it doesn't read back the same.{% endif %}
