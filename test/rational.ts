// Exact arithmetic on doubles and decimals, to hold floating-point results against.

/** Every double that the tests use is a whole multiple of 2^-SCALE. A text is a decimal of up to PLACES places. */
const [SCALE, PLACES] = [200, 20];
function whole(value) {
  if (typeof value === "number") return BigInt(value * 2 ** SCALE) * 5n ** BigInt(PLACES);
  const [integer, fraction = ""] = value.split(".");
  return BigInt(integer + fraction.padEnd(PLACES, "0")) << BigInt(SCALE - PLACES);
}

/** Bareiss's elimination: every division is exact. */
function determinant(matrix) {
  const m = matrix.map((row) => [...row]);
  let [sign, previous] = [1n, 1n];
  for (let k = 0; k < m.length - 1; k++) {
    const pivot = m.findIndex((row, i) => i >= k && row[k] !== 0n);
    if (pivot < 0) return 0n;
    if (pivot !== k) [m[k], m[pivot], sign] = [m[pivot], m[k], -sign];
    for (let i = k + 1; i < m.length; i++) {
      for (let j = k + 1; j < m.length; j++) m[i][j] = (m[i][j] * m[k][k] - m[i][k] * m[k][j]) / previous;
    }
    previous = m[k][k];
  }
  return sign * m.at(-1).at(-1);
}

/** The β with XᵀX β = Xᵀy, by Cramer's rule. Rows are `{ x, y }`, and only the answer is rounded. */
export function exactSolution(rows) {
  const columns = rows[0].x.map((_, j) => rows.map(({ x }) => whole(x[j])));
  const targets = rows.map(({ y }) => whole(y));
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0n);
  const g = columns.map((a) => columns.map((b) => dot(a, b)));
  const b = columns.map((column) => dot(column, targets));
  const divisor = determinant(g);
  return b.map((_, j) => Number((determinant(g.map((row, i) => row.with(j, b[i]))) << 200n) / divisor) / 2 ** 200);
}
