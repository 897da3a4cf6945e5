import { useEffect, useState } from "react";

export function useSpaceHeld() {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const follow = (event: KeyboardEvent) => {
      if (event.key === " ") setHeld(event.type === "keydown");
    };
    window.addEventListener("keydown", follow, { signal });
    window.addEventListener("keyup", follow, { signal });
    window.addEventListener("blur", () => setHeld(false), { signal });
    return () => listening.abort();
  }, []);
  return held;
}
