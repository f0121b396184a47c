"""What each command does, from start to end. Nothing here parses arguments or prints."""
