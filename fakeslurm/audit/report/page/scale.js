// Where a time stands on the chart. A wait that dwarfs all else is folded, so that seconds show beside days.

const STEPS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30],
  ...[1, 2, 5, 10, 20, 30, 60, 120, 180, 360, 720].map((minutes) => 60 * minutes),
];
const FOLDING = { shortest: 120, ratio: 5, most: 8, leastRest: 10 };

const roundStep = (least) => STEPS.find((step) => step >= least) ?? Math.ceil(least / 86400) * 86400;

// The most waits between these events of which each is far longer than all that is not folded.
function longWaits(from, to, events) {
  const times = [from, ...events.filter((time) => time > from && time < to).sort((a, b) => a - b), to];
  const gaps = times.slice(1).map((end, index) => ({ start: times[index], end }));
  const longest = gaps.sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, FOLDING.most);
  let rest = to - from, folds = [];
  for (const [index, { start, end }] of longest.entries()) {
    rest -= end - start;
    const least = Math.max(FOLDING.shortest, FOLDING.ratio * Math.max(rest, FOLDING.leastRest));
    if (end - start >= least && rest > 0.1) folds = longest.slice(0, index + 1);
  }
  return folds.sort((a, b) => a.start - b.start);
}

// Stretches of time, each with its place as a share of the width. So is `margin`, which follows `to`.
class Scale {
  constructor(from, to, folds, margin) {
    const room = 1 - margin, foldWidth = room * Math.min(0.14, 0.45 / folds.length);
    const unfolded = folds.reduce((rest, { start, end }) => rest - (end - start), to - from);
    const pace = (room - foldWidth * folds.length) / unfolded;
    const edges = [from, ...folds.flatMap(({ start, end }) => [start, end]), to];
    let left = 0;
    const stretches = edges.slice(1).map((end, index) => {
      const start = edges[index], folded = index % 2 === 1, width = folded ? foldWidth : (end - start) * pace;
      return { start, end, folded, width, left: (left += width) - width };
    });
    stretches.push({ start: to, end: to + margin / pace, width: margin, left });
    Object.assign(this, { from, to: stretches.at(-1).end, stretches: stretches.filter((each) => each.width > 0) });
  }

  place(time) {
    const { start, end, left, width } = this.stretches.find((each) => time <= each.end) ?? this.stretches.at(-1);
    return left + width * clamp((time - start) / (end - start), 0, 1);
  }

  time(place) {
    const { start, end, left, width } = this.stretches.findLast((each) => place >= each.left) ?? this.stretches[0];
    return start + ((end - start) * (place - left)) / width;
  }
}
