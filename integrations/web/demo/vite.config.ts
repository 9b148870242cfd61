import { defineConfig } from "vite";

// The page takes the package as it is built, in ../dist, by the package's own name.
export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  build: { outDir: "../../../build-web/demo", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
  preview: { host: "localhost" },
});
