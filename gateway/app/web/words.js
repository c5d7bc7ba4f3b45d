// Compares two texts word by word.

// Scripts that are written without spaces are compared by the character.
const wordPattern = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+|\p{RGI_Emoji}|[^]/gv;

// Returns runs in order, each either {same} or {removed, added}. The gateway bounds
// the texts, so the table of longest common subsequences stays small.
function compareWords(oldText, newText) {
  const [a, b] = [oldText, newText].map((text) => text.match(wordPattern) ?? []);
  // A shared word counts for more than a shared space.
  const weight = (word) => (word.trim() ? 4 : 1);
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + weight(a[i]) : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      if (runs.at(-1)?.same === undefined) runs.push({ same: "" });
      runs.at(-1).same += a[i++];
      j++;
      continue;
    }
    const change = openChange(runs);
    if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) change.removed += a[i++];
    else change.added += b[j++];
  }
  return runs;
}

// Returns the run that the next changed word belongs to. Changes with only a space
// between them read better as one phrase.
function openChange(runs) {
  if (runs.length > 1 && runs.at(-1).same === " ") {
    runs.pop();
    runs.at(-1).removed += " ";
    runs.at(-1).added += " ";
  }
  if (runs.at(-1)?.added === undefined) runs.push({ removed: "", added: "" });
  return runs.at(-1);
}

