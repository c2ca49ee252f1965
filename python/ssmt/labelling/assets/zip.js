// Browsers allow one download a click, so the files go in one ZIP archive, which also keeps them parallel.

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

const uint16 = (number) => [number & 0xff, (number >>> 8) & 0xff];
const uint32 = (number) => [...uint16(number), ...uint16(number >>> 16)];
const bytesOf = (...fields) => Uint8Array.from(fields.flat());

function dosTimestamp(date) {
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return [...uint16(time), ...uint16(day)];
}

/** An uncompressed archive of `texts`, an object whose keys are file names in ASCII. */
function zip(texts) {
  const [version, flags, method] = [uint16(10), uint16(0), uint16(0)];
  const files = [];
  const directory = [];
  for (const entry of Object.entries(texts)) {
    const [name, data] = entry.map((text) => new TextEncoder().encode(text));
    const sizes = [uint32(data.length), uint32(data.length), uint16(name.length), uint16(0)].flat();
    const shared = [version, flags, method, dosTimestamp(new Date()), uint32(crc32(data)), sizes].flat();
    const noCommentDiskOrAttributes = Array(10).fill(0);
    const offset = uint32(new Blob(files).size);
    directory.push(bytesOf(uint32(0x02014b50), version, shared, noCommentDiskOrAttributes, offset), name);
    files.push(bytesOf(uint32(0x04034b50), shared), name, data);
  }
  const count = uint16(Object.keys(texts).length);
  const [size, start] = [directory, files].map((parts) => uint32(new Blob(parts).size));
  const end = bytesOf(uint32(0x06054b50), uint16(0), uint16(0), count, count, size, start, uint16(0));
  return new Blob([...files, ...directory, end], { type: "application/zip" });
}
