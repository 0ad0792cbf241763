// Builds the example app into the engine's resources, where it is committed so that the engine builds without Node.js.
// With --check it changes nothing, and fails if what is there is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const RESOURCES = "../engine/src/main/resources/dev/muster/core/api";
const NOTICE = 'Generated from backend-core/js-client by "npm run try-page". Do not edit.';

const { outputFiles } = buildSync({
  entryPoints: ["example/main.js"],
  bundle: true,
  format: "esm",
  target: "es2022",
  banner: { js: `// ${NOTICE}` },
  write: false,
});
const html = readFileSync("example/index.html", "utf8")
  .replace("\n", `\n<!-- ${NOTICE} -->\n`)
  .replace(
    /<link rel="stylesheet" href="(.+?)" \/>/g,
    (_link, name) => `<style>\n${readFileSync(`example/${name}`, "utf8")}</style>`,
  );

for (const [name, text] of Object.entries({ "try.html": html, "try.js": outputFiles[0]?.text ?? "" })) {
  const file = `${RESOURCES}/${name}`;
  if (!process.argv.includes("--check")) {
    writeFileSync(file, text);
  } else if (readFileSync(file, "utf8") !== text) {
    console.error(`${name} is stale. Run "npm run try-page" in backend-core/js-client, and commit the result.`);
    process.exitCode = 1;
  }
}
