import { Contrast } from "lucide-react";
import { IconButton } from "../ui/IconButton";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "system";

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  // Switching back to the system's theme follows the system again.
  root.dataset.theme = root.dataset.theme === other ? "system" : other;
  localStorage.setItem("theme", root.dataset.theme);
}

export const ThemeButton = () => (
  <IconButton icon={Contrast} label="Switch between light and dark" onClick={switchTheme} />
);
