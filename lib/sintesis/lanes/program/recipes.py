"""Ways to put a prompt to well-known programs, so that they use no tool and keep no copy. docs/lanes.md shows them."""

LLM = ["llm", "--no-log"]
OLLAMA = ["ollama", "run", "--nowordwrap", "--hidethinking"]  # and the model's name

# Checked against 2.1.358. Without the variable, a message that mentions @path would send that file too.
CLAUDE_CODE = [
    *("claude", "-p", "--tools", "", "--no-session-persistence", "--safe-mode", "--strict-mcp-config"),
    *("--settings", '{"env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}}'),
    *("--system-prompt", "Do as the message asks."),
]

# Checked against 0.177.3. The user's own configuration may add MCP servers, which are tools.
CODEX = [
    *("codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--ignore-user-config"),
    *("--disable", "shell_tool", "--disable", "multi_agent", "--disable", "view_image", "--disable", "goals"),
    *("--disable", "apps", "--disable", "plugins", "-c", "web_search=disabled", "-"),
]
