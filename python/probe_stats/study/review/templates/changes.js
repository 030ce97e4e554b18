// A text against its original, drawn for reading. Only unchanged text is ever folded away.
const REWORDED = 0.25; // of a paragraph, both cut and added, beyond which one column is unreadable
const CLAUSE = /[^。！？!?.，；,;]*[。！？!?.，；,;]+[”’"）)\s]*|[^]+/g;
const LONG = data.essay_language === "zh" ? 15 : 80; // characters, after which a comma ends a sentence too
const PIECE = /\n|[^\n]{1,8}/gu;
const isChange = (run) => !("same" in run);
const sizeOf = (runs, key) => runs.reduce((sum, run) => sum + (run[key]?.length ?? 0), 0);

// Each run gets its offsets: `from` in the original, and `at` in the text.
function placedRows(original, text) {
  let [from, at] = [-1, -1];
  return alignedRows(original, text).map((row) => {
    from++, at++;
    return row.map((run) => {
      const placed = { ...run, from, at };
      from += (run.same ?? run.before).length;
      at += (run.same ?? run.after).length;
      return placed;
    });
  });
}

// A change is drawn in short pieces, so that sight.js can tell which of them have been on screen.
function runNodes(run, keys) {
  const span = (words, className, dataset) => {
    const node = element("span", className, words);
    Object.assign(node.dataset, dataset);
    return node;
  };
  if (!isChange(run)) return [span(run.same, "", keys.includes("after") ? { at: run.at } : { near: run.at })];
  return keys.filter((key) => run[key]).map((key) => {
    const pieces = [...run[key].matchAll(PIECE)].map(({ 0: words, index }) =>
      span(words, words === "\n" ? "break" : "", {
        piece: `${key}:${run.from}:${index}:${words}`,
        ...(key === "after" ? { at: run.at + index } : { near: run.at }),
      }),
    );
    return element(key === "after" ? "ins" : "del", "", ...pieces);
  });
}

const drawn = (runs, ...keys) => element("div", "essay", ...runs.flatMap((run) => runNodes(run, keys)));
const sideBySide = (row) => element("div", "pair", drawn(row, "before"), drawn(row, "after"));
const fold = (words) => Object.assign(element("a", "fold", words), { title: say.unfold });

function changedParagraphs(rows) {
  const blocks = [];
  let folded = 0;
  for (const row of rows) {
    folded = row.some(isChange) ? 0 : folded + 1;
    if (folded > 1) blocks.pop();
    const swapped = Math.min(sizeOf(row, "before"), sizeOf(row, "after"));
    if (folded) blocks.push(fold(fill(say.folded, { n: folded })));
    else if (swapped > REWORDED * (sizeOf(row, "same") + swapped)) blocks.push(sideBySide(row));
    else blocks.push(drawn(row, "before", "after"));
  }
  return blocks;
}

function sentencesOf(row) {
  const sentences = [[]];
  for (const run of row) {
    const parts = isChange(run) ? [run] : [...run.same.matchAll(CLAUSE)].map((m) => ({ same: m[0], at: run.at + m.index }));
    for (const part of parts) {
      sentences.at(-1).push(part);
      const stop = part.same?.match(/([。！？!?.，；,;])[”’"）)\s]*$/)?.[1];
      if (stop && (!"，；,;".includes(stop) || sizeOf(sentences.at(-1), "same") >= LONG)) sentences.push([]);
    }
  }
  return sentences.filter((sentence) => sentence.length);
}

// An added paragraph runs on into the next sentence, which shows whether it fits there.
function changedSentences(rows) {
  const block = element("div", "essay");
  for (const row of rows) {
    for (const sentence of sentencesOf(row)) {
      if (sentence.some(isChange)) block.append(...drawn(sentence, "before", "after").childNodes);
      else if (block.lastChild?.className !== "fold") block.append(fold("…"));
    }
    if (block.lastChild && block.lastChild.className !== "fold") block.append(" ");
  }
  return [block];
}

function comparison(item, text, isWhole) {
  const rows = placedRows(item.original, text);
  if (!isWhole) return (item.scripted ? changedSentences : changedParagraphs)(rows);
  const headings = [say.original, text === item.text ? say.variant : say.edited];
  return [element("div", "pair headings", ...headings.map((words) => element("div", "", words))), ...rows.map(sideBySide)];
}
