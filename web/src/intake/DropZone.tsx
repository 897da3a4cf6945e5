import { Upload } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { fromDrop, fromInput, type Picked } from "./files";

interface Props {
  onFiles: (files: Promise<Picked[]>) => void;
}

export function DropZone({ onFiles }: Props) {
  const [over, setOver] = useState(false);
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
      <h3>Drop a folder, a zip or files</h3>
      <p className="muted">Images and videos are copied into the project.</p>
      <div className="row">
        <Picker label="Pick a folder" folder onFiles={onFiles} />
        <Picker label="Pick files or a zip" onFiles={onFiles} />
      </div>
    </section>
  );
}

function Picker({ label, folder, onFiles }: Props & { label: string; folder?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input
        ref={input}
        type="file"
        hidden
        {...(folder ? { webkitdirectory: "" } : { multiple: true })}
        onChange={({ target }) => {
          if (target.files?.length) onFiles(Promise.resolve(fromInput(target.files)));
          target.value = "";
        }}
      />
    </>
  );
}
