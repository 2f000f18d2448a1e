import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { course } from "./build/course.ts";
import { effects } from "./build/effects.ts";

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  // It works from any folder of any host.
  base: "./",
  resolve: { alias: { player: beside("../crates/page/player") } },
  plugins: [course(beside("../docs/manual/effects")), effects(beside("../crates/effects"))],
  build: { target: "es2023", chunkSizeWarningLimit: 1000, assetsInlineLimit: 0 },
  server: { fs: { allow: [".."] } },
});
