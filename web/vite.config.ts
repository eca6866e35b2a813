import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

// The site loads each workspace when it is opened. `--mode single` inlines everything instead,
// because a page opened from disk may not fetch its neighbours.
export default defineConfig(({ mode }) => ({
  base: "./",
  envPrefix: "OPSMITH_",
  plugins: mode === "single" ? [viteSingleFile()] : [],
  server: { fs: { allow: [".", "../examples"] } },
  build: {
    outDir: mode === "single" ? "dist/single" : "dist/site",
    // three.js is one chunk of this size, which loads only with a unit.
    chunkSizeWarningLimit: 700,
    reportCompressedSize: false,
    license: { fileName: "licenses.txt" },
  },
}));
