// The worker's copy of the student's files. What a script changes there is reported as soon as it closes the file,
// so that Stop loses none of it.

const HOME = "/files";
const LARGEST_FILE = 256 << 20;
const MOST_REPORTS_A_SECOND = 20;
const NO_SPACE = 51; // ENOSPC, as Emscripten numbers it
/** ml_file_replace writes such a file, and then renames it. */
const DRAFT = /\/\.[0-9a-f]{16}\.part$/;

export class Disk {
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {Set<string>} The files that the page has. */
  #reported = new Set();
  /** @type {Map<string, number[]>} When each file was last reported for being closed. */
  #closings = new Map();
  #FS;
  #report;

  /**
   * @param {any} FS Emscripten's file system.
   * @param {(path: string, bytes: Uint8Array | null) => void} report
   */
  constructor(FS, report) {
    this.#FS = FS;
    this.#report = report;
    FS.mkdirTree(HOME);
    FS.chdir(HOME);
    const { write, close, rename, unlink } = FS;
    FS.write = (/** @type {any} */ stream, /** @type {any[]} */ ...rest) => {
      if (stream.seekable && stream.position + rest[2] > LARGEST_FILE) throw new FS.ErrnoError(NO_SPACE);
      if (stream.seekable) this.#changed.add(stream.path);
      return write(stream, ...rest);
    };
    FS.close = (/** @type {any} */ stream) => {
      close(stream);
      if (stream.isWrite) this.#noteClosed(stream.path);
    };
    FS.rename = (/** @type {string} */ from, /** @type {string} */ to) => {
      const before = FS.lookupPath(from).path;
      rename(from, to);
      const after = FS.lookupPath(to).path;
      for (const inner of this.#filesUnder(after)) {
        this.#reportChange(after + inner);
        this.#reportChange(before + inner);
      }
    };
    FS.unlink = (/** @type {string} */ path) => {
      const whole = FS.lookupPath(path).path;
      unlink(path);
      this.#reportChange(whole);
    };
  }

  /** @param {[string, Uint8Array | null][]} files From the page, which is not told of them again. */
  receive(files) {
    const report = this.#report;
    this.#report = () => {};
    for (const [name, bytes] of files) {
      const path = `${HOME}/${name}`;
      try {
        this.#FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        if (bytes) this.#FS.writeFile(path, bytes, { canOwn: true });
        else this.#FS.unlink(path);
      } catch {
        // A script has put a folder where this file goes, or a file where its folder goes. The page keeps both.
      }
    }
    this.#report = report;
  }

  /** @param {string} folder */
  enter(folder) {
    this.#FS.mkdirTree(`${HOME}/${folder}`);
    this.#FS.chdir(`${HOME}/${folder}`);
  }

  /** @param {string} path A log that is opened for each of its lines is reported only a few times a second. */
  #noteClosed(path) {
    const now = performance.now();
    const recent = (this.#closings.get(path) ?? []).filter((time) => now - time < 1000);
    this.#changed.add(path);
    if (recent.length >= MOST_REPORTS_A_SECOND) return;
    this.#closings.set(path, [...recent, now]);
    this.#reportChange(path);
  }

  /** Reports the files that a script has left open, or has closed too often. */
  flush() {
    for (const path of this.#changed) this.#reportChange(path);
  }

  /**
   * @param {string} path
   * @returns {string[]} What follows the path in each file's own: "" for the file itself.
   */
  #filesUnder(path) {
    if (!this.#FS.isDir(this.#FS.stat(path).mode)) return [""];
    const names = /** @type {string[]} */ (this.#FS.readdir(path)).filter((name) => name !== "." && name !== "..");
    return names.flatMap((name) => this.#filesUnder(`${path}/${name}`).map((inner) => `/${name}${inner}`));
  }

  /** @param {string} path */
  #reportChange(path) {
    this.#changed.delete(path);
    if (!path.startsWith(`${HOME}/`) || DRAFT.test(path)) return;
    const name = path.slice(HOME.length + 1);
    const { exists, object } = this.#FS.analyzePath(path);
    if (exists && this.#FS.isFile(object.mode)) {
      this.#reported.add(name);
      this.#report(name, this.#FS.readFile(path));
    } else if (this.#reported.delete(name)) {
      this.#report(name, null);
    }
  }
}
