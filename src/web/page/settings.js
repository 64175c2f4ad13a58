// Small things that the page remembers. Several courses may share a host, so each site has names of its own.

export const SITE = `moonlab:${new URL(".", location.href).pathname}`;

/**
 * @param {string} name
 * @returns {any} Null when it was never set, or the browser refuses all storage.
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(SITE + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Null forgets it.
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(SITE + name);
    else localStorage.setItem(SITE + name, JSON.stringify(value));
  } catch {
    // The page works without its settings, and the store warns when files cannot be kept.
  }
}
