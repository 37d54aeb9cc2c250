#!/bin/sh
# A refund, from first message to delivered effect, with nothing but curl and sed. The conversation is invented.
#
#   export HELDOVER_TOKEN=$(heldover tokens issue operator:app)
#   heldover serve &
#   sh examples/curl.sh http://127.0.0.1:7878
set -eu
api="${1:-http://127.0.0.1:7878}/v1/projects/-"

post() {
  curl --silent --show-error --fail-with-body --header "Authorization: Bearer $HELDOVER_TOKEN" --data @- "$api/$1"
  echo
}

echo "# Capture a conversation. Its rule comes into force."
post events <<'JSON'
{"branch": "order-1042", "session": "chat-1042", "messages": [
  {"role": "user", "content": "Refund order 1042, it arrived damaged. Never run `git push --force`."},
  {"role": "assistant", "content": "The courier's report confirms the damage."}
]}
JSON

echo "# Ask the guard about a tool call."
post guard <<'JSON'
{"branch": "order-1042", "tool": "Bash", "input": {"command": "git push --force"}}
JSON

echo "# Commit a fact and an effect that rests on it. Sending this id again returns the same receipt."
post propose <<'JSON'
{"id": "refund-1042", "branch": "order-1042", "operations": [
  {"op": "put", "id": "damaged", "kind": "fact", "text": "The parcel arrived damaged"},
  {"op": "schedule", "id": "pay-1042", "type": "refund", "text": "Refund order 1042",
   "payload": {"order": 1042, "cents": 4200}, "dependsOn": [{"entry": "damaged"}]}
]}
JSON

echo "# Work as an effect worker: claim, act with the effect's id as the idempotency key, and report."
lease=$(echo '{"types": ["refund"], "id": "pay-1042"}' | post claim | sed -n 's/.*"lease":"\([^"]*\)".*/\1/p')
if [ -z "$lease" ]; then
  echo "Nothing is due: it was paid before."
else
  post complete <<JSON
{"branch": "order-1042", "id": "pay-1042", "lease": "$lease", "outcome": "done", "result": {"refund": "re_1"}}
JSON
fi

echo "# The handoff that the next agent starts from."
echo '{"branch": "order-1042", "budget": 500}' | post handoff

echo "# Check the chain."
echo '{}' | post verify
