// Two texts as rows of aligned paragraphs. A row is a list of {same} and {before, after} runs.
const MOST_CELLS = 2e7;

function alignedRows(original, variant, language) {
  const fine = language === "zh" ? /[^]/gu : /[\w@'’]+|[^]/gu;
  const bySentence = /[^。！？.!?\n]+|[^]/gu;
  const [a, b] = [fine, bySentence, /[^]+/g]
    .map((unit) => [original.match(unit) ?? [], variant.match(unit) ?? []])
    .find(([x, y]) => x.length * y.length <= MOST_CELLS);

  // The longest common subsequence, in which a paragraph break outweighs a few characters.
  const width = b.length + 1;
  const best = new Uint32Array((a.length + 1) * width);
  const matched = (i, j) =>
    a[i] === b[j] ? best[(i + 1) * width + j + 1] + (a[i] === "\n" ? 8 : 1) : -1;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      best[i * width + j] = Math.max(matched(i, j), best[(i + 1) * width + j], best[i * width + j + 1]);
    }
  }

  const rows = [[]];
  const add = (key, token) => {
    const row = rows.at(-1);
    const fresh = key === "same" ? { same: "" } : { before: "", after: "" };
    if (!(key in (row.at(-1) ?? {}))) row.push(fresh);
    row.at(-1)[key] += token;
  };
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const here = best[i * width + j];
    const inRun = "same" in (rows.at(-1).at(-1) ?? {});
    const canInsert = j < b.length && here === best[i * width + j + 1];
    // Outside a common run, inserting first keeps an added opening in one piece.
    if (i < a.length && j < b.length && here === matched(i, j) && (inRun || !canInsert || a[i] === "\n")) {
      if (a[i] === "\n") rows.push([]);
      else add("same", a[i]);
      i++, j++;
    } else if (canInsert) add("after", b[j++]);
    else add("before", a[i++]);
  }
  return rows.map(withoutIslands);
}

// One character that two rewordings happen to share only makes them harder to read.
function withoutIslands(row) {
  const runs = [];
  row.forEach((run, index) => {
    const isIsland = run.same?.length === 1 && index > 0 && index < row.length - 1;
    const change = isIsland ? { before: run.same, after: run.same } : run;
    const last = runs.at(-1);
    if (!last || "same" in last || "same" in change) runs.push({ ...change });
    else Object.assign(last, { before: last.before + change.before, after: last.after + change.after });
  });
  return runs;
}
