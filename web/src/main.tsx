import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/layout.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queries";
import { followStatus } from "./api/status";
import { resumeSaving } from "./saving/saves";
import { App } from "./shell/App";
import { Crash } from "./shell/Crash";

followStatus(resumeSaving);

createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={queryClient}>
    <Crash>
      <App />
    </Crash>
  </QueryClientProvider>,
);
