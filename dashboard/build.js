// node build.js FOLDER: writes the script and the style sheet that the daemon serves.
import { build } from "esbuild";

await build({
  entryPoints: { script: "src/main.tsx", style: "src/styles/all.css" },
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "eof",
  logLevel: "warning",
});
