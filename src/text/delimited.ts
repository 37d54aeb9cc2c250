/**
 * The cells of one CSV record (RFC 4180), or undefined while a quoted cell is still open. A quote inside an unquoted
 * cell is text, as it is to a spreadsheet.
 */
export function splitRecord(record: string, delimiter: string): string[] | undefined {
  if (!record.includes('"')) return record.split(delimiter);
  const cells: string[] = [];
  for (let at = 0; at <= record.length; ) {
    let quoted = "";
    let open = at;
    while (record[open] === " " && delimiter !== " ") open++;
    if (record[open] === '"') {
      let close = record.indexOf('"', open + 1);
      while (close >= 0 && record[close + 1] === '"') close = record.indexOf('"', close + 2);
      if (close < 0) return undefined;
      quoted = record.slice(open + 1, close).replaceAll('""', '"');
      at = close + 1;
    }
    const next = record.indexOf(delimiter, at);
    const end = next < 0 ? record.length : next;
    cells.push(quoted + record.slice(at, end));
    at = end + 1;
  }
  return cells;
}
