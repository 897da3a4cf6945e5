import { Upload } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { fromDrop, fromInput, type Picked } from "./files";

export function DropZone({ onFiles }: { onFiles: (files: Promise<Picked[]>) => void }) {
  const [over, setOver] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const follow = useEffectEvent((event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer) onFiles(fromDrop(event.dataTransfer));
  });
  // The whole window takes the drop: beside the zone, the browser would leave the page for it.
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => follow(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return (
    <section className={`card drop-zone ${over ? "over" : ""}`}>
      <Upload />
      <h3>Drop a folder here</h3>
      <p className="muted">Its files are copied into the project.</p>
      <button onClick={() => input.current?.click()}>Pick a folder</button>
      <input
        ref={input}
        type="file"
        hidden
        {...{ webkitdirectory: "" }}
        onChange={({ target }) => {
          if (target.files) onFiles(Promise.resolve(fromInput(target.files)));
          target.value = "";
        }}
      />
    </section>
  );
}
