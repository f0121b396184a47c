"""The questions that we put to a model, and the queue that gets them answered."""
