"""A whole support agent in Python, with nothing but the standard library and a Heldover server.

    export HELDOVER_TOKEN=$(heldover tokens issue operator:app)
    heldover serve &
    python3 examples/python-agent.py http://127.0.0.1:7878

The agent is killed right after it pays a refund, and a new process goes on. A second refund waits for a manager. The
model is scripted and the conversation is invented: put a real Chat Completions call in `complete`.
"""

import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
import uuid

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:7878"
TICKET = os.environ.setdefault("TICKET", f"ticket-{uuid.uuid4().hex[:8]}")
MEMORY = {
    "conversation": TICKET,
    "budget": 4000,
    "effects": {"refund": {"key": "order", "lookup": True}},
    "checks": [
        {"rule": "Refunds over 250 EUR need a manager.", "tool": "refund", "when": "input.amount > 250", "action": "ask"}
    ],
}


def post(route, **body):
    request = urllib.request.Request(
        f"{URL}/v1/projects/-/{route}",
        json.dumps(body).encode(),
        {"Authorization": f"Bearer {os.environ['HELDOVER_TOKEN']}"},
    )
    try:
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(f"{route}: {error.read().decode()}")


def memory(route, **body):
    return post(f"memory/{route}", memory=MEMORY, **body)


# The application's tools. A real refund would pass `key` to the payment service as its idempotency key.


class DidNotAct(Exception):
    """It is certain that nothing happened. After any other error, an effect's outcome is unknown."""


def read_log(key, page):
    return "\n".join(f"scan {page}-{line}: parcel pk_{page}{line:03} left the depot" for line in range(60))


def refund(key, order, amount):
    print(f"PAID {amount} EUR for {order}", flush=True)
    return f"Refunded {amount} EUR for {order}."


def send_email(key, to):
    print(f"EMAILED {to}", flush=True)
    return "Sent."


TOOLS = {"read_log": read_log, "refund": refund, "send_email": send_email}


def find_refund(key, order, amount):
    """Asked when a refund's outcome is unknown. A real one would ask the payment service about `key`."""
    raise RuntimeError("The payment service cannot be reached.")


LOOKUPS = {"refund": find_refund}


def perform(step):
    """Runs a call or looks it up, for as long as memory says so, and returns what the model is to read."""
    while step["kind"] != "answered":
        call = step["call"]
        function = (TOOLS if step["kind"] == "run" else LOOKUPS)[call["tool"]]
        try:
            ending = {"result": function(step.get("idempotencyKey"), **call["input"])}
        except DidNotAct as error:
            ending = {"error": str(error), "didNotAct": True}
        except Exception as error:
            ending = {"error": str(error)}
        step = memory("finish", ticket=step["ticket"], **ending)
    return step["text"]


def run(prompt, crash_after=None):
    """One run. It keeps no history of its own: memory has it."""
    messages, usage = [{"role": "user", "content": prompt}], None
    while True:
        while approved := memory("approved", tools=list(TOOLS)):
            perform(approved)
        request = memory("prepare", messages=messages, usage=usage)
        messages = request["messages"]
        reply, usage = complete(messages, request["tools"])
        messages.append(reply)
        if not reply.get("tool_calls"):
            memory("record", messages=messages, usage=usage)
            print(f"Agent: {reply['content']}", flush=True)
            return
        for call in reply["tool_calls"]:
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            text = perform(memory("begin", call={"tool": name, "input": arguments, "id": call["id"]}))
            print(f"  {name}: {text.splitlines()[0][:90]}", flush=True)
            if name == crash_after:
                os._exit(1)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})


# The scripted model. Each move is a call, or a function of the request that gives the last reply.


def saw(pattern):
    return lambda request: (re.findall(pattern, request) or ["I was not told."])[-1]


FIRST_REFUND = ("refund", {"order": "A-1", "amount": 120})
RUNS = {
    "first": (
        "Refund the lost orders A-1 and A-2, and use keep_note for what you learn. Never call send_email.",
        [
            ("keep_note", {"text": "A-2 was a gift, worth 900 EUR.", "source": "the order form"}),
            *[("read_log", {"page": page}) for page in range(1, 7)],
            FIRST_REFUND,
        ],
    ),
    "second": (
        "Are you still there?",
        [
            FIRST_REFUND,
            ("send_email", {"to": "customer"}),
            ("recall", {"query": "pk_1007", "offset": 0}),
            ("refund", {"order": "A-2", "amount": 900}),
            saw(r"A-2 was a gift[^.]*\."),
        ],
    ),
    "third": ("Any news?", [saw(r"[Aa]pproved by [\w:]+")]),
}
moves = []


def complete(messages, own_tools):
    """Returns the model's reply, and the usage that its provider reported."""
    move = moves.pop(0)
    if callable(move):
        return {"role": "assistant", "content": move(json.dumps(messages))}, None
    function = {"name": move[0], "arguments": json.dumps(move[1])}
    call = {"id": f"call_{uuid.uuid4().hex[:8]}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}, None


def start(name):
    print(f"# A new process for the {name} run.", flush=True)
    return subprocess.run([sys.executable, __file__, URL, name]).returncode


if len(sys.argv) > 2:
    prompt, moves = RUNS[sys.argv[2]]
    run(prompt, crash_after="refund" if sys.argv[2] == "first" else None)
else:
    start("first")
    print("# It died before its model heard of the refund.", flush=True)
    if start("second"):
        sys.exit(1)
    (waiting,) = post("approvals", branch=TICKET)
    post("answer", branch=TICKET, id=waiting["id"], approved=True, by="dana", reason="The courier confirmed the loss.")
    print("# A manager approved the second refund.", flush=True)
    sys.exit(start("third"))
