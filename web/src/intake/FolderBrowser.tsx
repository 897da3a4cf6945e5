import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CornerLeftUp, FileArchive, Folder, HardDrive } from "lucide-react";
import { type ReactNode, useState } from "react";
import { BASE } from "../api/base";
import { answer, api } from "../api/client";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";

interface Props {
  onChoose: (path: string) => void;
  /** For another use than adding: the button's text, and what stands above the folders. */
  action?: string;
  children?: ReactNode;
  /** Outside any project of a team's server. */
  ofServer?: boolean;
}

export function FolderBrowser({ onChoose, action, children, ofServer }: Props) {
  const [path, setPath] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const {
    data: folder,
    error,
    refetch,
  } = useQuery({
    queryKey: ["folder", path],
    queryFn: () => {
      const route = ofServer ? "/api/team/folders" : "/api/folders";
      return answer(api.GET(route, { params: { query: { path } } }));
    },
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const shown = typed ?? folder?.path ?? path ?? "";
  const browse = (to: string) => {
    if (to === path) void refetch(); // A bucket may be back, or a folder made.
    setPath(to || undefined);
    setTyped(undefined);
  };
  const inside = (name: string) => `${folder?.path.replace(/[/\\]$/, "")}/${name}`;
  return (
    <section className="card folder-browser">
      {children ?? (
        <>
          <h3>Use a folder on {BASE ? "the server" : "this computer"}</h3>
          <p className="muted">
            Or type a bucket, as <code>s3://bucket/prefix</code>. The images stay where they are,
            and are never changed.
          </p>
        </>
      )}
      <Form className="row" onSend={() => browse(shown.trim())}>
        <input
          className="grow"
          aria-label="Path"
          spellCheck={false}
          value={shown}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button>Open</button>
      </Form>
      {error && !path && (BASE || ofServer) ? (
        <p className="report">
          {error.message} <a href="/admin">Open Administration</a>
        </p>
      ) : (
        <Problem error={error} />
      )}
      <ul aria-label="Folders">
        {folder?.parent && (
          <li>
            <button className="item" onClick={() => browse(folder.parent!)}>
              <CornerLeftUp /> Parent folder
            </button>
          </li>
        )}
        {!folder?.parent &&
          folder?.roots
            .filter((root) => root !== folder.path)
            .map((root) => (
              <li key={root}>
                <button className="item" onClick={() => browse(root)}>
                  <HardDrive /> <span className="clip">{root}</span>
                </button>
              </li>
            ))}
        {folder?.folders.map((name) => (
          <li key={name}>
            <button className="item" onClick={() => browse(inside(name))}>
              <Folder /> <span className="clip">{name}</span>
            </button>
          </li>
        ))}
        {folder?.zips.map((name) => (
          <li key={name}>
            <button
              className="item"
              aria-pressed={shown === inside(name)}
              onClick={() => setTyped(inside(name))}
            >
              <FileArchive /> <span className="clip">{name}</span>
            </button>
          </li>
        ))}
      </ul>
      <div className="row">
        <span className="grow muted">
          {folder?.partial && "At least "}
          {folder && `${count(folder.files, "file")}, ${count(folder.folders.length, "folder")}`}
        </span>
        <button className="primary" disabled={!shown.trim()} onClick={() => onChoose(shown.trim())}>
          {action ?? `Add this ${/\.zip$/i.test(shown.trim()) ? "zip" : "folder"}`}
        </button>
      </div>
    </section>
  );
}
