import "../ui/theme.css";
import "../ui/controls.css";
import "../ui/layout.css";
import "../ui/card.css";
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { BASE } from "../api/base";
import { queryClient } from "../api/queries";
import { Crash } from "./Crash";

export function show(app: ReactNode) {
  createRoot(document.getElementById("root")!).render(
    <QueryClientProvider client={queryClient}>
      <Router base={BASE}>
        <Crash>{app}</Crash>
      </Router>
    </QueryClientProvider>,
  );
}
