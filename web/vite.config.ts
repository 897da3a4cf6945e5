import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../src/vilod/server/static",
    emptyOutDir: true,
    rolldownOptions: { input: ["index.html", "team.html"] },
    // The page is served from the user's own machine, where size costs little.
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    license: { fileName: "assets/licenses.md" },
  },
});
