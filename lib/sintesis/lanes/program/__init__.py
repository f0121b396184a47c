"""Running a program on the prompt, in a worker that outlives our command."""
