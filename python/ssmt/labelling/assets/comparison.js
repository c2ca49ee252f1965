// Compares a model's links with the gold links. This runs in the page, where gold links can be corrected.

/** Classifies each model or gold link as correct, wrong, missed and so on. */
function outcomes(links, marks) {
  const unlinked = Object.entries(marks).map(([name, mark]) => [name, mark === "sure" ? "missed" : "optional"]);
  const linked = links.map((name) => [name, marks[name] ? "correct" : "wrong"]);
  return Object.fromEntries([...unlinked, ...linked]);
}

/** AER in percent, from counts that are summed over `compared`, a list of [links, marks]. */
function scores(compared) {
  const counts = { correct: 0, wrong: 0, missed: 0, optional: 0 };
  let sure = 0;
  for (const [links, marks] of compared) {
    for (const outcome of Object.values(outcomes(links, marks))) counts[outcome]++;
    sure += Object.values(marks).filter((mark) => mark === "sure").length;
  }
  const { correct, wrong, missed } = counts;
  return { aer: (100 * (wrong + missed)) / (correct + wrong + sure || 1), correct, wrong, missed };
}
