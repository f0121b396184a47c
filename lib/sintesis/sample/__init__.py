"""An invented week, for the demo."""
