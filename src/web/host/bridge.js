// Emscripten joins this to the program. It is the JavaScript half of bridge.c.
/* global addToLibrary, ENV, HEAPU8, HEAPU32, Module, UTF8ToString, stringToNewUTF8, _free, _malloc, _web_obey */
addToLibrary({
  web_serve__deps: ["malloc", "free", "$ENV", "$UTF8ToString", "$stringToNewUTF8"],
  web_serve(name, strings, count, answer) {
    const given = Array.from({ length: count }, (_, i) => {
      const [at, size] = HEAPU32.subarray((strings >>> 2) + 2 * i);
      return HEAPU8.slice(at, at + size);
    });
    const { ok, bytes } = Module.serve(UTF8ToString(name), given);
    const at = _malloc(bytes.length + 1);
    if (at) HEAPU8.set(bytes, at);
    HEAPU32.set([at, bytes.length], answer >>> 2);
    return ok;
  },
  web_serve__postset: () =>
    `(${() => {
      Object.assign(ENV, Module.environment);
      Module.obey = (order) => {
        const text = stringToNewUTF8(order);
        const report = UTF8ToString(_web_obey(text));
        _free(text);
        return report;
      };
    }})();`,
});
