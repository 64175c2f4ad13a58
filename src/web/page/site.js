// The site's own data. The host is asked each time whether it has changed, so that a new handout shows at once.

/** @param {string} path */
export async function fetchJson(path) {
  const response = await fetch(path, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${response.statusText}`);
  return response.json();
}
