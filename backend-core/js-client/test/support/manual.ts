import { readFileSync } from "node:fs";

export interface Block {
  language: string;
  code: string;
  /** The name in the "Save this as `NAME`" that introduces the block. */
  file: string | undefined;
  /** The heading that the block is under. */
  section: string;
}

/** The code blocks of a page of the manual, in order. */
export function codeBlocks(page: string): Block[] {
  const text = readFileSync(`../../docs/${page}`, "utf8");
  return Array.from(text.matchAll(/([^\n]*)\n\n```(\w+)\n(.*?\n)```/gs), (match) => ({
    language: match[2] ?? "",
    code: match[3] ?? "",
    file: /[Ss]ave this as `(.+?)`/.exec(match[1] ?? "")?.[1],
    section: Array.from(text.slice(0, match.index + (match[1]?.length ?? 0)).matchAll(/^## (.+)$/gm)).at(-1)?.[1] ?? "",
  }));
}
