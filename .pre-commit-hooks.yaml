- id: torchcompat-check
  name: torchcompat check
  description: Find what a later torch, or a later release of its companions, breaks in this code.
  entry: torchcompat check
  language: python
  types: [python]
  require_serial: true
