# The pinned Claude Code and Codex, which `npm test` runs against a scripted model.
node test/hosts/install.mjs claude-code codex
