import { defineConfig } from "vite";
import workbench from "./vite.config.ts";

/** The volunteers' pages. They load on phones, so Preact stands in for React. */
export default defineConfig({
  ...workbench,
  resolve: {
    alias: {
      "react-dom/client": "preact/compat/client",
      "react/jsx-runtime": "preact/compat/jsx-runtime",
      react: "preact/compat",
    },
  },
  build: {
    ...workbench.build,
    emptyOutDir: false,
    license: { fileName: "assets/licenses-open.md" },
    rolldownOptions: {
      input: {
        page: "open/page.html",
        game: "open/game.html",
        widget: "open/widget.html",
        loader: "src/volunteer/widget/loader.ts",
      },
      output: {
        entryFileNames: ({ name }) =>
          name === "loader" ? "open/widget.js" : "assets/[name]-[hash].js",
      },
    },
  },
});
