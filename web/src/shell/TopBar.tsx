import { Download, FolderPlus } from "lucide-react";
import { Link } from "wouter";
import { useStatus } from "../api/status";
import { useExportDialog } from "../export/ExportDialog";
import { SaveState } from "../saving/SaveState";
import { Activity } from "./Activity";
import logo from "./logo.svg";
import { ThemeButton } from "./ThemeButton";
import { Views } from "./Views";

export function TopBar() {
  const { name, images } = useStatus();
  return (
    <header className="top-bar row">
      <Link href="/" className="brand row">
        <img src={logo} alt="" /> vilod
      </Link>
      <h1 className="clip">{name}</h1>
      {images > 0 && <Views />}
      <div className="grow">{images > 0 && <Activity />}</div>
      {images > 0 && (
        <>
          <SaveState />
          <Link href="/add" className="button">
            <FolderPlus /> Add images
          </Link>
          <button onClick={() => useExportDialog.setState({ open: true })}>
            <Download /> Export
          </button>
        </>
      )}
      <ThemeButton />
    </header>
  );
}
