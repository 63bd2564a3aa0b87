# The adapter for other vendors' models is 825 of the 1,350 modules that DSH loads, and the tests have only the mock.
- id: llm-pi-ai
  disabled: true
