// What the page and its workers say to each other. bindings/web/init.lua carries out the jobs and the queries.

/** `folder` is where the job works, among the student's files. */
export type Job = { folder: string } & (
  | { kind: "script"; path: string }
  | { kind: "entry"; code: string }
  | { kind: "example"; code: string; name: string; quiet: boolean }
  | { kind: "command"; words: string[] }
);

export type Query =
  | { kind: "complete"; word: string; line?: string }
  | { kind: "help"; topic: string }
  | { kind: "check"; code: string }
  | { kind: "steps"; picture: number };

/** From the page. A file with no bytes has been removed. */
export type Order =
  | { kind: "start"; module: WebAssembly.Module }
  | { kind: "files"; files: [string, Uint8Array | null][] }
  | { kind: "job"; job: Job; columns: number }
  | { kind: "line"; line: string | null }
  | { kind: "interrupt" }
  | { kind: "query"; id: number; query: Query };

/** From a worker. A picture's `steps` is its number for the query of that name, or 0. */
export type Report =
  | { kind: "text"; text: string }
  | { kind: "error"; message: string }
  | { kind: "picture"; svg: string; title: string; steps: number }
  | { kind: "file"; path: string; bytes: Uint8Array | null }
  | { kind: "waiting" }
  | { kind: "done"; outcome: "finished" | "failed" | "unfinished" | "stopped" }
  | { kind: "exited"; status: number }
  | { kind: "crashed"; reason: string }
  | { kind: "answer"; id: number; answer: unknown };
