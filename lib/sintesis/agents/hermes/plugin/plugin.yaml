name: sintesis
version: "1"
description: Lets Sintesis Mingguan put one prompt to this Hermes's model, with no tools, memory or saved session.
