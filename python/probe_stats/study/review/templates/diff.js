// The twin of `runs` in core/diff.py, which gives the rules. A test holds the two equal.
const TOKENS = [/[A-Za-z0-9@'’]+ ?|[^]/gu, /[^。！？.!?\n]+|[^]/gu, /[^]+/g];
const MOST_PAIRS = 2e7;

// Each shared stretch as its start in `a`, its start in `b` and its size.
function sharedBlocks(a, b) {
  const places = new Map(b.map((token) => [token, []]));
  b.forEach((token, j) => places.get(token).push(j));
  const within = (aStart, aEnd, bStart, bEnd) => {
    let [x, y, size] = [0, 0, 0];
    let ending = new Map(); // the size of the stretch that ends at each place in `b`
    for (let i = aStart; i < aEnd; i++) {
      const next = new Map();
      for (const j of places.get(a[i]) ?? []) {
        if (j < bStart || j >= bEnd) continue;
        const n = (ending.get(j - 1) ?? 0) + 1;
        next.set(j, n);
        if (n > size) [x, y, size] = [i - n + 1, j - n + 1, n];
      }
      ending = next;
    }
    return size ? [...within(aStart, x, bStart, y), [x, y, size], ...within(x + size, aEnd, y + size, bEnd)] : [];
  };
  return [...within(0, a.length, 0, b.length), [a.length, b.length, 0]];
}

function* runsOf(original, text) {
  const [olds, news] = [original, text].map((whole) => whole.split(/(\n)/));
  const pairs = olds.length === news.length ? olds.map((old, n) => [old, news[n]]) : [[original, text]];
  for (const pair of pairs) {
    const token = TOKENS.find((one) => (pair[0].match(one)?.length ?? 0) * (pair[1].match(one)?.length ?? 0) <= MOST_PAIRS);
    const [a, b] = pair.map((part) => part.match(token) ?? []);
    let [i, j] = [0, 0];
    for (const [x, y, size] of sharedBlocks(a, b)) {
      const atAnEnd = x + y === 0 || (x === a.length - 1 && y === b.length - 1);
      if (size === 1 && !atAnEnd && a[x] !== "\n") continue;
      const same = a.slice(x, x + size).join("");
      if (x > i || y > j) yield [a.slice(i, x).join(""), b.slice(j, y).join("")];
      if (size) yield [same, same];
      [i, j] = [x + size, y + size];
    }
  }
}

// Two texts as rows of aligned paragraphs. A row is a list of {same} and {before, after} runs.
function alignedRows(original, text) {
  const rows = [[]];
  for (const [before, after] of runsOf(original, text)) {
    if (before !== after) rows.at(-1).push({ before, after });
    else before.split("\n").forEach((same, n) => (n && rows.push([]), same && rows.at(-1).push({ same })));
  }
  return rows;
}
