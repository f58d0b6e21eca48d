// Boxes on the drawing's grid, each as [x, y, width, height].

export const UNIT = 10;
export const SMALLEST = 3;
// How near an edge must come to another to be drawn to it.
const PULL = 1.6;

export const numbers = (text) => text.split(" ").map(Number);

const within = (value, low, high) => Math.min(Math.max(value, low), high);

// `others` are the boxes whose edges pull, and `size` is the sheet's width and height.
export function gridOf(others, size) {
  const edges = [0, 1].map((axis) => others.flatMap((box) => [box[axis], box[axis] + box[axis + 2]]));

  // The least shift that brings one of these values onto an edge, or else the first onto the grid.
  function shift(axis, values) {
    const shifts = values.flatMap((value) => edges[axis].map((edge) => edge - value));
    const [nearest] = shifts
      .filter((each) => Math.abs(each) <= PULL)
      .sort((a, b) => Math.abs(a) - Math.abs(b));
    return nearest ?? Math.round(values[0]) - values[0];
  }

  const snapped = (point) =>
    point.map((value, axis) => within(Math.round(value + shift(axis, [value])), 0, size[axis]));

  return {
    between(from, to) {
      const [one, other] = [snapped(from), snapped(to)];
      const lengths = [0, 1].map((axis) => Math.max(Math.abs(one[axis] - other[axis]), SMALLEST));
      return [Math.min(one[0], other[0]), Math.min(one[1], other[1]), ...lengths];
    },
    placed([x, y, ...lengths]) {
      const corner = [x, y].map((value, axis) => {
        const moved = Math.round(value + shift(axis, [value, value + lengths[axis]]));
        return within(moved, 0, Math.max(size[axis] - lengths[axis], 0));
      });
      return [...corner, ...lengths];
    },
  };
}

// A box that overlaps another, pushed out by the shortest way so that the two share a wall.
export function pushedOut(box, others) {
  const overlaps = (one, other) =>
    [0, 1].every((n) => one[n] < other[n] + other[n + 2] && other[n] < one[n] + one[n + 2]);
  const distance = (moved) => Math.abs(moved[0] - box[0]) + Math.abs(moved[1] - box[1]);
  const lines = [0, 1].map((n) => [
    box[n],
    ...others.flatMap((it) => [it[n] - box[n + 2], it[n] + it[n + 2]]),
  ]);
  const [xs, ys] = lines.map((line, n) =>
    [...new Set(line)].filter((at) => at >= 0 && Math.abs(at - box[n]) <= box[n + 2]),
  );
  const free = xs
    .flatMap((x) => ys.map((y) => [x, y, box[2], box[3]]))
    .filter((moved) => !others.some((other) => overlaps(moved, other)));
  return free.sort((a, b) => distance(a) - distance(b))[0] ?? box;
}

export function distanceTo([x, y], [left, top, width, height]) {
  return Math.hypot(x - within(x, left, left + width), y - within(y, top, top + height));
}
