// A model's links against gold marks. It is worked out here, since the marks can be corrected on the page.

/** The verdict on each link that either has. */
function verdicts(links, marks) {
  const unlinked = Object.entries(marks).map(([name, mark]) => [name, mark === "sure" ? "missed" : "optional"]);
  const linked = links.map((name) => [name, marks[name] ? "correct" : "wrong"]);
  return Object.fromEntries([...unlinked, ...linked]);
}

/** AER in percent, from counts that are summed over `compared`, a list of [links, marks]. */
function scores(compared) {
  const counts = { correct: 0, wrong: 0, missed: 0, optional: 0 };
  let sure = 0;
  for (const [links, marks] of compared) {
    for (const verdict of Object.values(verdicts(links, marks))) counts[verdict]++;
    sure += Object.values(marks).filter((mark) => mark === "sure").length;
  }
  const { correct, wrong, missed } = counts;
  return { aer: (100 * (wrong + missed)) / (correct + wrong + sure || 1), correct, wrong, missed };
}
