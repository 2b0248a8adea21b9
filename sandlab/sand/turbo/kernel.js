// The loop of kernel.py, for a browser. It reads the same cells and tables (layout.py), and stops
// in the same places. It is a plain script, which needs nothing else:
//     new Function(`${source}; return turboKernel`)()

// oxlint-disable-next-line no-unused-vars -- Other scripts use it.
const turboKernel = (() => {
  const FINISHED = 0, NEEDS_RULE = 1, NEEDS_AGEING = 2;
  const UNKNOWN = 0, NOTHING = 1, SKIP = 2, FLAVOR = 3, DICE = 4, WRITE = 6;
  const FLAVOR_BITS = 8, FLAVOR_MASK = 255, KIND_BITS = 3, KIND_MASK = 7, DIGIT_MASK = 127;
  const { imul } = Math;

  /**
   * 30 random bits from the halves of a key. kernel.py's dice multiply 64-bit numbers, which would
   * double the time of a tick here. So one seed gives one world, but not the one that Numba gives.
   * @type {(high: number, low: number) => number}
   */
  const mix = (high, low) => {
    low = imul(low ^ low >>> 16, 0x21f0aaad) ^ high;
    low = imul(low ^ low >>> 15, 0x735a2d97);
    return imul(low ^ low >>> 15, 0x2c1b3c6d) >>> 2;
  };

  /** @type {(key: number | bigint) => [high: number, low: number]} */
  const halves = (key) => [Number(BigInt(key) >> 32n) | 0, Number(BigInt(key) & 0xffffffffn) | 0];

  /** @type {(key: number | bigint, salt: number) => number} */
  const roll = (key, salt) => {
    const [high, low] = halves(key);
    return mix(high + (salt << 22) | 0, low);
  };

  /**
   * Take turns from `here` on, until a case is not in the tables.
   * @param {Int32Array} cells
   * @param {Int32Array} table
   * @param {Int32Array} aged
   * @param {Int32Array} spare Room for as many cells as one turn can change.
   * @param {number} here
   * @param {number} end
   * @param {number | bigint} key
   * @param {number} idle A cell that is known to do nothing, or 0.
   * @returns {[why: number, where: number]}
   */
  function sweep(cells, table, aged, spare, here, end, key, idle) {
    const [high, low] = halves(key);
    const stop = turns(cells, table, aged, spare, here, end, high, low, idle);
    return [stop & 3, stop >> 2];
  }

  /**
   * Each `| 0` tells the browser that a number is a 32-bit integer, so it compiles tighter code.
   * @type {(cells: Int32Array, table: Int32Array, aged: Int32Array, spare: Int32Array,
   *   here: number, end: number, high: number, low: number, idle: number) => number}
   */
  const turns = (cells, table, aged, spare, here, end, high, low, idle) => {
    here |= 0; end |= 0; high |= 0; low |= 0; idle |= 0;
    for (; ; here++) {
      let cell = cells[here];
      while (cell === idle) cell = cells[++here]; // No test for the end: a wall stops this.
      if (here >= end) return end << 2 | FINISHED;
      let link = table[cell & FLAVOR_MASK];
      while (link > SKIP) {
        const node = link >> KIND_BITS, kind = link & KIND_MASK;
        if (kind === FLAVOR) {
          link = table[node + 1 + (cells[here + table[node]] & FLAVOR_MASK)];
        } else if (kind === DICE) {
          const sum = low + here | 0, carry = (low & ~sum) >>> 31;
          const under = ~mix(high + carry + (table[node] << 22) | 0, sum);
          // Counting sign bits spares the processor guesses that it would often get wrong.
          const passed = (table[node + 1] + under >>> 31) + (table[node + 2] + under >>> 31);
          link = table[node + 4 + passed + (table[node + 3] + under >>> 31)];
        } else if (kind === WRITE) {
          // Read all before writing any, or a swap would lose a particle.
          const count = table[node];
          for (let n = 0, at = node; n < count; n++, at += 4) {
            spare[n] = cells[here + table[at + 2]] & table[at + 3] | table[at + 4];
          }
          for (let n = 0; n < count; n++) cells[here + table[node + 4 * n + 1]] = spare[n];
          cell = cells[here];
          link = NOTHING;
        } else {
          link = table[node + 2 + (cells[here + table[node]] >> table[node + 1] & DIGIT_MASK)];
        }
      }
      if (link === NOTHING) {
        const older = aged[cell >> FLAVOR_BITS];
        if (older === UNKNOWN) return here << 2 | NEEDS_AGEING;
        cells[here] = older;
      } else if (link === UNKNOWN) {
        return here << 2 | NEEDS_RULE;
      }
    }
  };

  return { FINISHED, NEEDS_RULE, NEEDS_AGEING, roll, sweep };
})();
