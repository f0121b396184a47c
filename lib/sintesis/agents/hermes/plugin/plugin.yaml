name: sintesis
version: "2"
description: Adds /sintesis for its owner, and lets Sintesis Mingguan put one prompt to this Hermes's model. It adds no tool.
