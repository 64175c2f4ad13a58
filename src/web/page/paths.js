// The names and the contents of the student's files.

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} path */
export const endingOf = (path) => /\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? "";

/** @param {string} text */
export const bytesOf = (text) => new TextEncoder().encode(text);

const LARGEST_TEXT = 2 << 20;

/**
 * @param {Uint8Array} bytes
 * @returns {string | null} Null for what the editor would spoil or choke on.
 */
export function textOf(bytes) {
  if (bytes.length > LARGEST_TEXT || bytes.includes(0)) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/**
 * @param {Uint8Array} a
 * @param {Uint8Array} b
 */
export const sameBytes = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/**
 * The path, or else the first of name-2.lua, name-3.lua and so on that is free.
 * @param {string} path
 * @param {(path: string) => boolean} isTaken
 */
export function freePath(path, isTaken) {
  let free = path;
  for (let n = 2; isTaken(free); n++) free = path.replace(/(\.[^./]*)?$/, `-${n}$1`);
  return free;
}
