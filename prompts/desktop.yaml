# Why the desktop could not be read or driven. Each names the cause and the cure.
no_display: "I can't reach a display: {{ cause }}. Start me inside your desktop session, and on Linux with DISPLAY set."
wayland: "This is a Wayland session, where I can't send keys or clicks. Log out, and choose an X11 or Xorg session."
no_accessibility_bus: >-
  I can't reach the accessibility bus: {{ cause }}. Install at-spi2-core, and log in again.
not_permitted: >-
  I don't have the {{ permission }} permission. Allow Sayso under System Settings, Privacy and Security, {{ permission }}.
hung: "{{ app }} is not responding. Wait a moment and ask again, or switch to another app."
opaque: >-
  {{ app }} doesn't show me its controls. You can say show grid, type, or press and a key.
  Or turn on its accessibility support and restart it.
no_window: "No window is in front. Open an app first."
locked: "The screen is locked, so I sent nothing. Unlock it first."
gone: "That is no longer on the screen."
changed: "The screen changed, so I stopped."
covered: "Something is covering that. Deal with the window in front first."
unsupported: "That control doesn't take that."
halted: "Stopped."
failed: "The desktop refused: {{ cause }}."
