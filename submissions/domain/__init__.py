"""The rules, as plain functions that pages, the API, tasks and commands all call."""
