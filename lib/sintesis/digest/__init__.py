"""From a week's messages to what a model is shown: redaction, selection and caps."""
