"""The summary and `/sintesis`: parsing and wording only. All else is done through `sintesis.api`."""
