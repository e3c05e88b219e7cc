// The same Math.random on every load. `crypto` is left alone: its ids and keys may reach a real backend.

export function seedRandom() {
  let state = 0x2545f491;
  // A Weyl sequence, scrambled.
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (again ^ (again >>> 16)) >>> 0;
  };
  Math.random = () => next() / 2 ** 32;
}
