// A refund is approved on a fact and paid. The fact turns out wrong: the ledger holds the follow-up,
// sends the payment to review, and undoes it. The order is made up, and the payment service runs here on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openLedger } from "heldover";

const transfers = new Map();
const bank = createServer(async (request, response) => {
  const key = request.headers["idempotency-key"];
  const { cents } = await json(request);
  if (!transfers.has(key)) transfers.set(key, { transfer: `tr_${transfers.size + 1}`, cents });
  response.end(JSON.stringify(transfers.get(key)));
}).listen(0, "127.0.0.1");
await once(bank, "listening");
const paidOut = () => `${[...transfers.values()].reduce((sum, { cents }) => sum + cents, 0) / 100} EUR`;

const handlers = {
  transfer: {
    idempotent: true,
    async run(payload, { key, signal }) {
      const request = { method: "POST", headers: { "idempotency-key": key }, body: JSON.stringify(payload), signal };
      const response = await fetch(`http://127.0.0.1:${bank.address().port}/transfers`, request);
      if (!response.ok) throw new Error(`The bank answered ${response.status}`);
      return response.json();
    },
  },
  email: (payload) => console.log(`Sent: ${payload.subject}`),
};

const ledger = await openLedger(process.argv[2] ?? ":memory:");
const order = ledger.branch("order-1042");

const damaged = await order.fact("The parcel arrived damaged", { source: "courier report 77" });
const approval = await order.decision("Refund the order in full", { dependsOn: [damaged] });
const refund = {
  text: "Pay 310 EUR",
  compensation: { type: "transfer", payload: { cents: -31000 }, text: "Take it back" },
};
const payment = await order.schedule("transfer", { cents: 31000 }, { ...refund, dependsOn: [approval] });
await order.schedule(
  "email",
  { subject: "How was your refund?" },
  { text: "Follow up by email", dependsOn: [payment] },
);

await ledger.dispatch({ transfer: handlers.transfer });
console.log(`Paid out: ${paidOut()}`);

const impact = await order.retract(damaged, "The report was for another parcel");
console.log(`Retracted: ${damaged.text}`);
for (const entry of impact.suspect) console.log(`  suspect: ${entry.text}`);
for (const effect of impact.held) console.log(`  held: ${effect.text}`);
for (const effect of impact.needsReview) console.log(`  needs review: ${effect.text}`);

await order.review(approval, "cancel");
for (const effect of impact.held) await order.review(effect, "cancel");
await order.review(payment, "compensate");
await ledger.dispatch(handlers);

console.log("After review:");
for (const effect of await order.effects()) console.log(`  ${effect.state}: ${effect.text}`);
console.log(`Paid out: ${paidOut()}`);
console.log(`Verified: ${(await ledger.verify()).reached.join(", ")}`);

await ledger.close();
bank.close();
