// Writing a zip, with no compression. The page does it, so that it works even if Python does not.

const CRC = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const VERSION = 20;
const UTF8_NAMES = 0x800;

/** @param {Uint8Array} bytes */
const checksum = (bytes) => ~bytes.reduce((sum, byte) => CRC[(sum ^ byte) & 255] ^ (sum >>> 8), -1);

/** Numbers as little-endian bytes. @param {2 | 4} size @param {number[]} numbers */
const little = (size, ...numbers) => numbers.flatMap((n) => [n, n >> 8, n >> 16, n >> 24].slice(0, size));

/** @param {{name: string, bytes: Uint8Array<ArrayBuffer>, time: Date}[]} files */
export function zip(files) {
  const [bodies, index] = /** @type {Uint8Array<ArrayBuffer>[][]} */ ([[], []]);
  let offset = 0;
  for (const { name, bytes, time } of files) {
    const path = new TextEncoder().encode(name);
    const clock = (time.getHours() << 11) | (time.getMinutes() << 5) | (time.getSeconds() >> 1);
    const day = ((time.getFullYear() - 1980) << 9) | ((time.getMonth() + 1) << 5) | time.getDate();
    const about = [
      ...little(2, VERSION, UTF8_NAMES, 0, clock, day),
      ...little(4, checksum(bytes), bytes.length, bytes.length),
      ...little(2, path.length, 0),
    ];
    const header = Uint8Array.from([...little(4, 0x04034b50), ...about, ...path]);
    const place = [...little(2, 0, 0, 0), ...little(4, 0, offset)];
    index.push(Uint8Array.from([...little(4, 0x02014b50), ...little(2, VERSION), ...about, ...place, ...path]));
    bodies.push(header, bytes);
    offset += header.length + bytes.length;
  }
  const size = index.reduce((sum, entry) => sum + entry.length, 0);
  const counts = little(2, 0, 0, files.length, files.length);
  const end = Uint8Array.from([...little(4, 0x06054b50), ...counts, ...little(4, size, offset), 0, 0]);
  return new Blob([...bodies, ...index, end], { type: "application/zip" });
}
