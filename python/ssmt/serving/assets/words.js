// Finds the words that the model has rated in a text that may since have been edited.

// The model's confidence in a word is low if it is under this.
const DOUBTFUL = 0.35;
const LETTER = /[\p{L}\p{M}\p{N}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

// The server counts code points, and JavaScript counts UTF-16 units.
export const toUnits = (text, offset) => [...text].slice(0, offset).join("").length;
export const toCodePoints = (text, offset) => [...text.slice(0, offset)].length;

const isLetter = (text, at) => LETTER.test(text[at] ?? " ");

// Where `word` starts in `text`. A side that was joined to a letter, as in Chinese, need not be free.
function occurrences(text, word, joinedBefore, joinedAfter) {
  const found = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const isFreeBefore = joinedBefore || !isLetter(text, at - 1);
    if (isFreeBefore && (joinedAfter || !isLetter(text, at + word.length))) found.push(at);
  }
  return found;
}

// A word's nth occurrence in the rated translation is taken to be its nth occurrence in `text`.
export function locate(rated, text) {
  if (!rated) return [];
  const original = rated.translatedText;
  const offsets = [0];
  for (const character of original) offsets.push(offsets.at(-1) + character.length);
  return rated.words.flatMap(({ start, end, confidence, source }) => {
    const [from, to] = [offsets[start], offsets[end]];
    const word = original.slice(from, to);
    if (!word) return [];
    const joints = [isLetter(original, from - 1), isLetter(original, to)];
    const at = occurrences(text, word, ...joints)[occurrences(original, word, ...joints).indexOf(from)];
    return at === undefined ? [] : [{ start: at, end: at + word.length, doubtful: confidence < DOUBTFUL, source }];
  });
}

// The word at the cursor, widened to its neighbours that translate the same source.
export function phraseAt(words, cursor) {
  let first = words.findLastIndex(({ start, end, source }) => source && start <= cursor && cursor <= end);
  if (first < 0) return null;
  const { source } = words[first];
  const shares = (index) => String(words[index]?.source) === String(source);
  let last = first;
  while (shares(first - 1)) first--;
  while (shares(last + 1)) last++;
  return { start: words[first].start, end: words[last].end, source };
}

// The start of `text`, up to the end of its first word.
export function firstWord(text) {
  const spaced = text.match(/^\s*\S+/)?.[0] ?? text;
  if (!/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(spaced)) return spaced;
  const word = [...segmenter.segment(spaced)].find(({ isWordLike }) => isWordLike);
  return word ? spaced.slice(0, word.index + word.segment.length) : spaced;
}

// The spans of the words in `text` that `other` lacks.
export function differences(text, other) {
  const shared = new Set([...segmenter.segment(other)].map(({ segment }) => segment));
  return [...segmenter.segment(text)]
    .filter(({ segment }) => segment.trim() && !shared.has(segment))
    .map(({ index, segment }) => ({ start: index, end: index + segment.length }));
}
