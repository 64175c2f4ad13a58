// Links that carry a script. It stands after the #, so it is never sent to the host.
import { deflateSync, inflateSync } from "fflate";
import { dialog, element, toast } from "./dom.js";
import { nameOf, textOf } from "./paths.js";

const LARGEST_SCRIPT = 100_000;

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export async function offerLink(path, bytes) {
  if (bytes.length > LARGEST_SCRIPT) return toast("A link holds at most 100 kB. Download the file, and send that.");
  const packed = btoa(Array.from(deflateSync(bytes, { level: 9 }), (byte) => String.fromCharCode(byte)).join(""));
  const safe = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = `${location.href.split("#")[0]}#script/${encodeURIComponent(nameOf(path))}/${safe}`;
  const field = element("input", { value: link, readOnly: true, ariaLabel: "The link" });
  field.onfocus = () => field.select();
  const about = element(
    "p",
    {},
    "Whoever opens this link gets a copy of the script as it is now, without your other files.",
  );
  // A site without https has no clipboard to write to, and the link is copied by hand.
  const choices = navigator.clipboard ? ["Copy the link", "Close"] : ["Close"];
  if ((await dialog(`Share ${nameOf(path)}`, [about, field], choices)) === "Copy the link") {
    await navigator.clipboard.writeText(link);
    toast("The link is copied.");
  }
}

/**
 * @param {string} hash Such as "#script/main.lua/KyjKzCvRMNQEAA".
 * @returns {{ name: string, bytes: Uint8Array } | null} Null for a damaged link.
 */
export function readLink(hash) {
  try {
    const [, name, safe] = hash.split("/");
    const packed = Uint8Array.from(atob(safe.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const bytes = inflateSync(packed, { out: new Uint8Array(LARGEST_SCRIPT + 1) }).slice();
    if (packed.length === 0 || bytes.length > LARGEST_SCRIPT || textOf(bytes) === null) return null;
    const stem = decodeURIComponent(name)
      .replace(/\.lua$/i, "")
      .replace(/[^\p{L}\p{N}_-]+/gu, "-");
    return { name: `${stem.slice(0, 60) || "script"}.lua`, bytes };
  } catch {
    return null;
  }
}
